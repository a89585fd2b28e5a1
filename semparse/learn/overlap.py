"""How close some sentences are to their references: BLEU by sacrebleu, and word error rate by jiwer."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from semparse.errors import SemparseError, require_extra
from semparse.grammar.segmentation import is_unspaced
from semparse.limits import ALIGNMENT


class Bleu(NamedTuple):
    bleu: float  # from 0 to 100
    precisions: list[float]  # of 1- to 4-grams
    brevity_penalty: float
    signature: str  # sacrebleu's record of the settings, to be quoted with the score


class WordErrors(NamedTuple):
    wer: float  # edits for each word of the references
    substitutions: int
    deletions: int
    insertions: int
    words: int


def bleu(references: Sequence[Sequence[str]], sentences: Sequence[str], tokenised: bool = False) -> Bleu:
    """Over the whole text. Each set of references has one for every sentence."""
    require_extra("BLEU", "scores", "sacrebleu")
    from sacrebleu.metrics import BLEU

    unspaced = 2 * sum(map(is_unspaced, references[0])) > len(sentences)
    metric = BLEU(tokenize="none" if tokenised else "char" if unspaced else None, force=True)
    score = metric.corpus_score(sentences, references)
    return Bleu(min(score.score, 100.0), score.precisions, score.bp, str(metric.get_signature()))


def word_errors(references: Sequence[str], sentences: Sequence[str]) -> WordErrors:
    """Words are what lies between spaces, with their capitals and punctuation."""
    require_extra("the word error rate", "scores", "jiwer")
    from jiwer import process_words

    if not any(map(str.split, references)):
        raise SemparseError("the references have no words, so there is no word error rate")
    for number, pair in enumerate(zip(references, sentences, strict=False), 1):  # an alignment is quadratic
        ALIGNMENT.check(max(len(each.split()) for each in pair), f"line {number} has {{:,}} words")
    found = process_words(*[[" ".join(each.split()) for each in text] for text in (references, sentences)])
    words = found.hits + found.substitutions + found.deletions
    return WordErrors(found.wer, found.substitutions, found.deletions, found.insertions, words)
