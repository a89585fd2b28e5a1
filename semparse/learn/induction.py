"""From a treebank to the text of a PCFG that parses unseen words and gives trees in the treebank's labels."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from semparse.errors import SemparseError
from semparse.grammar.labels import Labels
from semparse.learn.lexicon import word_rules
from semparse.learn.markov import Weights, fragment_rules, phrase_rules
from semparse.learn.state_splitting import annotate_parents, cleaned, split_states
from semparse.learn.writer import directive_lines, rule_block
from semparse.limits import nesting_limit
from semparse.tree import Tree

COARSE: dict[str, Any] = {"vertical": 1, "plain": True}
"""The settings to go with a scorer, which sees the context that finer categories would record."""

_HEADER = """\
# A PCFG from `semparse learn treebank --vertical {vertical} --horizontal {horizontal}{plain}`. Trees: {trees:,}.
#
# Categories are finer than the treebank's labels. Trees show a category up to its ^, and leave out those with @.
#
#   A^B          an A whose parent is a B (A^B^C: and whose grandparent is a C)
#   A^B.unary    ... that has one child
#   A^B.flat     ... whose children are all tags
#   A^B.nested   ... whose last child is another A
#   A^B.T        ... whose head word, as guessed from the counts, has the tag T
#   T^B.only     a tag T that is the only child of a B
#   T^B/w        a tag T kept for the frequent word w
#   @A^B<C       the rest of an A^B after a child C (<C<D: after C and D; <...: after any)
#   @A^.any<C    the same for an A of any kind, for what the finer category was not seen to do (<: from its start)
#   @T           the words of every kind of T
#   @.fragments  a last resort, so that every sentence has a parse
#   _comma       a sign that a name cannot hold; %label gives it back
#   <unk:Aa:xy>  an unlisted word of that shape and ending. Shapes: a lower case, Aa capitalised, ^Aa capitalised
#                and first, A capitals; with 0 a digit, - a dash, . another sign
"""


@nesting_limit("a tree")
def learn_treebank(
    trees: Sequence[Tree], vertical: int = 2, horizontal: int = 1, plain: bool = False, scorer: str = ""
) -> str:
    """The text of a grammar file.

    A category holds `vertical` labels, its own and its ancestors'. A child depends on `horizontal` earlier sisters.
    A `plain` grammar has no other marks. `scorer` is the file of a scorer of spans, for the grammar to name.
    """
    if vertical < 1 or horizontal < 0:
        raise SemparseError("the vertical order must be at least 1, and the horizontal order at least 0")
    roots = cleaned(trees)
    if not roots:
        raise SemparseError("the trees have no words to learn from")
    annotate_parents(roots, vertical)
    if not plain:
        split_states(roots)
    renamed = {node.name: node.label for root in roots for node in root.walk() if node.label not in ("", node.name)}
    words = word_rules(roots)
    weights: Weights = defaultdict(dict)
    for part in (phrase_rules(roots, horizontal), fragment_rules(roots), words):
        for lhs, alternatives in part.items():
            weights[lhs] |= alternatives
    start = roots[0].category
    flag = " --plain" if plain else ""
    header = _HEADER.format(vertical=vertical, horizontal=horizontal, plain=flag, trees=len(roots))
    sections = [
        header.strip(),
        "\n".join(directive_lines(start, True, Labels(("@",), ("^",), renamed), scorer)),
        "# Phrases",
        *_blocks({lhs: each for lhs, each in weights.items() if lhs not in words}, start),
        "# Words",
        *_blocks({lhs: weights[lhs] for lhs in words}, start),
    ]
    return "\n\n".join(sections) + "\n"


def _blocks(weights: Weights, start: str) -> Iterator[str]:
    """Each category beside its hidden helpers, with its likeliest rules first."""
    for lhs in sorted(weights, key=lambda lhs: (lhs != start, lhs.lstrip("@"), lhs)):
        total = math.fsum(weights[lhs].values())
        ranked = sorted(weights[lhs].items(), key=lambda each: (-each[1], each[0]))
        yield rule_block(lhs, [(rhs, weight / total) for rhs, weight in ranked], digits=4)
