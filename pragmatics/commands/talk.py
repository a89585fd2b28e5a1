"""`semparse talk`: a conversation, typed or read from a file."""

from __future__ import annotations

import contextlib
import gc
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

from pragmatics.conversation import Conversation, ConversationTurn
from pragmatics.conversation.answers import AtLeast
from pragmatics.conversation.conversation import TIMEOUT
from pragmatics.conversation.simulation import simulate
from pragmatics.conversation.transcript import SavedTurn, stored_turns
from semparse import Layer, SemparseError, load_grammar, load_world, show
from semparse.commands.batch import Record, set_display
from semparse.commands.inputs import Input, argument_text, read_inputs
from semparse.commands.options import add_formulas_option, add_grammar_option, positive, seconds
from semparse.commands.program import complain
from semparse.commands.sentences import reading_record
from semparse.errors import series, suggest
from semparse.files import real
from semparse.render import json_line, paint, printable

HELP = """\
SENTENCE       state, ask or request something
:undo          take back the last turn
:ground        list what has been established, and the open questions
:save FILE     write the transcript
:replay FILE   say a transcript's turns
:help, :quit"""


def add_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="SENTENCE", help="the turns; without them or -i, standard input is read")
    add("-i", "--input", metavar="FILE", help="one turn a line, or .jsonl; - is standard input")
    add_grammar_option(parser)
    add("-w", "--world", help="a world, by path or bundled name")
    add("--axioms", metavar="FILE", action="append", default=[], help="background knowledge; may be repeated")
    add("--timeout", type=seconds, default=TIMEOUT, metavar="SECONDS", help=f"for each proof (default {TIMEOUT:g})")
    add("--text", dest="story", metavar="FILE", help="begin by taking in this running text, with no replies")
    add("--replay", metavar="FILE", help="begin with the turns of this transcript")
    add("--save", metavar="FILE", help="keep the transcript in this file, written after each turn")
    add("--simulate", type=positive, metavar="N", help="a simulated user pursues so many goals in the world")
    add("--seed", type=int, default=0, metavar="N", help="which goals those are (default 0)")
    add_formulas_option(parser)
    add("--json", action="store_true", help="one JSON object for each turn")


def shorten_pauses() -> None:
    """Collect garbage little and often. The rare long pause that suits a batch would fall on one turn."""
    gc.set_threshold(10_000, 2, 1_000)


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    world = load_world(options.world) if options.world else None
    conversation = Conversation(
        load_grammar(options.grammar), world, options.axioms, options.timeout, layers, options.formulas
    )
    given = bool(options.texts) or options.input is not None
    talk = _Talk(conversation, options, typed=not given and sys.stdin.isatty())
    set_display(options)
    shorten_pauses()
    if options.replay:
        talk.replay(options.replay)
    if options.story:
        talk.read(options.story)
    if options.simulate:
        talk.simulate(options.simulate, layers)
    talk.keep()
    if options.simulate and not given:
        return int(talk.failed)
    if not given:
        options.input = "-"
    for line in _typed() if talk.typed else read_inputs(options):
        if line.line == ":quit":
            break
        talk.take(line)
    return int(talk.failed and not talk.typed)


def _typed() -> Iterator[Input]:
    with contextlib.suppress(ImportError):  # Windows has none, and its console edits lines itself
        import_module("readline")
    print("Say something, or :help.", file=sys.stderr)
    while True:
        try:
            if line := argument_text(input("> ")):
                yield Input(line)
        except KeyboardInterrupt:
            print()
        except EOFError:
            print()
            return


