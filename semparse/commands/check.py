"""`semparse check`: what is wrong or doubtful in a grammar."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Sequence

from semparse.api import load_world
from semparse.authoring.check import Finding, check
from semparse.commands.program import complain
from semparse.errors import counted
from semparse.render import json_line, printable
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("grammar", metavar="GRAMMAR", help="by path or bundled name")
    parser.add_argument("-w", "--world", help="also compare the meanings with this world")
    parser.add_argument("--json", action="store_true", help="one JSON object for each finding")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    findings = check(options.grammar, load_world(options.world) if options.world else None)
    for finding in findings:
        if options.json:
            print(json_line(_record(finding)))
        else:
            print(*map(printable, str(finding).split("\n")), sep="\n", flush=True)
    counts = Counter(finding.severity for finding in findings)
    if not options.json:
        complain(", ".join(counted(n, severity) for severity, n in counts.items()) or "no findings")
    return int("error" in counts)


def _record(finding: Finding) -> dict[str, object]:
    others = [{"file": other.file, "line": other.line, "message": other.message} for other in finding.others]
    return {"status": "error" if finding.severity == "error" else "ok", **finding._asdict(), "others": others}
