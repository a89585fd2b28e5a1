"""Byte-pair encoding (Sennrich et al. 2016), by the `tokenizers` library: "lowest" may be `▁low` and `est`."""

from __future__ import annotations

import json
from collections.abc import Iterable, Sequence
from functools import cache

from semparse.errors import require_extra

_WORD_START = "▁"


class BytePairs:
    def __init__(self, merges: Sequence[tuple[str, str]]) -> None:
        """`merges` are the pairs of pieces to join, in order."""
        require_extra("a model of BPE pieces", "bpe", "tokenizers")
        from tokenizers.models import BPE

        self.merges = list(merges)
        pieces = dict.fromkeys(piece for left, right in merges for piece in (left, right, left + right))
        self._model = BPE({piece: at for at, piece in enumerate(["", *pieces])}, self.merges, unk_token="")
        self.split = cache(self._split)

    @classmethod
    def learn(cls, words: Iterable[str], size: int) -> BytePairs:
        """The merges that give a text's words so many different pieces, its letters included."""
        require_extra("learning BPE pieces", "bpe", "tokenizers")
        from tokenizers import Tokenizer, models, trainers

        marked = [_WORD_START + word for word in words]
        tokenizer = Tokenizer(models.BPE())
        # The trainer sets memory aside for every piece that is asked for.
        trainer = trainers.BpeTrainer(vocab_size=min(size, 2 * sum(map(len, set(marked)))), show_progress=False)
        tokenizer.train_from_iterator([marked], trainer)
        return cls([(left, right) for left, right in json.loads(tokenizer.to_str())["model"]["merges"]])

    def _split(self, word: str) -> list[str]:
        marked = _WORD_START + word
        spelt = marked.encode()  # the offsets count bytes, and a letter that no merge has is a piece by itself
        return [spelt[slice(*piece.offsets)].decode() for piece in self._model.tokenize(marked)]

    def split_all(self, words: Iterable[str]) -> list[str]:
        return [piece for word in words for piece in self.split(word)]
