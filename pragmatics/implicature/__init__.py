"""Scalar implicatures: a speaker who could have said something stronger, and did not, conveys that it is false."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

from pragmatics.implicature.alternatives import Alternative, Alternatives
from pragmatics.implicature.scales import scales
from pragmatics.paths import Path, changed
from pragmatics.relevance import Oracle
from pragmatics.signs import Signs, sides, signs, united
from semparse import Annotation, Context, Reading, Term
from semparse.logic import TRUE, App, Bind, Const, Op, connect, mentions, operator, parts, rebuild, shift, subterms
from semparse.semantics import LogicalForm, asserted
from semparse.semantics.form import eventful_view, plain_view

_IDLE = "the stronger claim could not be true, so to deny it says nothing"


def implicatures(reading: Reading, context: Context) -> Iterator[Reading]:
    """Fills `implicatures` from left to right, and marks them in the form. One that clashes is `suspended`."""
    declared = scales(context.grammar) if context.grammar and context.implicates else {}
    if not declared or reading.force not in (None, "statement") or operator(reading.formula) == "lambda":
        yield reading
        return
    oracle, said = Oracle(context), reading.form.full
    kept: list[Alternative] = []
    found: dict[Term, Annotation] = {}
    for each in Alternatives(reading, declared, lambda name: name in oracle.prover.axioms.closed):
        objection = _objection(said, kept, each, oracle)
        kept += [each] * (not objection)
        if context.annotates and objection != _IDLE:
            annotation = _annotation(reading, each, objection)
            found.setdefault(annotation.formula, annotation)
    yield (
        replace(
            reading,
            implicatures=tuple(each for each in found.values() if each.outcome == "implicated"),
            suspended=(*reading.suspended, *[each for each in found.values() if each.outcome == "cancelled"]),
            form=LogicalForm(_strengthened(said, kept, marked=True)) if kept else reading.form,
        )
        if kept or found
        else reading
    )


def _denial(alternative: Alternative) -> Term:
    stronger = alternative.stronger
    return parts(stronger)[0] if operator(stronger) == "not" else Op("not", (stronger,))


def _strengthened(said: Term, alternatives: Sequence[Alternative], marked: bool = False) -> Term:
    denials: dict[Path, list[Term]] = defaultdict(list)
    for each in alternatives:
        denials[each.path].append(Op("implicature", (_denial(each),)) if marked else _denial(each))
    return changed(said, {path: partial(_with, some) for path, some in denials.items()})


def _with(denials: list[Term], clause: Term) -> Term:
    return connect("and", clause, *denials)


def _objection(said: Term, kept: list[Alternative], new: Alternative, oracle: Oracle) -> str:
    """Why an implicature does not arise. A scale itself vouches that its weaker member can hold alone."""
    denial = sides(_denial(new)).said  # what it takes for granted, the clause does already
    rest = united([oracle.ground, signs(changed(said, {new.path: lambda _: TRUE}), *map(_denial, kept))])
    clash = oracle.may_clash(rest, denial) or oracle.may_exclude(rest.positive, denial.positive)
    if not clash and not _is_entangled(new, denial, oracle):
        return ""
    if not new.stronger.loose and not oracle.consistent([new.stronger]):
        return _IDLE
    strengthened = _strengthened(said, [*kept, new])
    disjuncts = [
        part for each in subterms(new.clause) if operator(each) == "or" and not each.loose for part in parts(each)
    ]
    lost = [each for each in disjuncts if not oracle.consistent([strengthened, each])]
    if len(lost) == len(disjuncts) and not oracle.consistent([strengthened]):
        return "it contradicts what is said" + " or known" * bool(oracle.context.ground)
    return "it rules out what the speaker leaves open" * any(oracle.consistent([said, each]) for each in lost)


def _is_entangled(alternative: Alternative, denial: Signs, oracle: Oracle) -> bool:
    """Whether the clause could make the stronger claim follow: "some poodles are dogs", "the hot soup is warm"."""
    own, granted = sides(alternative.clause)
    joins = operator(alternative.clause) == "or"
    if oracle.may_clash(granted, denial if joins else Signs(*[side - own.words for side in denial])):
        return True
    if joins and not denial.positive.isdisjoint(denial.negative):
        return True
    disjuncts = [signs(each).positive for each in parts(alternative.clause) if joins]
    if any(one <= oracle.above(other) for one, other in permutations(disjuncts, 2)):  # one may entail another
        return True
    if denial.words < own.words and "or" in map(operator, subterms(alternative.clause)):  # warm, if not hot
        return True
    plain = asserted(plain_view(alternative.stronger))
    said: dict[tuple[Term, ...], list[tuple[str, Term | None]]] = defaultdict(list)
    for atom, binder in _atoms(plain, None):
        said[atom.args].append((str(atom.function), binder if atom.loose else None))
    return any(
        one in oracle.above([other]) or (here is there and oracle.may_exclude([one], [other]))
        for words in said.values()
        for (one, here), (other, there) in permutations(words, 2)
        if one != other or here is there
    )


def _atoms(term: Term, binder: Term | None) -> Iterator[tuple[App, Term | None]]:
    """Outside descriptions, each with the nearest binder round it."""
    if type(term) is App and type(term.function) is Const:
        yield term, binder
    for part in () if operator(term) == "iota" else parts(term):
        yield from _atoms(part, term if type(term) is Bind else binder)


def _annotation(reading: Reading, alternative: Alternative, objection: str) -> Annotation:
    """The denial stands alone if its clause does, and otherwise in its place in the sentence."""
    said = term = reading.form.full
    alone = True
    for index in alternative.path:
        alone, term = alone and operator(term) in ("and", "presup"), parts(term)[index]
    formula = _denial(alternative) if alone else _strengthened(said, [alternative])
    stronger = _plain(alternative.stronger) if not alternative.stronger.loose else "a stronger claim"
    reason = (
        objection or f"the speaker did not say {stronger}" + ", as the scale is reversed here" * alternative.reversed
    )
    words = " ".join(reading.tokens[slice(*alternative.words)])
    outcome = "cancelled" if objection else "implicated"
    return Annotation(_plain(formula), words, outcome, reason, eventful=eventful_view(formula))


def _plain(term: Term) -> Term:
    return _tidied(asserted(plain_view(term)))


def _tidied(term: Term) -> Term:
    """An alternative may say nothing of the event that its member was about, or say one thing twice."""
    if type(term) is Bind and term.kind == "exists" and not mentions(term.body):
        return _tidied(shift(term.body, -1))
    term = rebuild(term, _tidied)
    return parts(term)[0] if operator(term) in ("and", "or") and len(set(parts(term))) == 1 else term
