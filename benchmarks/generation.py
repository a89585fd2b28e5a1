"""Next words, surprisal, n-gram models, exports and constrained decoding, against their targets.

Run from the root of a checkout, with SEMPARSE_CORPORA set: python -m benchmarks.generation [NAME...]
`decoding` needs the decode extra and GPT-2, and takes about a minute for each grammar; GRAMMARS=a,b chooses some.
"""

import math
import os
import time
from functools import partial, wraps
from itertools import islice
from random import Random

import lark
from nltk.lm import KneserNeyInterpolated
from nltk.lm.preprocessing import pad_both_ends, padded_everygram_pipeline
from nltk.util import ngrams as nltk_ngrams

from benchmarks.common import against, corpora, counted_sentences, cpu, json_lines, main, report
from semparse import SemparseError, load_grammar
from semparse.authoring import generate
from semparse.commands.texts import read_words
from semparse.ngrams import learn_ngrams
from semparse.ngrams.smoothing import METHODS

SMALL = "textbook.cfg,textbook.ccg,german,turkish,heim_kratzer,kamp_reyle,link,ptq"
SMALL += ",grammars/playground/first.cfg,grammars/playground/attachment.pcfg"


def small_grammars():
    return os.environ.get("GRAMMARS", SMALL).split(",")


def next_words():
    """Each prefix of each sentence in turn, as a user who completes words asks for them."""
    for name in "atis", "commandtalk":
        grammar = load_grammar(corpora() / f"nltk/large_grammars/{name}.cfg")
        sentences = [words for count, words in counted_sentences(name) if count]
        first, _ = cpu(lambda grammar=grammar: generate.next_words(grammar, []))
        start = time.process_time()
        found = [
            words[at] in generate.next_words(grammar, words[:at]).words
            for words in sentences
            for at in range(len(words))
        ]
        each = 1000 * (time.process_time() - start) / len(found)
        verdict = against("5 ms", each < 5 and all(found)) if name == "atis" else ""
        print(f"{name}: {each:.2f} ms a word after {first:.2f} s; offered {sum(found):,} of {len(found):,} {verdict}")


def wide():
    """How often a pruned grammar offers the word that comes next in a sentence that parses, if it has the word."""
    texts = {
        "english": [each["sentence"] for each in json_lines("links/everyday.jsonl")[-200:]],
        corpora() / "nltk/large_grammars/alvey.fcfg": [words for count, words in counted_sentences("alvey") if count][
            :120:2
        ],
    }
    for name, sentences in texts.items():
        grammar, ranks = load_grammar(name), []
        first, _ = cpu(lambda grammar=grammar: generate.next_words(grammar, []))
        known, spent = set(" ".join(grammar.language().rules.terminals).split()), 0
        for sentence in sentences:
            try:
                parse = grammar.parse(sentence)
            except SemparseError:
                continue
            for at, word in enumerate(parse.tokens if parse and parse.grammar is grammar else ()):
                if word in known and word.isalnum():
                    seconds, (offered, *_) = cpu(partial(generate.next_words, grammar, parse.tokens[:at]))
                    spent += seconds
                    ranks.append(offered.index(word) if word in offered else math.inf)
        some, top = (sum(rank < most for rank in ranks) / len(ranks) for most in (math.inf, 10))
        speed = f"{1000 * spent / len(ranks):.1f} ms a word after {first:.1f} s"
        print(f"{os.path.basename(name)}: {speed}; of {len(ranks)} words {some:.0%} offered, {top:.0%} among ten")


def surprisal():
    """The surprisals of a sentence must sum to what the parser gives it."""
    grammar = load_grammar(corpora() / "gum/pcfg/gum.pcfg")
    sentences = [line.split() for line in (corpora() / "gum/pcfg/sentences.txt").read_text("utf-8").splitlines()[:50]]
    first, _ = cpu(lambda: generate.surprisals(grammar, []))
    seconds, bits = cpu(lambda: [generate.surprisals(grammar, words) for words in sentences])
    errors = [
        abs(sum(b) * math.log(2) + grammar.parse(words).total_logprob) for words, b in zip(sentences, bits, strict=True)
    ]
    words = sum(map(len, sentences))
    print(f"gum: {1000 * seconds / words:.1f} ms a word after {first:.1f} s; greatest error {max(errors):.1e} nats")


