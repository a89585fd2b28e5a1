"""Trees for LaTeX's `forest` package, and CCG derivations as a plain `tabular`."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from semparse.logic.printer import latex_text
from semparse.render.layout import TreeBox, by_height, flatten
from semparse.tree import Tree


def latex(tree: Tree) -> str:
    nodes = flatten(tree, "latex")
    return "\n".join(_forest(nodes) if tree.combinator is None else _tabular(nodes))


def _text(node: TreeBox) -> str:
    if node.role == "faint":
        return r"$\varepsilon$"
    return rf"\textit{{{latex_text(node.text)}}}" if node.role == "word" else latex_text(node.text)


def _meaning(node: TreeBox) -> str:
    return rf"\small ${node.meaning}$" if node.meaning else ""


def _note(node: TreeBox) -> str:
    return rf"\scriptsize {latex_text(node.note)}" if node.note else ""


def _rule(node: TreeBox) -> str:
    # A rule sits on the baseline, so the name is lowered to meet it.
    name = rf"\,\raisebox{{-.5ex}}{{\scriptsize {latex_text(node.combinator)}}}" if node.combinator else ""
    return rf"\hrulefill{name}" if node.children else ""


def _forest(nodes: list[TreeBox]) -> Iterator[str]:
    yield r"% Needs \usepackage{forest}"
    yield r"\begin{forest}"
    yield "for tree={align=center, anchor=north, parent anchor=south, child anchor=north}"
    beside_others = {child for node in nodes if len(node.children) > 1 for child in node.children}
    for node, next_depth in zip(nodes, [node.depth for node in nodes[1:]] + [0], strict=True):
        # The braces hide brackets, commas and equals signs from forest.
        content = r"\\".join(filter(None, [_text(node), _meaning(node), _note(node)]))
        line = f"[{{{content}}}" if node.children else f"[{{{content}}}, tier=word]"
        if node in beside_others and not node.children:
            line = f"[, coordinate {line}]"  # a bend, or the branch would cut across its sisters
        yield "  " * node.depth + line + "]" * (node.depth - next_depth)
    yield r"\end{forest}"


def _tabular(nodes: list[TreeBox]) -> Iterator[str]:
    tiers = by_height(nodes)
    spans = {word: (i, i + 1) for i, word in enumerate(tiers[0])}
    for node in reversed(nodes):
        if node.children:
            spans[node] = spans[node.children[0]][0], spans[node.children[-1]][1]

    def row(tier: list[TreeBox], content: Callable[[TreeBox], str]) -> str:
        cells: list[str] = []
        column = 0
        for node in tier:
            left, right = spans[node]
            merge = rf"\multicolumn{{{right - left}}}{{c}}" if right - left > 1 else ""
            # Without the braces, a `[` or `*` that began a row would go to the `\\` before it.
            cells += [""] * (left - column) + [f"{merge}{{{content(node)}}}"]
            column = right
        return " & ".join(cells).lstrip()

    yield "% Needs no package"
    yield rf"\begin{{tabular}}{{*{{{len(tiers[0])}}}{{c}}}}"
    for tier in tiers:
        for content in (_rule, _text, _meaning, _note):
            if any(map(content, tier)):
                yield row(tier, content) + r" \\"
    yield r"\end{tabular}"
