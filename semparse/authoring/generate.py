"""From a grammar to its sentences: all of them in order, some at random, or a word at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from semparse.api import Grammar
from semparse.authoring.statements import in_world, statements, with_value
from semparse.chart.parser import check_length
from semparse.generate.continuation import NextWords, following
from semparse.generate.export import Export, exported
from semparse.generate.listing import listed
from semparse.generate.sampling import PartialSamples, Sampling, checked_length, sampled

if TYPE_CHECKING:
    from semparse.generate.decoding import GrammarProcessor, LanguageModel
    from semparse.ngrams import NgramModel

__all__ = [
    "PartialSamples",
    "export",
    "in_world",
    "logits_processor",
    "model_sentences",
    "next_words",
    "samples",
    "sentences",
    "statements",
    "surprisals",
    "with_value",
]


def sentences(grammar: Grammar, root: str | None = None, max_length: int | None = None) -> Iterator[tuple[str, ...]]:
    """Every sentence once, shortest first. It ends if the language does, and raises LimitError if it cannot go on."""
    return listed(grammar.language(root), max_length)


def samples(
    grammar: Grammar,
    seed: int | None = None,
    temperature: float = 1.0,
    top_k: int | None = None,
    top_p: float | None = None,
    max_length: int | None = None,
    root: str | None = None,
    epsilon: float | None = None,
    lm: NgramModel | None = None,
) -> Iterator[tuple[str, ...]]:
    """Independent draws without end, by weight or else by the model `lm`. Having nothing to draw is an error."""
    language, sampling = grammar.language(root), Sampling(temperature, top_k, top_p, epsilon)
    return sampled(language, sampling, checked_length(language, max_length), Random(seed), lm)


def next_words(grammar: Grammar, prefix: Sequence[str], root: str | None = None) -> NextWords:
    """`prefix` is tokens, as the grammar spells them. An unknown one raises an error."""
    return following(grammar.language(root), prefix)


def surprisals(grammar: Grammar, tokens: Sequence[str], root: str | None = None) -> list[float]:
    """In bits, of each token after those before it, and last of the sentence's end. The grammar needs weights."""
    check_length(len(tokens))
    return grammar.language(root).prefix_weights.surprisals(grammar.vocabulary.terminals(tuple(tokens)))


def export(grammar: Grammar, notation: str, root: str | None = None) -> Export:
    """The grammar as a plain CFG in `lark`, `gbnf` or `cnf`, and what that does not keep."""
    return exported(grammar.language(root), notation)


def logits_processor(
    grammar: Grammar, tokenizer: Any, max_length: int | None = None, root: str | None = None
) -> GrammarProcessor:
    """For the `generate` of a model of `transformers`, whose text is then a sentence of at most `max_length` words."""
    from semparse.generate.decoding import GrammarProcessor

    return GrammarProcessor(language := grammar.language(root), tokenizer, checked_length(language, max_length))


def model_sentences(
    grammar: Grammar,
    model: str | LanguageModel,
    prompt: str = "",
    *,
    beams: int | None = None,
    seed: int | None = None,
    max_length: int | None = None,
    root: str | None = None,
    **sampling: Any,
) -> Iterator[tuple[str, ...]]:
    """What a model says after a prompt: endless draws, shaped as for `samples`, or the ends of some `beams`."""
    from semparse.generate.decoding import decoded, load_model

    language, search = grammar.language(root), Sampling(**sampling) if beams is None else beams
    length = checked_length(language, max_length)
    return decoded(
        language, load_model(model) if isinstance(model, str) else model, prompt, length, search, Random(seed)
    )
