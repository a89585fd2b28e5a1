"""From syntax trees to categories with features, in NLTK's notation: `NP[NUM=?n, +WH, AGR=[PER=3]]/NP`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from semparse.errors import suggest
from semparse.formats import SyntaxNode
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar.features import GAP, LIST, NAME, SET, TAGS, TUPLE, Compound, Struct, Value, compound
from semparse.grammar.lexicon.paradigms import WHOLE_FORM
from semparse.grammar.meanings import MeaningReader, check_placeholders
from semparse.logic import App, Const, Free, Term, bind, free_variables, rebuild
from semparse.logic.spelling import read_name
from semparse.source import Place, Source, straight

_BRACKETS = {"(": TUPLE, "{": SET, "[": LIST}
_BOOLEANS = {"True": "+", "False": "-"}


class FeatureReader:
    """Holds what categories share across a grammar: its variables' numbers and its declared features."""

    def __init__(self) -> None:
        self.meanings = MeaningReader()
        self.variables: dict[str, int] = {}
        self.declared: dict[str, list[str]] = {}
        self.declarations: list[tuple[str, str, Place]] = []  # the kind and name of each, for editors
        self.in_template = False  # whether `$form` and `$num` may be written, for `for_form` to fill in
        self.labels: dict[str, Struct] = {}  # the structures that the present rule has labelled: `(1)[num=pl]`

    def variable(self, name: str) -> int:
        return self.variables.setdefault(name, len(self.variables))

    def declare(self, kind: str, name: SyntaxNode) -> str:
        self.declarations.append((kind, name.text, name.place))
        return name.text

    def structure(self, node: SyntaxNode) -> Struct:
        if node.kind == "labelled":
            label, inner = node.children
            labelled = Struct(self.structure(inner).features, self.variable(f"{label.text}{label.start}"))
            self.labels[label.text] = labelled
            return labelled
        parts, features = list(node.children), dict[str, Value]()
        if parts and parts[0].kind in ("CATEGORY_PREFIX", "NESTED_CATEGORY"):
            name = category_name(parts.pop(0).text)
            features[NAME] = self.variable(name) if name[0] == "?" else name
        gap = parts.pop() if parts and parts[-1].kind == "gap" else None
        features |= self.features(parts)
        if gap:
            features[GAP] = self.structure(gap.children[0])
        return Struct(features)

    def features(self, nodes: Iterable[SyntaxNode], tags: set[str] | None = None) -> dict[str, Value]:
        """Given `tags`, a bare word that no feature declares is added to those."""
        features: dict[str, Value] = {}
        for node in nodes:
            name, value = self._feature(node)
            if name == TAGS and tags is not None:
                tags.add(node.text)
            elif name == TAGS:
                raise GRAMMAR.expected(f"'=' and a value for '{value}'", SyntaxNode.whole(node.source), node.end)
            elif name in features:
                raise node.error(f"the feature '{name}' is given twice")
            elif (values := self.declared.get(name)) and type(value) is str and value[0] != "$" and value not in values:
                raise node.error(f"expected {name} = {' | '.join(values)}, found '{value}'{suggest(value, values)}")
            else:
                features[name] = value
        return features

    def _feature(self, node: SyntaxNode) -> tuple[str, Value]:
        if node.kind == "VALUE_OR_TAG":
            owners = [feature for feature, values in self.declared.items() if node.text in values]
            if len(owners) > 1:
                raise node.error(f"expected {' or '.join(f'{owner}={node.text}' for owner in owners)}")
            return owners[0] if owners else TAGS, node.text
        if node.kind == "WHOLE_FORM":
            self._require_template(node, node.text)
            return WHOLE_FORM, "+"
        first, second = node.children
        if node.kind == "flag":
            return second.text, "+" if first.text == "+" else "-"
        if node.kind == "reference":
            if second.text not in self.labels:
                raise second.error(f"no earlier structure in this rule is labelled {second.text}")
            return first.text, self.labels[second.text]
        if type(value := self._value(second)) is str and value[0] == "$":
            self._require_template(node, value)
        return first.text, value

    def _require_template(self, node: SyntaxNode, placeholder: str) -> None:
        if not self.in_template:
            raise node.error(f"{placeholder} has a value only inside a %family")

    def _value(self, node: SyntaxNode) -> Value:
        if node.kind == "VALUE":
            return self._atom(node.text)
        if node.kind == "FORMULA_VALUE":
            return self.formula(node)
        if node.kind != "collection":
            return self.structure(node)
        kind, members = _BRACKETS[node.text[0]], [self._value(each) for each in node.children if each.kind != "PLUS"]
        return compound(f"{kind[0]}+{kind[1]}" if node.find("PLUS") else kind, members)

    def _atom(self, spelt: str) -> Value:
        if spelt[0] == "?":
            return self.variable(spelt)
        if spelt[0] in "'\"‘“":
            text = read_name(spelt)
            return text if GRAMMAR.pattern("ATOM").fullmatch(text) and not text.isdigit() else repr(text)
        return _BOOLEANS.get(spelt, spelt)

    def formula(self, node: SyntaxNode) -> Value:
        term = self.meanings.formula(node.inside(), _has_marks(node.source))
        if "$" in (text := node.text):
            check_placeholders(term, [], node.place)
        if "?" not in text and "@" not in text:
            return Compound(term)
        holes = [free for free in free_variables(term) if free.name[0] in "?@"]
        term = _applications(term)
        for hole in reversed(holes):
            term = bind("lambda", hole, term)
        return compound(term, [self.variable(hole.name) for hole in holes])


def category_name(spelt: str) -> str:
    """`V’` and `V′` are `V'`, and BNF's `<noun phrase>` is `noun_phrase`."""
    return "_".join(spelt[1:-1].split()) if spelt[0] == "<" else straight(spelt).replace("′", "'")


@lru_cache(maxsize=1)
def _has_marks(source: Source) -> bool:
    """A file written for NLTK knows nothing of marks, so its `island(?x)` is a predicate."""
    return "scope(\\" in source.text or "scope(λ" in source.text


def _applications(term: Term) -> Term:
    """NLTK also spells `?f(?a)` as `app(?f,?a)`."""
    match term:
        case App(Const("app"), (Free(name) as function, argument)) if name[0] == "?":
            return App(function, (_applications(argument),))
    return rebuild(term, _applications)
