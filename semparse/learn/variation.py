"""Varies a treebank's sentences, so that a network is ready for those that people type and textbooks print."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from semparse.grammar.lexicon import dictionary
from semparse.learn.dependencies import DependencyTree

_NEEDED = ("nsubj", "obj", "iobj", "xcomp", "aux", "cop", "expl", "det", "case", "mark", "fixed", "flat", "nummod")
_OPTIONAL = ("obl", "nmod", "advmod", "amod", "compound", "ccomp")
_SIMPLE, _SWAPPED = 0.4, 0.25  # the shares of sentences that give a simple clause, and of its words that are changed


class Variation:
    def __init__(self, trees: Sequence[DependencyTree], random: Random) -> None:
        self.trees, self.random = trees, random
        self._spellings: dict[str, list[str]] = defaultdict(list)  # by tag, however seldom the word is so used
        for lemma in sorted({word for tree in trees for word in tree.words}):
            for kind in "noun", "verb":
                for tag, spellings in (dictionary.inflections(lemma, kind) or {}).items():
                    self._spellings[tag] += spellings[:1]

    def __iter__(self) -> Iterator[DependencyTree]:
        """Each sentence, and a simple clause from some."""
        for tree in self.trees:
            yield self._as_typed(tree)
            if self.random.random() < _SIMPLE and (clause := self._simple_clause(tree)):
                yield self._as_typed(clause)

    def _as_typed(self, tree: DependencyTree) -> DependencyTree:
        """People leave out last stops, and the tokeniser may leave out quotation marks."""
        last, quotes = self.random.random() < 0.15, self.random.random() < 0.7

        def is_left_out(at: int) -> bool:
            word = tree.words[at]
            return (last and at == len(tree.words) - 1 and word in ".?!") or (quotes and word in '"“”')

        return tree.without(is_left_out)

    def _simple_clause(self, tree: DependencyTree) -> DependencyTree | None:
        """A predicate that follows its subject, with some of its modifiers and some other words."""
        random, (words, tags, heads, relations) = self.random, tree
        subjects = [at for at, name in enumerate(relations) if name.startswith("nsubj") and tags[at][0] != "W"]
        if not subjects or words[-1] != "." or (root := heads[subject := random.choice(subjects)]) < subject:
            return None
        kept = [root]
        for head in kept:
            for at in (at for at, each in enumerate(heads) if each == head and (head != root or at >= subject)):
                name = relations[at].partition(":")[0]
                needed = name in _NEEDED or relations[at] in ("nmod:poss", "compound:prt")
                if needed or (name in _OPTIONAL and random.random() < 0.4):
                    kept.append(at)
        moved = {old: new for new, old in enumerate(sorted(kept))}
        rows = [(self._swapped(words[at], tags[at], relations[at]), tags[at], moved.get(heads[at], -1)) for at in moved]
        labelled = [(*row, "root" if row[2] < 0 else relations[at]) for at, row in zip(moved, rows, strict=True)]
        return DependencyTree(*zip(*labelled, (".", tags[-1], moved[root], relations[-1]), strict=True))

    def _swapped(self, word: str, tag: str, relation: str) -> str:
        swap = tag in self._spellings and not relation.startswith(("aux", "cop")) and self.random.random() < _SWAPPED
        return self.random.choice(self._spellings[tag]) if swap else word
