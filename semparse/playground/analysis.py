"""All that the page says of a sentence: its readings and their values, or why it has none."""

from __future__ import annotations

import math
import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import process_time
from typing import Any, NamedTuple

from semparse.api import Answer, Grammar, Parse, World
from semparse.authoring.processes import explained
from semparse.chart.diagnosis import Diagnosis
from semparse.errors import SemparseError
from semparse.render.terminal import clipped
from semparse.semantics import Layer, Reading, asserted
from semparse.tree import Tree

Json = dict[str, Any]

MOST_CARDS, MOST_ITEMS = 8, 30
_TRIED = 100  # readings, for those that the world can answer
_WHILE = 0.4  # seconds of making readings, before the page is shown those so far
_VALUED = (None, "statement", "question")  # acts
_LONGEST = 2_000  # characters of a formula


class Card(NamedTuple):
    """A reading, or just a derivation where the grammar gives no meaning."""

    tree: Tree
    logprob: float | None
    reading: Reading | None = None
    answer: Answer | None = None


class Analysis:
    """Readings of a long sentence are slow to make. So while it is `unfinished`, each `advance` tries a few more."""

    def __init__(self, grammar: Grammar, world: World | None, layers: Sequence[Layer], sentence: str) -> None:
        self.world, self.more, self.unfinished = world, False, False
        self.parse: Parse | None = None
        self.cards: list[Card] = []
        self.notes: list[str] = []
        self.problem: Json | None = None
        self._folder, self._tried = f"{grammar.rules.path.parent}{os.sep}", list[Reading]()
        try:
            self.parse = parse = grammar.parse(sentence, world=world)
            self.notes.append(parse.corrections)
            if why := parse.diagnosis:
                self.problem = _no_parse(why)
            else:
                self._untried = parse.readings(layers, world)
                self.unfinished = True
        except SemparseError as error:
            self.problem = {"status": error.status, "message": explained(error)}

    def advance(self) -> None:
        if not self.unfinished or self.parse is None:
            return
        parse, self.more, self.unfinished = self.parse, False, False
        self.cards, self.notes = [], [parse.corrections]
        try:
            for card in self._cards(parse):
                if len(self.cards) == MOST_CARDS:
                    self.more = True
                    break
                self.cards.append(card)
        except SemparseError as error:
            if self.cards:
                self.notes.append(explained(error))
            else:
                self.problem = {"status": error.status, "message": explained(error)}
                with suppress(SemparseError):  # a meaning may be at fault where the tree is not
                    self.cards += [Card(*parse.best)] if parse.best else []

    def _readings(self) -> Iterator[Reading]:
        """Those that have been tried, and then new ones for a while."""
        yield from self._tried
        spent = 0.0
        while len(self._tried) < _TRIED and spent <= _WHILE:
            began = process_time()
            if (reading := next(self._untried, None)) is None:
                return
            spent += process_time() - began
            self._tried.append(reading)
            yield reading
        self.more, self.unfinished = True, len(self._tried) < _TRIED

    def _cards(self, parse: Parse) -> Iterator[Card]:
        world, tried, answered = self.world, self._tried, 0
        readings = self._readings()
        if world and (tried or next(self._readings(), None)):
            try:
                for answer in world.answers(readings):
                    if answer.table:
                        self.notes += answer.table.notes
                    elif not answered:
                        self.notes += world.shared_names(answer.reading.formula)
                    answered += 1
                    yield Card(answer.reading.tree, answer.reading.logprob, answer.reading, answer)
            except SemparseError as error:
                if answered:
                    raise
                if (tried[0].act or tried[0].force) in _VALUED and not self.unfinished:
                    self.notes.append(f"no value: {explained(error)}")
                readings = iter(tried) if self.more else self._readings()
            else:
                if (rest := len(tried) - answered) and not parse.question:
                    self.notes.append(f"{rest} more {'has' if rest == 1 else 'have'} no value in this world")
                return
        yield from (Card(reading.tree, reading.logprob, reading) for reading in readings)
        if not self.cards:
            self.notes.append(parse.missing_meaning or "")
            yield from (Card(*each) for each in parse.trees())

    def record(self) -> Json:
        count = self.parse.count if self.parse else 0
        problem = self.problem and self.problem | {"message": self._short(self.problem["message"])}
        return {
            "problem": problem,
            "derivations": "∞" if count == math.inf else f"{count:,}" if count < 10**15 else "over 10¹⁵",
            "cards": list(map(_card, self.cards)),
            "more": self.more,
            "unfinished": self.unfinished,
            "notes": [self._short(note) for note in self.notes if note],
        }

    def _short(self, message: str) -> str:
        """With files named as the page's menu names them."""
        return message.replace(self._folder, "")


def _no_parse(why: Diagnosis) -> Json:
    located = why.repair or why.clash or len(why.pieces) > 1
    parts = [why.miss, "These pieces do not join:" * (len(why.pieces) > 1)]
    return {
        "status": "no-parse",
        "message": "\n".join(filter(None, parts)) or str(why),
        "word": why.word if located else None,
        "position": why.position,
        "pieces": [piece._asdict() for piece in why.pieces],
    }


def _card(card: Card) -> Json:
    reading = card.reading
    if reading is None:
        return {"logprob": _figure(card.logprob)}
    kinds = {"presupposes": reading.presuppositions, "implicates": reading.implicatures, "triggers": reading.suspended}
    record: Json = {
        "logprob": _figure(card.logprob),
        "formula": _spelt(reading),
        "act": reading.act or reading.force,
        "resolutions": list(map(str, reading.resolutions)),
        "conveyed": [
            {
                "kind": kind,
                "formula": _spelt(it.formula),
                "trigger": it.trigger,
                "outcome": it.outcome,
                "reason": it.reason,
            }
            for kind, some in kinds.items()
            for it in some
        ],
    }
    if (act := reading.illocution) and reading.act not in _VALUED:
        conditions = [{"kind": each.kind, "gloss": each.gloss, "holds": each.holds} for each in act.felicity]
        content = _spelt(asserted(act.content))
        record["illocution"] = {"literal": act.literal, "kind": act.kind, "content": content, "felicity": conditions}
    return record | (_value(card.answer) if card.answer else {})


def _value(answer: Answer) -> Json:
    value = answer.verdict.value
    record: Json = {"reason": answer.reason, "witnesses": _witnesses(answer)}
    if value is None or isinstance(value, bool):
        return record | {"truth": "undefined" if value is None else str(value).lower()}
    items = value if isinstance(value, list) else [value]
    shown = [f"({', '.join(map(str, item))})" if isinstance(item, tuple) else str(item) for item in items[:MOST_ITEMS]]
    return record | {"items": shown, "size": len(items)}


def _witnesses(answer: Answer) -> Json | None:
    found: Json = dict(answer.verdict.witness or {})
    kind = next((kind for kind in ("examples", "counterexamples") if found.get(kind)), None)
    if not kind:
        return None
    rows = [{name: str(entity) for name, entity in row.items()} for row in found[kind]]
    return {"kind": kind, "rows": rows, "more": bool(found.get("more"))}


def _spelt(formula: object) -> str:
    return clipped(str(formula), _LONGEST)


def _figure(logprob: float | None) -> str | None:
    return None if logprob is None else f"{logprob:.3g}"
