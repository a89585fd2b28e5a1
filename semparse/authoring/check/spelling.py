"""Slips of the keyboard. `errors.suggest` offers anything similar; here likeness is evidence, so it is strict."""

from __future__ import annotations

from collections.abc import Iterable


def slip_for(name: str, known: Iterable[str]) -> str | None:
    """The first known name that differs only in case, or by one letter added, lost, changed or swapped."""
    sizes, folded = range(len(name) - 1, len(name) + 2), name.casefold()
    return next((k for k in known if len(k) in sizes and k != name and _is_slip(folded, k.casefold())), None)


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


def respelt(name: str, known: Iterable[str], otherwise: str) -> str:
    """A fix: the name that was probably meant, if there is one."""
    meant = slip_for(name, known)
    return f"write {meant}, or {otherwise}" if meant else otherwise
