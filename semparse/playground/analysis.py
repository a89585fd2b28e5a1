"""All that the page says of a sentence: its readings and their values, or why it has none."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, NamedTuple

from semparse.api import Answer, Grammar, Parse, World
from semparse.diagnosis import Diagnosis
from semparse.errors import LimitError, SemparseError
from semparse.render.canvas import clipped
from semparse.semantics import Layer, Reading, asserted
from semparse.tree import Tree

Json = dict[str, Any]

MOST_CARDS, MOST_ITEMS = 8, 30
_TRIED = 100  # readings, for those that the world can answer
_VALUED = (None, "statement", "question")  # acts
_LONGEST = 2_000  # characters of a formula


class Card(NamedTuple):
    """A reading, or just a derivation where the grammar gives no meaning."""

    tree: Tree
    logprob: float | None
    reading: Reading | None = None
    answer: Answer | None = None


class Analysis:
    def __init__(self, grammar: Grammar, world: World | None, layers: Sequence[Layer], sentence: str) -> None:
        self.world, self.more = world, False
        self.parse: Parse | None = None
        self.cards: list[Card] = []
        self.notes: list[str] = []
        self.problem: Json | None = None
        try:
            self.parse = parse = grammar.parse(sentence, world=world)
            self.notes.append(parse.liberties)
            if why := parse.diagnosis:
                self.problem = _no_parse(why)
                return
            for card in self._cards(parse, layers):
                self.more = len(self.cards) == MOST_CARDS
                if self.more:
                    break
                self.cards.append(card)
        except SemparseError as error:
            if self.cards:
                self.notes.append(str(error))
            else:
                self.problem = {"status": error.status, "message": str(error)}
                with suppress(SemparseError):  # a meaning may be at fault where the tree is not
                    self.cards += [Card(*self.parse.best)] if self.parse and self.parse.best else []

    def _cards(self, parse: Parse, layers: Sequence[Layer]) -> Iterator[Card]:
        world, tried = self.world, list[Reading]()
        # Layers would evaluate a reading before it has been fitted to the tables.
        readings = parse.readings(layers, None if world and world.model.schema else world)

        def noting() -> Iterator[Reading]:
            for reading in islice(readings, _TRIED):
                tried.append(reading)
                yield reading

        if world:
            answered = 0
            try:
                for answer in world.answers(noting()):
                    self.notes += world.shared_names(answer.reading.formula) if not answered else []
                    answered += 1
                    yield Card(answer.reading.tree, answer.reading.logprob, answer.reading, answer)
            except SemparseError as error:
                if answered or (isinstance(error, LimitError) and not tried):
                    raise
                self.notes += [f"no value: {error}" for best in tried[:1] if (best.act or best.force) in _VALUED]
            else:
                if (rest := len(tried) - answered) and not world.model.schema:
                    self.notes.append(f"{rest} more {'has' if rest == 1 else 'have'} no value in this world")
                self.more = len(tried) == _TRIED
                return
        for reading in (*tried, *islice(readings, max(0, MOST_CARDS + 1 - len(tried)))):
            yield Card(reading.tree, reading.logprob, reading)
        if not self.cards:
            self.notes.append(parse.missing_meaning or "")
            yield from (Card(*each) for each in parse.trees())

    def record(self) -> Json:
        count = self.parse.count if self.parse else 0
        return {
            "problem": self.problem,
            "derivations": "∞" if count == math.inf else f"{count:,}" if count < 10**15 else "over 10¹⁵",
            "cards": list(map(_card, self.cards)),
            "more": self.more,
            "notes": list(filter(None, self.notes)),
        }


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
