"""A conversation: each turn is read against the common ground (Stalnaker 1978), and gets a reply."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from time import process_time

from pragmatics import LAYERS
from pragmatics.acts import conventions_of
from pragmatics.conversation.answers import AtLeast, suggested, true_alternatives
from pragmatics.conversation.common_ground import GroundEntry
from pragmatics.conversation.interpretation import TurnInterpreter, missing_part, unresolved_pronoun
from pragmatics.conversation.moves import Move, MoveEvaluator, chosen
from pragmatics.conversation.queries import is_also_phrase, queried, refined
from pragmatics.conversation.reasoner import GroundReasoner
from pragmatics.conversation.transcript import SavedTurn, read_transcript, write_transcript
from pragmatics.conversation.turns import Clarification, ConversationTurn, Flag, InformationState, OpenQuestion
from semparse import AmbiguityError, Grammar, Layer, Reading, SemparseError, World
from semparse.api.axioms import Files, load_axioms
from semparse.api.interpretation import ADRIFT, is_adrift
from semparse.errors import series
from semparse.limits import nesting_limit
from semparse.logic.voice import said, speaking
from semparse.semantics import asserted

TIMEOUT = 2.0
_TURN_SHARE = 0.1  # of the timeout, for a whole turn of a long conversation. Its move gets at least half of that
_MOST_LISTED = 20


class Conversation:
    """The user is the `speaker`. Each question to the prover gets `timeout` seconds."""

    def __init__(
        self,
        grammar: Grammar,
        world: World | None = None,
        axioms: Files = (),
        timeout: float = TIMEOUT,
        layers: Sequence[Layer] = LAYERS,
        formulas: bool = False,
    ) -> None:
        """With `formulas`, replies do not put them as sentences."""
        self._voice = None if formulas else partial(grammar.say, layers=layers)
        self.grammar, self.world = grammar, world
        self._declared = conventions_of(grammar.rules)
        self._axioms, self._timeout, self._layers = load_axioms(grammar, axioms), timeout, layers
        self._wording = _ReplyWording(self._declared.replies)
        self._history: list[tuple[ConversationTurn, InformationState]] = []
        self._gaps: list[int] = []  # how many turns came before each sentence that `take_in` left out

    @cached_property
    def _knowledge(self) -> GroundReasoner:
        """Made when first needed, since it reads a whole database."""
        return GroundReasoner(self._axioms, self._timeout, self.world, self.grammar.rules)

    @cached_property
    def _interpreter(self) -> TurnInterpreter:
        return TurnInterpreter(self.grammar, self._layers, self._knowledge, self._declared)

    @property
    def turns(self) -> list[ConversationTurn]:
        return [turn for turn, _ in self._history]

    @property
    def ground(self) -> tuple[GroundEntry, ...]:
        """What has been established: each entry has its `turn`, what was `said`, and a `formula`."""
        return self._state.ground

    @property
    def questions(self) -> list[str]:
        """Those that are open."""
        return [each.said for each in self._state.questions]

    @property
    def _state(self) -> InformationState:
        return self._history[-1][1] if self._history else InformationState()

    @nesting_limit("the sentence")
    def say(self, sentence: str) -> ConversationTurn:
        """Take one sentence. One that cannot be read raises an error, and is no turn."""
        said = " ".join(sentence.split())
        refusal = None
        if self.world and self.world.has_tables and self.grammar.rules.questions and not self._state.clarification:
            try:
                return self._queried(said, self.world)
            except SemparseError as error:  # it may have words that only the talk has given a use
                if isinstance(error, AmbiguityError) and said.endswith("?"):
                    raise
                if not said.endswith(".") and is_also_phrase(said, self.grammar):
                    raise SemparseError(f"{error}; if this is a statement, end it with a full stop") from error
                refusal = error
        notes = self._knowledge.notes
        notes.clear()
        start, allowed = process_time(), _TURN_SHARE * self._timeout
        whole, readings = self._interpreter.interpret(said, self._state)
        evaluator = MoveEvaluator(self._knowledge, self._declared, self._state, len(self._history) + 1, whole)
        with (
            self._knowledge.limited(self.ground, max(start + allowed - process_time(), allowed / 2)),
            speaking(self._voice),
        ):
            turn, state = self._incomplete(evaluator, readings[0]) or self._complete(evaluator, readings)
        assert turn.reading
        if refusal and turn.outcome == "answered" and turn.answer in (None, []):
            notes.append(str(refusal))
        notes += [str(each) for each in turn.reading.resolutions if each.anaphor != each.antecedent]
        self._history.append((turn := replace(turn, said=said, notes=tuple(dict.fromkeys(notes))), state))
        return turn

    def take_in(self, sentence: str) -> str | None:
        """Say a sentence of a text, whose writer cannot be asked back. If it is not accepted, undo it and say why."""
        try:
            turn = self.say(sentence)
        except SemparseError as error:
            self._gaps.append(len(self._history))
            return str(error)
        adrift = is_adrift(turn.reading, turn.number - 1, self._gaps)
        if turn.outcome == "accepted" and not adrift:
            return None
        self.undo()
        self._gaps.append(len(self._history))
        return ADRIFT if adrift else turn.reply

    def _queried(self, said: str, world: World) -> ConversationTurn:
        state, wording = self._state, self._wording
        again = refined(said, self.grammar, world, state.query)
        (reading, verdict, table), is_claim = (again, False) if again else queried(said, self.grammar, world)
        assert table
        turn = ConversationTurn(
            len(self._history) + 1, said, "answered", "", reading, basis=(table.sql(),), notes=tuple(table.notes)
        )
        if not is_claim:
            turn = replace(turn, reply=wording.answer(verdict.value, str), answer=verdict.value)
            state = state._replace(query=reading)
        elif verdict.value:
            turn = replace(turn, outcome="accepted", reply=wording.to_act("redundant"))
        else:
            flag = Flag("quality", "the tables say otherwise")
            turn = replace(turn, outcome="rejected", reply=wording("rejected", flag.reason), flags=(flag,))
        self._history.append((turn, state))
        return turn

    def undo(self) -> ConversationTurn:
        """Take back the last turn, and return it."""
        if not self._history:
            raise SemparseError("there is no turn to undo")
        self._gaps = [min(gap, len(self._history) - 1) for gap in self._gaps]
        return self._history.pop()[0]

    def save(self, path: str | Path) -> None:
        write_transcript(Path(path), [turn.saved for turn in self.turns], self._world_name)

    def replay(self, path: str | Path) -> list[ConversationTurn]:
        """Say a transcript's turns. All are kept, and one that now goes differently has a note that says how."""
        return [self._replayed(saved) for saved in read_transcript(Path(path), self._world_name)]

    def _replayed(self, saved: SavedTurn) -> ConversationTurn:
        state = self._state
        try:
            self.say(saved.said)
        except SemparseError as error:
            turn = ConversationTurn(len(self._history) + 1, saved.said, saved.outcome, saved.reply, None)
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
        return self.world.name if self.world else None

    def _incomplete(
        self, evaluator: MoveEvaluator, reading: Reading
    ) -> tuple[ConversationTurn, InformationState] | None:
        pronoun = unresolved_pronoun(reading, self.grammar.rules)
        clarification = self._unclear(reading, pronoun) if pronoun else missing_part(reading, self.grammar.rules)
        return _asking_back(evaluator, reading, clarification) if clarification else None

    def _unclear(self, reading: Reading, words: str) -> Clarification:
        return Clarification(reading.tokens, self._wording("which", words), tuple(words.split()))

    def _complete(
        self, evaluator: MoveEvaluator, readings: Sequence[Reading]
    ) -> tuple[ConversationTurn, InformationState]:
        move = evaluator.finished(chosen([evaluator.move(each) for each in readings], evaluator.is_familiar))
        reading, wording = move.reading, self._wording
        if move.unclear:
            return _asking_back(evaluator, reading, self._unclear(reading, move.unclear), move.flags)
        turn = ConversationTurn(evaluator.number, evaluator.said, move.outcome, "", reading, flags=tuple(move.flags))
        self._knowledge.notes += [f'that settles "{each}"' for each in move.settled]
        if move.outcome == "answered":
            question = evaluator.question(reading)
            reply = self._which(move, question) or wording.answer(move.found.value, self._spelling)
            if question and (hint := suggested(self._knowledge, move.state.ground, question, move.found)):
                self._knowledge.notes.append(f"{hint[0]} suggests: {wording.answer(hint[1], self._spelling)}")
            return replace(turn, reply=reply, answer=move.found.value, basis=tuple(move.found.basis())), move.state
        if move.stands:
            return replace(turn, reply=wording.to_act("redundant" if move.redundant else reading.act)), move.state
        outcome = "refused" if move.flags[0].maxim == "quantity" else move.outcome  # it is idle, not false
        return replace(turn, reply=wording(outcome, move.flags[0].reason)), evaluator.state

    def _which(self, move: Move, question: OpenQuestion | None) -> str | None:
        """The reply to a question with "or" that is true, if the grammar has a wording for that."""
        if not question or move.found.value is not True or "alternatives" not in self._declared.replies:
            return None
        found = true_alternatives(self._knowledge, move.state.ground, question)
        if not found:
            return None if found is None else self._wording("unknown_alternative")
        return self._wording("alternatives", self._wording.listed([said(asserted(it.plain), it.full) for it in found]))

    def _spelling(self, name: str) -> str:
        """A name with the capitals that the grammar or the talk gives it."""
        written = name.replace("_", " ").title()
        lists = self.grammar.vocabulary.lists
        capitalised = lists(written) or any(written in turn.said for turn, _ in self._history)
        return written if capitalised else name.replace("_", " ")


