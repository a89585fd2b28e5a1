"""Chooses the axioms that bear on a problem, by syntactic locality (Cuenca Grau et al. 2008).

Invariant: an axiom is left out only if it is true whenever the predicates that the problem does not reach are
true of nothing. So a model of the chosen axioms extends to one of them all, and a plain fact is always chosen.
What `%named` says of a name is said only of a problem that has the name.

Cost: axioms are indexed once by predicate, and a problem looks only at those of the predicates that it reaches.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container
from dataclasses import replace
from functools import cache, cached_property

from semparse.errors import SemparseError, SourceError
from semparse.inference.axioms import Axiom, Axioms
from semparse.inference.event_insertion import EventInsertion
from semparse.inference.normal_form import Normalizer
from semparse.inference.signature import PredicateKey, Signature, signature
from semparse.inference.taxonomy import degree_laws, implied, reach, taxonomy_laws
from semparse.inference.translation import TranslationMode, translate
from semparse.inference.word_knowledge import with_wordnet
from semparse.logic import FALSE, TRUE, App, Bind, Const, Free, Op, Term, builtin, connect, is_formula, subterms
from semparse.logic.mereology import is_plural
from semparse.logic.partiality import conditions


class AxiomSelector:
    def __init__(self, axioms: Axioms) -> None:
        closed = {word: place for name, place in axioms.closed.items() for word in reach(name, axioms.same)}
        self.axioms = replace(axioms, closed=closed)
        for definition in axioms.definitions.values():
            Normalizer(axioms.definitions)(definition.formula)  # finds circles
        self.plural = {each.formula for each in axioms.formulas if is_plural(each.formula)}
        self.classical = [self._checked_classical(each) for each in axioms.formulas]
        self.always_chosen = [at for at, each in enumerate(self.classical) if _value_when_empty(each, ()) is not True]
        self.words = [frozenset(signature(each).predicates) for each in self.classical]
        self._is_local = cache(lambda at, reached: _value_when_empty(self.classical[at], reached) is True)
        self.index: dict[PredicateKey, list[int]] = defaultdict(list)
        for at, words in enumerate(self.words):
            for word in words:
                self.index[word].append(at)
        own = {at: self.classical[at] for at, each in enumerate(axioms.formulas) if not axioms.is_grammars(each)}
        self.event_insertion = EventInsertion({} if axioms.grammar_files is None else own, axioms)

    @cached_property
    def names(self) -> set[str]:
        """Every name that the axioms use."""
        axioms = self.axioms
        terms = [part for each in (*axioms.formulas, *axioms.definitions.values()) for part in subterms(each.formula)]
        linked = [link.word for table in (axioms.implied, axioms.named) for links in table.values() for link in links]
        names = {each.name for each in terms if isinstance(each, Const | Free)}
        return names.union(linked, axioms.implied, axioms.named, axioms.disjoint, axioms.definitions)

    def _checked_classical(self, axiom: Axiom) -> Term:
        try:
            formula = conditions(Normalizer(self.axioms.definitions).prepared(axiom.formula)).true
            translate(formula, TranslationMode(modal=True), everywhere=True)  # to report a fault now, with its line
        except SourceError:
            raise
        except SemparseError as error:
            raise axiom.places[0].error(str(error)) from None
        return formula

    def select(self, formulas: list[Term], own: list[Signature]) -> tuple[list[tuple[Term, Axiom]], Signature]:
        """The axioms for some classical formulas, whose `own` signatures are given; and the signature of them all."""
        with_events = {
            at: connect("and", self.classical[at], formula) if as_written else formula
            for at, formula, as_written in self.event_insertion(formulas)
        }

        def axiom(at: int) -> Term:
            return with_events.get(at, self.classical[at])

        def is_local(at: int) -> bool:
            if at in with_events:
                return _value_when_empty(with_events[at], reached) is True
            return self._is_local(at, self.words[at].intersection(reached))  # a tense meets the same axioms every time

        axioms, derived = with_wordnet(self.axioms, own, formulas)
        used, reached, chosen = Signature(), dict[PredicateKey, None](), set(self.always_chosen)
        new = [*own, *[signature(axiom(at)) for at in self.always_chosen]]
        while True:
            for each in new:
                used.update(each)
            laws = list(degree_laws(used, axioms)) + derived
            laws += [
                Axiom(App(Const(kind), (Const(name),)), (place,))
                for name in used.names
                for kind, place in self.axioms.named.get(name, ())
            ]
            for law in laws:
                used.predicates |= signature(law.formula).predicates
            words = implied([word for word in used.predicates if word not in reached], axioms)
            reached |= words
            candidates = {at for word in words for at in self.index.get(word, ())}.union(with_events) - chosen
            nonlocal_axioms = sorted(at for at in candidates if not is_local(at))
            if not nonlocal_axioms:
                break
            chosen.update(nonlocal_axioms)
            new = [signature(axiom(at)) for at in nonlocal_axioms]
        found = [(axiom(at), self.axioms.formulas[at]) for at in sorted(chosen)]
        return found + [(law.formula, law) for law in [*taxonomy_laws(used, axioms), *laws]], used


def _value_when_empty(formula: Term, reached: Container[PredicateKey]) -> bool | None:
    """A formula's value if it is fixed by making every predicate false, other than those reached."""
    match formula:
        case Const(name):
            return formula == TRUE if formula in (TRUE, FALSE) else None if (name, 0) in reached else False
        case Bind(_, body):
            return _value_when_empty(body, reached)
        case App(Const(name), args) if builtin(formula, "modal"):  # there may be no world to take it in
            value = _value_when_empty(args[-1], reached)
            return value if name == "holds" or value == (name in ("necessarily", "counterfactual")) else None
        case App(Const("^"), _):
            return None
        case App(Const(name), args) if not is_formula(formula):
            return None if (name, len(args)) in reached else False
        case Op("not" | "iff" as name, args):
            values = [_value_when_empty(each, reached) for each in args]
            return None if None in values else values[0] == (values[1] if name == "iff" else False)
        case Op("implies", (condition, result)):
            return _value_when_empty(Op("or", (Op("not", (condition,)), result)), reached)
        case Op("and" | "or" as name, args):
            values, decisive = [_value_when_empty(each, reached) for each in args], name == "or"
            return decisive if decisive in values else None if None in values else not decisive
    return None
