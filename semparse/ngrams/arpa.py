r"""ARPA files, as SRILM and KenLM read and write them. A model of BPE pieces lists its merges before `\data\`."""

from __future__ import annotations

import math
import re
from array import array
from collections.abc import Iterator
from pathlib import Path
from warnings import warn

import numpy as np

from semparse.errors import SemparseError, SemparseWarning
from semparse.files import text_lines, write_whole
from semparse.limits import MODEL, NGRAMS
from semparse.ngrams.model import END, MAX_ORDER, UNKNOWN, Floats, Ints, NgramLevel, NgramModel
from semparse.ngrams.pieces import BytePairs
from semparse.source import NOT_UTF8, UNDECODED

_PIECES, _MERGE = "# semparse: the words are BPE pieces", re.compile(r"# merge (\S+) (\S+)")
_COUNT = re.compile(r"ngram\s+(\d{1,3})\s*=\s*(\d{1,18})", re.ASCII)
_ALWAYS = 1e-4  # how far above 0 another tool's rounding may leave a log probability


def write_arpa(model: NgramModel, path: str | Path) -> None:
    """Whole or not at all, and packed if the name ends in `.gz`."""
    import gzip

    text = "\n".join(_lines(model)).encode("utf-8", "surrogateescape")
    write_whole(path, gzip.compress(text, 6, mtime=0) if str(path).endswith(".gz") else text)


def _lines(model: NgramModel) -> Iterator[str]:
    if model.pieces:
        yield from [_PIECES, *[f"# merge {left} {right}" for left, right in model.pieces.merges]]
    yield "\\data\\"
    for order, level in enumerate(model.levels, 1):
        yield f"ngram {order}={np.count_nonzero(~np.isnan(level.logprobs))}"
    grams = words = model.words
    for order, level in enumerate(model.levels, 1):
        if order > 1:
            contexts, lasts = np.divmod(level.keys, len(words))
            grams = [f"{grams[a]} {words[b]}" for a, b in zip(contexts.tolist(), lasts.tolist(), strict=True)]
        yield f"\n\\{order}-grams:"
        for gram, logprob, backoff in zip(grams, level.logprobs.tolist(), level.backoffs.tolist(), strict=True):
            if not math.isnan(logprob):
                yield f"{logprob:.8g}\t{gram}\t{backoff:.8g}" if backoff else f"{logprob:.8g}\t{gram}"
    yield "\n\\end\\\n"


def read_arpa(path: str | Path) -> NgramModel:
    """A `.gz` file is unpacked."""
    return _ArpaReader(Path(path)).model()


