"""What `parse` and `ask` share: parsing an input, and describing its readings."""

from __future__ import annotations

import math
from argparse import Namespace
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TypeVar

from semparse.api import Grammar, Parse, World, load_grammar
from semparse.api.grammar import NoParseError
from semparse.commands.batch import Job, Record
from semparse.errors import LimitError
from semparse.logic import show
from semparse.logic.voice import said
from semparse.render import printable
from semparse.semantics import Annotation, Layer, Reading, asserted
from semparse.semantics.reading import Illocution

MAX_ALL = 50_000  # past this many derivations, --all gives only a sample
SAMPLE = 100

Item = TypeVar("Item")


class SentenceJob(Job):
    key = "sentence"

    def __init__(self, options: Namespace, layers: Sequence[Layer]) -> None:
        self.grammar: Grammar = load_grammar(options.grammar) if isinstance(options.grammar, str) else options.grammar
        self.grammar.category(options.root)  # a bad root is bad usage, not a fault of each sentence
        super().__init__(options, layers)
        self.speak_with(self.grammar)

    def blank(self) -> Record:
        return {"readings": []} | ({"count": 0, "total_logprob": None} if self.options.count else {})

    def parse(self, text: str, record: Record, world: World | None = None, partial: bool = False) -> Parse:
        sentence = text.split() if self.options.tokens else text
        parse = self.grammar.parse(sentence, root=self.options.root, world=world, partial=partial)
        record["tokens"] = parse.tokens
        record |= {name: found for name, found in (("guesses", parse.guesses), ("repairs", parse.repairs)) if found}
        remark(record, parse.corrections)
        if why := parse.diagnosis:
            record |= {"position": why.position, "word": why.word, "pieces": [each._asdict() for each in why.pieces]}
            raise NoParseError(parse)
        if self.options.count:
            total = parse.total_logprob
            numbers = {"count": parse.count, "total_logprob": total and rounded(total)}
            record |= {name: "infinite" if value == math.inf else value for name, value in numbers.items()}
        return parse

    def how_many(self, parse: Parse) -> int:
        if not self.options.all:
            return int(self.options.n)
        return MAX_ALL if parse.count <= MAX_ALL else SAMPLE

    def count_lines(self, record: Record) -> list[str]:
        if not self.options.count:
            return []
        count, total = record["count"], record["total_logprob"]
        number = "infinitely many" if count == "infinite" else f"{count:,}"
        line = "1 derivation" if count == 1 else f"{number} derivations"
        return [line + ("" if total is None else f", total log probability {total:.6}")]

    def annotation_lines(self, reading: Reading) -> list[str]:
        notes = [("presupposes", reading.presuppositions), ("implicates", reading.implicatures)]
        lines = [
            f'"{each.trigger}" {verb} {each.said} ({each.outcome}: {each.reason})'
            for verb, some in [*notes, ("triggers", reading.suspended)]
            for each in some
        ]
        lines[:0] = [f"resolves: {each}" for each in reading.resolutions]
        return [self.paint("    " + printable(line), "faint") for line in lines + act_lines(reading)]


def act_lines(reading: Reading) -> list[str]:
    """The content of an act that is not the literal one, and the felicity conditions that fail."""
    if (act := reading.illocution) is None:
        return []
    lines = [
        f'the {each.kind} condition "{each.gloss}" fails: {said(asserted(each.formula))} is false'
        for each in act.felicity
        if each.holds is False
    ]
    if reading.act != act.literal:
        lines.insert(0, f"literally a {act.literal}; {act.kind}, with the content {asserted(act.content)}")
    return lines


def remark(record: Record, text: str) -> None:
    """Add to the `message`, which is also the note on standard error."""
    if text:
        record["message"] = "; ".join(filter(None, [record.get("message"), text]))


def rounded(number: float) -> float:
    """The two charts add in different orders, so a sum's last digits would depend on which one ran."""
    return round(number, 10) + 0.0


def first(items: Iterator[Item], number: int) -> tuple[list[Item], bool]:
    """So many items, and whether there are more."""
    taken = list(islice(items, number))
    try:
        return taken, bool(list(islice(items, 1)))
    except LimitError:  # there may be, and asking for them will name the limit
        return taken, True


def reading_record(reading: Reading) -> Record:
    def records(annotations: tuple[Annotation, ...]) -> list[Record]:
        return [
            {"formula": show(formula, "ascii"), "trigger": trigger, "outcome": outcome, "reason": reason}
            | ({"fault": fault} if fault else {})
            for formula, trigger, outcome, reason, fault, *_ in annotations
        ]

    return {
        "formula": show(reading.assertion, "ascii"),
        "logprob": reading.logprob,
        "act": reading.act,
        "resolutions": [each._asdict() for each in reading.resolutions],
        "presuppositions": records(reading.presuppositions),
        "implicatures": records(reading.implicatures),
        "suspended": records(reading.suspended),
    } | (_act_record(reading.illocution) if reading.illocution else {})


def _act_record(act: Illocution) -> Record:
    felicity = [
        {"kind": each.kind, "gloss": each.gloss, "formula": show(asserted(each.formula), "ascii"), "holds": each.holds}
        for each in act.felicity
    ]
    content = show(asserted(act.content), "ascii")
    return {"force": act.literal, "class": act.kind, "content": content, "felicity": felicity}
