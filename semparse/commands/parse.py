"""`semparse parse`: a sentence's derivations and readings."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import ParseTree, World
from semparse.commands.batch import Record, run_batch
from semparse.commands.options import add_sentence_options
from semparse.commands.sentences import SentenceJob, first, reading_record
from semparse.render import FORMATS, printable
from semparse.semantics import Layer, Reading


def add_options(parser: ArgumentParser) -> None:
    add_sentence_options(parser)
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to draw trees (default text)")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    return run_batch(ParseJob, options, layers)


class ParseJob(SentenceJob):
    def blank(self) -> Record:
        return {"parses": [], **super().blank()}

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        parse, form = self.parse(text, record), self.options.format
        number = self.how_many(parse)
        trees, more_trees = ([next(parse.trees())], parse.ambiguous) if number == 1 else first(parse.trees(), number)
        wanted = self.options.json or form == "text"
        readings, more_readings = first(parse.readings(self.layers, world), number) if wanted else ([], False)
        more = " and ".join(["derivations"] * more_trees + ["readings"] * more_readings)
        if more and self.options.all:
            record["message"] = f"there are too many {more} to list: these are the best {number:,}, and -n gives more"
        if self.options.json:
            record |= {
                "parses": [self.tree_record(tree) for tree in trees],
                "readings": [reading_record(reading) for reading in readings],
                "more_parses": more_trees,
                "more_readings": more_readings,
            }
            return []
        notes = [record.get("message", f"there are more {more}: -n N or --all shows them")] * bool(more)
        guessed = [f"guessed from their shape: {', '.join(parse.guesses)}"] * bool(parse.guesses)
        if form != "text":
            record["note"] = "; ".join(self.count_lines(record) + notes * (number > 1))
            return [tree.draw(form) for tree in trees]
        record["note"] = "; ".join(guessed + notes)
        drawings = [line for tree in trees for line in self.tree_lines(tree)]
        lines = drawings + [line for reading in readings for line in self.reading_lines(reading)]
        lines += self.count_lines(record)
        return lines if lines[-1] else lines[:-1]

    def tree_record(self, tree: ParseTree) -> Record:
        form = self.options.format
        return {"tree": str(tree), "logprob": tree.logprob} | (
            {form: tree.draw(form)} if form in ("svg", "latex") else {}
        )

    def tree_lines(self, tree: ParseTree) -> list[str]:
        drawing = tree.draw(colour=self.options.colour, width=self.options.width)
        weight = [self.paint(f"log probability {tree.logprob:.6}", "faint")] if tree.logprob else []
        return [drawing, *weight, ""]

    def reading_lines(self, reading: Reading) -> list[str]:
        act = self.paint(f"{reading.act}: ", "faint") if reading.act else ""
        return [act + self.paint(printable(str(reading)), "meaning"), *self.annotation_lines(reading)]
