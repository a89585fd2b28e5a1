"""`semparse parse`: a sentence's derivations and readings."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import partial
from itertools import compress, islice

from semparse.api import Parse, ParseTree, World
from semparse.api.grammar import NoParseError
from semparse.commands.batch import Outcome, Record, run_batch
from semparse.commands.inputs import Input
from semparse.commands.options import add_sentence_options, positive, share
from semparse.commands.sentences import SentenceJob, first, reading_record, remark, rounded
from semparse.errors import SemparseError, series
from semparse.logic import Term, show
from semparse.render import FORMATS, printable
from semparse.render.boxes import draw_boxes
from semparse.render.terminal import clipped
from semparse.semantics import Context, Layer, Reading
from semparse.semantics.figures import discourse_drs

_LEAST = 0.001


def add_options(parser: ArgumentParser) -> None:
    add_sentence_options(parser)
    parser.add_argument("--text", action="store_true", help="the input is running text, in paragraphs")
    parser.add_argument("--format", choices=FORMATS, default="text", help="how to draw trees (default text)")
    parser.add_argument("--full", action="store_true", help="draw all features, and meanings with their marks")
    parser.add_argument("--reading", type=positive, metavar="N", help="draw the derivation of this reading")
    parser.add_argument("--boxes", action="store_true", help="draw DRSs in place of trees; of a text, all so far")
    trees = parser.add_mutually_exclusive_group()
    trees.add_argument("--sample", action="store_true", help="draw the -n trees at random, by their weight")
    trees.add_argument(
        "--recall",
        action="store_true",
        help="give the tree with the most right brackets to be expected, not the likeliest",
    )
    parser.add_argument("--seed", type=int, metavar="N", help="makes --sample repeatable")
    parser.add_argument("--cost", type=share, metavar="P", help="--recall keeps no bracket less likely (default 0)")
    parser.add_argument("--spans", action="store_true", help="also each span's inside, outside and posterior")
    parser.add_argument("--least", type=share, metavar="P", help=f"--spans lists none less likely (default {_LEAST})")
    parser.add_argument("--rule-counts", action="store_true", help="also each rule's expected number of uses")
    parser.add_argument("--trace", action="store_true", help="also the chart, and each reduction of the best tree")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    if options.all and options.sample:
        raise SemparseError("--sample draws -n trees, and cannot draw --all")
    for setting, mode in ("seed", "sample"), ("cost", "recall"), ("least", "spans"):
        if getattr(options, setting) is not None and not getattr(options, mode):
            raise SemparseError(f"--{setting} does nothing without --{mode}")
    if options.reading and (options.all or options.n > 1 or options.sample or options.recall):
        raise SemparseError("--reading draws one reading, so it cannot go with -n, --all, --sample or --recall")
    if options.trace and options.format != "text" and not options.json:
        raise SemparseError(f"--format {options.format} prints trees alone, so --trace needs --json with it")
    return run_batch(ParseJob, options, layers)


class ParseJob(SentenceJob):
    earlier: tuple[Reading, ...] = ()  # the best readings of a paragraph's sentences so far

    def __call__(self, given: Input) -> Outcome:
        """Running text gets a result for each sentence. Where the grammar is for open text, so does an argument."""
        running = self.options.text or (self.grammar.rules.scorer and not given.place and not self.options.tokens)
        sentences, self.earlier = self.grammar.sentences(given.line) if running else [], ()
        if len(sentences) < 2:
            return super().__call__(given)
        self.several, one = True, super().__call__
        oks, outs, notes = zip(*[one(given._replace(line=each)) for each in sentences], strict=True)
        return Outcome(all(oks), "\n".join(filter(None, outs)), "\n".join(filter(None, notes)))

    def blank(self) -> Record:
        return {"parses": [], **super().blank()}

    @property
    def allows_fragments(self) -> bool:
        """What counts, weighs or traces derivations is about whole ones."""
        options = self.options
        return not (
            options.count
            or options.all
            or options.sample
            or options.recall
            or options.spans
            or options.trace
            or options.rule_counts
        )

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        try:
            parse = self.parse(text, record, world, self.allows_fragments)
        except NoParseError as failure:  # its chart is still worth showing
            record |= {"status": failure.status, "message": str(failure)}
            return self.trace(failure.parse, record)
        if self.options.json and parse.confidence is not None:
            record["confidence"] = round(parse.confidence, 3)
        if parse.partial:
            record |= {"status": "partial", "fragments": parse.fragments}
            remark(record, f"partial: {_shortfall(parse)}")
        traced, lines = self.trace(parse, record), self.results(parse, world, record)
        return [*traced, "", *lines] if traced else lines

    def trace(self, parse: Parse, record: Record) -> list[str]:
        if not self.options.trace:
            return []
        trace = parse.trace()
        record["chart"] = [cell._asdict() for cell in trace.chart]
        record["reductions"] = [_spelt(step._asdict()) for step in trace.reductions]
        return list(map(printable, str(trace).splitlines()))

    def results(self, parse: Parse, world: World | None, record: Record) -> list[str]:
        options, number = self.options, self.how_many(parse)
        trees, more_trees = self.trees(parse, number)
        wanted = options.json or options.format != "brackets" or options.boxes or options.reading
        found = parse.readings(self.layers, world, Context(earlier=self.earlier))
        if options.reading:
            readings, more_readings, more_trees = list(islice(found, options.reading)), False, False
            if len(readings) < options.reading:
                raise SemparseError(
                    parse.missing_meaning or f"there is no reading {options.reading}: the last is {len(readings)}"
                )
            readings, trees = readings[-1:], [ParseTree(readings[-1].tree, readings[-1].logprob)]
        elif wanted and number == 1 and first(parse.readings(), 1)[1]:  # which spares a second reading the layers
            readings, more_readings = list(islice(found, 1)), True
        else:
            readings, more_readings = first(found, number) if wanted else ([], False)
        boxes = [discourse_drs([*self.earlier, each]) for each in readings if options.boxes]
        self.earlier += tuple(readings[:1])
        if readings and trees and not (options.sample or options.recall):  # it may have had its pronouns resolved
            trees[0].get_figure = lambda: readings[0].figure
        if readings and readings[0].objections:
            record |= {"status": "partial", "fragments": parse.fragments}
            remark(record, f"partial: {'; '.join(readings[0].objections)}")
        more = " and ".join(compress(["derivations", "readings"], [more_trees, more_readings]))
        if more and options.all:
            remark(record, f"there are too many {more} to list: these are the best {number:,}, and -n gives more")
        if wanted and not readings and (gap := parse.missing_meaning):
            remark(record, gap)
        record |= self.expectations(parse)
        if options.json:
            record["parses"] = [self.tree_record(tree) for tree in trees]
            record["readings"] = [reading_record(reading) for reading in readings]
            for own, reading in zip(record["readings"], readings, strict=True) if options.full else ():
                own |= {"full_formula": show(reading.form.full, "ascii"), "force": reading.force}
            for own, box in zip(record["readings"], boxes, strict=False):
                own |= {"drs": str(box)} | self.drawings(partial(draw_boxes, box))
            record |= {"more_parses": more_trees, "more_readings": more_readings}
            return []
        notes = [record["message"]] if "message" in record else []
        figures = self.count_lines(record) + _expectation_lines(record, parse.tokens)
        if options.format != "text":
            record["note"] = "\n".join(figures + notes)
            if options.boxes:
                return [draw_boxes(each, options.format) for each in boxes]
            return [tree.draw(options.format, full=options.full) for tree in trees]
        offer = [f"there are more {more}: -n N or --all shows them"] if more and not options.all else []
        record["note"] = "; ".join(notes + offer)
        lines = [line for tree in trees if not boxes for line in self.tree_lines(tree)]
        lines += [line for box in boxes for line in (draw_boxes(box), "")]
        lines += [line for reading in readings for line in self.reading_lines(reading)] + figures
        return lines if lines[-1] else lines[:-1]

    def trees(self, parse: Parse, number: int) -> tuple[list[ParseTree], bool]:
        """The trees to show, and whether there are more to be had."""
        if self.options.sample:
            return list(islice(parse.samples(self.options.seed), number)), False
        if self.options.recall:
            return list(filter(None, [parse.recall_tree(self.options.cost or 0.0)])), False
        return ([next(parse.trees())], parse.ambiguous) if number == 1 else first(parse.trees(), number)

    def expectations(self, parse: Parse) -> Record:
        found: Record = {}
        if self.options.spans:
            found["spans"] = [
                {name: rounded(value) if type(value) is float else value for name, value in span._asdict().items()}
                for span in parse.spans(_LEAST if self.options.least is None else self.options.least)
            ]
        if self.options.rule_counts:
            counts = sorted((-rounded(count), str(rule)) for rule, count in parse.rule_counts().items())
            found["rule_counts"] = [{"rule": rule, "count": -count} for count, rule in counts if count]
        return found

    def tree_record(self, tree: ParseTree) -> Record:
        return {"tree": str(tree), "logprob": tree.logprob} | self.drawings(partial(tree.draw, full=self.options.full))

    def drawings(self, draw: Callable[[str], str]) -> Record:
        return {form: draw(form)} if (form := self.options.format) in ("svg", "latex") else {}

    def tree_lines(self, tree: ParseTree) -> list[str]:
        drawing = tree.draw(colour=self.options.colour, width=self.options.width, full=self.options.full)
        weight = [self.paint(f"log probability {tree.logprob:.6}", "faint")] if tree.logprob else []
        return [drawing, *weight, ""]

    def reading_lines(self, reading: Reading) -> list[str]:
        act = self.paint(f"{reading.act}: ", "faint") if reading.act else ""
        return [act + self.paint(printable(str(reading)), "meaning"), *self.annotation_lines(reading)]


def _spelt(fields: Record) -> Record:
    """With its formulas in ASCII."""
    return {
        name: show(value, "ascii") if isinstance(value, Term) else _spelt(value) if isinstance(value, dict) else value
        for name, value in fields.items()
    }


def _expectation_lines(record: Record, tokens: Sequence[str]) -> list[str]:
    lines = ["posterior    inside   outside  span"] if "spans" in record else []
    for span in record.get("spans", ()):
        words = " ".join(tokens[span["start"] : span["end"]])
        lines.append("{posterior:9.4f} {inside:9.4f} {outside:9.4f}  {label} {start}-{end}  ".format(**span) + words)
    lines += [" expected  rule"] if "rule_counts" in record else []
    lines += ["{count:9.4f}  {rule}".format(**each) for each in record.get("rule_counts", ())]
    return list(map(printable, lines))


def _shortfall(parse: Parse) -> str:
    if parse.fragments == [" ".join(parse.tokens)]:
        return "this is a phrase, not a sentence"
    aside = series([f'"{clipped(each)}"' for each in parse.fragments])
    return f"could not fit in {aside}" if aside else "this analysis is doubtful"
