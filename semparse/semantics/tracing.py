"""What the parser did: the categories of every span, and each step by which the best derivation gets its meaning."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from semparse.chart import Derivation, Forest, best_derivation
from semparse.chart.diagnosis.diagnoser import written_at
from semparse.chart.diagnosis.pieces import labels
from semparse.grammar import RuleSet, show_category
from semparse.limits import nesting_limit
from semparse.logic import Term, free_variables
from semparse.semantics.composition import Composer

_MOST_SHOWN = 12  # of one span's categories, in text


class ChartCell(NamedTuple):
    start: int
    end: int
    categories: list[str]


class Reduction(NamedTuple):
    """One node of a derivation. `result` is `meaning` with the `arguments` put in for `$1`, `$2`…, and reduced."""

    start: int
    end: int
    category: str
    rule: str  # or a combinator's name
    place: str | None  # the rule's file and line
    meaning: Term | None
    arguments: dict[str, Term]
    result: Term | None


class Trace(NamedTuple):
    tokens: tuple[str, ...]
    chart: list[ChartCell]  # narrowest first
    reductions: list[Reduction]  # children first; none without a parse

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        yield "chart"
        for cell in self.chart:
            shown = cell.categories[:_MOST_SHOWN]
            if more := len(cell.categories) - len(shown):
                shown.append(f"and {more:,} more")
            yield f"{self._span(cell)}  {'  '.join(shown)}"
        if self.reductions:
            yield "reductions"
        for step in self.reductions:
            yield f"{self._span(step)}  {step.rule}" + (f"  ({step.place})" if step.place else "")
            if step.arguments:
                yield f"      {step.meaning}  with  {',  '.join(f'{k} = {v}' for k, v in step.arguments.items())}"
            if step.result is not None:
                yield f"      = {step.result}"

    def _span(self, item: ChartCell | Reduction) -> str:
        words = self.tokens[item.start : item.end]
        return f'  {item.start}-{item.end} "{" ".join(words if len(words) < 6 else (*words[:2], "…", *words[-2:]))}"'


@nesting_limit("the tree or its meaning")
def trace(forest: Forest, grammar: RuleSet, tokens: tuple[str, ...]) -> Trace:
    spans = [(start, start + width) for width in range(1, len(tokens) + 1) for start in range(len(tokens) - width + 1)]
    chart = [ChartCell(*span, found) for span in spans if (found := labels(forest, *span, show_category))]
    best = best_derivation(forest)
    return Trace(tokens, chart, list(_reductions(best, Composer(grammar))) if best else [])


def _reductions(node: Derivation, composer: Composer) -> Iterator[Reduction]:
    step, category = node.step, show_category(node.category)
    holes = {free.name for free in free_variables(step.meaning)} if step.meaning else set()
    arguments = {}
    for number, child in enumerate(node.children, 1):
        if isinstance(child, Derivation):
            yield from _reductions(child, composer)
            if f"${number}" in holes and (meaning := composer.meaning(child)) is not None:
                arguments[f"${number}"] = meaning
    rule, place = (str(step.rule), written_at(step.rule)) if step.rule else (f"{category} by {step.combinator}", None)
    yield Reduction(node.start, node.end, category, rule, place, step.meaning, arguments, composer.meaning(node))
