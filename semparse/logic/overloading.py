"""Three signs have two meanings, which their neighbours tell apart before a chain of operands is grouped.

`⊕` is "exclusive or", but between entities a sum. `≤` is of numbers, but of sums it is "part of". `+` adds, but it
merges DRSs.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from semparse.formats import SyntaxNode

_OVERLOADED = re.compile(r"[⊕≤+]")
_PROPOSITION, _ENTITY = re.compile(r"[pqrPQR][0-9]*'*"), re.compile(r"[xyzXYZ][0-9]*'*")
_PLURAL = ("STAR", "SIGMA", "SUM", "PART")
_RELATING = ("EQUAL", "UNEQUAL", "AT_MOST", "PART", "SUM")


def disambiguated(
    items: Sequence[SyntaxNode], whole: SyntaxNode, bound: frozenset[str], is_entity: bool
) -> tuple[Sequence[SyntaxNode], set[int]]:
    """The signs of a chain, each of the kind that is meant, and the places of the operands that are entities."""
    operands, signs = items[::2], items[1::2]
    if not signs or not _OVERLOADED.search(whole.source.text, items[0].start, items[-1].end):
        return signs, set()
    kinds = [sign.kind for sign in signs]
    bound = bound.union(*[re.findall(r"\w+", sign.text) for each in operands for sign in each.find_all("binder")])
    for start, end in _runs_of_sums(operands, kinds):
        related = any(kind in _RELATING for kind in (*kinds[start - 1 : start], *kinds[end : end + 1]))
        if is_entity or related or any(_is_entity(each, bound) for each in operands[start : end + 1]):
            kinds[start:end] = ["SUM"] * (end - start)
    if "AT_MOST" in kinds and ("SUM" in kinds or any(node.kind in _PLURAL for node in whole.walk())):
        for at, sign in enumerate(signs):
            if sign.text == "≤" and all(map(_may_be_entity, operands[at : at + 2])):
                kinds[at] = "PART"
    if any(map(_is_drs, operands)):
        kinds = ["MERGE" if kind == "PLUS" else kind for kind in kinds]
    entities = {at + side for at, kind in enumerate(kinds) if kind in _RELATING for side in (0, 1)}
    return [SyntaxNode(kind, it.source, it.start, it.end) for kind, it in zip(kinds, signs, strict=True)], entities


def _runs_of_sums(operands: Sequence[SyntaxNode], kinds: list[str]) -> list[tuple[int, int]]:
    """The first and last places of each run of operands that `⊕` joins, if all may be entities."""
    runs: list[tuple[int, int]] = []
    for at, kind in enumerate(kinds):
        if kind == "XOR":
            runs.append((runs.pop()[0] if runs and runs[-1][1] == at else at, at + 1))
    return [(start, end) for start, end in runs if all(map(_may_be_entity, operands[start : end + 1]))]


def _core(node: SyntaxNode) -> SyntaxNode:
    """Without brackets, and without the prefixes that may reach over the chain: `x` for `∀x.x` in `∀x.x ⊕ a = x`."""
    while node.kind == "bracketed" or (node.kind == "prefixed" and not _is_description(node)):
        node = node.children[-1]
    return node


def _is_description(node: SyntaxNode) -> bool:
    return node.kind == "prefixed" and any(it.children[0].kind in ("IOTA", "SIGMA") for it in node.find_all("binder"))


def _may_be_entity(node: SyntaxNode) -> bool:
    node = _core(node)
    if node.kind == "formula":
        joined = all(sign.kind in ("XOR", "SUM") for sign in node.children[1::2])
        return joined and all(map(_may_be_entity, node.children[::2]))
    return (
        node.kind == "QUOTED"
        or _is_description(node)
        or (node.kind == "NAME" and not _PROPOSITION.fullmatch(node.text))
    )


def _is_entity(node: SyntaxNode, bound: frozenset[str]) -> bool:
    node = _core(node)
    return _is_description(node) or (node.text in bound and bool(_ENTITY.fullmatch(node.text)))


def _is_drs(node: SyntaxNode) -> bool:
    node = _core(node)
    return node.kind == "drs" or (node.kind == "formula" and any(map(_is_drs, node.children[::2])))
