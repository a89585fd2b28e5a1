"""A grammar with its categories cut down to their names: what fails here fails whatever the features say."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from semparse.grammar import Rule, RuleSet, Word
from semparse.grammar.categories import name_of
from semparse.grammar.features import Value

ANY = "?"  # the name of a category that has none of its own


class Production(NamedTuple):
    head: str
    needs: list[str]  # the names on the right side
    rule: Rule


def label(category: Value) -> str:
    return name_of(category) or ANY


def categories(rule: Rule) -> list[Value]:
    """The left side, then the categories of the right."""
    return [rule.lhs, *[item for item in rule.rhs if not isinstance(item, Word)]]


def reached(roots: Iterable[str], links: Mapping[str, set[str]], barred: Container[str] = ()) -> set[str]:
    """The roots and all that they lead to."""
    found, new = set[str](), set(roots)
    while new:
        found |= new
        new = {other for name in new for other in links.get(name, ()) if other not in found and other not in barred}
    return found


class Backbone:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self.start = grammar, label(grammar.start)
        name = str if grammar.ground else label
        self.productions = [
            Production(name(rule.lhs), [name(item) for item in rule.rhs if not isinstance(item, Word)], rule)
            for rule in grammar.rules
        ]
        self.by_head: dict[str, list[Production]] = {}
        for production in self.productions:
            self.by_head.setdefault(production.head, []).append(production)

    @cached_property
    def children(self) -> dict[str, set[str]]:
        return {head: {name for each in own for name in each.needs} for head, own in self.by_head.items()}

    def above(self, name: str) -> set[str]:
        """A name and all that lead to it."""
        parents = defaultdict(set)
        for head, children in self.children.items():
            for child in children:
                parents[child].add(head)
        return reached([name], parents)

    @cached_property
    def reachable(self) -> set[str]:
        found = reached([self.start, *[ANY] * (ANY in self.by_head)], self.children)
        wild = self.start == ANY or any(ANY in self.children.get(name, ()) for name in found)
        return reached(self.by_head, self.children) if wild else found

    def deriving(self, productions: Iterable[Production], given: Iterable[str] = ()) -> set[str]:
        """The names that some productions derive from the given ones. Each waits on one name at a time."""
        found, agenda = set[str](), list(given)
        waiting: dict[str, list[Production]] = defaultdict(list)

        def advance(some: Iterable[Production]) -> None:
            for production in some:
                for name in production.needs:
                    if name not in found:
                        waiting[name].append(production)
                        break
                else:
                    agenda.append(production.head)

        advance(productions)
        while agenda:
            if (name := agenda.pop()) not in found:
                found.add(name)
                agenda += [ANY] * (ANY not in found)
                advance(waiting.pop(name, ()))
        return found

    @cached_property
    def undefined(self) -> set[str]:
        used = {self.start}.union(*self.children.values())
        return set() if ANY in self.by_head else used - self.by_head.keys() - {ANY}

    @cached_property
    def productive(self) -> set[str]:
        """An undefined name counts as productive, so that one fault is not reported again for all above it."""
        if ANY in self.by_head:
            return {self.start}.union(self.by_head, *self.children.values())
        return self.deriving([each for each in self.productions if each.rule.weight != 0], self.undefined)
