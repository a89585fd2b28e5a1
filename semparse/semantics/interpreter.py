"""From a forest to trees with their meanings, and to readings: best first, each distinct meaning once."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import replace
from functools import partial

from semparse.chart import Derivation, Forest, Ranking, resolved_categories
from semparse.chart.beam import fragments
from semparse.chart.derivation import Run
from semparse.chart.steps import Memo
from semparse.grammar import RuleSet, Word, show_category
from semparse.grammar.categories import name_of
from semparse.grammar.features import Struct, Value, open_formula
from semparse.grammar.labels import plain_label
from semparse.grammar.segmentation import leaf
from semparse.limits import SCOPINGS, nesting_limit
from semparse.logic import TRUE, App, Const, Free, Num, Op, T, Term, Type, connect, eta_reduce, subterms
from semparse.logic.drs import drs_of, has_anaphors, resolutions
from semparse.logic.terms import MARK
from semparse.semantics.composition import Composer
from semparse.semantics.figures import Captions, captions
from semparse.semantics.form import LogicalForm
from semparse.semantics.lets import displayed, without_lets
from semparse.semantics.reading import Provenance, Reading
from semparse.semantics.scope import Landings, scopings
from semparse.semantics.type_driven import TypeDrivenComposer
from semparse.tree import Tree


class Interpreter:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self._composer = grammar, Composer(grammar)
        self.has_meanings = bool(grammar.meaning_feature) or any(rule.meaning for rule in grammar.rules)
        types: dict[str | None, Type] = {"S": T, name_of(grammar.start): T}
        types.update(grammar.types.items())
        self._clauses = {name for name, kind in types.items() if kind == T and name is not None}
        self.labels: Memo[Value, str | None] = Memo(lambda category: grammar.labels(show_category(category)))
        self._by_types = partial(TypeDrivenComposer, grammar, self.labels.__getitem__) if grammar.composition else None

    @nesting_limit("the tree or its meaning")
    def tree(self, derivation: Derivation, root: Value, tokens: tuple[str, ...], shown: Captions | None = None) -> Tree:
        """With all features, and meanings as they are composed; or else with plain categories and these captions."""
        grammar = self.grammar
        resolved = (
            None
            if grammar.ground or grammar.ccg or fragments(derivation) or (shown and not grammar.meaning_feature)
            else iter(resolved_categories(derivation, grammar, root))
        )

        def build(node: Derivation) -> list[Tree | str]:
            category = node.category if resolved is None else next(resolved)
            children: list[Tree | str] = []
            at = node.start
            for child in node.children:
                if isinstance(child, Word):  # as typed, where the grammar has only a stand-in
                    text, at = leaf(child.text, tokens, at)
                    children.append(text)
                else:
                    children += build(child)
                    at = child.end
            meaning = self._composer.meaning(node) if self.has_meanings else None
            if grammar.meaning_feature and type(category) is Struct:
                features = dict(category.features)
                if stored := open_formula(features.pop(grammar.meaning_feature, None), _unfilled):
                    category, meaning = Struct(features), meaning or stored
            label = self.labels[category]
            if label is None and node is not derivation:
                return children
            label = label or show_category(category)
            meaning, note = shown[node] if shown and node in shown else (meaning and displayed(meaning), "")
            label = label if shown is None else plain_label(label)
            return [Tree(label, tuple(children), meaning, node.step.combinator, node.start, node.end, note)]

        (tree,) = build(derivation)
        assert isinstance(tree, Tree)
        return tree

    @nesting_limit("the tree or its meaning")
    def figure(self, derivation: Derivation, root: Value, tokens: tuple[str, ...]) -> Tree:
        """A derivation with its best reading, for a handout. Without meanings, its features are all that it has."""
        if reading := next(self._readings(derivation, root, tokens), None) if self.has_meanings else None:
            return reading.figure
        if self._by_types:
            return self._by_types(derivation, tokens).attempt()
        return self.tree(derivation, root, tokens, {} if self.has_meanings else None)

    def readings(self, forest: Forest, root: Value, tokens: tuple[str, ...]) -> Iterator[Reading]:
        if not self.has_meanings:
            return
        seen: set[tuple[str | None, Term]] = set()
        repeats = barren = 0
        with nesting_limit("a meaning"):
            for derivation in self.by_meaning(forest, self.grammar.odds):
                first, barren = True, barren + 1
                for reading in self._readings(derivation, root, tokens):
                    known = len(seen)
                    seen.add((reading.force, eta_reduce(reading.formula)))
                    repeats, barren = (0, 0) if len(seen) > known else (repeats + 1, barren)
                    if repeats:
                        SCOPINGS.check(repeats, "the search for another reading was given up")
                    else:
                        yield reading if first else _as_later(reading)
                        first = False
                if self._by_types:
                    SCOPINGS.check(barren, "the search for another reading was given up")

    def by_meaning(self, forest: Forest, odds: float = math.inf) -> Ranking:
        """The best derivation of each meaning."""
        return Ranking(forest, None if self._by_types else self._meanings, odds)

    def readings_of(self, derivation: Derivation, root: Value, tokens: tuple[str, ...]) -> Iterator[Reading]:
        """Those of one derivation, some perhaps twice."""
        for at, reading in enumerate(self._readings(derivation, root, tokens)):
            yield _as_later(reading) if at else reading

    def _readings(self, derivation: Derivation, root: Value, tokens: tuple[str, ...]) -> Iterator[Reading]:
        """Each as if it were the derivation's first."""
        provenance = None if self._by_types else Provenance(derivation, True, self._composer.meaning, self._scopings)
        logprob = derivation.logweight if self.grammar.weighted else None
        for meaning, tree in self._composed(derivation, root, tokens):
            force, meaning = without_lets(meaning)
            landed: Landings = {}
            for term in scopings(meaning, self._predicates(derivation) if meaning.holds & MARK else (), landed):
                figure = tree if self._by_types else partial(self._figure, derivation, root, tokens, dict(landed))
                for each in (box.formula for box in resolutions(drs_of(term))) if has_anaphors(term) else [term]:
                    yield Reading(LogicalForm(each), force, logprob, tokens, tree, derivation, provenance, figure)

    def _composed(
        self, derivation: Derivation, root: Value, tokens: tuple[str, ...]
    ) -> Iterator[tuple[Term, Callable[[], Tree]]]:
        """A derivation's meanings, each with the way to its tree. Only types can give it more than one."""
        if self._by_types:
            yield from ((term, form._replace) for term, form in self._by_types(derivation, tokens).logical_forms())
            return
        tree = partial(self.tree, derivation, root, tokens)
        if meaning := tree().meaning if self.grammar.meaning_feature else self._composer.meaning(derivation):
            yield self._with_fragments(meaning, derivation) if self.grammar.scorer else meaning, tree

    def _figure(self, derivation: Derivation, root: Value, tokens: tuple[str, ...], landed: Landings) -> Tree:
        shown = (
            {} if self.grammar.meaning_feature else captions(derivation, tokens, landed, self._composer, self.grammar)
        )
        return self.tree(derivation, root, tokens, shown)

    def _with_fragments(self, meaning: Term, derivation: Derivation) -> Term:
        """With a conjunct `fragment(m)` for the meaning of each phrase that was set aside."""
        aside = [self._composer.meaning(each) for each in fragments(derivation) if type(each) is Derivation]
        phrases = [_as_quantifier(each) for each in aside if each and _has_content(each)]
        said = [App(Const("fragment"), (Op("island", (each,)),)) for each in phrases]
        return connect("and", *[Op("island", (meaning,))] if meaning != TRUE else [], *said) if said else meaning

    def _scopings(self, meaning: Term, derivation: Derivation) -> Iterator[Term]:
        with nesting_limit("a meaning"):
            yield from scopings(without_lets(meaning)[1], self._predicates(derivation))

    def missing_meaning(self, forest: Forest, tokens: tuple[str, ...]) -> str | None:
        """Names the rule at which the best derivation's meaning gives out, or the types that do not fit."""
        node = next(iter(Ranking(forest)), None) if self.has_meanings and not self.grammar.meaning_feature else None
        if node and self._by_types:
            fault = self._by_types(node, tokens).fault
            return fault and f"there is no reading, since {fault}"
        if node is None or self._composer.meaning(node):
            unresolved = node and not any(self._readings(node, node.category, tokens))
            return "there is no reading, since a pronoun has no accessible antecedent" if unresolved else None
        while lacking := self._composer.meaningless_child(node):
            node = lacking
        assert node.step.rule
        where = node.step.rule.place
        return f"there is no reading, since {node.step.rule} has no meaning ({where.source.name}:{where.line})"

    def _predicates(self, derivation: Derivation) -> set[Term]:
        """The heads of the clauses' meanings. By its shape alone, `bark(x)` might be a function of `x`."""
        clauses = (node.meaning for node in derivation.nodes() if name_of(node.category) in self._clauses)
        return {meaning.function for meaning in clauses if type(meaning) is App}

    def _meanings(self, run: Run) -> Hashable:
        return tuple([self._composer.meaning(part) for part in run if type(part) is Derivation])


def _as_later(reading: Reading) -> Reading:
    """One that comes after another of the same derivation."""
    return replace(reading, provenance=reading.provenance._replace(first=False)) if reading.provenance else reading


def _as_quantifier(meaning: Term) -> Term:
    """A noun phrase on its own has nothing to take scope over."""
    return meaning.args[0] if type(meaning) is Op and meaning.name == "scope" else meaning


def _has_content(meaning: Term) -> bool:
    """A comma's `λP.P` has none."""
    return any(type(part) in (Const, Num) for part in subterms(meaning))


def _unfilled(hole: Value) -> Term:
    return Free(f"?v{abs(hole)}") if type(hole) is int else Const(show_category(hole))
