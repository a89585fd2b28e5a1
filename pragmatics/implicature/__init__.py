"""Scalar implicatures: a speaker who could have said something stronger, and did not, conveys that it is false."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import TYPE_CHECKING

from pragmatics.formulas import Path, changed
from pragmatics.implicature.alternatives import Alternative, Alternatives
from pragmatics.implicature.scales import scales
from pragmatics.relevance import CommonGround
from semparse import Annotation, Context, Reading, Term
from semparse.logic import TRUE, App, Bind, Const, Op, Var, connect, mentions, operator, parts, rebuild, shift, subterms
from semparse.logic.polarity import Polarities, asserted_and_presupposed, polarities, united
from semparse.semantics import LogicalForm, asserted
from semparse.semantics.form import denial, eventful_view, plain_view

if TYPE_CHECKING:
    from semparse.inference import Axioms

_IDLE = "the stronger claim could not be true, so to deny it says nothing"


def implicatures(reading: Reading, context: Context) -> Iterator[Reading]:
    """Fills `implicatures` from left to right, and marks them in the form. One that clashes is `suspended`."""
    declared = scales(context.grammar) if context.grammar and context.implicates else {}
    if not declared or not reading.is_statement or operator(reading.formula) == "lambda":
        yield reading
        return
    ground, said = CommonGround(context), reading.form.full
    kept: list[Alternative] = []
    found: dict[Term, Annotation] = {}
    for each in Alternatives(reading, declared, lambda name: _is_closed(name, ground.prover.axioms)):
        objection = _objection(said, kept, each, ground)
        if not objection:
            kept.append(each)
        if context.annotates and objection != _IDLE:
            annotation = _annotation(reading, each, objection)
            found.setdefault(annotation.formula, annotation)
    if found:
        implicated = tuple(each for each in found.values() if each.outcome == "implicated")
        cancelled = tuple(each for each in found.values() if each.outcome == "cancelled")
        reading = replace(reading, implicatures=implicated, suspended=reading.suspended + cancelled)
    yield replace(reading, form=LogicalForm(_strengthened(said, kept, marked=True))) if kept else reading


def _is_closed(predicate: str, axioms: Axioms) -> bool:
    """Whether it is declared `%closed`, or defined by such cases: "p, or p is in prospect"."""
    match axioms.definitions[predicate].formula if predicate in axioms.definitions else None:
        case Bind("lambda", Op("or", cases)):
            closed = [App(Const(each), (Var(0),)) for each in axioms.closed]
            return set(cases) <= {Var(0), *closed}
    return predicate in axioms.closed


def _strengthened(said: Term, alternatives: Sequence[Alternative], marked: bool = False) -> Term:
    """What is said, with the denial of each alternative conjoined to its clause."""

    def conjoined(path: Path, clause: Term) -> Term:
        denials = [denial(each.stronger) for each in alternatives if each.path == path]
        return connect("and", clause, *[Op("implicature", (each,)) if marked else each for each in denials])

    return changed(said, {each.path: partial(conjoined, each.path) for each in alternatives})


def _objection(said: Term, kept: list[Alternative], new: Alternative, ground: CommonGround) -> str:
    """Why an implicature is cancelled, if it is. A scale itself vouches that its weaker member can hold alone."""
    denied, _ = asserted_and_presupposed(denial(new.stronger))  # what it presupposes, the clause does already
    others = polarities(changed(said, {new.path: lambda _: TRUE}), *[denial(each.stronger) for each in kept])
    rest = united([ground.polarities, others])
    clash = ground.may_clash(rest, denied) or ground.may_exclude(rest.positive, denied.positive)
    if not clash and not _is_entangled(new, denied, ground):
        return ""
    if not new.stronger.loose and not ground.consistent([new.stronger]):
        return _IDLE
    strengthened = _strengthened(said, [*kept, new])
    disjunctions = [each for each in subterms(new.clause) if operator(each) == "or" and not each.loose]
    disjuncts = [part for each in disjunctions for part in parts(each)]
    lost = [each for each in disjuncts if not ground.consistent([strengthened, each])]
    if len(lost) == len(disjuncts) and not ground.consistent([strengthened]):
        return "it contradicts what is said or known" if ground.formulas else "it contradicts what is said"
    ignorance = any(ground.consistent([said, each]) for each in lost)
    return "it rules out what the speaker leaves open" if ignorance else ""


def _is_entangled(alternative: Alternative, denied: Polarities, ground: CommonGround) -> bool:
    """Whether the clause could make the stronger claim follow: "some poodles are dogs", "the hot soup is warm"."""
    own, presupposed = asserted_and_presupposed(alternative.clause)
    joins = operator(alternative.clause) == "or"
    if ground.may_clash(presupposed, denied if joins else Polarities(*[side - own.words for side in denied])):
        return True
    if joins and denied.opposes(denied):
        return True
    disjuncts = [polarities(each).positive for each in parts(alternative.clause) if joins]
    if any(one <= ground.above(other) for one, other in permutations(disjuncts, 2)):  # one may entail another
        return True
    if denied.words < own.words and "or" in map(operator, subterms(alternative.clause)):  # warm, if not hot
        return True
    plain = asserted(plain_view(alternative.stronger))
    said: dict[tuple[Term, ...], list[tuple[str, Term | None]]] = defaultdict(list)
    for atom, binder in _atoms(plain, None):
        said[atom.args].append((str(atom.function), binder if atom.loose else None))
    return any(
        one in ground.above([other]) or (here is there and ground.may_exclude([one], [other]))
        for words in said.values()
        for (one, here), (other, there) in permutations(words, 2)
        if one != other or here is there
    )


def _atoms(term: Term, binder: Term | None) -> Iterator[tuple[App, Term | None]]:
    """The atoms outside descriptions, each with the nearest binder round it."""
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
    formula = denial(alternative.stronger) if alone else _strengthened(said, [alternative])
    stronger = _plain(alternative.stronger) if not alternative.stronger.loose else "a stronger claim"
    reversal = ", as the scale is reversed here" if alternative.reversed else ""
    reason = objection or f"the speaker did not say {stronger}{reversal}"
    words = " ".join(reading.tokens[slice(*alternative.words)])
    outcome = "cancelled" if objection else "implicated"
    return Annotation(_plain(formula), words, outcome, reason, eventful=eventful_view(formula), full=formula)


def _plain(term: Term) -> Term:
    return _tidied(asserted(plain_view(term)))


def _tidied(term: Term) -> Term:
    """Without vacuous quantifiers and repeated operands, which replacing a scalar word may leave."""
    if type(term) is Bind and term.kind == "exists" and not mentions(term.body):
        return _tidied(shift(term.body, -1))
    term = rebuild(term, _tidied)
    return parts(term)[0] if operator(term) in ("and", "or") and len(set(parts(term))) == 1 else term
