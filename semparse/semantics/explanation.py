"""A verdict as people would give it: a proof as a chain of steps, and for `neutral` what is missing.

A step applies one general or conditional line to what is known of a name. The prover checks each step, so whatever
the chain does not spell out is left to its last step.

Cost: a few small proofs for each such line and name.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from semparse.errors import series
from semparse.inference import Axioms, Judgement, Prover
from semparse.inference.defaults import default_names
from semparse.inference.problem import minimal_subset
from semparse.inference.signature import signature
from semparse.logic import (
    TRUE,
    App,
    Bind,
    Const,
    Op,
    Term,
    apply,
    builtin,
    conjuncts,
    connect,
    operator,
    parts,
    rebuild,
    subterms,
)
from semparse.logic.partiality import accommodated, conceding
from semparse.logic.voice import said
from semparse.semantics.arguments import Argument
from semparse.semantics.form import denial, eventful_view, plain_view
from semparse.semantics.reading import Reading, asserted

_MOST_LINES, _MOST_NAMES, _MOST_TRIES = 16, 6, 24


class ProofStep(NamedTuple):
    """`by` has lines such as `premise 1`, `axiom 2` and `step 1`. The last step is the verdict, with no formula."""

    formula: Term | None
    by: tuple[str, ...]
    full: Term | None = None


class Explanation(NamedTuple):
    grounds: list[str]  # each premise and axiom that the proof uses, after its name
    steps: list[ProofStep]
    missing: str

    @property
    def lines(self) -> list[str]:
        steps = [
            f"{f'step {at}: {said(formula, full)}' if formula else 'so the verdict'}, by {series(list(by))}"
            for at, (formula, by, full) in enumerate(self.steps, 1)
        ]
        missing = [f"# {self.missing}."] if self.missing else []
        return [*self.grounds, *steps, *missing]


class _ProofLine(NamedTuple):
    name: str
    full: Term  # with its marks
    formula: Term  # as the prover takes it
    by: tuple[_ProofLine, ...] = ()


def explanation(
    argument: Argument, judgement: Judgement, told: Sequence[tuple[object, Reading | Term]], prover: Prover
) -> Explanation:
    """`told` has each premise and then the hypothesis, as it was given and as it was read."""
    meanings = [meaning for _, meaning in told]
    if not (grounds := judgement.grounds):
        return Explanation([], [], _missing(argument, meanings, prover) if judgement.verdict == "neutral" else "")
    steps = _proof(judgement, meanings, prover)
    lines = [f"premise {at + 1}: {told[at][0]}" for at in grounds.premises]
    lines += [f"axiom {at}: {each}" if steps else f"axiom: {each}" for at, each in enumerate(grounds.axioms, 1)]
    return Explanation(lines, steps, "")


def _proof(judgement: Judgement, meanings: Sequence[Reading | Term], prover: Prover) -> list[ProofStep]:
    """Empty if the verdict comes from its grounds in one step. Axioms are numbered as they come in the grounds."""
    if not judgement.proved or not (grounds := judgement.grounds):
        return []
    premises, hypothesis = judgement.proved
    lines = [_ProofLine(f"premise {at + 1}", _full(meanings[at]), premises[at]) for at in grounds.premises]
    lines += [
        _ProofLine(f"axiom {at}", it.formula, it.formula) for at, it in enumerate(grounds.axioms, 1) if not it.directive
    ]
    if not 2 < len(lines) <= _MOST_LINES:
        return []
    bare = Axioms(definitions=prover.axioms.definitions, closed=prover.axioms.closed)
    checker = Prover(replace(bare, grammar_files=prover.axioms.grammar_files), prover.timeout, modal=prover.modal)
    goal = hypothesis if judgement.verdict == "entailment" else Op("not", (accommodated(hypothesis),))
    lemmas = _lemmas(lines, _names(hypothesis, *[each.formula for each in lines]), checker)
    last = _support([*reversed(lemmas), *lines], [], goal, checker) or []
    last = list(last[0].by or last) if len(last) == 1 else last  # that lemma would be the verdict over again
    used = [each for each in lemmas if _rests_on(last, each)]
    numbers = {each: f"step {at}" for at, each in enumerate(used, 1)}

    def cited(some: Sequence[_ProofLine]) -> tuple[str, ...]:
        return tuple(numbers.get(each, each.name) for each in some)

    steps = [ProofStep(asserted(plain_view(each.full)), cited(each.by), each.full) for each in used]
    return [*steps, ProofStep(None, cited(sorted(last, key=[*lines, *lemmas].index)))] if steps else []


def _lemmas(lines: list[_ProofLine], names: list[Term], checker: Prover) -> list[_ProofLine]:
    """Forward chaining, until nothing is new."""
    untried = [(each, found) for each in lines for _, found in _instances(each.full, names)]
    known, before = [each for each in lines if all(rule is not each for rule, _ in untried)], -1
    while len(known) > before:
        before = len(known)
        for rule, full in list(untried):
            if (by := _support(known, [rule.formula], formula := eventful_view(full), checker)) is None:
                continue
            untried.remove((rule, full))
            if by and not checker.entails([each.formula for each in known], formula):
                known.append(_ProofLine("", full, formula, (rule, *by)))
    return [each for each in known if each.by]


def _support(lines: list[_ProofLine], given: list[Term], goal: Term, checker: Prover) -> list[_ProofLine] | None:
    """The fewest lines, and the earliest, from which the goal follows."""

    def suffice(some: Sequence[int]) -> bool:
        return bool(checker.entails([*given, *[lines[at].formula for at in some]], goal))

    return [lines[at] for at in minimal_subset(every, suffice)] if suffice(every := range(len(lines))) else None


def _rests_on(lines: Sequence[_ProofLine], lemma: _ProofLine) -> bool:
    return any(each is lemma or _rests_on(each.by, lemma) for each in lines)


def _instances(formula: Term, names: list[Term]) -> Iterator[tuple[Term, Term]]:
    """The conditions under which a formula gives something, each with what it then gives."""
    match formula:
        case Op("presup", (_, body)):
            yield from _instances(body, names)
        case Bind("all", body):
            yield from (it for name in names for it in _instances(_said(body, name), names))
        case Op("not", (Bind("exists", Op("and", conjuncts)),)):
            for at, each in enumerate(conjuncts):
                rest = connect("and", *conjuncts[:at], *conjuncts[at + 1 :])
                yield from ((_said(rest, name), denial(_said(each, name))) for name in names)
        case App(Const("GEN"), (kind, habit)):
            yield from ((apply(kind, name), apply(habit, name)) for name in names)
        case Op("implies", (condition, result)):
            yield from [(condition, result), (denial(result), denial(condition))]
        case Op("or", (one, other)):
            yield from [(denial(one), other), (denial(other), one)]


def _missing(argument: Argument, meanings: Sequence[Reading | Term], prover: Prover) -> str:
    """Why a hypothesis does not follow: the fact that a premise needs, or the words that the premises do not give."""
    premises, goal = argument.premises, conceding(argument.hypothesis) or argument.hypothesis
    names = _names(goal, *premises)
    for condition, _ in islice((it for each in meanings[:-1] for it in _instances(_full(each), names)), _MOST_TRIES):
        fact = eventful_view(condition)
        completes = prover.entails([*premises, fact], goal) and not prover.entails([fact], goal)
        if completes and prover.consistent([*premises, fact]):
            lacking = [each for each in conjuncts(condition) if not prover.entails(premises, eventful_view(each))]
            return f"It would follow given {said(asserted(plain_view(full := connect('and', *lacking))), full)}"
    own = _words(plain_view(_full(meanings[-1])))
    new = [each for each in own if all(each not in _words(premise) for premise in premises)]
    for words in dict.fromkeys([*[(each,) for each in (*new, *own)][:_MOST_TRIES], tuple(new)]):
        if 0 < len(words) < len(own) and prover.entails(premises, _without(goal, words)):
            return f"All of it follows but {_quoted(words)}"
    return f"The premises say nothing of {_quoted(new)}" if new else ""


def _quoted(words: Sequence[str]) -> str:
    return series([f'"{each}"' for each in words])


def _without(formula: Term, words: Sequence[str]) -> Term:
    """Without the conjuncts that are atoms of these words, or that are about their degrees."""
    formula = rebuild(formula, lambda part: _without(part, words))
    if operator(formula) != "and":
        return formula
    atoms = [each for each in parts(formula) if type(each) is App or operator(each) == ">"]
    dropped = [each for each in atoms if any(Const(word) in subterms(each) for word in words)]
    return connect("and", TRUE, *[each for each in parts(formula) if each not in dropped])


def _words(formula: Term) -> list[str]:
    heads = (it.function for it in subterms(formula) if type(it) is App and not builtin(it))
    return list(dict.fromkeys(each.name for each in heads if type(each) is Const))


def _names(*formulas: Term) -> list[Term]:
    """Those that are arguments in the plain sense, and not the names of defaults."""
    defaults = {name for each in formulas for name in default_names(each)}
    names = dict.fromkeys(name for each in formulas for name in signature(each).names if name not in defaults)
    return list(map(Const, islice(names, _MOST_NAMES)))


def _said(body: Term, name: Term) -> Term:
    return apply(Bind("lambda", body), name)


def _full(meaning: Reading | Term) -> Term:
    return meaning.form.full if isinstance(meaning, Reading) else meaning
