"""Dialogue moves: how a reading updates the information state, and which of Grice's (1975) maxims it breaks."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pragmatics.acts import Conventions, rewritten, value_in
from pragmatics.conversation.answers import answer, is_polar
from pragmatics.conversation.common_ground import Entries, GroundEntry, has_used
from pragmatics.conversation.premises import WORLD
from pragmatics.conversation.reasoner import GroundReasoner, QueryResult, words_of
from pragmatics.conversation.turns import Flag, InformationState, OpenQuestion, as_said
from pragmatics.formulas import origin_of
from pragmatics.presupposition import topic
from semparse import Annotation, Answer, Reading, Term, UnknownNameError
from semparse.errors import series
from semparse.grammar.orthography import joined
from semparse.inference.relevance import FEW
from semparse.inference.signature import signature
from semparse.logic import TRUE, Bind, connect, is_lambda, operator, parts
from semparse.logic.partiality import definedness, projected
from semparse.logic.voice import said
from semparse.semantics import LogicalForm, asserted, trigger_words
from semparse.semantics.form import denial, plain_view
from semparse.semantics.progression import retold_denials, without_denials

MAX_OPEN = 5
"""How many questions are kept open."""


@dataclass
class Move:
    """`found` is an answer, or whether a statement was known. `unclear` is a description that several things fit."""

    reading: Reading
    outcome: str
    state: InformationState
    found: QueryResult = field(default_factory=QueryResult)
    flags: list[Flag] = field(default_factory=list)
    unclear: str = ""
    redundant: bool = False
    settled: list[str] = field(default_factory=list)  # the open questions that it answers

    @property
    def stands(self) -> bool:
        return self.outcome in ("accepted", "answered")


class MoveEvaluator:
    """Works out the move that each reading of what was `said` would make in one information state."""

    def __init__(
        self, knowledge: GroundReasoner, declared: Conventions, state: InformationState, number: int, said: str
    ) -> None:
        self.knowledge, self.declared, self.state, self.number, self.said = knowledge, declared, state, number, said

    def move(self, reading: Reading) -> Move:
        """As much of a move as tells readings apart. `finished` does the rest, for the one that is chosen."""
        self.knowledge.builder.register(reading)
        question = self.question(reading)
        refusal = "corrected" if question else "rejected"
        if failed := self._presupposition_failure(reading, refusal):
            return failed
        told = self._commitment(reading)
        stated = reading.is_statement and not question
        ground = self.state.ground
        if stated:
            form = LogicalForm.of(reading.formula, connect("and", reading.granted, reading.eventful))
            found = self.knowledge.truth(ground, form)
            if found.value is False and (denials := retold_denials([told])):
                ground = tuple(self._confined(each, denials) for each in ground)
                told = without_denials(told, denials)
                found = self.knowledge.truth(ground, LogicalForm.of(form.plain, told))
        else:
            found = self.knowledge.proved(ground, told, [False]) if told != TRUE else QueryResult(True)
        if found.value is None and stated and reading.contribution and reading.contribution.assumed:
            assumed = self.knowledge.proved(ground, told, [False])  # a pronoun's gender must fit too
            found = assumed if assumed.value is False else found
        if False in found.undecided and self.knowledge.prover.is_shared:  # haste must not let a contradiction in
            with self.knowledge.prover.sharing(math.inf):
                found = self.knowledge.proved(ground, told, [False])
        if found.value is False:
            maxim, what = ("quality", "it") if stated else ("presupposition", "what it takes for granted")
            flag = Flag(maxim, f"{what} {_contradicting(found.basis())}")
            return Move(reading, refusal, self.state, QueryResult(False), [flag])
        if told != TRUE:
            ground += (self.knowledge.entry(self.number, self.said, told, reading, False in found.undecided),)
        state = self.state._replace(ground=ground, earlier=(*self.state.earlier, reading), clarification=None)
        if question:
            found = answer(self.knowledge, state.ground, question)
            return (found.value == [] and self._false_topic(reading)) or Move(reading, "answered", state, found)
        return Move(reading, "accepted", state, found if reading.act == "statement" else QueryResult())

    def _confined(self, entry: GroundEntry, denials: Sequence[Term]) -> GroundEntry:
        """Without the denials that "then" shows to be of an earlier time only: "Ann didn't sing. Then she sang"."""
        if (formula := without_denials(entry.formula, denials)) == entry.formula:
            return entry
        return self.knowledge.entry(entry.turn, entry.said, formula, entry.reading, entry.doubtful)

    def finished(self, move: Move) -> Move:
        reading = move.reading
        if not move.stands:
            return move
        self.knowledge.builder.anchor(reading)
        if failures := list(self._infelicities(reading)):
            if move.outcome == "accepted" and reading.act != "statement":
                return Move(reading, "refused", self.state, flags=move.flags + failures)
            move.flags += failures
        if question := self.question(reading):
            others = [each._replace(immediate=False) for each in self.state.questions if not each.repeats(question)]
            questions = [*others, question] if move.found.value is None else others
            return replace(move, state=move.state._replace(questions=tuple(questions[-MAX_OPEN:])))
        if reading.act == "statement":
            self._redundancy(move)
            move.flags += self._understatements(reading)
            self._address(move)
        return move

    def is_familiar(self, word: str) -> bool:
        """Whether the world has it, or the talk has used it."""
        world = self.knowledge.world
        return bool(world and world.model.knows(word)) or has_used(self.state.ground, {word})

    def question(self, reading: Reading) -> OpenQuestion | None:
        """What a reading asks, if it does, be it by a request to be told."""
        act = reading.illocution
        assert act
        if reading.act == "question":
            return OpenQuestion(self.said, act.form)
        asked = rewritten(act.form, self.declared.asks, self.declared) if act.kind == "directive" else None
        if asked and (is_lambda(asked.eventful) or is_polar(asked.eventful)):
            return OpenQuestion(self.said, asked)
        return None

    def _commitment(self, reading: Reading) -> Term:
        """What the ground gains. Where all that is presupposed is global, the conditions alone say it more briefly."""
        meant, added = self.knowledge.builder.descriptions_named, reading.contribution
        reading = replace(reading, form=LogicalForm(meant(reading.eventful)), granted=meant(reading.granted))
        if reading.is_statement or any(each.outcome == "minimal" for each in reading.presuppositions):
            formula = reading.commitment
        else:
            words = {each.trigger for each in reading.presuppositions}
            triggers = [it for it in projected(reading.eventful) if trigger_words(reading, origin_of(it)) in words]
            formula = connect("and", reading.granted, *map(definedness, dict.fromkeys(triggers)))
        return connect("and", *map(meant, added.assumed), added.witnessed(formula)) if added else formula

    def _presupposition_failure(self, reading: Reading, outcome: str) -> Move | None:
        """The move that a presupposition failure makes, if one is false by the common ground or in the world."""
        world = self.knowledge.world
        for each in reading.presuppositions:
            if each.outcome == "rejected":
                maxim = "quantity" if each.fault == "redundancy" else "presupposition"
                reason = f"{self._presupposes(each)}, but {each.reason}"
                refuted = self.knowledge.proved(self.state.ground, self._commitment(reading), [False])
                if refuted.value is False and (basis := refuted.basis()):
                    reason += f", from {series(basis)}"
                return Move(reading, outcome, self.state, flags=[Flag(maxim, reason)])
            if world and each.outcome != "weak":
                verdict = self.knowledge.in_world(self.state.ground, each.form)
                if verdict and verdict.value is False:
                    reason, several = self._world_complaint(reading, each.trigger)
                    flags = [Flag("presupposition", reason or f"{self._presupposes(each)}, which is false")]
                    return Move(reading, outcome, self.state, flags=flags, unclear=each.trigger if several else "")
        return None

    def _presupposes(self, presupposition: Annotation) -> str:
        return f'"{as_said(presupposition.trigger, self.said)}" presupposes {presupposition.said}'

    def _false_topic(self, reading: Reading) -> Move | None:
        """The correction of a wh-question whose topic is false: "When did Ann leave?", if she did not."""
        about = topic(reading)
        if not about or (found := self.knowledge.truth(self.state.ground, LogicalForm(about))).value is not False:
            return None
        reason = (
            f"it takes for granted {said(asserted(plain_view(about)), about)}, which {_contradicting(found.basis())}"
        )
        return Move(reading, "corrected", self.state, flags=[Flag("presupposition", reason)])

    def _world_complaint(self, reading: Reading, words: str) -> tuple[str, bool]:
        """The world's own complaint about a trigger, and whether it is a description that several things fit."""
        world = self.knowledge.world
        assert world
        quoted = f'"{joined(words.split())}"'
        for trigger in projected(reading.formula):
            try:
                verdict = world.explain(trigger)
            except UnknownNameError:
                continue
            if verdict.failure and (reason := Answer(reading, verdict).reason).startswith(quoted):
                failed = verdict.failure.term
                several = type(failed) is Bind and value_in(world.model, Bind("exists", failed.body))
                return reason, bool(several)
        return "", False

    def _infelicities(self, reading: Reading) -> Iterator[Flag]:
        """The felicity conditions that fail."""
        act, ground = reading.illocution, self.state.ground
        assert act
        for each in act.felicity:
            found = QueryResult(each.holds, lambda: [WORLD])
            if each.holds is None and _may_deny(ground, each.form, act.form):
                found = self.knowledge.proved(ground, self.knowledge.for_prover(each.form), [False])
            if found.value is False:
                needed = asserted(each.formula)
                needed = denial(parts(needed)[0]) if operator(needed) == "not" else needed  # no double negation
                reason = f"it requires that {each.gloss}, {needed}, which {_contradicting(found.basis())}"
                yield Flag("felicity", reason)

    def _redundancy(self, move: Move) -> None:
        """Flags a statement that the common ground entails. To tell what is so in the world is not redundant."""
        knowledge, ground = self.knowledge, self.state.ground
        said = move.found
        if said.value and knowledge.world:
            formula = knowledge.for_prover(move.reading.form)
            said = knowledge.without_world.proved(knowledge.relevance.near(ground, formula), formula)
        if said.value:
            basis, move.redundant = said.basis(), True
            reason = f"it follows from {series(basis)}" if basis else "it could not be false"
            move.flags.append(Flag("quantity", reason))
            if not any(each.witnesses for each in move.state.ground[len(ground) :]):
                move.state = move.state._replace(ground=ground)

    def _understatements(self, reading: Reading) -> Iterator[Flag]:
        for each in reading.implicatures:
            verdict = self.knowledge.in_world(self.state.ground, each.form)
            if verdict and verdict.value is False:
                suggestion = f'"{each.trigger}" suggests {each.said}'
                yield Flag("quantity", f"it is too weak: {suggestion}, which is false in {WORLD}")

    def _address(self, move: Move) -> None:
        """Close the questions that a statement answers, and flag it if it leaves the one just asked open."""
        new: Entries = move.state.ground[len(self.state.ground) :]
        still = []
        for question in self.state.questions:
            links = self.knowledge.relevance.either(question.form.eventful)
            bears = any(each.bears_on(links) for each in new)
            if bears and self._settles(new, question):
                move.settled.append(question.said)
                continue
            still.append(question._replace(immediate=False))
            if question.immediate and bears:
                move.flags.append(Flag("quantity", f'it is too weak to settle the open question, "{question.said}"'))
            elif question.immediate:
                move.flags.append(Flag("relation", f'it does not answer the open question, "{question.said}"'))
        move.state = move.state._replace(questions=tuple(still))

    def _settles(self, new: Entries, question: OpenQuestion) -> bool:
        knowledge, ground = self.knowledge, [*self.state.ground, *new]
        if not question.immediate:  # an older question is not worth a long search
            if not knowledge.prover.has_time:
                return False
            if not is_polar(question.form.eventful):
                ground = [*knowledge.relevance.near(self.state.ground, question.form.eventful, FEW // 2), *new]
        return answer(knowledge, ground, question).value is not None


def chosen(moves: Sequence[Move], is_familiar: Callable[[str], bool]) -> Move:
    """The best reading that can stand, flagged if another would have fared otherwise.

    This charity changes no antecedent, and brings in no unfamiliar word, of which anything at all could be said.
    """
    best = moves[0].reading
    standing = [
        each
        for each in moves
        if each.stands
        and each.reading.resolutions == best.resolutions
        and all(map(is_familiar, words_of(each.reading.formula) - words_of(best.formula)))
    ]
    answered = [each for each in standing if each.outcome == "answered" and each.found.value is not None]
    taken = [*answered, *standing, moves[0]][0]
    for other in [each for each in moves if each.stands or each.flags[0].maxim == "quality"]:  # the rest make no sense
        values = [repr(each.found.value) for each in (taken, other)]  # True and 1 are different answers
        if other.stands != taken.stands or (values[0] != values[1] and "None" not in values):
            fate = {"answered": "has another answer", "rejected": "is false"}.get(other.outcome, "would be accepted")
            one, two = (each.reading.assertion for each in (taken, other))
            if one == two:  # they differ in what they presuppose
                one, two = taken.reading.formula, other.reading.formula
            taken.flags.append(Flag("manner", f"it was taken as {one}, but may mean {two}, which {fate}"))
            break
    return taken


def _may_deny(ground: Entries, condition: LogicalForm, content: LogicalForm) -> bool:
    """Whether the talk has used a felicity condition's own words, such as "want", and spoken of whom it is about."""
    if not (words := words_of(condition.plain) - words_of(content.eventful)):
        return True
    names = signature(condition.plain).names.keys() - signature(content.eventful).names.keys()
    about = (not each.names.isdisjoint(names) or (each.general and has_used([each], words)) for each in ground)
    return has_used(ground, words) and (not names or any(about))


def _contradicting(basis: Sequence[str]) -> str:
    if len(basis) == 1 and basis[0].startswith(WORLD):
        return f"is false in {basis[0]}"
    return f"contradicts {series(basis)}" if basis else "cannot be true"