def _asking_back(
    evaluator: MoveEvaluator, reading: Reading, request: Clarification, flags: Sequence[Flag] = ()
) -> tuple[ConversationTurn, InformationState]:
    """A clarification request. The utterance adds nothing to the ground yet, but the reply may refer to it."""
    turn = ConversationTurn(evaluator.number, evaluator.said, "incomplete", request.asks, reading, flags=tuple(flags))
    return turn, evaluator.state._replace(clarification=request, earlier=(*evaluator.state.earlier, reading))


class _ReplyWording:
    """Puts replies into words, which are the grammar's own where it declares some."""

    def __init__(self, replies: Mapping[str, str]) -> None:
        self.replies = replies

    def __call__(self, key: str, part: object = "") -> str:
        """An undeclared reply is its own key, with any particulars after a colon: `rejected: it is false`."""
        label = key.replace("_", " ")
        text = self.replies.get(key, label if part == "" else label + ": {}")
        return text.replace("{}", str(part)).strip()

    def to_act(self, act: str | None) -> str:
        return self(act if act and act in self.replies else "accepted")

    def answer(self, value: object, spelling: Callable[[str], str]) -> str:
        if value is None or isinstance(value, bool):
            return self({None: "unknown", True: "yes", False: "no"}[value])
        if isinstance(value, AtLeast):
            return self("at_least", value.number)
        if value == []:
            return self("none")
        items = [self._item(each, spelling) for each in (value if isinstance(value, list) else [value])]
        text = self.listed(items)
        return self.replies.get("things", "{}").replace("{}", text[:1].upper() + text[1:])

    def _item(self, item: object, spelling: Callable[[str], str]) -> str:
        if isinstance(item, tuple):
            return f"({', '.join(self._item(each, spelling) for each in item)})"
        return self.replies.get(f"name_{item}") or spelling(str(item))

    def listed(self, items: Sequence[str]) -> str:
        if len(items) > _MOST_LISTED:
            return f"{', '.join(items[:_MOST_LISTED])}, … ({len(items):,})"
        return series(items, f" {self.replies['and']} " if "and" in self.replies else ", ")
