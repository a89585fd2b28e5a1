"""Byte-pair encoding (Sennrich et al. 2016): "lowest" may be the pieces `▁low` and `est`.

Learning joins the commonest pair of neighbours again and again. Each merge revisits only the words that have its pair.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import pairwise

from semparse.limits import LETTERS

_WORD_START = "▁"

Pair = tuple[str, str]


class BytePairs:
    def __init__(self, merges: Sequence[Pair]) -> None:
        """`merges` are the pairs of pieces to join, in order."""
        self.merges = list(merges)
        self._ranks = {pair: at for at, pair in enumerate(dict.fromkeys(merges))}
        self.split = cache(self._split)

    @classmethod
    def learn(cls, words: Iterable[str], size: int) -> BytePairs:
        """The merges that give a text's words so many different pieces, its letters included."""
        uses = Counter(words)
        pieces = {word: _letters(word) for word in uses}
        counts, holders = Counter[Pair](), defaultdict[Pair, set[str]](set)
        queue: list[tuple[int, Pair]] = []  # each count that a pair has had; only the present one is good

        def recount(some: Iterable[str], merge: Pair | None) -> None:
            changes = Counter[Pair]()
            for word in some:
                if merge:
                    for pair in pairwise(pieces[word]):
                        changes[pair] -= uses[word]
                    pieces[word] = _merged(pieces[word], merge)
                for pair in pairwise(pieces[word]):
                    changes[pair] += uses[word]
                    holders[pair].add(word)
            counts.update(changes)
            for pair in filter(changes.get, changes):
                heappush(queue, (-counts[pair], pair))

        recount(uses, None)
        merges, wanted = list[Pair](), size - len({_WORD_START, *"".join(uses)})
        while queue and len(merges) < wanted:
            count, pair = heappop(queue)
            if 0 < -count == counts[pair]:
                merges.append(pair)
                recount(holders.pop(pair), pair)
        return cls(merges)

    def _split(self, word: str) -> list[str]:
        pieces = _letters(word)
        while known := self._ranks.keys() & pairwise(pieces):
            pieces = _merged(pieces, min(known, key=self._ranks.__getitem__))
        return pieces

    def split_all(self, words: Iterable[str]) -> list[str]:
        return [piece for word in words for piece in self.split(word)]


def _letters(word: str) -> list[str]:
    """Each merge goes through the whole word, so the cost is quadratic in its length."""
    if len(word) > LETTERS.most:
        raise LETTERS.error(f"the word that begins {word[:20]!r} has {len(word):,} letters")
    return [_WORD_START, *word]


def _merged(pieces: list[str], pair: Pair) -> list[str]:
    joined: list[str] = []
    for piece in pieces:
        if joined and (joined[-1], piece) == pair:
            joined[-1] += piece
        else:
            joined.append(piece)
    return joined
