"""Slips of the keyboard. `errors.suggest` offers anything similar; here likeness is evidence, so it is strict."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from semparse.chart.steps import Memo


class Speller:
    """Two names that are a slip apart become one when each loses at most a letter, so names are filed by those."""

    def __init__(self, known: Iterable[str]) -> None:
        self.known = list(known)
        self._by_initial = defaultdict(list)
        for number, name in enumerate(self.known):
            self._by_initial[name.casefold()[:1]].append(number)
        self._filed = Memo(self._file)  # most grammars need few initials, or none

    def _file(self, initial: str) -> dict[str, list[int]]:
        filed = defaultdict(list)
        for number in self._by_initial[initial]:
            for key in _shortened(self.known[number]):
                filed[key].append(number)
        return filed

    def near(self, name: str) -> Iterator[str]:
        """In order, the known names that differ only in case, or by one letter added, lost, changed or swapped."""
        keys, files = _shortened(name), [self._filed[initial] for initial in name.casefold()[:2]]
        numbers = sorted({number for filed in files for key in keys for number in filed.get(key, ())})
        near = map(self.known.__getitem__, numbers)
        return (other for other in near if other != name and _is_slip(name.casefold(), other.casefold()))

    def meant(self, name: str) -> str | None:
        return next(self.near(name), None)

    def fix(self, name: str, otherwise: str) -> str:
        """With the name that was probably meant, if there is one."""
        meant = self.meant(name)
        return f"write {meant}, or {otherwise}" if meant else otherwise


def _shortened(name: str) -> set[str]:
    name = name.casefold()
    return {name[:at] + name[at + 1 :] for at in range(len(name) + 1)}


def _is_slip(a: str, b: str) -> bool:
    if a[:1] != b[:1]:  # first letters are seldom mistyped, and often all that tells two names apart
        return a[:2] == b[1::-1] and a[2:] == b[2:]
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    x, y = a[same:], b[same:]
    if x[:1].isdigit() or y[:1].isdigit():  # numbered names are meant to differ
        return False
    if len(x) != len(y):
        return min(len(a), len(b)) > 1 and (x[1:] == y or y[1:] == x)
    return x == y or (x[:2] == y[1::-1] and x[2:] == y[2:]) or (len(a) > 2 and x[1:] == y[1:])
