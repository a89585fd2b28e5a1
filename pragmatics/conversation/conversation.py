"""A conversation: each turn is read against the common ground (Stalnaker 1978), and gets a reply."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pragmatics import LAYERS
from pragmatics.acts import conventions_of
from pragmatics.conversation.gaps import lacking, unresolved
from pragmatics.conversation.ground import Entry
from pragmatics.conversation.hearing import Hearer
from pragmatics.conversation.knowledge import Knowledge
from pragmatics.conversation.moves import Mover, chosen
from pragmatics.conversation.suggestions import suggested
from pragmatics.conversation.transcript import SavedTurn, read_transcript, write_transcript
from pragmatics.conversation.turns import Flag, Gap, State, Turn
from pragmatics.conversation.wording import Wording
from semparse import Grammar, Layer, Reading, SemparseError, World
from semparse.api.axioms import Files, load_axioms
from semparse.limits import nesting_limit

TIMEOUT = 2.0


class Conversation:
    """The user is the `speaker`. Each question to the prover gets `timeout` seconds."""

    def __init__(
        self,
        grammar: Grammar,
        world: World | None = None,
        axioms: Files = (),
        timeout: float = TIMEOUT,
        layers: Sequence[Layer] = LAYERS,
    ) -> None:
        self.grammar, self.world = grammar, world
        self._declared = conventions_of(grammar.rules)
        self._knowledge = Knowledge(load_axioms(grammar, axioms), timeout, world, self._declared.unlisted)
        self._hearer = Hearer(grammar, layers, self._knowledge, self._declared)
        self._wording = Wording(self._declared.replies)
        self._history: list[tuple[Turn, State]] = []

    @property
    def turns(self) -> list[Turn]:
        return [turn for turn, _ in self._history]

    @property
    def ground(self) -> tuple[Entry, ...]:
        """What has been established: each entry has its `turn`, what was `said`, and a `formula`."""
        return self._state.ground

    @property
    def questions(self) -> list[str]:
        """Those that are open."""
        return [each.said for each in self._state.questions]

    @property
    def _state(self) -> State:
        return self._history[-1][1] if self._history else State()

    @nesting_limit("the sentence")
    def say(self, sentence: str) -> Turn:
        """Take one sentence. One that cannot be read raises an error, and is no turn."""
        said = " ".join(sentence.split())
        notes = self._knowledge.notes
        notes.clear()
        whole, readings = self._hearer.hear(said, self._state)
        mover = Mover(self._knowledge, self._declared, self._state, len(self._history) + 1, whole)
        turn, state = self._incomplete(mover, readings[0]) or self._complete(mover, readings)
        assert turn.reading
        notes += [str(each) for each in turn.reading.resolutions if each.anaphor != each.antecedent]
        self._history.append((turn := replace(turn, said=said, notes=tuple(dict.fromkeys(notes))), state))
        return turn

    def undo(self) -> Turn:
        """Take back the last turn, and return it."""
        if not self._history:
            raise SemparseError("there is no turn to undo")
        return self._history.pop()[0]

    def save(self, path: str | Path) -> None:
        write_transcript(Path(path), [turn.saved for turn in self.turns], self._world_name)

    def replay(self, path: str | Path) -> list[Turn]:
        """Say a transcript's turns. All are kept, and one that now goes differently has a note that says how."""
        return [self._replayed(saved) for saved in read_transcript(Path(path), self._world_name)]

    def _replayed(self, saved: SavedTurn) -> Turn:
        state = self._state
        try:
            self.say(saved.said)
        except SemparseError as error:
            turn = Turn(len(self._history) + 1, saved.said, saved.outcome, saved.reply, None)
            note = f"this can no longer be read, so it adds nothing to the common ground: {error}"
        else:
            turn, after = self._history.pop()
            note = saved.change(turn.saved)
            if saved.outcome not in ("rejected", "refused", "corrected"):
                state = after
            elif turn.outcome != saved.outcome:
                note += "; it still adds nothing to the common ground"
        turn = replace(turn, notes=(*turn.notes, note) if note else turn.notes, replayed=saved)
        self._history.append((turn, state))
        return turn

    @property
    def _world_name(self) -> str | None:
        return self.world.model.name if self.world else None

    def _incomplete(self, mover: Mover, reading: Reading) -> tuple[Turn, State] | None:
        pronoun = unresolved(reading, self.grammar.rules)
        gap = self._unclear(reading, pronoun) if pronoun else lacking(reading, self.grammar.rules)
        return _asking_back(mover, reading, gap) if gap else None

    def _unclear(self, reading: Reading, words: str) -> Gap:
        return Gap(reading.tokens, self._wording("which", words), tuple(words.split()))

    def _complete(self, mover: Mover, readings: Sequence[Reading]) -> tuple[Turn, State]:
        move = mover.finished(chosen([mover.move(each) for each in readings], mover.is_familiar))
        reading, wording = move.reading, self._wording
        if move.unclear:
            return _asking_back(mover, reading, self._unclear(reading, move.unclear), move.flags)
        turn = Turn(mover.number, mover.said, move.outcome, "", reading, flags=tuple(move.flags))
        self._knowledge.notes += [f'that settles "{each}"' for each in move.settled]
        if move.outcome == "answered":
            reply = wording.answer(move.found.value, self._spelling)
            if (question := mover.question(reading)) and (
                hint := suggested(self._knowledge, move.state.ground, question, move.found)
            ):
                self._knowledge.notes.append(f"{hint[0]} suggests: {wording.answer(hint[1], self._spelling)}")
            return replace(turn, reply=reply, answer=move.found.value, basis=tuple(move.found.basis())), move.state
        if move.stands:
            return replace(turn, reply=wording.to_act("redundant" if move.redundant else reading.act)), move.state
        outcome = "refused" if move.flags[0].maxim == "quantity" else move.outcome  # it is idle, not false
        return replace(turn, reply=wording(outcome, move.flags[0].reason)), mover.state

    def _spelling(self, name: str) -> str:
        """A name with the capitals that the grammar or the talk gives it."""
        written = name.replace("_", " ").title()
        lists = self.grammar.vocabulary.lists
        return (
            written
            if lists(written) or any(written in turn.said for turn, _ in self._history)
            else name.replace("_", " ")
        )


def _asking_back(mover: Mover, reading: Reading, gap: Gap, flags: Sequence[Flag] = ()) -> tuple[Turn, State]:
    """The utterance adds nothing to the ground yet, but the reply may refer back to it."""
    turn = Turn(mover.number, mover.said, "incomplete", gap.asks, reading, flags=tuple(flags))
    return turn, mover.state._replace(gap=gap, earlier=(*mover.state.earlier, reading))
