"""Token masks against brute force, and real models held to a grammar."""

from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from semparse import Grammar, SemparseError, load_grammar, load_world
from semparse.authoring.generate import in_world, logits_processor, model_sentences, sentences
from semparse.generate.decoding import load_model
from semparse.generate.masks import TokenMasks
from tests.commands.conftest import semparse  # noqa: F401
from tests.generate.grammars import COUNTING, brute_force, llguidance_tokenizer, random_cfg, random_feature_grammar

GPT2, T5 = "distilbert/distilgpt2", "google-t5/t5-small"
PETS = r"""
S -> N V {$2($1)} | S 'and' S {$1 & $3}
N -> 'Rex' {rex} | 'Tom' {tom} | 'Zebedee' {zebedee}
V -> 'barks' {\x.bark(x)} | 'yodels' {\x.yodel(x)}
"""


def test_masks_match_brute_force():
    pieces = [b"a", b"b", b"ab", b" ", b" a", b" ab", b" b", b"\xc3", b"\xa9", b" \xc3", b"a ", b"b a"]
    tokenizer, random, compared = llguidance_tokenizer(pieces), Random(1), 0
    spelt = Grammar.from_text("S -> 'a' | 'ab' S | 'abb é' | 'é' 'ba' | S 'b'")
    for grammar in [spelt, *[make(random) for make in (random_cfg, random_feature_grammar) for _ in range(8)]]:
        if not (known := brute_force(grammar, 3)):
            continue
        texts = {(space + " ".join(words)).encode() for words in known for space in ("", " ") if words or not space}
        masks, agenda = TokenMasks(grammar.language(), tokenizer, 3), [[]]
        for tokens in islice(agenda, 150):
            text = b"".join(pieces[each] for each in tokens)
            within = [at for at, piece in enumerate(pieces) if b" " not in piece[1:]]
            expected = [at for at in within if any(each.startswith(text + pieces[at]) for each in texts)]
            allowed, may_end = masks.allowed(tokens)
            assert (sorted(allowed), may_end) == (expected, text in texts)
            assert masks.sentence([*tokens, masks.end]) == (tuple(text.decode().split()) if may_end else None)
            agenda += [[*tokens, each] for each in expected]
            compared += 1
        assert not len(masks.allowed([0, masks.end])[0])
    assert compared > 400


def test_a_world_keeps_only_its_own_words():
    known = in_world(Grammar.from_text(PETS), load_world("pets"))
    assert list(sentences(known, max_length=2)) == [("Rex", "barks"), ("Tom", "barks")]
    assert in_world(load_grammar("textbook.ccg"), load_world("pets")).parse("who barks")


@cache
def model(name):
    if not all(map(find_spec, ["llguidance", "torch", "transformers"])):
        pytest.skip("needs the decode extra")
    try:
        return load_model(name)
    except SemparseError as error:
        pytest.skip(str(error))


@pytest.mark.parametrize("settings", [{}, {"temperature": 3, "top_k": 3, "top_p": 0.9, "epsilon": 0.01}])
def test_draws_parse_and_repeat_with_their_seed(settings):
    grammar = load_grammar("german")
    first, second = (
        list(islice(model_sentences(grammar, model(GPT2), seed=1, max_length=3, **settings), 8)) for _ in "12"
    )
    assert first == second and len(set(first)) > 1 and all(len(each) <= 3 and grammar.parse(each) for each in first)


def test_a_search_goes_by_the_prompt():
    grammar = Grammar.from_text("S -> 'Paris' | 'Rome' | 'Tokyo'")
    for country, city in ("Italy", "Rome"), ("Japan", "Tokyo"):
        prompt = f"She flew to {country} and landed in"
        assert list(model_sentences(grammar, model(GPT2), prompt, beams=1)) == [(city,)]
    found = list(model_sentences(Grammar.from_text("S -> 'a' | 'I'"), model(GPT2), prompt, beams=8))
    assert sorted(found) == [("I",), ("a",)]  # with more beams than ways to go


def test_a_translator_is_kept_from_words_that_it_cannot_spell():
    grammar = Grammar.from_text("S -> 'Der' N 'schläft'\nN -> 'Mann' | 'Hund' | '犬'")
    found = list(model_sentences(grammar, model(T5), "translate English to German: The dog sleeps", beams=3))
    assert found[0] == ("Der", "Hund", "schläft") and all("犬" not in each for each in found)


def test_one_processor_serves_many_calls():
    gpt2, tokenizer = model(GPT2)
    grammar = Grammar.from_text(COUNTING)
    processor = logits_processor(grammar, tokenizer, max_length=6)
    for prompt in "a a", "The letters are", "a a":
        inputs = tokenizer(prompt, return_tensors="pt")
        ends = dict.fromkeys(["eos_token_id", "pad_token_id"], tokenizer.eos_token_id)
        output = gpt2.generate(**inputs, logits_processor=[processor], max_new_tokens=20, **ends)
        assert grammar.parse(tokenizer.decode(output[0, inputs.input_ids.shape[1] :], skip_special_tokens=True))


def test_only_true_statements(semparse, monkeypatch):  # noqa: F811
    loaded = model(GPT2)
    monkeypatch.setattr("semparse.generate.decoding.load_model", {GPT2: loaded}.get)
    Path("g.cfg").write_text(PETS)
    options = "generate", "g.cfg", "--model", GPT2, "-w", "pets", "--max-length", 2, "-n", 3
    assert semparse(*options, "--true", "--seed", 1)[:2] == (0, "Rex barks\n" * 3)
    assert "the prompt has" in semparse(*options, "--prompt", "word " * 2000).err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--greedy"], "name one with --model"),
        (["--model", "m", "--beams", 2, "--top-k", 2], "do not go with sampling"),
        (["--model", "m", "--lm", "m.arpa"], "one language model"),
        (["--model", "m", "--epsilon", 1], "below 1"),
        (["--model", "."], "cannot load the model|needs the decode extra"),
    ],
)
def test_bad_usage(semparse, options, message):  # noqa: F811
    ran = semparse("generate", "german", *options)
    assert ran.status == 2 and any(each in ran.err for each in message.split("|"))
