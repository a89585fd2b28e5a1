"""`semparse entail`: whether a hypothesis follows from some premises, or is equivalent to something else."""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from semparse.api import Reasoner, World, load_grammar
from semparse.api.entailment import TIMEOUT
from semparse.commands.batch import Job, Record, run_batch
from semparse.commands.inputs import argument_text
from semparse.commands.options import add_batch_options, add_formulas_option, add_grammar_option, seconds
from semparse.commands.sentences import first, remark
from semparse.errors import SemparseError
from semparse.files import write_whole
from semparse.inference import MODAL_LOGICS, NOTATIONS, Equivalence, InconsistentError
from semparse.logic import Const, Free, Op, Term, Var, read_formula, show, subterms
from semparse.logic.operators import COMPARISONS
from semparse.render import printable
from semparse.semantics import Layer

MAX_READINGS = 12

_VERDICT_COLOURS = {"entailment": "true", "equivalent": "true", "contradiction": "false", "different": "false"}
_IN_COUNTERMODEL = {"entailment": "not true", "contradiction": "true"}  # the hypothesis, by refuted verdict
_INEQUALITY = re.compile(r"[<≤≥]|(?<![-=])>")
_LOGIC_NOTATION = re.compile(r"\w\(|->|[&|=∀∃¬∧∨→↔]")


def add_options(parser: ArgumentParser) -> None:
    add_batch_options(parser, "hypothesis", world=False)
    add = parser.add_argument
    add("-p", "--premise", nargs="+", action="append", default=[], help="one or more; may be repeated")
    language = parser.add_mutually_exclusive_group()
    add_grammar_option(language)
    language.add_argument("--logic", action="store_true", help="the inputs are formulas")
    add("--axioms", metavar="FILE", action="append", default=[], help="background knowledge, or wordnet; repeatable")
    add("--no-grammar-axioms", action="store_true", help="leave out the grammar's own axiom files")
    add("--timeout", type=seconds, default=TIMEOUT, metavar="SECONDS", help=f"for each input (default {TIMEOUT:g})")
    add("--modal", type=str.upper, choices=list(MODAL_LOGICS), default="D", help="the logic of necessity (default D)")
    add("--draw", metavar="FILE.svg", help="draw the world that refutes the hypothesis, or tells the two apart")
    add("--why", action="store_true", help="with --json, also a proof's steps, or what is missing")
    add_formulas_option(parser)
    add("--pragmatic", action="store_true", help="take each sentence with its implicatures")
    instead = parser.add_mutually_exclusive_group().add_argument
    instead("--equivalent", metavar="OTHER", help="say whether the hypothesis is equivalent to this")
    instead("--readings", action="store_true", help="say which of the hypothesis's readings are equivalent")
    instead("--export", choices=list(NOTATIONS), help="write the problem for another prover")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    if not options.texts and options.input is None and options.premise and len(options.premise[-1]) > 1:
        options.texts = [options.premise[-1].pop()]
    if options.readings and options.logic:
        raise SemparseError("--readings needs a sentence: a formula has only one")
    if options.pragmatic and options.logic:
        raise SemparseError("--pragmatic needs sentences: implicatures come from the choice of words")
    if options.draw and (options.input is not None or len(options.texts) > 1 or options.readings or options.export):
        raise SemparseError("--draw writes one picture, so it needs one hypothesis, and no --readings or --export")
    options.format = options.export or options.format  # a problem is printed alone, with no heading
    return run_batch(EntailJob, options, layers)


