"""Results, differences and unused rules, as text for people."""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from textwrap import wrap

from semparse.authoring.testing.cases import Case, CaseResult
from semparse.grammar import Rule
from semparse.render import paint, printable
from semparse.render.terminal import columns, padded

_FILES, _RULES, _WORDS, _ITEMS = 10, 3, 8, 12  # how many of each are shown

Row = tuple[str, list[str], list[str]]


def show_result(result: CaseResult, width: int = 120, colour: bool = False) -> str:
    head = heading(result.case, paint(result.outcome, "warning" if result.ok else "error", colour))
    if result.outcome == "unexpected pass":
        return f"{head}\n    take out its 'known failure' line"
    return "\n".join([head, *side_by_side(("expected", "actual"), result.mismatches, width)])


def heading(case: Case, verdict: str) -> str:
    return f'{_short(case.file)}:{case.line}: {verdict}: "{printable(case.sentence)}"'


def side_by_side(titles: tuple[str, str], rows: Sequence[Row], width: int) -> Iterator[str]:
    rows = [("", [titles[0]], [titles[1]]), *rows]
    margin = max(columns(what) for what, _, _ in rows)
    room = max(width - margin - 10, 40)
    left = min(max(columns(text) for _, texts, _ in rows for text in texts), room // 2)
    for what, these, those in rows:
        for name, this, that in zip_longest([what], _cell(these, left), _cell(those, room - left), fillvalue=""):
            yield f"    {padded(printable(name), margin)}   {padded(this, left)}   {that}".rstrip()


def _cell(texts: list[str], width: int) -> list[str]:
    lines = [printable(line) for text in _some(texts, _ITEMS) for line in text.split("\n")]
    return [part for line in lines for part in wrap(line, width, subsequent_indent="  ", break_on_hyphens=False)]


def show_totals(results: Iterable[CaseResult]) -> str:
    totals = Counter(result.outcome for result in results)
    plurals = {"known failure": "known failures", "unexpected pass": "unexpected passes"}
    return ", ".join(f"{n:,} {plurals.get(name, name) if n > 1 else name}" for name, n in totals.most_common())


def show_unused(unused: Sequence[Rule], rules: Sequence[Rule], everything: bool) -> Iterator[str]:
    """A few rules and words for each file, or else every rule and entry."""
    if not unused:
        yield "the tests use every rule and entry"
        return
    idle, total = (Counter(rule.word is None for rule in each) for each in (unused, rules))
    shares = [
        f"{idle[key]:,} of {total[key]:,} {name}" for key, name in ((True, "rules"), (False, "entries")) if idle[key]
    ]
    yield f"no test uses {' and '.join(shares)}:"
    if everything:
        yield from (f"  {_short(rule.place.source.name)}:{rule.place.line}: {printable(str(rule))}" for rule in unused)
        return
    files = defaultdict(list)
    for rule in unused:
        files[rule.place.source.name].append(rule)
    for file, some in list(files.items())[:_FILES]:
        yield f"  {_short(file)}"
        phrasal = [f"line {rule.place.line}: {rule}" for rule in some if rule.word is None]
        yield from (f"    {printable(line)}" for line in _some(phrasal, _RULES))
        if words := list(dict.fromkeys(rule.word.text for rule in some if rule.word)):
            yield f"    entries of {printable(', '.join(_some(words, _WORDS)))}"
    if len(files) > _FILES:
        yield f"  and {len(files) - _FILES:,} more files"


def _some(items: list[str], most: int) -> list[str]:
    return items if len(items) <= most + 1 else [*items[:most], f"and {len(items) - most:,} more"]


def _short(file: str) -> str:
    return printable(file.removeprefix(os.getcwd() + os.sep))
