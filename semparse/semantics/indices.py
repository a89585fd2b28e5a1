"""The indices of traces, pronouns and their binders in a logical form. Each stands for a free variable.

Until a form is whole, a word shows its variable's name between two marks, and `numbered` then chooses the numbers.
"""

from __future__ import annotations

from collections.abc import Callable

from semparse.logic import App, Const, Free, Term, substitute
from semparse.tree import Tree

TRACE, PRONOUN, ABSTRACTION = Const("trace"), Const("pronoun"), Const("abstraction")
GAP = Free("trace")  # the variable of a trace that has not yet met its binder

_MARK = "\0"


def trace_variable(*identity: int) -> Free:
    return Free(f"trace{identity}")


def pronoun_variable(position: int) -> Free:
    return Free(f"pronoun{position}")


def is_trace(variable: Free) -> bool:
    return variable.name.startswith("trace")


def is_binder(meaning: Term) -> bool:
    """`abstraction`, or `abstraction(x1)` where a logical form gives the index."""
    return (meaning.function if type(meaning) is App else meaning) == ABSTRACTION


def index(variable: Free) -> str:
    return f"{_MARK}{variable.name}{_MARK}"


def pronouns_after(tree: Tree, variable: Free) -> list[Free]:
    """Those that its binder may bind without crossing them (Postal 1971)."""
    names = "".join(tree.words()).partition(index(variable))[2].split(_MARK)[1::2]
    return [Free(name) for name in names if name.startswith("pronoun")]


def _changed(tree: Tree, values: dict[Term, Term], word: Callable[[str], str]) -> Tree:
    children = tuple([word(each) if isinstance(each, str) else _changed(each, values, word) for each in tree.children])
    return tree._replace(children=children, meaning=tree.meaning and substitute(tree.meaning, values))


def coindexed(tree: Tree, old: Free, new: Free, shown: str = "") -> Tree:
    return _changed(tree, {old: new}, lambda word: word.replace(index(old), shown or index(new)))


def with_index(binder: Tree, variable: Free) -> Tree:
    return _changed(binder, {}, lambda word: word + index(variable))


def numbered(tree: Tree) -> Tree:
    """With the indices counted from 1, and with `x1` for the variable of the first."""
    for number, name in enumerate(dict.fromkeys("".join(tree.words()).split(_MARK)[1::2]), 1):
        tree = coindexed(tree, Free(name), Free(f"x{number}"), str(number))
    return tree
