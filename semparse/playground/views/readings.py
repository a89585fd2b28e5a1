"""All that the page says of a sentence: its readings and their values, or why it has none."""

from __future__ import annotations

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from time import process_time
from typing import NamedTuple

from semparse.api import Answer, Grammar, Parse, World
from semparse.authoring.processes import explained
from semparse.chart.diagnosis import Diagnosis
from semparse.chart.mass import is_pcfg
from semparse.errors import SemparseError
from semparse.playground.requests import Json
from semparse.playground.views.wording import number_of, spelt, value_record, weight
from semparse.semantics import Annotation, Layer, Reading, asserted
from semparse.tree import Tree
from semparse.world.evidence import Fact
from semparse.world.explanation import MAX_WITNESSES

MOST_CARDS = 8
_TRIED = 100  # readings, for those that the world can answer
_TIME_SLICE = 0.4  # seconds of making readings, before the page is shown those so far
_VALUED = (None, "statement", "question")  # the speech acts that have a value


class Card(NamedTuple):
    """A reading, or just a derivation where the grammar gives no meaning."""

    tree: Tree
    logprob: float | None
    reading: Reading | None = None
    answer: Answer | None = None


class SentenceReadings:
    """Readings of a long sentence are slow to make. So while it is `unfinished`, each `advance` tries a few more."""

    def __init__(self, grammar: Grammar, world: World | None, layers: Sequence[Layer], sentence: str) -> None:
        self.world, self.more, self.unfinished = world, False, False
        self.parse: Parse | None = None
        self.cards: list[Card] = []
        self.notes: list[str] = []
        self.problem: Json | None = None
        self._folder, self._tried = f"{grammar.rules.path.parent}{os.sep}", list[Reading]()
        try:
            self.parse = parse = grammar.parse(sentence, world=world, partial=True)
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
        while len(self._tried) < _TRIED and spent <= _TIME_SLICE:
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
        if world and not parse.fragments and (tried or next(self._readings(), None)):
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
        """Under a scorer the derivations are not counted, as that would take a parse without the beam."""
        parse, best = self.parse, self.cards[0].reading if self.cards else None
        problem = self.problem and self.problem | {"message": self._short(self.problem["message"])}
        return {
            "problem": problem,
            "derivations": number_of(parse.count, "derivation") if parse and not parse.grammar.rules.scorer else "",
            "confidence": parse.confidence if parse else None,
            "partial": (parse.shortfall if parse else "") or "; ".join(best.objections if best else ()),
            "cards": [_card(each, self.world) | {"weight": self._weight(each)} for each in self.cards],
            "more": self.more,
            "unfinished": self.unfinished,
            "notes": [self._short(note) for note in self.notes if note],
        }

    def _weight(self, card: Card) -> str:
        """A tree also has its share of the sentence's probability. Readings may have one tree between them."""
        if card.logprob is None or not self.parse or self.parse.question:
            return ""
        total = None if card.reading or not self.parse.ambiguous else self.parse.total_logprob
        share = f" ({math.exp(card.logprob - total):.0%})" if total is not None and math.isfinite(total) else ""
        return f"{'p =' if is_pcfg(self.parse.grammar.rules) else 'weight'} {weight(card.logprob)}{share}"

    def _short(self, message: str) -> str:
        """With files named as the page's menu names them."""
        return message.replace(self._folder, "")


def _no_parse(why: Diagnosis) -> Json:
    located = why.repair or why.clash or len(why.pieces) > 1
    parts = [why.miss, "These pieces do not join:" if len(why.pieces) > 1 else ""]
    return {
        "status": "no-parse",
        "message": "\n".join(filter(None, parts)) or str(why),
        "word": why.word if located else None,
        "position": why.position,
        "pieces": [piece._asdict() for piece in why.pieces],
    }


def _card(card: Card, world: World | None) -> Json:
    reading = card.reading
    if reading is None:
        return {}
    kinds = {"presupposes": reading.presuppositions, "implicates": reading.implicatures, "triggers": reading.suspended}
    record: Json = {
        "formula": spelt(reading),
        "act": reading.act or reading.force,
        "resolutions": list(map(str, reading.resolutions)),
        "conveyed": [
            {"kind": kind, "formula": spelt(it.formula), "trigger": it.trigger, "outcome": it.outcome}
            | {"reason": it.reason, "fails": kind == "presupposes" and _fails(it, world)}
            for kind, some in kinds.items()
            for it in some
        ],
    }
    if (act := reading.illocution) and reading.act not in _VALUED:
        conditions = [{"kind": each.kind, "gloss": each.gloss, "holds": each.holds} for each in act.felicity]
        content = spelt(asserted(act.content))
        record["illocution"] = {"literal": act.literal, "kind": act.kind, "content": content, "felicity": conditions}
    if answer := card.answer:
        record |= value_record(answer.verdict.value) | {"reason": answer.reason, "witnesses": _witnesses(answer)}
    return record


def _fails(presupposition: Annotation, world: World | None) -> bool:
    """Whether it is false in the world. A request has no value that would show this."""
    with suppress(SemparseError):  # the world may not speak of it
        return bool(world and not world.has_tables and world.evaluate(presupposition.formula) is False)
    return False


def _witnesses(answer: Answer) -> Json | None:
    """Each case, as the fact that settles it: `chase(rex,tom)`, or `x = ann, y = rex: bark(rex)`."""
    verdict = answer.verdict
    settling: dict[tuple[object, ...], Fact] = {}
    for fact in verdict.evidence if isinstance(verdict.value, bool) else ():
        if not any(case[: len(fact.assignment)] == fact.assignment != case for case in settling):
            settling = {case: it for case, it in settling.items() if fact.assignment[: len(case)] != case}
            settling |= {fact.assignment: fact} if fact.assignment else {}
    if facts := list(settling.values())[:MAX_WITNESSES]:
        is_mixed = len({fact.holds for fact in facts}) > 1
        kind = "cases" if is_mixed else "witnesses" if verdict.value else "counterexamples"
        rows = list(map(_case, facts))
        return {"kind": kind, "rows": rows, "more": len(settling) >= MAX_WITNESSES}
    found: Json = dict(verdict.witness or {})
    for kind in filter(found.get, ("examples", "counterexamples")):
        return {"kind": kind, "rows": [_assigned(row.items()) for row in found[kind]], "more": found["more"]}
    return None


def _case(fact: Fact) -> str:
    names_all = all(entity in fact.arguments for _, entity in fact.assignment)
    return str(fact) if names_all else f"{_assigned(fact.assignment)}: {fact}"


def _assigned(assignment: Iterable[tuple[str, object]]) -> str:
    return ", ".join(f"{name} = {entity}" for name, entity in assignment)
