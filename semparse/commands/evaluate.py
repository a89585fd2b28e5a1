"""`semparse eval`: a formula's value in a world, with the reason."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import World
from semparse.commands.batch import Job, Record, run_batch
from semparse.commands.options import add_batch_options
from semparse.commands.values import add_rows_option, require_some_world, required, row_lines, show_value
from semparse.render import printable
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    add_batch_options(parser, "formula")
    add_rows_option(parser)


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    require_some_world(options)
    return run_batch(EvalJob, options, layers)


class EvalJob(Job):
    key = "formula"

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        verdict = required(world).explain(text)
        rows = required(world).support(text) if self.options.rows else []
        if self.options.json:
            record |= {"rows": [row._asdict() for row in rows]} if self.options.rows else {}
            record |= {"value": verdict.value, "witness": verdict.witness, "reason": verdict.reason}
            record |= {"message": verdict.reason} if verdict.value is None else {}
            return []
        reason = [self.paint("    " + printable(verdict.reason), "faint")] if verdict.reason else []
        return [self.paint(*show_value(verdict.value)), *reason, *row_lines(rows, self.paint)]
