"""A fast path for the plain rules and entries that large grammars are made of.

Each is matched as one token (`PLAIN_…` in `grammar.lark`), and only the categories and features that are new are
parsed. It gives the rules that the full syntax tree would. Any other line, and any faulty one, is left to that.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from semparse.errors import SourceError
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar.ccg_reader import CcgReader
from semparse.grammar.cfg_reader import CfgReader
from semparse.grammar.features import NAME, Struct, Value
from semparse.grammar.meanings import check_placeholders, checked_weight
from semparse.grammar.rules import Rule, Word
from semparse.logic import Term
from semparse.source import Place


class PlainLines:
    def __init__(self, reader: CcgReader | CfgReader) -> None:
        self.reader, self.features = reader, reader.features
        self._categories: dict[str, Value] = {}  # by their text, as are the features
        self._features: dict[str, dict[str, Value]] = {}
        self._frames: dict[tuple[str, str], dict[str, Value]] = {}  # by the text around their one formula
        self._declarations = 0  # how many there were when those were read

    def rules(self, line: SyntaxNode) -> list[Rule] | None:
        if len(self.features.declarations) > self._declarations:  # a text may mean something else now
            self._categories, self._features, self._frames = {}, {}, {}
            self._declarations = len(self.features.declarations)
        if line.source.undecoded and line.source.is_undecoded(line.text):
            return None
        try:
            return self._entry(line, self.reader) if isinstance(self.reader, CcgReader) else self._rules(line)
        except SourceError:
            return None

    def _entry(self, line: SyntaxNode, reader: CcgReader) -> list[Rule] | None:
        source, place = line.source, line.place
        if not (found := GRAMMAR.pattern("PLAIN_ENTRY").match(source.text, line.start, line.end)):
            return None
        if (text := found["category"]) not in self._categories:
            tree = GRAMMAR.parse(SyntaxNode("TEXT", source, *found.span("category")), "ccg_category")
            self._categories[text] = reader.category(tree)
        weight, meaning = self._ending(found, place, ())
        meaning = meaning or reader.usual_meanings.get(text)
        return [Rule(self._categories[text], (Word(found["word"]),), place, weight, meaning)]

    def _rules(self, line: SyntaxNode) -> list[Rule] | None:
        text, pattern, known = line.source.text, GRAMMAR.pattern, self._categories
        if not (found := pattern("PLAIN_HEAD").match(text, line.start, line.end)):
            return None
        lhs, rules = known.get(found[1]) or self._head(found[1], line), []
        while found := pattern("PLAIN_ALTERNATIVE").match(text, found.end(), line.end):
            place, items = Place(line.source, found.start("items")), found["items"]
            rhs: list[Value | Word] = []
            for item in pattern("PLAIN_ITEM").findall(items) if "[" in items else items.split():
                rhs.append(Word(item[1:-1]) if item[0] in "'\"" else known.get(item) or self._category(item, line))
            weight, meaning = self._ending(found, place, rhs)
            rules.append(Rule(lhs, tuple(rhs), place, weight, meaning))
            if not found["bar"]:
                return rules
        return None

    def _ending(self, found: re.Match[str], place: Place, rhs: Sequence[object]) -> tuple[float | None, Term | None]:
        weight = checked_weight(place, found["weight"]) if found["weight"] else None
        if found["meaning"] is None:
            return weight, None
        meaning = self.features.meanings.formula(SyntaxNode("MEANING", place.source, *found.span("meaning")))
        if "$" in found["meaning"]:
            check_placeholders(meaning, [f"${n}" for n, item in enumerate(rhs, 1) if type(item) is not Word], place)
        return weight, meaning

    def _head(self, text: str, line: SyntaxNode) -> Value:
        """The entries of a lexicon in NLTK's notation differ only in one formula, as `N[NUM=sg,SEM=<dog>]` does."""
        if not (found := GRAMMAR.pattern("PLAIN_FRAME").fullmatch(text)):
            return self._category(text, line)
        before, name, _, after = found.groups()
        if frame := self._frames.get(key := (before + name, after)):
            start, end = found.span("formula")
            value = SyntaxNode("FORMULA_VALUE", line.source, line.start + start, line.start + end)
            return Struct({**frame, name: self.features.formula(value)})
        category = self._category(text, line)
        assert type(category) is Struct
        self._frames[key] = category.features
        return category

    def _category(self, text: str, line: SyntaxNode) -> Value:
        name, bracket, inside = text.partition("[")
        features: dict[str, Value] = {NAME: name}
        for spelt in GRAMMAR.pattern("PLAIN_FEATURE").findall(inside):
            if not (feature := self._features.get(spelt)):
                start = line.source.text.index(spelt, line.start)
                if found := GRAMMAR.pattern("PLAIN_FORMULA").fullmatch(spelt):
                    value = SyntaxNode("FORMULA_VALUE", line.source, start + found.end(1) + 1, start + len(spelt))
                    feature = {found[1]: self.features.formula(value)}
                else:
                    tree = GRAMMAR.parse(SyntaxNode("TEXT", line.source, start, start + len(spelt)), "one_feature")
                    feature = self.features.features([tree])
                if "<" not in spelt:  # a formula's marks depend on its file
                    self._features[spelt] = feature
            if not features.keys().isdisjoint(feature):
                raise line.error("a feature is given twice")
            features |= feature
        category = Struct(features) if bracket else name
        if "<" not in inside:
            self._categories[text] = category
        return category
