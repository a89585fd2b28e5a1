"""`semparse score`: parses against gold trees, a grammar or an n-gram model against a text, or text against text."""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import load_grammar
from semparse.commands.program import complain
from semparse.commands.texts import read_parallel, read_sentences, read_words
from semparse.errors import SemparseError, counted, series
from semparse.learn import (
    Likelihood,
    Summary,
    likelihood,
    parseval,
    read_parameters,
    read_parses,
    read_treebank,
)
from semparse.learn.overlap import bleu, word_errors
from semparse.render import json_line, printable
from semparse.semantics import Layer

# EVALB's own headings, since people's scripts search for them.
_HEADINGS = {
    "sentences": "Number of sentence",
    "errors": "Number of Error sentence",
    "skipped": "Number of Skip  sentence",
    "valid": "Number of Valid sentence",
    "failed": "Number of Failed parse",
    "recall": "Bracketing Recall",
    "precision": "Bracketing Precision",
    "f1": "Bracketing FMeasure",
    "complete_match": "Complete match",
    "average_crossing": "Average crossing",
    "no_crossing": "No crossing",
    "two_or_less_crossing": "2 or less crossing",
    "tagging_accuracy": "Tagging accuracy",
}
_FORMS = (
    "GOLD TEST [--parameters FILE.prm]",
    "-g GRAMMAR TEXT [--tokens] [--surprisal]",
    "--lm FILE.arpa TEXT [--tokens] [--surprisal]",
    "--bleu REFERENCES... TEXT [--tokens]",
    "--wer REFERENCES TEXT",
)


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "\n       ".join(f"%(prog)s {form} [--json]" for form in _FORMS)
    parser.add_argument("files", nargs="+", metavar="FILE", help="TEST has brackets, or the output of parse --json")
    parser.add_argument("--parameters", metavar="FILE.prm", help="score as EVALB does with this parameter file")
    parser.add_argument("-g", "--grammar", help="give this grammar's likelihood for TEXT, one sentence a line")
    parser.add_argument("--lm", metavar="FILE.arpa", help="give this n-gram model's likelihood for TEXT")
    parser.add_argument("--surprisal", action="store_true", help="with -g or --lm, give each word's, in bits")
    parser.add_argument(
        "--bleu", action="store_true", help="give the BLEU of TEXT, which has a line for each reference"
    )
    parser.add_argument("--wer", action="store_true", help="give its word error rate")
    parser.add_argument("--tokens", action="store_true", help="split TEXT at spaces and change nothing")
    parser.add_argument("--json", action="store_true", help="one JSON object")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    given = {
        name for name in ("parameters", "grammar", "lm", "surprisal", "bleu", "wer", "tokens") if getattr(options, name)
    }
    files = len(options.files)
    if given <= {"parameters"} and files == 2:
        return _score_trees(options)
    if given - {"tokens", "surprisal"} == {"grammar"} and files == 1:
        return _grammar_surprisals(options) if options.surprisal else _score_text(options)
    if given - {"tokens", "surprisal"} == {"lm"} and files == 1:
        return _score_ngrams(options)
    is_overlap = (options.bleu or options.wer) and given <= {"bleu", "wer", "tokens"}
    if is_overlap and (files == 2 or (files > 2 and not options.wer)):
        return _score_overlap(options)
    raise SemparseError(f"give {series(_FORMS, ', or ')}")


def _score_trees(options: Namespace) -> int:
    parameters = None if options.parameters is None else read_parameters(options.parameters)
    gold = read_treebank(options.files[0])
    test = read_parses(options.files[1], len(gold))
    if len(gold) != len(test):
        hint = "; 'parse --json' keeps a line for a failed parse" if len(test) < len(gold) else ""
        raise SemparseError(
            f"'{options.files[0]}' has {len(gold):,} trees but '{options.files[1]}' has {len(test):,}{hint}"
        )
    scores = parseval(gold, test, parameters)
    faults = [(number, each) for number, each in enumerate(scores.sentences, 1) if each.status != "ok"]
    if options.json:
        problems = [{"sentence": number, "status": each.status, "message": each.message} for number, each in faults]
        record = {"all": scores.all._asdict(), "cutoff": scores.cutoff, "short": scores.short._asdict()}
        print(json_line({"status": "ok", **record, "problems": problems}))
    else:
        for number, each in faults:
            complain(f"sentence {number}: {each.message}")
        print("=== Summary ===", _block("All", scores.all), _block(f"len<={scores.cutoff}", scores.short), sep="\n\n")
    return 0


def _block(title: str, summary: Summary) -> str:
    lines = [
        f"{_HEADINGS[name]:<26}= {value:{'6' if isinstance(value, int) else '6.2f'}}"
        for name, value in summary._asdict().items()
        if value or name != "failed"
    ]
    return "\n".join([f"-- {title} --", *lines])


