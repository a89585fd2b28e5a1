"""Brute force for CFGs: every tree is built. Rules are (lhs, rhs, probability); lower-case symbols are words."""

import math
from collections import Counter
from functools import cache
from itertools import product
from typing import NamedTuple


class Built(NamedTuple):
    brackets: str
    probability: float
    rules: tuple
    spans: tuple


def random_rules(random, empty):
    symbols = "SABC"[: random.randint(1, 4)]
    shapes = {(random.choice(symbols), (word,)) for word in "abab"}
    for _ in range(random.randint(2, 7)):
        length = random.choice([0] * empty + [1, 2, 2, 2, 3, 4])
        shapes.add((random.choice(symbols + "S"), tuple(random.choices(symbols * 3 + "ab", k=length))))
    weights = {shape: random.choice([1, 1, 2, 3, 7]) for shape in sorted(shapes)}
    totals = Counter()
    for (lhs, _), weight in weights.items():
        totals[lhs] += weight
    return [(lhs, rhs, weight / totals[lhs]) for (lhs, rhs), weight in weights.items()]


def show_rule(lhs, rhs):
    return " ".join([lhs, "->", *[repr(s) if s.islower() else s for s in rhs]])


def grammar_text(rules):
    return "%start S\n" + "\n".join(f"{show_rule(lhs, rhs)} [{weight!r}]" for lhs, rhs, weight in rules)


def cuts(start, end, parts):
    if parts == 0:
        return [()] if start == end else []
    return [((start, k), *rest) for k in range(start, end + 1) for rest in cuts(k, end, parts - 1)]


def expansions(rules, words):
    """For each derivable (symbol, start, end), the rules and children that make it."""
    spans = [(i, j) for i in range(len(words) + 1) for j in range(i, len(words) + 1)]
    found = {(word, i, i + 1): [] for i, word in enumerate(words)}
    while True:
        size = sum(map(len, found.values()))
        for (lhs, rhs, weight), (i, j) in product(rules, spans):
            for cut in cuts(i, j, len(rhs)):
                children = tuple((s, *span) for s, span in zip(rhs, cut, strict=True))
                if all(child in found for child in children):
                    ways = found.setdefault((lhs, i, j), [])
                    ways += [(show_rule(lhs, rhs), weight, children)] * all(children != way[2] for way in ways)
        if size == sum(map(len, found.values())):
            return found


def is_endless(ways, root):
    @cache
    def has_depth(node, depth):
        return not depth or any(has_depth(c, depth - 1) for _, _, children in ways[node] for c in children)

    return root in ways and has_depth(root, len(ways) + 1)


def all_trees(ways, node):
    if node[0].islower():
        return [Built(node[0], 1.0, (), ())]
    return [
        Built(
            f"({node[0]} {' '.join(part.brackets for part in parts)})",
            weight * math.prod(part.probability for part in parts),
            sum((part.rules for part in parts), (rule,)),
            sum((part.spans for part in parts), (node,)),
        )
        for rule, weight, children in ways.get(node, [])
        for parts in product(*[all_trees(ways, child) for child in children])
    ]


def iterated(ways, root, combine):
    """The limit of applying the rules again and again; None if it is too slow to come."""
    value = {node: float(node[0].islower()) for node in ways}
    for _ in range(400):
        before = dict(value)
        for node, some in ways.items():
            if some:
                value[node] = combine(weight * math.prod(value[c] for c in children) for _, weight, children in some)
        if all(math.isclose(value[node], before[node], rel_tol=1e-13) for node in ways):
            return value[root]
    return None