class _ArpaReader:
    def __init__(self, path: Path) -> None:
        self._path, self._number, self._line = path, 0, ""
        self._lines = enumerate(text_lines(path, MODEL), 1)
        self._ids: dict[str, int] = {}

    def _advance(self) -> str:
        """The next line that is not blank. Only ASCII spaces count, since a word may hold any other."""
        self._line = ""
        for self._number, line in self._lines:  # noqa: B020
            if line := line.strip(" \t\n"):
                self._line = line
                break
        return self._line

    def _error(self, reason: str) -> SemparseError:
        return SemparseError(f"{self._path}:{self._number}: {NOT_UTF8 if chr(0) in self._line else reason}")

    def _expect(self, line: str, hint: str = "") -> None:
        if self._line != line:
            found = repr(self._line[:40]) if self._line else "the end of the file"
            raise self._error(f"expected {line}{hint}, found {found}")

    def model(self) -> NgramModel:
        pieces, counts = self._preamble(), self._counts()
        sections, hint = [], ""
        for order, count in enumerate(counts, 1):
            self._expect(f"\\{order}-grams:", hint)
            sections.append(self._section(order, count))
            hint = f" after the {count:,} {order}-grams that \\data\\ promises"
        self._expect("\\end\\", hint)
        if END not in self._ids:
            raise SemparseError(f"{self._path}: the model has no word {END}, so it gives no sentence a probability")
        if stray := UNDECODED.search(listed := "\n".join(self._ids)):
            number = listed.count("\n", 0, stray.start()) + 1
            message = f"{self._path}: some words are not UTF-8, so no text has them; the first is 1-gram {number:,}"
            warn(message, SemparseWarning, stacklevel=1)
        words = [UNKNOWN if word == "<UNK>" and UNKNOWN not in self._ids else word for word in self._ids]
        return NgramModel(words, list(self._levels(words, sections)), pieces)

    def _preamble(self) -> BytePairs | None:
        merges, has_pieces = [], False
        while self._advance() != "\\data\\":
            if not self._line or "\0" in self._line:
                raise SemparseError(f"'{self._path}' is not an ARPA file in UTF-8: it has no line \\data\\")
            has_pieces = has_pieces or self._line == _PIECES
            if merge := _MERGE.fullmatch(self._line):
                if not has_pieces:
                    raise self._error(f"expected the line '{_PIECES}' before the first merge")
                merges.append((merge[1], merge[2]))
            elif has_pieces and self._line != _PIECES:
                raise self._error("expected '# merge' and two pieces, or \\data\\")
        return BytePairs(merges) if has_pieces else None

    def _counts(self) -> list[int]:
        counts: list[int] = []
        while (found := _COUNT.fullmatch(self._advance())) and int(found[1]) == len(counts) + 1 <= MAX_ORDER:
            counts.append(int(found[2]))
        if found or not counts:
            raise self._error(f"expected ngram {len(counts) + 1}=COUNT, for orders up to {MAX_ORDER}")
        if sum(counts) > NGRAMS.most:
            raise NGRAMS.error(f"'{self._path}' has {sum(counts):,} n-grams")
        return counts

    def _section(self, order: int, count: int) -> tuple[Ints, Floats]:
        """A row of words for each n-gram, and a row with its log probability and backoff weight."""
        grams, weights, ids = array("q"), array("d"), self._ids
        for read in range(count):
            fields = self._advance().replace("\t", " ").split(" ")
            if "" in fields:
                fields = list(filter(None, fields))
            if not fields or fields[0][0] == "\\":
                raise self._error(f"\\data\\ promises {count:,} {order}-grams, but they end after {read:,}")
            if not order < len(fields) <= order + 2:
                raise self._error(f"expected a log probability, a {order}-gram and perhaps a backoff weight")
            try:
                logprob, backoff = float(fields[0]), float(fields[-1]) if len(fields) > order + 1 else 0.0
                if order == 1:
                    ids.setdefault(fields[1], len(ids))
                grams.extend(map(ids.__getitem__, fields[1 : order + 1]))
            except ValueError as error:
                raise self._error(f"expected a number such as -1.5, found {str(error).partition(': ')[2]}") from None
            except KeyError as error:
                raise self._error(f"the word {error} is not among the 1-grams") from None
            if not (logprob <= _ALWAYS and backoff < math.inf):
                raise self._error("expected a log probability of at most 0, and a finite backoff weight")
            weights.extend((logprob, backoff))
        self._advance()
        return np.array(grams).reshape(-1, order), np.array(weights).reshape(-1, 2)

    def _levels(self, words: list[str], sections: list[tuple[Ints, Floats]]) -> Iterator[NgramLevel]:
        """A level also has the beginnings of longer n-grams, which pruning may have left out of the file."""
        contexts = [np.zeros(len(grams), np.int64) for grams, _ in sections]
        for at, (own, weights) in enumerate(sections):
            keyed = [each * len(words) + grams[:, at] for each, (grams, _) in zip(contexts, sections[at:], strict=True)]
            keys, places = np.unique(np.concatenate(keyed), return_inverse=True)
            listed, *contexts = np.split(places, np.cumsum([len(each) for each in keyed[:-1]], dtype=np.int64))
            if len(twice := np.flatnonzero(np.bincount(listed)[listed] > 1)):
                gram = " ".join(words[each] for each in own[twice[0]])
                raise SemparseError(f"{self._path}: the {at + 1}-gram {gram!r} is listed twice")
            level = NgramLevel(keys, np.full(len(keys), np.nan), np.zeros(len(keys)))
            level.logprobs[listed], level.backoffs[listed] = weights.T
            yield level