def _score_text(options: Namespace) -> int:
    grammar = load_grammar(options.grammar)
    places, sentences = read_sentences(options.files, options.tokens)
    result = likelihood(grammar, sentences)
    if options.json:
        record = {
            "status": "no-parse" if result.unparsed else "ok",
            **({"message": unparsed_note(result)} if result.unparsed else {}),
            "sentences": result.sentences,
            "parsed": result.parsed,
            "words": result.words,
            "guessed": result.guessed,
            "logprob": result.logprob if result.parsed else None,
            "perplexity": result.perplexity and _finite(result.perplexity),
            "unparsed": [{"place": places[index], "message": why} for index, why in result.unparsed.items()],
        }
        print(json_line(record))
    else:
        report_unparsed(result, places)
        print(f"sentences {result.sentences:,}, with no parse {len(result.unparsed):,}")
        if result.parsed:
            guessed = f", guessed from their shape {result.guessed:,}" if result.guessed else ""
            print(f"words {result.words:,}{guessed}")
            print(figures(result))
    return int(bool(result.unparsed))


def _score_ngrams(options: Namespace) -> int:
    from semparse.ngrams import read_arpa

    sentences = read_words(options.files, options.tokens)
    model = read_arpa(options.lm)
    if options.surprisal:
        return _show_surprisals([(words, model.surprisals(words)) for words in sentences], options.json)
    score = model.score(sentences)
    if options.json:
        figures = {"logprob": _finite(score.logprob, None), "perplexity": _finite(score.perplexity)}
        print(json_line({"status": "ok", **score._asdict(), **figures}))
    else:
        unknown = f"unknown {'pieces ' if model.pieces else ''}{score.unknown:,}"
        print(f"sentences {score.sentences:,}, words {score.words:,}, {unknown}")
        print(f"log-likelihood {score.logprob:.6f}, perplexity {score.perplexity:.6g}")
    if score.skipped:
        complain(f"the model has no <unk>, so {counted(score.skipped, 'unknown word')} went unscored")
    return 0


def _grammar_surprisals(options: Namespace) -> int:
    language = load_grammar(options.grammar).language()
    weights, scored = language.prefix_weights, []
    for place, sentence in zip(*read_sentences(options.files, options.tokens), strict=True):
        try:
            words = language.words(language.parse(sentence).tokens)
        except SemparseError as error:
            raise SemparseError(f"{place}: {error}") from None
        scored.append((words, weights.surprisals(language.vocabulary.terminals(words))))
    return _show_surprisals(scored, options.json)


def _show_surprisals(scored: Sequence[tuple[Sequence[str], list[float]]], as_json: bool) -> int:
    if not as_json:
        print("sentence\tword\tsurprisal")
    for number, (words, bits) in enumerate(scored, 1):
        if as_json:
            status = "no-parse" if math.inf in bits else "ok"
            print(json_line({"status": status, "tokens": words, "surprisals": [_finite(round(b, 9)) for b in bits]}))
        else:
            for word, each in zip([*words, "</s>"], bits, strict=True):
                print(f"{number}\t{printable(word)}\t{each:.4f}")
    return int(any(math.inf in bits for _, bits in scored))


def _finite(number: float, otherwise: str | None = "infinite") -> float | str | None:
    return number if math.isfinite(number) else otherwise


def _score_overlap(options: Namespace) -> int:
    *references, sentences = read_parallel(options.files)
    record, lines = {"status": "ok", "sentences": len(sentences)}, []
    if options.bleu:
        record |= (score := bleu(references, sentences, options.tokens))._asdict()
        precisions = "/".join(f"{each:.1f}" for each in score.precisions)
        lines += [f"BLEU {score.bleu:.2f} (precisions {precisions}, brevity penalty {score.brevity_penalty:.3f})"]
        lines += [score.signature]
    if options.wer:
        record |= (errors := word_errors(references[0], sentences))._asdict()
        edits = (
            f"substitutions {errors.substitutions:,}, deletions {errors.deletions:,}, insertions {errors.insertions:,}"
        )
        lines += [f"WER {errors.wer:.2%} ({edits}, words {errors.words:,})"]
    print(json_line(record) if options.json else "\n".join(lines))
    return 0


def figures(result: Likelihood) -> str:
    perplexity = "" if result.perplexity is None else f", perplexity {result.perplexity:.6g}"
    return f"log-likelihood {result.logprob:.6f}{perplexity}"


def unparsed_note(result: Likelihood) -> str:
    return f"left out for want of a parse: {len(result.unparsed):,} of {result.sentences:,} sentences"


def report_unparsed(result: Likelihood, places: Sequence[str]) -> None:
    for index, why in result.unparsed.items():
        complain(f"{places[index]}: {why}")
    if result.unparsed:
        complain(unparsed_note(result))