def ngrams():
    train, dev = (read_words([str(corpora() / f"ud/{part}.conllu.gz")], True) for part in ("train", "dev"))
    ours, model = cpu(lambda: learn_ngrams(train), 3)
    peer = KneserNeyInterpolated(3)
    theirs, _ = cpu(lambda: peer.fit(*padded_everygram_pipeline(3, train)))
    report(f"learning trigrams from {sum(map(len, train)):,} words", ours, theirs, "nltk.lm", 20)
    few = dev[:10]  # NLTK would take hours for them all
    grams = [gram for words in few for gram in nltk_ngrams(pad_both_ends(words, 3), 3)]
    report(
        "scoring 10 sentences",
        cpu(lambda: model.score(few), 3)[0],
        cpu(lambda: peer.perplexity(grams))[0],
        "nltk.lm",
        20,
    )
    print(f"scoring all {sum(map(len, dev)):,} words of dev: {cpu(lambda: model.score(dev), 3)[0]:.4f} s")
    prefixes = [words[: Random(at).randrange(len(words) + 1)] for at, words in enumerate(dev[:200])]
    for method in METHODS:
        model = learn_ngrams(train, smoothing=method)
        every = [None, *model.words[2:]]
        error = max(abs(math.fsum(map(math.exp, model.following(each, every))) - 1) for each in prefixes)
        verdict = against("sums of 1", error < 1e-9)
        print(f"{method}: perplexity {model.score(dev).perplexity:.1f}; sums off by {error:.0e} {verdict}")


def exports():
    """On samples, and on each with one word changed."""
    import llguidance

    from tests.generate.grammars import llguidance_tokenizer

    tokenizer, random = llguidance_tokenizer([bytes([at]) for at in range(256)]), Random(0)

    def by_lark(parser, text):
        try:
            return bool(parser.parse(text))
        except lark.UnexpectedInput:
            return False

    def by_llguidance(start, text):
        matcher, tokens = start.deep_copy(), list(text.encode())
        return matcher.try_consume_tokens(tokens) == len(tokens) and matcher.is_accepting()

    for name in small_grammars():
        grammar = load_grammar(name)
        texts = {notation: generate.export(grammar, notation).text for notation in ("lark", "gbnf")}
        parser, words = lark.Lark(texts["lark"], ambiguity="forest"), sorted(grammar.vocabulary.words)
        matchers = [llguidance.LLMatcher(tokenizer, llguidance.grammar_from(*each)) for each in texts.items()]
        drawn = list(islice(generate.samples(grammar, seed=0, max_length=10), 200))
        changed = [(*s[: (at := random.randrange(len(s)))], random.choice(words), *s[at + 1 :]) for s in drawn]
        same = 0
        for each in drawn + changed:
            text = " ".join(each)
            same += {by_lark(parser, text), *[by_llguidance(m, text) for m in matchers]} == {bool(grammar.parse(each))}
        print(f"{name}: Lark and llguidance agree with us on {same} of 400 {against('all', same == 400)}", flush=True)


def decoding():
    """The masks' time includes making the processor, and applying each mask to the scores."""
    from semparse.generate.decoding import GrammarProcessor, load_model

    model, spent = load_model("openai-community/gpt2"), {}

    def clock(owner, name, key):
        method = getattr(owner, name)

        def timed(*arguments, **options):
            start = time.process_time()
            result = method(*arguments, **options)
            spent[key] += time.process_time() - start
            return result

        setattr(owner, name, wraps(method)(timed))

    clock(GrammarProcessor, "__init__", "masks")
    clock(GrammarProcessor, "__call__", "masks")
    clock(model.model, "forward", "model")
    for name in small_grammars():
        grammar = load_grammar(name)
        spent.update(masks=0, model=0)
        drawn = list(islice(generate.model_sentences(grammar, model, seed=0, max_length=10), 200))
        parsed, share = sum(bool(grammar.parse(each)) for each in drawn), spent["masks"] / spent["model"]
        figures = f"masks {spent['masks']:.2f} s, model {spent['model']:.1f} s, {share:.1%}"
        verdict = against("all, and a tenth", parsed == 200 and share < 0.1)
        print(f"{name}: {parsed} of 200 parse, {len(set(drawn))} distinct; {figures} {verdict}", flush=True)


if __name__ == "__main__":
    main(next_words, wide, surprisal, ngrams, exports, decoding)
