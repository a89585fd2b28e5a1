"""Constrained decoding: a causal or sequence-to-sequence model of `transformers`, held to a grammar."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import numpy as np

from semparse.errors import SemparseError, require_extra
from semparse.generate.language import Language
from semparse.generate.masks import TokenMasks
from semparse.generate.sampling import Sampling, confirmed
from semparse.grammar import Word

_BATCH = 8  # draws at a time. It is fixed, so that a seed gives the same sentences however many are taken
MAX_BEAMS = 256


class LanguageModel(NamedTuple):
    model: Any
    tokenizer: Any


def load_model(name: str) -> LanguageModel:
    """From a folder or the model hub. Its weights must be safetensors, and none of its code is run."""
    require_extra(f"the model '{name}'", "decode", "llguidance", "torch", "transformers")
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        kind = transformers.AutoModelForSeq2SeqLM if config.is_encoder_decoder else transformers.AutoModelForCausalLM
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if tokenizer.eos_token_id is None:
            raise ValueError("it has no token that ends a text, so it is no model to generate with")
        model = kind.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
    except (OSError, ValueError) as error:
        raise SemparseError(f"cannot load the model '{name}': {str(error).strip().splitlines()[0]}") from None
    # Its own settings, such as a least length or a ban on repeats, could forbid every token that the grammar allows.
    start = model.generation_config.decoder_start_token_id
    model.generation_config = transformers.GenerationConfig(decoder_start_token_id=start)
    return LanguageModel(model, tokenizer)


class GrammarProcessor:
    """A logits processor for `model.generate`. What follows the prompt is then a sentence, and the end token.

    A model of running text ends a sentence with a stop or a line break, so the end token gets their probability too.
    """

    def __init__(self, language: Language, tokenizer: Any, max_length: int) -> None:
        require_extra("constrained decoding", "decode", "llguidance", "torch", "transformers")
        self.masks = TokenMasks(_spellable(language, tokenizer), _for_llguidance(tokenizer), max_length)
        self._prompt = 0
        self._last: set[tuple[int, ...]] = set()

    def __call__(self, input_ids: Any, scores: Any) -> Any:
        rows, masks = input_ids.tolist(), self.masks
        goes_on = all(tuple(row[:-1]) in self._last for row in rows)
        if not goes_on or all(masks.end in row[self._prompt :] for row in rows):  # this is another call of `generate`
            self._prompt = len(rows[0])
        self._last = set(map(tuple, rows))
        masked = scores.new_full(scores.shape, -math.inf)
        for at, row in enumerate(rows):
            tokens, may_end = masks.allowed(row[self._prompt :])
            masked[at, tokens] = scores[at, tokens]
            if may_end or not len(tokens):  # a row that has ended, or a dead beam, must still have some token
                ends = np.append(np.setdiff1d(masks.stops, tokens, assume_unique=True), masks.end)
                masked[at, masks.end] = scores[at, ends].logsumexp(0)
        return masked


def _for_llguidance(tokenizer: Any) -> Any:
    from llguidance import LLTokenizer, TokenizerWrapper
    from llguidance.hf import from_tokenizer

    decoder = getattr(getattr(tokenizer, "backend_tokenizer", None), "decoder", None)
    try:
        if type(decoder).__name__ == "Metaspace":
            return LLTokenizer(TokenizerWrapper(_MetaspaceTokens(tokenizer)), slices=[])
        return from_tokenizer(tokenizer, slices=[])
    except (TypeError, ValueError) as error:
        raise SemparseError(f"llguidance cannot use the model's tokenizer: {error}") from None


class _MetaspaceTokens:
    """A SentencePiece vocabulary with no tokens for bytes, such as T5's, which llguidance does not read by itself."""

    def __init__(self, tokenizer: Any) -> None:
        space = tokenizer.backend_tokenizer.decoder.replacement
        self.tokens = [
            each.replace(space, " ").encode() for each in tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
        ]
        self.eos_token_id, self.bos_token_id = tokenizer.eos_token_id, tokenizer.bos_token_id
        self.special_token_ids, self._tokenizer = tokenizer.all_special_ids, tokenizer

    def __call__(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))


def _spellable(language: Language, tokenizer: Any) -> Language:
    """Without the words that a tokenizer turns into something else, as T5's does those with a letter that it lacks."""
    texts = list(dict.fromkeys(language.rules.terminals))
    spelt = (
        tokenizer.batch_decode(tokenizer(texts, add_special_tokens=False).input_ids, clean_up_tokenization_spaces=False)
        if texts
        else []
    )
    lost = {Word(text) for text, back in zip(texts, spelt, strict=True) if text != back.strip()}
    kept = [rule for rule in language.rules.rules if lost.isdisjoint(rule.rhs)]
    return language.with_rules(replace(language.rules, rules=kept)) if lost else language


def decoded(
    language: Language, model: LanguageModel, prompt: str, max_length: int, search: Sampling | int, random: Random
) -> Iterator[tuple[str, ...]]:
    """Endless draws; or, if `search` is a number of beams, the distinct sentences that they end in, best first."""
    import torch

    processor, inputs = GrammarProcessor(language, model.tokenizer, max_length), _encoded(model, prompt)
    longest = max((len(word.encode()) for word in language.binary.words.values()), default=0)
    room = getattr(model.model.config, "max_position_embeddings", math.inf)
    if (taken := inputs.shape[1]) >= room:
        raise SemparseError(f"the prompt has {taken:,} tokens, but the model takes fewer than {room:,}")
    room -= 1 if model.model.config.is_encoder_decoder else taken
    settings = _settings(search) | dict.fromkeys(["eos_token_id", "pad_token_id"], processor.masks.end)
    settings |= {"max_new_tokens": min(room, max_length * (longest + 1) + 1), "logits_processor": [processor]}

    def batch() -> list[tuple[str, ...]]:
        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(random.getrandbits(63))
            rows = model.model.generate(inputs, attention_mask=torch.ones_like(inputs), **settings).tolist()
        found = [processor.masks.sentence(row[1 if model.model.config.is_encoder_decoder else taken :]) for row in rows]
        if all(each is None for each in found):
            raise SemparseError(
                "the model ran out of room before it ended a sentence: shorten the prompt or the length"
            )
        return [each for each in found if each is not None]

    if isinstance(search, int):
        return filter(language.confirms, dict.fromkeys(batch()))
    return confirmed(language, (words for some in iter(batch, None) for words in some))


def _encoded(model: LanguageModel, prompt: str) -> Any:
    """A chat model gets the prompt as the user's turn. With none, a causal model begins a new text."""
    import torch

    tokenizer = model.tokenizer
    if prompt and tokenizer.chat_template:
        turn = tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}], tokenize=False, add_generation_prompt=True
        )
        tokens = tokenizer(turn, add_special_tokens=False, verbose=False).input_ids
    else:
        tokens = tokenizer(prompt, verbose=False).input_ids
    first = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
    return torch.tensor([tokens or [first]], device=model.model.device)


def _settings(search: Sampling | int) -> dict[str, Any]:
    if isinstance(search, int):
        if not 1 <= search <= MAX_BEAMS:
            raise SemparseError(f"the number of beams must be from 1 to {MAX_BEAMS}, not {search}")
        return {"do_sample": False, "num_beams": search, "num_return_sequences": search}
    return {
        "do_sample": True,
        "num_return_sequences": _BATCH,
        "temperature": max(1e-6, min(float(search.temperature), 1e6)),  # so that scores stay within a float
        "top_k": search.top_k or 0,
        "top_p": search.top_p or 1.0,
        "epsilon_cutoff": search.epsilon or 0.0,
    }
