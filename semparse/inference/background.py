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
from functools import cache

from semparse.errors import SemparseError, SourceError
from semparse.inference.axioms import Axiom, Axioms
from semparse.inference.lifting import Lifting
from semparse.inference.taxonomy import degree_laws, implied, reach, taxonomic
from semparse.inference.translation import Setting, translate
from semparse.inference.vocabulary import Unfolding, Vocabulary, Word, vocabulary
from semparse.logic import FALSE, TRUE, App, Bind, Const, Op, Term, builtin, connect, is_formula
from semparse.logic.partiality import conditions


class Background:
    def __init__(self, axioms: Axioms) -> None:
        closed = {word: place for name, place in axioms.closed.items() for word in reach(name, axioms.same)}
        self.axioms = replace(axioms, closed=closed)
        for definition in axioms.definitions.values():
            Unfolding(axioms.definitions)(definition.formula)  # finds circles
        self.classical = [self._classical(each) for each in axioms.formulas]
        self.always = [at for at, each in enumerate(self.classical) if _settled(each, ()) is not True]
        self.words = [frozenset(vocabulary(each).predicates) for each in self.classical]
        self._idle = cache(lambda at, reached: _settled(self.classical[at], reached) is True)
        self.index: dict[Word, list[int]] = defaultdict(list)
        for at, words in enumerate(self.words):
            for word in words:
                self.index[word].append(at)
        users = [at for at, each in enumerate(axioms.formulas) if not axioms.is_grammars(each)]
        self.lifting = Lifting({at: self.classical[at] for at in users if axioms.grammar_files is not None}, axioms)

    def _classical(self, axiom: Axiom) -> Term:
        try:
            formula = conditions(Unfolding(self.axioms.definitions)(axiom.formula)).true
            translate(formula, Setting(modal=True), everywhere=True)  # a fault is reported now, and with its line
        except SourceError:
            raise
        except SemparseError as error:
            raise axiom.places[0].error(str(error)) from None
        return formula

    def select(self, formulas: list[Term], own: list[Vocabulary]) -> tuple[list[tuple[Term, Axiom]], Vocabulary]:
        """The axioms for some classical formulas, whose `own` words are given; and the words of them all."""
        lifted = {
            at: connect("and", *[self.classical[at]] * as_written, formula)
            for at, formula, as_written in self.lifting(formulas)
        }

        def axiom(at: int) -> Term:
            return lifted.get(at, self.classical[at])

        def is_idle(at: int) -> bool:
            if at in lifted:
                return _settled(lifted[at], reached) is True
            return self._idle(at, self.words[at].intersection(reached))  # a tense meets the same axioms every time

        used, reached, chosen = Vocabulary(), dict[Word, None](), set(self.always)
        new = [*own, *[vocabulary(axiom(at)) for at in self.always]]
        while True:
            for each in new:
                used.update(each)
            laws = list(degree_laws(used, self.axioms))
            laws += [
                Axiom(App(Const(kind), (Const(name),)), (place,))
                for name in used.names
                for kind, place in self.axioms.named.get(name, ())
            ]
            for law in laws:
                used.predicates |= vocabulary(law.formula).predicates
            words = implied([word for word in used.predicates if word not in reached], self.axioms)
            reached |= words
            waking = {at for word in words for at in self.index.get(word, ())}.union(lifted) - chosen
            woken = sorted(at for at in waking if not is_idle(at))
            if not woken:
                break
            chosen.update(woken)
            new = [vocabulary(axiom(at)) for at in woken]
        found = [(axiom(at), self.axioms.formulas[at]) for at in sorted(chosen)]
        return found + [(law.formula, law) for law in [*taxonomic(used, self.axioms), *laws]], used


def _settled(formula: Term, reached: Container[Word]) -> bool | None:
    """A formula's value if it is fixed by making every predicate false, other than those reached."""
    match formula:
        case Const(name):
            return formula == TRUE if formula in (TRUE, FALSE) else None if (name, 0) in reached else False
        case Bind(_, body):
            return _settled(body, reached)
        case App(_, args) if builtin(formula, "modal"):
            return _settled(args[-1], reached)
        case App(Const(name), args) if not is_formula(formula):
            return None if (name, len(args)) in reached else False
        case Op("not" | "iff" as name, args):
            values = [_settled(each, reached) for each in args]
            return None if None in values else values[0] == (values[1] if name == "iff" else False)
        case Op("implies", (condition, result)):
            return _settled(Op("or", (Op("not", (condition,)), result)), reached)
        case Op("and" | "or" as name, args):
            values, decisive = [_settled(each, reached) for each in args], name == "or"
            return decisive if decisive in values else None if None in values else not decisive
    return None
