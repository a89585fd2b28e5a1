"""`semparse test`: run a grammar's tests, or compare two grammars on them."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Mapping, Sequence

from semparse.api import load_grammar, load_world
from semparse.authoring.testing import Case, Suite, report
from semparse.commands.batch import set_display
from semparse.commands.program import complain
from semparse.render import json_line
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("grammar", metavar="GRAMMAR", help="by path or bundled name")
    parser.add_argument("files", nargs="*", metavar="FILE", help="suites (default: those beside the grammar)")
    parser.add_argument("-w", "--world", help="the world of the tests that name none")
    parser.add_argument("--imports", action="store_true", help="also the tests of other grammars that it imports")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--unused", action="store_true", help="list every rule and entry that no test uses")
    instead.add_argument("--compare", metavar="GRAMMAR", help="list the sentences on which this grammar differs")
    parser.add_argument("--json", action="store_true", help="one JSON object for each test or difference")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    world = load_world(options.world) if options.world else None
    suite = Suite(options.grammar, options.files, world=world, layers=layers, imports=options.imports)
    if not suite.cases:
        complain(f"{options.grammar} has no tests: add %test lines to it, or name a file of tests")
        return 0
    set_display(options)
    return (_compare if options.compare else _run)(suite, options, options.width or 120)


def _run(suite: Suite, options: Namespace, width: int) -> int:
    results = []
    for result in suite.results():
        results.append(result)
        if options.json:
            fields = {"outcome": result.outcome, "mismatches": [each._asdict() for each in result.mismatches]}
            _record(result.case, result.ok, result.outcome, fields)
        elif result.outcome != "passed":
            print(report.show_result(result, width, options.colour), end="\n\n", flush=True)
    if not options.json:
        print(*report.show_unused(suite.unused(), suite.rules, options.unused), report.show_totals(results), sep="\n")
    elif options.unused:
        for rule in suite.unused():
            place = rule.place
            print(json_line({"status": "ok", "file": place.source.name, "line": place.line, "unused": str(rule)}))
    return int(not all(result.ok for result in results))


def _compare(suite: Suite, options: Namespace, width: int) -> int:
    differing = 0
    for case, contrasts in suite.compare(load_grammar(options.compare)):
        differing += 1
        if options.json:
            _record(case, False, "differs", {"differences": [each._asdict() for each in contrasts]})
        else:
            table = report.side_by_side((options.grammar, options.compare), contrasts, width)
            print(report.heading(case, "differs"), *table, "", sep="\n", flush=True)
    if not options.json:
        print(f"the grammars differ on {differing:,} of {len(suite.cases):,} tests")
    return int(differing > 0)


def _record(case: Case, ok: bool, verdict: str, fields: Mapping[str, object]) -> None:
    record = {"status": "ok" if ok else "error", "file": case.file, "line": case.line, "sentence": case.sentence}
    print(json_line({**record, **fields} | ({} if verdict == "passed" else {"message": verdict})))
