"""What one reading of a turn does to the conversation, and which of Grice's (1975) maxims it breaks."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from pragmatics.acts import Conventions, value_in
from pragmatics.conversation.answers import answer, is_polar
from pragmatics.conversation.ground import Entry
from pragmatics.conversation.knowledge import FEW, WORLD, Finding, Knowledge, words_of
from pragmatics.conversation.turns import Flag, Question, State, as_said
from pragmatics.presupposition.questions import topic
from semparse import Answer, Reading, Term, UnknownNameError
from semparse.logic import TRUE, Bind, Op, connect, is_lambda, operator, parts
from semparse.logic.partiality import definedness, projected
from semparse.logic.terms import Span
from semparse.semantics import LogicalForm, asserted, trigger_words
from semparse.semantics.form import eventful_view, plain_view

MAX_OPEN = 5
"""How many questions are kept open."""


@dataclass
class Move:
    """`found` is an answer, or whether a statement was known. `unclear` is a description that several things fit."""

    reading: Reading
    outcome: str
    state: State
    found: Finding = field(default_factory=Finding)
    flags: list[Flag] = field(default_factory=list)
    unclear: str = ""
    redundant: bool = False
    settled: list[str] = field(default_factory=list)  # the open questions that it answers

    @property
    def stands(self) -> bool:
        return self.outcome in ("accepted", "answered")


class Mover:
    """Tries readings of what was `said` against one state."""

    def __init__(self, knowledge: Knowledge, declared: Conventions, state: State, number: int, said: str) -> None:
        self.knowledge, self.declared, self.state, self.number, self.said = knowledge, declared, state, number, said

    def move(self, reading: Reading) -> Move:
        """All that tells one reading from another. `finished` does the rest, for the one that is taken."""
        self.knowledge.poser.meet(reading)
        question = self.question(reading)
        if failed := self._failed(reading, "corrected" if question else "rejected"):
            return failed
        told = self._told(reading)
        stated = reading.force in (None, "statement") and not question
        ground = self.state.ground
        if stated:
            found = self.knowledge.truth(ground, reading.formula, connect("and", reading.granted, reading.eventful))
        else:
            found = self.knowledge.proved(ground, told, [False]) if told != TRUE else Finding(True)
        if found.value is None and stated and reading.contribution and reading.contribution.assumed:
            assumed = self.knowledge.proved(ground, told, [False])  # a pronoun's gender must fit too
            found = assumed if assumed.value is False else found
        if found.value is False:
            flag = Flag("quality", "it ") if stated else Flag("presupposition", "what it takes for granted ")
            flag = flag._replace(reason=flag.reason + _contradicting(found.basis()))
            return Move(reading, "corrected" if question else "rejected", self.state, Finding(False), [flag])
        entries = [self.knowledge.linker.entry(self.number, self.said, told, reading, found.undecided)] * (told != TRUE)
        state = self.state._replace(ground=(*ground, *entries), earlier=(*self.state.earlier, reading), gap=None)
        if question:
            found = answer(self.knowledge, state.ground, question)
            return (found.value == [] and self._pointless(reading)) or Move(reading, "answered", state, found)
        return Move(reading, "accepted", state, found if reading.act == "statement" else Finding())

    def finished(self, move: Move) -> Move:
        reading = move.reading
        if not move.stands:
            return move
        self.knowledge.poser.pin(reading)
        if failures := list(self._infelicities(reading)):
            if move.outcome == "accepted" and reading.act != "statement":
                return Move(reading, "refused", self.state, flags=move.flags + failures)
            move.flags += failures
        if question := self.question(reading):
            others = [each._replace(pressing=False) for each in self.state.questions if each[1:3] != question[1:3]]
            questions = [*others, *[question] * (move.found.value is None)][-MAX_OPEN:]
            return replace(move, state=move.state._replace(questions=tuple(questions)))
        if reading.act == "statement":
            self._redundancy(move)
            move.flags += self._understatements(reading)
            self._address(move)
        return move

    def is_familiar(self, word: str) -> bool:
        """Whether the world has it, or the talk has used it."""
        world, used = self.knowledge.world, (name for each in self.state.ground for name, _ in each.words.predicates)
        return bool(world and world.model.knows(word)) or word in used

    def question(self, reading: Reading) -> Question | None:
        """What a reading asks, if it does, be it by a request to be told."""
        act = reading.illocution
        assert act
        if reading.act == "question":
            return Question(self.said, act.content, act.eventful)
        inner = (
            self.declared.rewritten(self.declared.asks, act.content, act.eventful) if act.kind == "directive" else None
        )
        return Question(self.said, *inner) if inner and (is_lambda(inner[1]) or is_polar(inner[1])) else None

    def _told(self, reading: Reading) -> Term:
        """What the ground gains. Where all that is presupposed is global, the conditions alone say it more briefly."""
        meant, added = self.knowledge.poser.meant, reading.contribution
        reading = replace(reading, form=LogicalForm(meant(reading.eventful)), granted=meant(reading.granted))
        if reading.force in (None, "statement") or any(each.outcome == "minimal" for each in reading.presuppositions):
            formula = reading.commitment
        else:
            words = {each.trigger for each in reading.presuppositions}
            triggers = [each for each in projected(reading.eventful) if trigger_words(reading, _origin(each)) in words]
            formula = connect("and", reading.granted, *map(definedness, dict.fromkeys(triggers)))
        return connect("and", *map(meant, added.assumed), added.witnessed(formula)) if added else formula

    def _failed(self, reading: Reading, outcome: str) -> Move | None:
        """If a presupposition is false, by the common ground or in the world."""
        world = self.knowledge.world
        for each in reading.presuppositions:
            if each.outcome == "rejected":
                maxim = "quantity" if each.fault == "redundancy" else "presupposition"
                reason = f'"{as_said(each.trigger, self.said)}" presupposes {each.formula}, but {each.reason}'
                denial = self.knowledge.proved(self.state.ground, self._told(reading), [False])
                if denial.value is False and (basis := denial.basis()):
                    reason += f", from {joined(basis)}"
                return Move(reading, outcome, self.state, flags=[Flag(maxim, reason)])
            if world and each.outcome != "weak":
                verdict = self.knowledge.in_world(self.state.ground, each.formula, each.formula)
                if verdict and verdict.value is False:
                    reason, several = self._blamed(reading, each.trigger)
                    reason = (
                        reason or f'"{as_said(each.trigger, self.said)}" presupposes {each.formula}, which is false'
                    )
                    flags = [Flag("presupposition", reason)]
                    return Move(reading, outcome, self.state, flags=flags, unclear=each.trigger * several)
        return None

    def _pointless(self, reading: Reading) -> Move | None:
        """If nothing answers a question because what it asks about is not so."""
        if not (about := topic(reading)):
            return None
        plain = plain_view(about)
        if (found := self.knowledge.truth(self.state.ground, plain, eventful_view(about))).value is not False:
            return None
        reason = f"it takes for granted {asserted(plain)}, which {_contradicting(found.basis())}"
        return Move(reading, "corrected", self.state, flags=[Flag("presupposition", reason)])

    def _blamed(self, reading: Reading, words: str) -> tuple[str, bool]:
        """The world's own complaint about a trigger, and whether it is a description that several things fit."""
        world = self.knowledge.world
        assert world
        for trigger in projected(reading.formula):
            try:
                verdict = world.explain(trigger)
            except UnknownNameError:
                continue
            if verdict.failure and (reason := Answer(reading, verdict).reason).startswith(f'"{words}"'):
                failed = verdict.failure.term
                several = type(failed) is Bind and value_in(world.model, Bind("exists", failed.body))
                return reason, bool(several)
        return "", False

    def _infelicities(self, reading: Reading) -> Iterator[Flag]:
        """The prover is asked only about a condition whose own words, such as "want", the talk has used."""
        act, ground = reading.illocution, self.state.ground
        assert act
        for each in act.felicity:
            found = Finding(each.holds, lambda: [WORLD])
            own = words_of(each.formula) - words_of(act.eventful)
            if each.holds is None and (
                not own or any(name in own for told in ground for name, _ in told.words.predicates)
            ):
                found = self.knowledge.proved(ground, self.knowledge.poser.meant(each.eventful), [False])
            if found.value is False:
                needed = asserted(each.formula)
                if operator(needed) == "not" and operator(inner := parts(needed)[0]) == "not":
                    needed = parts(inner)[0]
                yield Flag(
                    "felicity", f"it requires that {each.gloss}, {needed}, which {_contradicting(found.basis())}"
                )

    def _redundancy(self, move: Move) -> None:
        """To tell what is so in the world is not redundant: only what the talk has established is shared."""
        knowledge, ground = self.knowledge, self.state.ground
        said = move.found
        if said.value and knowledge.world:
            said = knowledge.without_world.proved(ground, knowledge.poser.meant(move.reading.eventful), [True])
        if said.value:
            basis, move.redundant = said.basis(), True
            move.flags.append(
                Flag("quantity", f"it follows from {joined(basis)}" if basis else "it could not be false")
            )
            if not any(each.witnesses for each in move.state.ground[len(ground) :]):
                move.state = move.state._replace(ground=ground)

    def _understatements(self, reading: Reading) -> Iterator[Flag]:
        for each in reading.implicatures:
            verdict = self.knowledge.in_world(self.state.ground, each.formula, each.eventful or each.formula)
            if verdict and verdict.value is False:
                reason = (
                    f'it is too weak: "{each.trigger}" suggests {asserted(each.formula)}, which is false in {WORLD}'
                )
                yield Flag("quantity", reason)

    def _address(self, move: Move) -> None:
        """Close the questions that a statement answers, and flag it if it leaves the one just asked open."""
        new: Sequence[Entry] = move.state.ground[len(self.state.ground) :]
        still = []
        for question in self.state.questions:
            links = self.knowledge.linker.either(question.eventful)
            bears = any(each.links is None or each.links.meet(links) for each in new)
            if bears and self._settles(new, question):
                move.settled.append(question.said)
                continue
            still.append(question._replace(pressing=False))
            if question.pressing and bears:
                move.flags.append(Flag("quantity", f'it is too weak to settle the open question, "{question.said}"'))
            elif question.pressing:
                move.flags.append(Flag("relation", f'it does not answer the open question, "{question.said}"'))
        move.state = move.state._replace(questions=tuple(still))

    def _settles(self, new: Sequence[Entry], question: Question) -> bool:
        knowledge, ground = self.knowledge, [*self.state.ground, *new]
        if not question.pressing:  # an older question is not worth a long search
            asked = knowledge.poser.meant(question.eventful)
            verdict = knowledge.in_world(ground, question.plain, question.eventful)
            if not verdict and is_polar(asked) and knowledge.leaves_open(ground, asked):
                return False
            ground = [*knowledge.near(self.state.ground, question.eventful, FEW // 2), *new]
        return answer(knowledge, ground, question).value is not None


def chosen(moves: Sequence[Move], is_familiar: Callable[[str], bool]) -> Move:
    """The best reading that can stand, flagged if another would have fared otherwise.

    Charity changes no antecedent. Nor does it bring in a strange word, of which anything at all could stand.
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


def _origin(trigger: Term) -> Span | None:
    return trigger.origin if isinstance(trigger, Bind | Op) else None


def joined(basis: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(basis[:-1]), *basis[-1:]]))


def _contradicting(basis: Sequence[str]) -> str:
    if len(basis) == 1 and basis[0].startswith(WORLD):
        return f"is false in {basis[0]}"
    return f"contradicts {joined(basis)}" if basis else "cannot be true"
