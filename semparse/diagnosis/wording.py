"""A clash or a repair in plain words."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from semparse.diagnosis.clashes import Clash, Side
from semparse.diagnosis.pieces import Labeller
from semparse.diagnosis.repairs import Repair
from semparse.grammar import Rule


def written_at(rule: Rule) -> str:
    return f"{Path(rule.place.source.name).name}:{rule.place.line}"


def describe_clash(clash: Clash, tokens: Sequence[str]) -> str:
    def subject(side: Side) -> str:
        if side.span is None:
            return f"the rule {side.rule.name or side.rule}" if side.rule else "the rule"
        return f'"{" ".join(tokens[slice(*side.span)])}"'

    has, needs = clash
    places = ", ".join(dict.fromkeys(written_at(side.rule) for side in clash if side.rule))
    return f"{subject(has)} has {has.feature}, but {subject(needs)} needs {needs.feature} ({places})"


def describe_repair(repair: Repair, tokens: Sequence[str], position: int, label: Labeller) -> str:
    word = f'"{tokens[position]}"'
    if repair.kind == "swapped":
        return f'"{tokens[repair.start]}" and "{tokens[repair.start + 1]}" seem to be swapped'
    if repair.kind == "extra":
        return f"{word} seems to be extra"
    example = f'"{repair.words[0]}"'
    if repair.kind in ("form", "similar"):
        other = repair.rival and f', or "{repair.rival.words[0]}" for "{tokens[repair.rival.start]}"'
        return f"try {example} for {word}{other or ''}"
    over = [node for node in repair.derivation.nodes() if (node.start, node.end) == (repair.start, repair.start + 1)]
    if category := over and label(over[-1].category):
        example = f"a word like {example} ({category})"
    if repair.kind == "wrong":
        return f"{example} would fit in place of {word}"
    return f"{example} seems to be missing {'before' if position == repair.start else 'after'} {word}"
