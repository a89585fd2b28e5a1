"""The tokens of a language model that keep its text on the way to a sentence.

The prefix recogniser says which words can come next, so features and a greatest length are kept to exactly. llguidance
says which tokens go on spelling one of those words. A token may begin with a space, but never spans two words.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from semparse.errors import SemparseError, counted
from semparse.generate.export import lark_word
from semparse.generate.language import Language
from semparse.generate.prefixes import Prefix

Tokens = tuple[int, ...]
_STOP = re.compile(rb"[.?!\n]+")
_CACHED = 4_096


class TokenMasks:
    def __init__(self, language: Language, tokenizer: Any, max_length: int) -> None:
        """`tokenizer` is an `LLTokenizer`. Sentences are words joined by single spaces, perhaps after one more."""
        self._tokenizer, self._classes = tokenizer, language.recogniser.classes
        self._start = language.recogniser.up_to(max_length)
        if not (self._start.classes or self._start.may_end):
            raise SemparseError(
                f"the model can spell no sentence of the grammar that has at most {counted(max_length, 'word')}"
            )
        self._bytes = [
            b"" if tokenizer.is_special_token(at) else tokenizer.decode_bytes([at])
            for at in range(tokenizer.vocab_size)
        ]
        self.end: int = tokenizer.eos_token
        self.stops = np.array([at for at, text in enumerate(self._bytes) if _STOP.fullmatch(text)], np.intp)
        self._prefix = lru_cache(_CACHED)(self._read)
        self._spelling = lru_cache(_CACHED)(self._tokens_of)
        self._matcher = lru_cache(_CACHED)(self._matcher_of)

    def allowed(self, tokens: Sequence[int]) -> tuple[NDArray[np.intp], bool]:
        """The tokens that can follow these, and whether the sentence can end here."""
        *before, last = self._by_word(tokens)
        prefix = self._prefix(tuple(map(self._text, before)))
        inside = self._spelling(tuple(prefix.classes), not before, last)
        if not tokens or not (word := self._text(last)):
            return inside, not tokens and prefix.may_end
        after = self._prefix((*map(self._text, before), word))
        return np.concatenate([inside, self._spelling(tuple(after.classes), False, ())]), after.may_end

    def sentence(self, tokens: Sequence[int]) -> tuple[str, ...] | None:
        """The words before the end token, if there is one and they are a sentence."""
        if self.end not in tokens:
            return None
        own = tokens[: tokens.index(self.end)]
        words = tuple(map(self._text, self._by_word(own))) if own else ()
        return words if self._prefix(words).may_end else None

    def _by_word(self, tokens: Sequence[int]) -> list[Tokens]:
        words: list[Tokens] = [()]
        for token in tokens:
            if words[-1] and self._bytes[token].startswith(b" "):
                words.append(())
            words[-1] += (token,)
        return words

    def _text(self, tokens: Tokens) -> str:
        """A special token, which a dead beam may hold, spoils its word."""
        return (
            b"".join(self._bytes[each] or b"\n" for each in tokens).removeprefix(b" ").decode(errors="surrogateescape")
        )

    def _read(self, words: tuple[str, ...]) -> Prefix:
        return self._prefix(words[:-1]).after(words[-1]) if words else self._start

    def _tokens_of(self, classes: tuple[int, ...], first: bool, begun: Tokens) -> NDArray[np.intp]:
        """Those that go on with a word of these classes."""
        matcher = self._matcher(classes, first).deep_copy() if classes else None
        if not matcher or matcher.try_consume_tokens(list(begun)) < len(begun) or matcher.is_stopped():
            return np.empty(0, np.intp)
        found = np.flatnonzero(np.frombuffer(matcher.compute_logit_bias(), np.uint8))
        if matcher.is_error():
            raise SemparseError(f"llguidance cannot spell the next words: {matcher.get_error().splitlines()[0]}")
        return np.asarray(found[found != self.end])

    def _matcher_of(self, classes: tuple[int, ...], first: bool) -> Any:
        from llguidance import LLMatcher

        words = " | ".join(lark_word(word) for symbol in classes for word in self._classes[symbol])
        grammar = f'%llguidance {{"no_forcing": true}}\nstart: WORD\nWORD: " "{"?" if first else ""} ({words})'
        matcher = LLMatcher(self._tokenizer, grammar, log_level=0)
        if matcher.is_error():
            raise SemparseError(f"llguidance cannot spell the next words: {matcher.get_error().splitlines()[0]}")
        return matcher
