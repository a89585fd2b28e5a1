"""What a reader presumes of a text's general rules: that they hold at all times, and are about what the text names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from semparse.inference import Prover
from semparse.inference.signature import signature
from semparse.logic import FALSE, App, Bind, Const, Op, Term, Var, connect, operator, parts, substitute, subterms
from semparse.semantics.form import FUTURE, PAST, PRESENT


class _Generalisation(NamedTuple):
    formula: Term
    restrictor: Term
    scope: Term

    @property
    def kinds(self) -> set[Term]:
        """The predicates that a further condition narrows: "tower", in "all towers in Rome"."""
        atoms = parts(self.restrictor) if operator(self.restrictor) == "and" else ()
        return {each.function for each in atoms if type(each) is App and each.args == (Var(0),)}

    @property
    def is_habitual(self) -> bool:
        """Whether it says what follows on an event, and nothing of how things are now."""
        results = parts(self.scope) if operator(self.scope) in ("and", "or") else [self.scope]
        is_tensed = all({PRESENT, FUTURE}.intersection(subterms(each)) for each in results)
        return is_tensed and PRESENT in subterms(self.restrictor)


def timeless_rules(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    """That "if a horse falls, it dies" holds of past falls too, and that "will die" may tell of a habit."""
    tenses = set(subterms(connect("and", *premises, hypothesis)))
    shifts: list[dict[Term, Term]] = [{FUTURE: PRESENT}, *([{PRESENT: PAST}] if PAST in tenses else [])]
    for rule in _generalisations(connect("and", *premises)):
        for shift in shifts if rule.is_habitual else ():
            if (shifted := substitute(rule.formula, shift)) != rule.formula:
                yield shifted, "that a general rule holds at all times"


def topical_names(premises: list[Term], hypothesis: Term, prover: Prover) -> Iterator[tuple[Term, str]]:
    """That a name is of the broad sort that most of the rules range over, if it is of no kind that they do not mention.

    The sorts are those that `%presume` excepts, such as "building". To be a "member" may be just what is in question.
    """
    rules = list(_generalisations(connect("and", *premises)))
    sorts = {Const(sort) for others in prover.axioms.presumed.values() for sort in others}
    ranges = Counter(kind for each in rules for kind in each.kinds & sorts)
    if not (topics := sorted((kind for kind in ranges if ranges[kind] > max(1, len(rules) / 2)), key=str)):
        return
    ruled, whole = signature(connect("and", *[each.formula for each in rules])), connect("and", *premises, hypothesis)
    for name in [
        each for each in signature(whole).names if each not in ruled.names and each not in prover.axioms.named
    ]:
        said = {
            (str(it.function), len(it.args)) for it in subterms(whole) if type(it) is App and Const(name) in it.args
        }
        unruled = said.difference(ruled.predicates)
        for kind in topics if said != unruled and all(arity > 1 for _, arity in unruled) else ():
            if (str(kind), 1) not in said and prover.consistent([*premises, claim := App(kind, (Const(name),))]):
                yield claim, f"that {name} is a {kind}"


def _generalisations(formula: Term) -> Iterator[_Generalisation]:
    match formula:
        case Op("and" | "presup", conjuncts):
            yield from (each for conjunct in conjuncts for each in _generalisations(conjunct))
        case Bind("all", Op("implies", (kind, Op("implies", (condition, scope))))):
            yield _Generalisation(formula, connect("and", kind, condition), scope)
        case (
            Bind("all", Op("implies", (restrictor, scope)))
            | Bind("all", Bind("all", Op("implies", (restrictor, scope))))
            | App(Const("GEN"), (Bind(_, restrictor), Bind(_, scope)))
        ):
            yield _Generalisation(formula, restrictor, scope)
        case Op("not", (Bind("exists", restrictor),)):
            yield _Generalisation(formula, restrictor, FALSE)
