"""`semparse reduce`: a term's normal form and type, the steps to it, its other normal forms, and its truth table."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import World
from semparse.commands.batch import Job, Record, run_batch
from semparse.commands.options import add_batch_options
from semparse.errors import SemparseError
from semparse.logic import T, Term, Type, TypeClash, is_formula, operator, read_formula, show
from semparse.logic.drs import drs_of
from semparse.logic.normal_forms import FORMS, TruthTable, in_form, truth_table
from semparse.logic.printer import Notation
from semparse.logic.sorts import last_result, lettered_type
from semparse.logic.steps import ReductionStep, steps
from semparse.logic.types import Inference, Solution
from semparse.render import printable
from semparse.render.boxes import draw_boxes
from semparse.render.terminal import columns
from semparse.semantics import Layer

_LATEX_RULES = {"β": r"\beta", "ˇ^": r"{}^{\vee\wedge}"}


def add_options(parser: ArgumentParser) -> None:
    add_batch_options(parser, "term", world=False)
    parser.add_argument("--steps", action="store_true", help="also each step, with its redex marked")
    parser.add_argument("--to", choices=[*FORMS, "drs"], help="a normal form of the formula, or its DRS")
    parser.add_argument("--table", action="store_true", help="also the formula's truth table")
    parser.add_argument("--format", choices=("text", "latex", "svg"), default="text", help="svg is for --to drs")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    if options.format == "svg" and (options.to != "drs" or options.steps or options.table):
        raise SemparseError("--format svg draws boxes alone, so it needs --to drs, and no --steps or --table")
    return run_batch(ReduceJob, options, layers)


class ReduceJob(Job):
    key = "term"

    def blank(self) -> Record:
        return {"normal_form": None, "type": None}

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        options, term = self.options, read_formula(text)
        taken = list(steps(term))
        normal = taken[-1].result if taken else term
        lines = self.step_lines(term, taken, record) if options.steps else []
        try:
            kind = self.type_of(term, normal)
        except TypeClash as clash:  # the untyped calculus still gives it a normal form
            record |= {"status": clash.status, "message": str(clash), "normal_form": show(normal, "ascii")}
            return lines or [self.shown(normal)]
        record["type"] = lettered_type(kind)
        if options.to == "drs":
            record["normal_form"] = str(box := drs_of(normal))
            record |= {options.format: draw_boxes(box, options.format)} if options.format != "text" else {}
            lines.append(draw_boxes(box, options.format))
        else:
            result = in_form(normal, options.to) if options.to else normal
            record["normal_form"] = show(result, "ascii")
            lines.append(self.shown(result, record["type"]))
        return [*lines, *self.table_lines(truth_table(normal), record)] if options.table else lines

    def type_of(self, term: Term, normal: Term) -> Type:
        """Where a formula is asked for, a bare `p` is one."""
        wanted = bool(self.options.to or self.options.table)
        found = Inference(term, Solution()).settled(normal, wanted or is_formula(normal))
        if wanted and (found if self.options.table else last_result(found)) != T:
            raise SemparseError(f"the term has the type {lettered_type(found)}, and is no formula")
        return found

    def shown(self, term: Term, kind: str = "") -> str:
        if self.options.format == "latex":
            typed = f" : {kind}".replace("<", r"\langle ").replace(">", r"\rangle ") if kind else ""
            return f"${show(term, 'latex')}{typed}$"
        return self.paint(printable(str(term)), "meaning") + (self.paint(f" : {kind}", "faint") if kind else "")

    def step_lines(self, term: Term, taken: list[ReductionStep], record: Record) -> list[str]:
        """Each term, with the redex that the next line contracts."""
        record["steps"] = [
            {"rule": rule, "redex": show(marked, "ascii"), "result": show(result, "ascii")}
            for rule, marked, result in taken
        ]
        terms = [*[each.marked for each in taken], taken[-1].result if taken else term]
        rules = ["", *[each.rule for each in taken]]
        if self.options.format != "latex":
            return [
                f"{'=' if rule else ' '} {self.shown(each)}" + (f"   ({rule})" if rule else "")
                for rule, each in zip(rules, terms, strict=True)
            ]
        rows = [
            " & ".join(["=" if rule else "", show(each, "latex"), _LATEX_RULES.get(rule, rf"\textrm{{{rule}}}")])
            + r" \\"
            for rule, each in zip(rules, terms, strict=True)
        ]
        return [r"$\begin{array}{rll}", *rows, r"\end{array}$", ""]

    def table_lines(self, table: TruthTable, record: Record) -> list[str]:
        notation: Notation = "latex" if self.options.format == "latex" else "unicode"
        headers = [show(each, notation) for each in table.columns]
        cells = [["T" if it else "F" for it in row] for row in table.rows]
        record |= {
            "columns": [show(each, "ascii") for each in table.columns],
            "rows": table.rows,
            "verdict": table.verdict,
        }
        if notation == "latex":
            rows = [" & ".join(row) + r" \\" for row in ([f"${each}$" for each in headers], *cells)]
            return [
                "",
                rf"\begin{{tabular}}{{{'|'.join('c' * len(headers))}}}",
                rows[0] + r" \hline",
                *rows[1:],
                r"\end{tabular}",
            ]
        headers = list(map(printable, headers))
        rows = [
            "  ".join(it.center(columns(head)) for it, head in zip(row, headers, strict=True)).rstrip() for row in cells
        ]
        verdict = "neither a tautology nor a contradiction" if table.verdict == "neither" else f"a {table.verdict}"
        if table.verdict == "neither" and any(operator(each) in ("all", "exists", "=") for each in table.columns):
            verdict += " by its connectives alone: `entail --logic` looks inside quantifiers and equations"
        return ["  ".join(headers), *rows, verdict]
