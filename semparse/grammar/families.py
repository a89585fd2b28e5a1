"""From syntax trees to paradigms, families, their words, and the classes of words that a grammar leaves open.

A paradigm lists a word class's forms, each with its features and its spelling rules, so the engine
knows no language's morphology.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from semparse.errors import suggest
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar.feature_reader import FeatureReader
from semparse.grammar.features import Value
from semparse.grammar.lexicon import paradigms
from semparse.grammar.lexicon.dictionary import BASE_TAGS
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import (
    FORM,
    LEMMA,
    Alternation,
    Family,
    FamilyLine,
    Form,
    Listing,
    Opening,
    Paradigm,
    product,
)
from semparse.grammar.meanings import check_placeholders, weight_of
from semparse.logic import free_variables

_MOST_FORMS = 10_000


class Families:
    def __init__(self, features: FeatureReader, read_category: Callable[[SyntaxNode], Value]) -> None:
        self.features, self.read_category = features, read_category
        self.paradigms: dict[str, Paradigm] = {}
        self.families: dict[str, Family] = {}
        self.alternations: dict[str, Alternation] = {}
        self.lexicon = Lexicon()

    def paradigm(self, head: SyntaxNode, block: list[SyntaxNode]) -> None:
        """`%paradigm noun`, then lines such as `plural [num=pl] {meaning} [0.9] as NNS +s, y>ies`."""
        forms = self.paradigms[self.features.declare("paradigm", head.children[0])] = {}
        _require_block(head, block, "its forms")
        for line in block:
            form = Form(self.features.declare("form", line.children[0]), harmony=self.alternations)
            forms[form.name] = form
            self.lexicon.forms.append(form)
            if features := line.find("form_features"):
                form.features = self.features.features(features.children)
            form.meaning, form.weight = self.features.meanings.braced(line, []), weight_of(line)
            if tag := line.find("TAG"):
                form.tag = one_of(tag, "a tag", paradigms.TAGS)
            for rule in line.find_all("SPELLING_RULE"):
                old, new = rule.text.replace("+", ">").split(">")
                form.endings[old] = new

    def chain(self, head: SyntaxNode, block: list[SyntaxNode]) -> None:
        """`%paradigm noun = number case`: a form of each, with their suffixes in this order."""
        for line in block:
            raise line.error("a paradigm that chains others has no forms of its own")
        slots = [self.paradigms[_known(each, "paradigm", self.paradigms)] for each in head.find_all("PARADIGM")]
        if math.prod(map(len, slots)) > _MOST_FORMS:
            raise head.error(f"these paradigms chain to over {_MOST_FORMS:,} forms")
        forms = [paradigms.chained(each) for each in itertools.product(*[slot.values() for slot in slots])]
        self.paradigms[self.features.declare("paradigm", head.children[0])] = {form.name: form for form in forms}
        self.lexicon.chains += forms

    def harmony(self, tree: SyntaxNode) -> None:
        """`%harmony A: a after a ı o u, e after e i ö ü`, or `%harmony D: t after p t k, else d`"""
        symbol, *alternants = tree.children
        if len(symbol.text) > 1 or symbol.text in self.alternations:
            raise symbol.error("expected one letter that has no %harmony yet, such as A")
        after: dict[str, str] = {}
        otherwise = None
        for first, *contexts in (each.children for each in alternants):
            spelling = "" if first.kind == "NOTHING" else first.text
            otherwise = otherwise if contexts else spelling
            for node in contexts:
                if any(after.setdefault(letter, spelling) != spelling for letter in node.text):
                    raise node.error(f"'{symbol.text}' already has another spelling after '{node.text}'")
        self.alternations[symbol.text] = Alternation(after, otherwise)

    def family(self, head: SyntaxNode, block: list[SyntaxNode], trusted: bool) -> None:
        """`%family Name(paradigm)`, then lines of `forms: category {meaning} [weight]` or `include Name [weight]`.

        Unless the file is `trusted`, its meanings are read at once, to report their faults.
        """
        name, given = self.features.declare("family", head.children[0]), head.find("PARADIGM")
        paradigm = self.paradigms[_known(given, "paradigm", self.paradigms)] if given else paradigms.UNINFLECTED
        _require_block(head, block, "its categories")
        lines = [each for line in block for each in self._lines(line, paradigm)]
        for line in () if trusted else lines:
            _check_meaning(line)
        self.families[name] = Family(name, paradigm, lines)

    def _lines(self, line: SyntaxNode, paradigm: Paradigm) -> list[FamilyLine]:
        named = {name: [form] for name, form in paradigm.items()}
        for form in paradigm.values():  # in a chain, `plural` names all the forms that have that suffix
            for slot in form.slots:
                named.setdefault(slot.name, []).append(form)
        chosen = [named[_known(name, "form", named)] for name in line.find_all("CHOSEN_FORM")]
        forms = list(dict.fromkeys(itertools.chain(*chosen))) or list(paradigm.values())
        body, weight = line.children[len(chosen)], weight_of(line)
        if body.kind == "FAMILY":
            if (other := self._family(body)).paradigm is not paradigm:
                raise line.error(f"the family '{other.name}' cannot be included, since it has another paradigm")
            return [
                replace(each, forms=[f for f in each.forms if f in forms], weight=product(each.weight, weight))
                for each in other.lines
            ]
        self.features.in_template, self.features.labels = True, {}
        return [FamilyLine(forms, self.read_category(body), line.find("MEANING"), weight, line.place)]

    def _family(self, name: SyntaxNode) -> Family:
        return self.families[_known(name, "family", self.families)]

    def words(self, tree: SyntaxNode) -> Iterator[Listing]:
        """`%words Name: walk, saw [0.1], bite(past=bit), "look* at"(lemma=watch)`"""
        family = self._family(tree.children[0])
        keys = [*family.paradigm, "lemma"]
        for node in tree.children[1:]:
            lemma, given, weight = node, {}, None
            if node.children:
                lemma, weight = node.children[0], weight_of(node)
                for form, spelling in (each.children for each in node.find_all("irregular")):
                    given[_known(form, "form", keys)] = _word(spelling)
            listing = Listing(family, *_around_head(_word(lemma)), given, weight, node.place, tree.kind == "also")
            self.lexicon.add(listing)
            yield listing

    def open(self, tree: SyntaxNode) -> None:
        """`%open noun: Count, Mass [0.5]`, or `%open table.column: …` for the values of one column"""
        first, *nodes = tree.children
        kind = first.text if first.kind == "COLUMN" else one_of(first, "a class of words", paradigms.CLASSES)
        openings = self.lexicon.open[kind] = []
        for node in nodes:
            family, weight = self._family(node.children[0]), weight_of(node)
            if kind in BASE_TAGS and kind not in family.kinds:
                example = f"as {BASE_TAGS[kind][0]}"
                raise node.error(f"'{family.name}' needs a paradigm whose forms have this class's tags: '{example}'…")
            openings.append(Opening(family, 1.0 if weight is None else weight, node.place))

    def ending(self, tree: SyntaxNode) -> None:
        """`%ending adverb: ly`"""
        kind = one_of(tree.children[0], "a class of words", [*BASE_TAGS, "ordinal"])
        self.lexicon.endings[kind] = tuple(map(_word, tree.children[1:]))

    def finish(self) -> Lexicon:
        if "ordinal" not in self.lexicon.endings:
            for opening in self.lexicon.open.get("ordinal", ()):
                raise opening.place.error("ordinals need a line '%ending ordinal: …' with what may follow their digits")
        return self.lexicon


def _check_meaning(line: FamilyLine) -> None:
    if line.written and line.meaning:
        check_placeholders(line.meaning, [LEMMA.name, FORM.name], line.written.place)
        for form in line.forms if FORM in free_variables(line.meaning) else ():
            if not form.meaning:
                raise line.place.error(
                    f"$form stands for nothing here: the paradigm gives '{form.name}' no {{meaning}}"
                )


def _word(token: SyntaxNode) -> str:
    text = token.text
    return " ".join(text[1:-1].split()) if text[0] in '"“' and text[-1] in '"”' else text


def _around_head(lemma: str) -> tuple[str, str, str]:
    """The word that is inflected, between what comes before and after it."""
    start, _, after = lemma.partition("*")
    before, space, head = start.rpartition(" ")
    return (before + space, head, after) if head else ("", lemma, "")


def one_of(name: SyntaxNode, what: str, known: Collection[str]) -> str:
    if name.text not in known:
        raise name.error(f"expected {what} ({', '.join(known)}), found '{name.text}'")
    return name.text


def _known(name: SyntaxNode, kind: str, known: Collection[str]) -> str:
    if name.text not in known:
        raise name.error(f"no {kind} '{name.text}' is declared before this line{suggest(name.text, known)}")
    return name.text


def _require_block(head: SyntaxNode, block: list[SyntaxNode], what: str) -> None:
    if not block:
        raise GRAMMAR.expected(f"indented lines with {what}", head, head.end)