class EntailJob(Job):
    key = "hypothesis"

    def __init__(self, options: Namespace, layers: Sequence[Layer]) -> None:
        super().__init__(options, layers)
        self.premises = [argument_text(each) for group in options.premise for each in group]
        grammar = None if options.logic else load_grammar(options.grammar)
        self.speak_with(grammar)
        axioms = [each.strip() for each in options.axioms]
        self.reasoner = Reasoner(
            grammar, axioms, options.timeout, layers, options.pragmatic, not options.no_grammar_axioms, options.modal
        )

    def blank(self) -> Record:
        return {"premises": self.premises, "verdict": None}

    def take(self, fields: Record, record: Record) -> None:
        own = fields.get("premises", [])
        if not isinstance(own, list) or not all(isinstance(each, str) for each in own):
            raise SemparseError('expected a list of strings under "premises"')
        record["premises"] = self.premises + own

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        record["premises"] = self.reasoner.split_premises(record["premises"])
        texts = [*record["premises"], text, *filter(None, [self.options.equivalent])]
        try:
            lines = self.dispatch(text, record)
        except SemparseError as error:
            error.args = ("; ".join(filter(None, [str(error), self.hint(texts, error)])),)
            raise
        if record["verdict"] and self.options.logic:
            remark(record, self.hint(texts))
        if not self.options.json:
            record["note"] = record.get("message", "")
        return lines

    def hint(self, texts: list[str], error: SemparseError | None = None) -> str:
        """Advice on a likely mistake, such as a formula given without --logic."""
        grounds = error.grounds if isinstance(error, InconsistentError) else None
        if self.options.logic:
            formulas = map(_formula_or_none, filter(_INEQUALITY.search, texts))
            misused = (grounds or not error) and any(map(_compares_non_numbers, formulas))
            return "< and > compare real numbers, and are false of anything else" if misused else ""
        if grounds and any(map(self.reasoner.prover.axioms.is_grammars, grounds.axioms)):
            return "--no-grammar-axioms leaves out the grammar's own axioms"
        has_formula = any(map(_formula_or_none, filter(_LOGIC_NOTATION.search, texts)))
        return "for formulas, use --logic" if has_formula else ""

    def dispatch(self, text: str, record: Record) -> list[str]:
        if self.options.export:
            record["problem"] = self.reasoner.export(record["premises"], text, self.options.export)
            return [record["problem"]]
        if self.options.equivalent is not None:
            other = argument_text(self.options.equivalent)
            return self.report_equivalence(self.reasoner.compare(other, text, record["premises"]), record)
        return self.report_readings(text, record) if self.options.readings else self.report_entailment(text, record)

    def report_entailment(self, text: str, record: Record) -> list[str]:
        premises = record["premises"]
        argument, judgement = self.reasoner.decide(premises, text)
        record["formulas"] = [show(each, "ascii") for each in (*argument.premises, argument.hypothesis)]
        record |= {"verdict": judgement.verdict, "status": "partial" if judgement.partial else "ok"}
        for note in dict.fromkeys([*[it.parse.corrections for it in argument.utterances if it.parse], judgement.note]):
            remark(record, note)
        resolutions = [each for reading in argument.readings for each in reading.resolutions]
        record["resolutions"] = [each._asdict() for each in resolutions]
        lines = [f"resolves: {each}" for each in resolutions]
        if grounds := judgement.grounds:
            axioms = [{"axiom": each.text("ascii"), "lines": each.lines} for each in grounds.axioms]
            record["grounds"] = {"premises": [at + 1 for at in grounds.premises], "axioms": axioms}
        if self.options.why or not self.options.json:
            found = self.reasoner.explain(argument, judgement)
            steps = [{"formula": formula and show(formula, "ascii"), "by": by} for formula, by, _ in found.steps]
            record |= {"steps": steps, "missing": found.missing or None}
            lines += found.lines
        worlds = judgement.countermodels  # in JSON, these are models of the record's `formulas`
        if judgement.verdict == "neutral" and len(worlds) < len(_IN_COUNTERMODEL):
            remark(record, "a countermodel is too large to show")
        if worlds and not self.options.json:
            worlds = self.reasoner.plain_countermodels(argument, judgement)
        self.draw(worlds.get("entailment"), record)
        for verdict, valuation in worlds.items():
            record.setdefault("countermodels", {})[verdict] = valuation
            lines += [f"# The hypothesis is {_IN_COUNTERMODEL[verdict]} in this world:", *valuation.split("\n")]
        return self.verdict_lines(judgement.verdict, lines)

    def report_equivalence(self, found: Equivalence, record: Record) -> list[str]:
        record["verdict"] = found.verdict
        self.draw(found.world, record)
        if found.verdict != "different":
            remark(record, found.note)
            return self.verdict_lines(found.verdict, [])
        record |= {"difference": found.note, "world": found.world}
        lines = [f"# In this world {found.note}:", *found.world.split("\n")] if found.world else [found.note]
        return self.verdict_lines(found.verdict, lines)

    def report_readings(self, text: str, record: Record) -> list[str]:
        """Compares each reading with an earlier equivalent one, or else with the best."""
        readings, more = first(self.reasoner.readings(text), MAX_READINGS)
        if more:
            remark(record, f"only the best {MAX_READINGS} readings were compared")
        lines, record["readings"] = [], []
        for number, reading in enumerate(readings, 1):
            lines.append(f"{number}. {self.paint(printable(str(reading)), 'meaning')}")
            own: Record = {"formula": show(reading.assertion, "ascii")}
            record["readings"].append(own)
            found = [self.reasoner.compare(each, reading, record["premises"]) for each in readings[: number - 1]]
            if found:
                at = next((at for at, each in enumerate(found) if each.verdict == "equivalent"), 0)
                verdict, *world = self.report_equivalence(found[at], own)
                own["beside"], lines = at + 1, [*lines, f"    beside {at + 1}: {verdict}", *world]
        verdicts = {each["verdict"] for each in record["readings"][1:] if each["beside"] == 1}
        record["verdict"] = next((each for each in ("different", "unknown") if each in verdicts), "equivalent")
        return lines

    def draw(self, valuation: str | None, record: Record) -> None:
        if self.options.draw and valuation is None:
            remark(record, "there is no countermodel to draw")
        elif self.options.draw and valuation is not None:
            write_whole(Path(self.options.draw), World.from_text(valuation).draw() + "\n")

    def verdict_lines(self, verdict: str, lines: list[str]) -> list[str]:
        head = self.paint(verdict, _VERDICT_COLOURS.get(verdict, "undefined"))
        return [head, *[self.paint("    " + printable(line), "faint") for line in lines]]


def _formula_or_none(text: str) -> Term | None:
    try:
        return read_formula(text)
    except SemparseError:
        return None


def _compares_non_numbers(formula: Term | None) -> bool:
    """Whether an inequality has a variable or two constants, which may not be meant as numbers: `x < y`."""
    return any(
        any(type(each) is Var for each in part.args) or all(isinstance(each, Const | Free) for each in part.args)
        for part in (subterms(formula) if formula else ())
        if type(part) is Op and part.name in COMPARISONS and part.name != "="
    )
