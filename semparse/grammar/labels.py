"""How a grammar wants its categories shown, when it has finer ones than its trees should."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

HELPER = "↻"  # begins the name of a category that the loader makes for `Adj*`; no file can spell it


@dataclass
class Labels:
    hidden: tuple[str, ...] = ()  # `%hide`: a category that begins so gives way to its children
    trimmed: tuple[str, ...] = ()  # `%trim`: a label ends before the first of these marks
    renamed: dict[str, str] = field(default_factory=dict)  # `%label`: for labels that no category could be called

    def __call__(self, category: str) -> str | None:
        """A category's label, or None if it is hidden."""
        if category.startswith(self.hidden) or self.renamed.get(category, category).startswith(HELPER):
            return None
        for mark in self.trimmed:
            category = category[:1] + category[1:].partition(mark)[0]
        return self.renamed.get(category, category)


def plain_label(label: str) -> str:
    """Without features, or the marks that restrict a slash: `S\\NP` for `S[fin]\\,NP[sg]`."""
    plain, removed = label, 1
    while removed:
        plain, removed = re.subn(r"\[[^\[\]]*\]", "", plain)
    return re.sub(r"(?<=[/\\])[.,_]{1,2}(?=[\w(])", "", plain) or label
