"""What `check` reports: a finding, its place and wording, and the grouping of those that are alike."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Literal, NamedTuple

from semparse.errors import SourceError
from semparse.formats.grammar_files import GRAMMAR
from semparse.grammar import Rule, RuleSet, Word, show_category
from semparse.render.terminal import clipped
from semparse.source import Place, Source

Severity = Literal["error", "warning"]
MAX_OF_A_KIND = 5


class Finding(NamedTuple):
    """`subject` is the name or rule at fault. `others` are the findings that this one also stands for."""

    severity: Severity
    kind: str
    subject: str
    message: str
    fix: str
    file: str
    line: int
    column: int
    source: str
    others: tuple[Finding, ...] = ()

    def __str__(self) -> str:
        located = SourceError(f"{self.severity}: {self.message}", self.file, self.line, self.column, self.source)
        places = [str(each.line) if each.file == self.file else f"{each.file}:{each.line}" for each in self.others]
        places = [place for place in places if place != str(self.line)]
        return f"{located}\n    fix: {self.fix}" + (f"\n    also at line {listed(places)}" if places else "")


def _finding(severity: Severity, kind: str, place: Place, subject: str, message: str, fix: str) -> Finding:
    line = place.line
    column, text = place.offset - place.source.line_starts[line - 1] + 1, line_text(place.source, line)
    return Finding(severity, kind, subject, message, fix, place.source.name, line, column, text)


@lru_cache(1)  # the many findings of one long line share its text
def line_text(source: Source, line: int) -> str:
    return source.text[source.line_starts[line - 1] : source.line_starts[line] - 1]


error, warning = partial(_finding, "error"), partial(_finding, "warning")


def unreadable(fault: SourceError) -> Finding:
    fix = "correct the line; the other checks run once every line can be read"
    return Finding("error", "syntax", "", fault.reason, fix, fault.file, fault.line, fault.column, fault.source)


def failure(file: Path, message: str) -> Finding:
    """A fault of a whole file."""
    return Finding("error", "load", "", message, "", str(file), 1, 1, "")


def written_at(rule: Rule) -> Place:
    """Where a rule's categories and meaning were written."""
    return rule.template or rule.place


def pointing(place: Place, name: str) -> Place:
    """Where a caret for a name goes on the line of a rule: within the rule if it is there, else before it.

    The loader keeps no tree of a plain line, and to parse one for each finding would double the time of a check.
    """
    source, line, letter = place.source, place.line, GRAMMAR.pattern("IDENTIFIER").match
    for start in place.offset, source.line_starts[line - 1]:
        while (start := source.text.find(name, start, source.line_starts[line])) >= 0:
            before = source.text[start - 1 : start]
            if before not in ("'", '"') and not letter(before) and not letter(source.text, start + len(name)):
                return Place(source, start)
            start += 1
    return place


def defined_at(rule: Place, name: str) -> Place:
    """The place of a rule's left side."""
    return pointing(Place(rule.source, rule.source.line_starts[rule.line - 1]), name)


def spelt(rule: Rule, ccg: bool, variables: Sequence[str]) -> str:
    """A rule as its notation has it, with the names that its variables were given."""
    lhs = show_category(rule.lhs, variables)
    rhs = tuple(item if isinstance(item, Word) else show_category(item, variables) for item in rule.rhs)
    if ccg:
        return f"{rhs[0].text if isinstance(rhs[0], Word) else rhs[0]} => {lhs}"
    return str(rule._replace(lhs=lhs, rhs=rhs))


def describe(rule: Rule, grammar: RuleSet) -> str:
    return clipped(spelt(rule, grammar.ccg, grammar.variables))


def same_for(rules: Iterable[Rule]) -> str:
    """The tail of a message, which names the words of other rules that it is true of."""
    words = [item.text for rule in rules for item in rule.rhs if isinstance(item, Word)]
    return f" (so too for {listed(words, 5)})" if words else ""


def listed(names: Iterable[str], most: int = 10) -> str:
    distinct = names if isinstance(names, dict) else dict.fromkeys(names)
    return ", ".join(islice(distinct, most)) + (f" and {len(distinct) - most:,} more" if len(distinct) > most else "")


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """Each message once, and no more than MAX_OF_A_KIND of a kind: the last of those stands for the rest."""
    kinds: dict[tuple[str, str], dict[str, list[Finding]]] = defaultdict(dict)
    for finding in sorted(findings, key=_order):
        kinds[finding.severity, finding.kind].setdefault(finding.message, []).append(finding)
    return sorted([one for kind in kinds.values() for one in _folded(list(kind.values()))], key=_order)


def _folded(alike: list[list[Finding]]) -> Iterator[Finding]:
    for first, *others in alike[: MAX_OF_A_KIND - 1]:
        yield first._replace(others=tuple(others))
    if rest := [finding for same in alike[MAX_OF_A_KIND - 1 :] for finding in same]:
        first, *others = rest
        subjects = [other.subject for other in others if other.subject != first.subject]
        more = f"; likewise {listed(subjects, max(2, 300 // max(map(len, subjects))))}" if subjects else ""
        yield first._replace(message=first.message + more, others=tuple(others))


def _order(finding: Finding) -> tuple[object, ...]:
    return finding.severity, finding.file, finding.line, finding.column
