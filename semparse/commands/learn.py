"""`semparse learn`: a grammar, scorer or tagger from a treebank, weights from sentences or answers, or counts."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from semparse.api import load_grammar, load_world
from semparse.commands.inputs import Input, read_all
from semparse.commands.options import between, positive
from semparse.commands.program import complain
from semparse.commands.score import figures, report_unparsed
from semparse.commands.texts import read_sentences, read_words
from semparse.commands.values import required
from semparse.errors import SemparseError, require_extra
from semparse.files import check_output, write_whole
from semparse.grammar.loader import SUFFIXES
from semparse.learn import (
    Example,
    factors_text,
    grammar_text,
    learn_answers,
    learn_sentences,
    learn_treebank,
    read_treebank,
)
from semparse.learn.induction import COARSE
from semparse.semantics import Layer

if TYPE_CHECKING:
    from semparse.chart.scoring.model import ScorerModel

_OWN_OPTIONS = {
    "treebank": ("vertical", "horizontal", "plain", "scorer", "epochs", "network"),
    "sentences": ("grammar", "tokens", "iterations", "seed"),
    "answers": ("grammar", "tokens", "world", "rounds", "spread"),
    "scorer": ("grammar", "features", "epochs", "network", "encoder"),
    "tagger": ("model", "column"),
    "ngrams": ("tokens", "order", "smoothing", "bpe"),
    "usage": ("grammar", "tokens"),
}


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, found '{text.strip()}'")
    return int(text)


def add_options(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s treebank FILE... -o OUT.pcfg [options]\n"
        "       %(prog)s sentences FILE... -g GRAMMAR -o OUT.pcfg [options]\n"
        "       %(prog)s answers FILE.jsonl... -g GRAMMAR [-w WORLD] -o OUT.weights [options]\n"
        "       %(prog)s scorer FILE.conllu... -g GRAMMAR -o OUT.npz [options]\n"
        "       %(prog)s tagger FILE.conllu... -o MODEL [options]\n"
        "       %(prog)s ngrams FILE... -o OUT.arpa [options]\n"
        "       %(prog)s usage FILE... -g GRAMMAR -o OUT.json"
    )
    parser.add_argument("source", choices=_OWN_OPTIONS, help="what to learn from")
    parser.add_argument("files", nargs="+", metavar="FILE", help="trees, sentences, or questions with answers")
    parser.add_argument("-o", "--output", required=True, metavar="OUT", help="the file to write")
    add = parser.add_argument_group("from a treebank").add_argument
    add("--vertical", type=positive, metavar="N", help="labels in a category: its own, then those above (default 2)")
    add("--horizontal", type=_whole, metavar="N", help="how many earlier sisters a child depends on (default 1)")
    add("--plain", action="store_true", default=None, help="no other marks: smaller, faster and less accurate")
    add("--scorer", action="store_true", default=None, help="also learn a scorer, OUT.npz; see --epochs and --network")
    add = parser.add_argument_group("from sentences or answers").add_argument
    add("-g", "--grammar", help="the grammar to weigh, by path or bundled name")
    add("--tokens", action="store_true", default=None, help="split at spaces and change nothing")
    add = parser.add_argument_group("from sentences").add_argument
    add("--iterations", type=positive, metavar="N", help="how many (default 10)")
    add("--seed", type=_whole, metavar="N", help="disturb the starting weights, to break ties between rules")
    add = parser.add_argument_group("from answers").add_argument
    add("-w", "--world", help="the world of each question that names none")
    add("--rounds", type=positive, metavar="N", help="how often to gather readings and fit (default 2)")
    add("--spread", type=between(0.001, 10), metavar="X", help="how far a log weight is expected to move (default 1)")
    add = parser.add_argument_group("a scorer, from dependency trees").add_argument
    add("--features", type=lambda text: text.split(","), metavar="F,G", help="those that coarse categories keep")
    add("--epochs", type=positive, metavar="N", help="how long to train the network (default 36; for a treebank, 10)")
    add(
        "--network",
        metavar="GRAMMAR",
        help="keep its scorer's network; for a treebank, start from that (default english)",
    )
    add("--encoder", metavar="MODEL", help="a pretrained encoder, by hub name or folder, whose features it also reads")
    add = parser.add_argument_group("a tagger, from CoNLL-U").add_argument
    add("--model", choices=("hmm", "memm", "crf"), help="the kind of tagger (default crf)")
    add("--column", metavar="NAME", help="a column's name or number, or a key in MISC (default upos)")
    add = parser.add_argument_group("an n-gram model, from sentences or CoNLL-U; also --tokens").add_argument
    add("--order", type=positive, metavar="N", help="words in an n-gram (default 3)")
    add("--smoothing", choices=("kneser-ney", "backoff", "laplace"), help="(default kneser-ney)")
    add("--bpe", type=positive, metavar="N", help="model about so many different pieces of words, not whole ones")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    for source, names in _OWN_OPTIONS.items():
        if stray := _given(options, *[name for name in names if name not in _OWN_OPTIONS[options.source]]):
            raise SemparseError(f"--{next(iter(stray))} is an option of 'learn {source}'")
    output = options.output
    check_output(output, options.files)  # before the work, which may be long
    if options.source == "tagger":
        return _tagger(options)
    if options.source == "ngrams":
        return _ngrams(options)
    if options.source == "answers" and output.lower().endswith(SUFFIXES):
        raise SemparseError(f"'{output}' is a grammar's name, but the file will only be imported: end it in .weights")
    if output.endswith((".gr", ".ccg")):
        raise SemparseError(f"'{output}' would be read in another notation: end its name in .pcfg")
    if options.source != "treebank" and options.grammar is None:
        raise SemparseError("give the grammar to weigh with -g")
    if options.source == "scorer":
        return _scorer(options)
    if options.source == "usage":
        return _usage(options)
    if options.source == "answers":
        return _from_answers(options, layers)
    return _from_treebank(options) if options.source == "treebank" else _from_sentences(options)


def _given(options: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _network_of(grammar: str) -> ScorerModel:
    from semparse.chart.scoring.model import read_scorer

    if not (path := load_grammar(grammar).rules.scorer):
        raise SemparseError(f"the grammar '{grammar}' names no %scorer, so it has no network to keep")
    return read_scorer(path)


def _scorer(options: Namespace) -> int:
    from semparse.learn.dependencies import read_dependencies
    from semparse.learn.scorer import learn_scorer

    if not options.output.endswith(".npz"):
        raise SemparseError(f"a scorer is numpy's arrays: end the name '{options.output}' in .npz")
    grammar = load_grammar(options.grammar)
    network = None
    if options.network:
        if trained := _given(options, "epochs", "encoder"):
            raise SemparseError(f"--{next(iter(trained))} is for a new network, and --network keeps an old one")
        network = _network_of(options.network)
    trees = [tree for name in options.files for tree in read_dependencies(Path(name))]
    given = _given(options, "features", "epochs", "encoder")
    if options.encoder and Path(options.encoder).is_dir():
        given["encoder"] = str(Path(options.encoder).resolve())
    model = learn_scorer(grammar, trees, network=network, report=complain, **given)
    write_whole(options.output, model.to_bytes())
    complain(f"wrote {options.output} from {len(trees):,} trees; a grammar names it with %scorer")
    return 0


def _tagger(options: Namespace) -> int:
    from semparse.learn.dependencies import read_tagged
    from semparse.learn.tagger import learn_tagger

    sentences = [each for name in options.files for each in read_tagged(name, **_given(options, "column"))]
    tagger = learn_tagger(sentences, **_given(options, "model"))
    tagger.save(options.output)
    complain(f"wrote {options.output} from {sum(map(len, sentences)):,} words with {len(tagger.labels):,} tags")
    return 0


def _ngrams(options: Namespace) -> int:
    from semparse.ngrams import learn_ngrams, write_arpa

    sentences = read_words(options.files, options.tokens)
    model = learn_ngrams(sentences, **_given(options, "order", "smoothing", "bpe"))
    write_arpa(model, options.output)
    grams = sum(len(level.keys) for level in model.levels)
    complain(f"wrote {options.output}, with {grams:,} n-grams from {sum(map(len, sentences)):,} words")
    return 0


def _usage(options: Namespace) -> int:
    from semparse.learn.usage import learn_usage

    usage = learn_usage(load_grammar(options.grammar), read_words(options.files, options.tokens))
    write_whole(options.output, usage.to_json())
    complain(f"wrote {options.output} from {usage.sentences:,} sentences; a grammar names it with %usage")
    return 0


def _from_treebank(options: Namespace) -> int:
    if not options.scorer and (stray := _given(options, "epochs", "network")):
        raise SemparseError(f"--{next(iter(stray))} is an option of 'learn scorer' and of 'learn treebank --scorer'")
    trees = [tree for name in options.files for tree in read_treebank(name)]
    settings, scorer = _given(options, "vertical", "horizontal", "plain"), Path(options.output).with_suffix(".npz")
    if options.scorer:
        if scorer == Path(options.output):
            raise SemparseError(f"'{scorer}' will be the scorer's name: end the grammar's in .pcfg")
        check_output(str(scorer), options.files)
        settings = COARSE | settings | {"scorer": scorer.name}
    text = learn_treebank(trees, **settings)
    if options.scorer:
        require_extra("training a scorer's network", "train", "torch")
        from semparse.learn.constituents import learn_span_scorer

        network = None if options.network == "none" else _network_of(options.network or "english")
        write_whole(scorer, learn_span_scorer(trees, network, report=complain, **_given(options, "epochs")).to_bytes())
    write_whole(options.output, text)
    written = f"{options.output} and {scorer}" if options.scorer else options.output
    complain(f"wrote {written} from {len(trees):,} {'tree' if len(trees) == 1 else 'trees'}")
    return 0


def _from_sentences(options: Namespace) -> int:
    grammar = load_grammar(options.grammar)
    places, sentences = read_sentences(options.files, options.tokens)
    for number, estimate in enumerate(learn_sentences(grammar, sentences, **_given(options, "iterations", "seed"))):
        if not number:
            report_unparsed(estimate.likelihood, places)
        if not estimate.likelihood.parsed:
            raise SemparseError("no sentence has a parse, so there is nothing to learn from")
        complain(f"iteration {number}: {figures(estimate.likelihood)}")
    header = f"# Weights from {number} iterations of inside-outside estimation: {figures(estimate.likelihood)}.\n\n"
    write_whole(options.output, header + grammar_text(estimate.grammar))
    unused = sum(not rule.weight for rule in estimate.grammar.rules.rules)
    note = f"; rules that no sentence uses, now of weight 0: {unused:,}" if unused else ""
    complain(f"wrote {options.output}{note}")
    return int(bool(estimate.likelihood.unparsed))


def _from_answers(options: Namespace, layers: Sequence[Layer]) -> int:
    grammar, world = load_grammar(options.grammar), None if options.world is None else load_world(options.world)

    def example(given: Input) -> Example:
        fields = given._replace(is_json=True).fields("sentence")
        if "answer" not in fields:
            raise SemparseError('expected an object with an "answer"')
        sentence = fields["sentence"].split() if options.tokens else fields["sentence"]
        return Example(sentence, fields["answer"], required(given.world(fields) or world))

    places, examples = read_all(options.files, "questions", example)
    fits = learn_answers(grammar, examples, layers=layers, **_given(options, "rounds", "spread"))
    for number, fit in enumerate(fits):
        if len(fit.problems) == len(examples):
            raise SemparseError(f"no question has a right reading to learn from. {places[0]}: {fit.problems[0]}")
        score = f"{fit.right:,} of {len(examples):,} right"
        complain(f"round {number}: {score}")
    for index, problem in fit.problems.items():
        complain(f"{places[index]}: left out: {problem}")
    header = f"# Learnt from questions and their answers, with {score}. Each factor multiplies a written weight.\n"
    write_whole(options.output, header + factors_text(fit.factors))
    complain(f"wrote {options.output}, with {len(fit.factors):,} {'factor' if len(fit.factors) == 1 else 'factors'}")
    return int(bool(fit.problems))
