"""Dependency treebanks in CoNLL-U."""

from __future__ import annotations

import gzip
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from semparse.errors import SemparseError
from semparse.files import reading

_VALENCY = ("obj", "iobj", "ccomp", "xcomp", "compound:prt", "aux:pass")


class DependencyTree(NamedTuple):
    words: tuple[str, ...]
    tags: tuple[str, ...]
    heads: tuple[int, ...]  # counted from 0; the root's is -1
    relations: tuple[str, ...]

    @property
    def supertags(self) -> list[str]:
        """Each word's tag, relation and valency: `VBZ root obj`."""
        below = set(zip(self.heads, self.relations, strict=True))
        return [
            " ".join([tag, relation, *[each for each in _VALENCY if (at, each) in below]])
            for at, (tag, relation) in enumerate(zip(self.tags, self.relations, strict=True))
        ]

    def without(self, unwanted: Callable[[int], bool]) -> DependencyTree:
        """Without some words, of those that have no dependents and are not the root."""
        kept = [at for at, head in enumerate(self.heads) if head < 0 or at in self.heads or not unwanted(at)]
        words, tags, heads, relations = ([column[at] for at in kept] for column in self)
        moved = {old: new for new, old in enumerate(kept)}
        return DependencyTree(tuple(words), tuple(tags), tuple(moved.get(h, -1) for h in heads), tuple(relations))


def read_dependencies(path: Path) -> Iterator[DependencyTree]:
    """As the tokeniser would give them, so without the hyphens inside words. A `.gz` file is unpacked."""
    import conllu

    with reading(path), (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        for number, sentence in enumerate(conllu.parse_incr(file), 1):
            rows = [row for row in sentence if isinstance(row["id"], int)]
            if not all(row.get("head") in range(len(rows) + 1) and row.get("deprel") for row in rows):
                raise SemparseError(f"{path}: sentence {number} has a word with no head or no relation")
            columns = [(r["form"], r["xpos"] or r["upos"], r["head"] - 1, r["deprel"]) for r in rows]
            joined = {r["id"] for r in rows if (r.get("misc") or {}).get("SpaceAfter") == "No"}
            hyphens = {at for at, row in enumerate(rows) if row["form"] == "-" and {at, at + 1} <= joined}
            if rows:
                yield DependencyTree(*zip(*columns, strict=True)).without(hyphens.__contains__)
