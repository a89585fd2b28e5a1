"""`semparse ask`: a sentence's value in a world, and that of any reading which differs."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from itertools import chain, count, islice

from semparse.api import Answer, World
from semparse.commands.batch import Record, run_batch
from semparse.commands.options import add_sentence_options
from semparse.commands.sentences import SAMPLE, SentenceJob, first, reading_record, remark
from semparse.commands.values import SHOWN, add_rows_option, others, require_some_world, required, row_lines, show_value
from semparse.errors import SemparseError
from semparse.logic.voice import spoken
from semparse.render import printable
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    add_sentence_options(parser)
    add_rows_option(parser)
    parser.add_argument("--format", choices=["text", "csv", "svg"], help="of an answer from tables; svg is a chart")
    parser.add_argument("--sql", nargs="?", const="", metavar="DIALECT", help="print the query, and not its answer")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    require_some_world(options)
    return run_batch(AskJob, options, layers)


class AskJob(SentenceJob):
    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        world = required(world)
        parse = self.parse(text, record, world)
        if parse.question:
            return self.queried(next(world.answers(parse.readings())), world, record)
        if self.options.format != "text" or self.options.sql is not None:
            raise SemparseError("--format and --sql are for questions that tables answer")
        number = self.how_many(parse)
        stream, most = parse.readings(self.layers, world), max(number, SAMPLE)
        opening, taken = list(islice(stream, 1)), count()
        if not opening and (gap := parse.missing_meaning):
            raise SemparseError(gap)
        shown: list[Answer] = []
        for answer in world.answers(each for each, _ in zip(islice(chain(opening, stream), most), taken, strict=False)):
            if len(shown) < number or not any(_same(answer, other) for other in shown):
                shown.append(answer)
        more = next(taken) == most and first(stream, 0)[1]
        best = shown[0]
        rows = world.support(best) if self.options.rows else []
        remark(record, best.reason if self.options.json and best.verdict.value is None else "")
        remark(record, "; ".join(world.shared_names(best.reading.formula)))
        remark(record, f"only the best {most:,} readings were evaluated; -n gives more" if more else "")
        if not self.options.json:
            record["note"] = record.get("message", "")
            first_lines, *rest = (self.lines(answer, shown) for answer in shown)
            return [*first_lines, *row_lines(rows, self.paint), *chain(*rest), *self.count_lines(record)]
        record["answer"] = best.verdict.value
        record["readings"] = [
            reading_record(each.reading)
            | {"value": each.verdict.value, "witness": each.verdict.witness, "reason": each.reason}
            for each in shown
        ]
        record |= {"rows": [row._asdict() for row in rows]} if self.options.rows else {}
        return []

    def queried(self, answer: Answer, world: World, record: Record) -> list[str]:
        from semparse.render import table

        result, options = answer.table, self.options
        assert result
        rows = world.support(answer) if options.rows else []
        remark(record, "; ".join(result.notes))
        if options.json:
            record |= {"answer": result.value, "columns": result.columns, "sql": result.sql(options.sql)}
            record["read_as"] = result.gloss
            record["confidence"] = round(result.confidence, 3)
            record["readings"] = [
                reading_record(answer.reading) | {"value": result.value, "witness": None, "reason": record["sql"]}
            ]
            record |= {"rows": [row._asdict() for row in rows]} if options.rows else {}
            return []
        record["note"] = record.get("message", "")
        if options.sql is not None:
            return list(map(printable, result.sql(options.sql, pretty=True).split("\n")))
        if options.format != "text":
            return [(table.csv_text if options.format == "csv" else table.chart_svg)(result.columns, result.rows)]
        if len(result.columns) > 1 and result.rows:
            header, *lines = table.text_lines(result.columns, result.rows[:SHOWN])
            lines = [self.paint(header, "faint"), *lines, *others(result.rows)]
        elif isinstance(result.value, bool):
            lines = [self.paint(*show_value(result.value))]
        else:
            lines = [self.paint(*show_value([table.cell_text(row[0]) for row in result.rows]))]
        query = [self.paint("    " + printable(each), "faint") for each in (f"read as: {result.gloss}", result.sql())]
        return [*lines, *query, *row_lines(rows, self.paint), *self.count_lines(record)]

    def lines(self, answer: Answer, shown: list[Answer]) -> list[str]:
        value, role = show_value(answer.verdict.value)
        formula, reason = self.paint(printable(str(answer.reading)), "meaning"), printable(answer.reason)
        paraphrase = spoken(answer.reading.form.full) if len(shown) > 1 else None
        read_as = [" " * 9 + self.paint(printable(f"read as {paraphrase}"), "faint")] if paraphrase else []
        if answer.verdict.value is None:
            line = f"{self.paint(value, role)}: {reason}"
            return [line, " " * 9 + formula, *read_as] if len(shown) > 1 else [line]
        gap = " " * (9 - len(value)) if len(value) < 8 else "\n" + " " * 9
        line = self.paint(value, role) + gap + formula
        return [line, *read_as, " " * 9 + self.paint(reason, "faint")] if reason else [line, *read_as]


def _same(a: Answer, b: Answer) -> bool:
    one, other = a.verdict.value, b.verdict.value
    return one == other and isinstance(one, bool) == isinstance(other, bool)  # True and 1 are different answers