class _Talk:
    def __init__(self, conversation: Conversation, options: Namespace, typed: bool) -> None:
        self.conversation, self.options, self.typed, self.failed = conversation, options, typed, False
        self.files: dict[Path, list[SavedTurn]] = {}  # the turns that were last read from each, or written to it
        self.actions: dict[str, Callable[[str], None]] = {
            ":undo": self.undo,
            ":ground": self.ground,
            ":save": self.save,
            ":replay": self.replay,
            ":help": lambda _: self.write({"help": HELP}, HELP.split("\n")),
        }

    def take(self, given: Input) -> None:
        """A line that fails stops no other."""
        sentences: list[str] = []
        with self.reporting(given.line, given.place):
            text = given.fields("sentence")["sentence"]
            name, _, rest = text.partition(" ")
            if name in self.actions:
                self.actions[name](rest.strip())
            elif name.startswith(":") and name[1:].isalpha():
                raise SemparseError(f"no command '{name}'{suggest(name, [*self.actions, ':quit'])}")
            else:
                sentences = self.conversation.grammar.sentences(text) or [text]
        for sentence in sentences:
            with self.reporting(sentence, given.place):
                self.show(self.conversation.say(sentence), echo=not self.typed or len(sentences) > 1)
        self.keep()

    def read(self, name: str) -> None:
        """Each sentence of a text is a turn. Only one that is not taken in gets a message."""
        for paragraph in read_inputs(Namespace(texts=[], input=name, text=True)):
            with self.reporting(paragraph.line, paragraph.place):
                for sentence in self.conversation.grammar.sentences(paragraph.fields("sentence")["sentence"]):
                    if reason := self.conversation.take_in(sentence):
                        complain(f'{paragraph.place}: "{sentence}" was left out: {reason}')

    def simulate(self, goals: int, layers: Sequence[Layer]) -> None:
        """Only the goals that it does not reach at once are shown."""
        tries = []
        for each in simulate(self.conversation, layers, goals, self.options.seed):
            tries.append(len(each.exchanges) if each.reached else 0)
            lines = [f"{'reached' if each.reached else 'missed'}: {each.goal}, which is {each.expected}"]
            lines += [f"    > {said}  {reply}" for said, reply in each.exchanges]
            if tries[-1] != 1 or self.options.json:
                self.write(each._asdict() | {"goal": show(each.goal, "ascii")}, list(map(printable, lines)))
        reached, at_once = sum(map(bool, tries)), tries.count(1)
        summary = f"reached {reached:,} of {len(tries):,} goals ({reached / len(tries):.1%}), {at_once:,} at once"
        self.write({"goals": len(tries), "reached": reached, "at_once": at_once}, [summary])

    @contextlib.contextmanager
    def reporting(self, said: str, place: str) -> Iterator[None]:
        try:
            yield
        except SemparseError as error:
            self.failed = True
            if self.options.json:
                self.write({"status": error.status, "sentence": said, "message": str(error)}, [])
            else:
                complain(str(error) if self.typed else f"{place or repr(said)}: {error}")
        except KeyboardInterrupt:
            if not self.typed:
                raise
            print()

    def keep(self) -> None:
        if self.options.save:
            self.store(self.options.save)

    def store(self, name: str) -> None:
        """Write the transcript, unless that would lose turns that are no part of this conversation."""
        turns, stored = [turn.saved for turn in self.conversation.turns], stored_turns(Path(name))
        if stored not in (turns[: len(stored)], self.files.get(real(name))):
            raise SemparseError(
                f"'{name}' holds another conversation: replay it to go on with it, or choose a new name"
            )
        self.conversation.save(name)
        self.files[real(name)] = turns

    def write(self, record: Record, lines: Sequence[str]) -> None:
        text = json_line({"status": "ok"} | record) if self.options.json else "\n".join(lines)
        print(text, flush=True)

    def painted(self, text: str, role: str) -> str:
        return paint(printable(text), role, self.options.colour)

    def show(self, turn: ConversationTurn, echo: bool) -> None:
        remarks = [f"{each.maxim}: {each.reason}" for each in turn.flags if each.reason not in turn.reply]
        if turn.basis:
            remarks.append(f"from {series(turn.basis)}")
        lines = [printable(turn.reply), *[self.painted(f"    {each}", "faint") for each in (*remarks, *turn.notes)]]
        if echo:
            lines.insert(0, self.painted(f"> {turn.said}", "word"))
        self.write(_record(turn), lines)

    def undo(self, _: str) -> None:
        turn = self.conversation.undo()
        self.write({"undone": turn.number}, [self.painted(f'took back turn {turn.number}, "{turn.said}"', "faint")])

    def ground(self, _: str) -> None:
        ground, questions = self.conversation.ground, self.conversation.questions
        entries = [
            {"turn": each.turn, "sentence": each.said, "formula": show(each.formula, "ascii")} for each in ground
        ]
        lines = [f"{each.turn:>3}  {each.shown}" for each in ground] + [f"open {each}" for each in questions]
        self.write({"ground": entries, "questions": questions}, list(map(printable, lines)) or ["nothing yet"])

    def save(self, name: str) -> None:
        self.store(_file(name))
        self.write({"saved": name}, [self.painted(f"saved in {name}", "faint")])

    def replay(self, name: str) -> None:
        turns = self.conversation.replay(_file(name))
        self.files[real(name)] = [turn.saved for turn in turns]
        for turn in turns:
            self.show(turn, echo=True)


def _file(name: str) -> str:
    if not name:
        raise SemparseError("expected the name of a file")
    return name


def _record(turn: ConversationTurn) -> Record:
    return {
        "turn": turn.number,
        "sentence": turn.said,
        "act": turn.act,
        "outcome": turn.outcome,
        "reply": turn.reply,
        "answer": {"at_least": turn.answer.number} if isinstance(turn.answer, AtLeast) else turn.answer,
        "basis": turn.basis,
        "flags": [each._asdict() for each in turn.flags],
        "reading": reading_record(turn.reading) if turn.reading else None,
    } | ({"message": "; ".join(turn.notes)} if turn.notes else {})
