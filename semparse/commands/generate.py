"""`semparse generate`: a grammar's sentences, shortest first, at random, or as a language model prefers."""

from __future__ import annotations

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from typing import Any

from semparse.api import Grammar, World, load_grammar, load_world
from semparse.authoring.generate import (
    PartialSamples,
    in_world,
    model_sentences,
    samples,
    sentences,
    statements,
    with_value,
)
from semparse.chart.diagnosis.usage import is_wide
from semparse.commands.inputs import argument_text
from semparse.commands.options import positive, share
from semparse.commands.program import complain
from semparse.commands.sentences import reading_record
from semparse.commands.values import required
from semparse.errors import SemparseError, counted
from semparse.limits import nesting_limit
from semparse.render import json_line, printable
from semparse.semantics import Layer, Reading

_Found = tuple[tuple[str, ...], Reading | None]
_SELECTION = "the grammar is wide, so this is a selection of its commoner sentences; --all lists them all in order"
_REPEATS = 1_000


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", metavar="GRAMMAR", help="the same as -g")
    parser.add_argument("-g", "--grammar", help="by path or bundled name (default english)")
    parser.add_argument("-n", type=positive, default=10, help="how many sentences (default 10)")
    parser.add_argument("--root", metavar="CATEGORY", help="another start category")
    parser.add_argument("--max-length", type=positive, metavar="N", help="at most so many words")
    parser.add_argument("--meanings", action="store_true", help="also each sentence's best meaning")
    parser.add_argument("--json", action="store_true", help="one JSON object for each sentence")
    parser.add_argument("--all", action="store_true", help="list in order even a grammar as wide as english")
    sampling = parser.add_argument_group("sampling", "Any of these draws sentences at random, by weight.")
    sampling.add_argument("--sample", action="store_true")
    sampling.add_argument("--seed", type=int, metavar="N", help="the same seed gives the same sentences")
    sampling.add_argument("--temperature", type=float, metavar="T", help="below 1 favours heavy rules (default 1)")
    sampling.add_argument("--top-k", type=positive, metavar="K", help="only each category's K heaviest rules")
    sampling.add_argument("--top-p", type=share, metavar="P", help="only its heaviest rules that make up this share")
    sampling.add_argument("--epsilon", type=share, metavar="P", help="only those with at least this share")
    sampling.add_argument("--lm", metavar="FILE.arpa", help="draw each word by this n-gram model, not by weight")
    model = parser.add_argument_group("a language model", "It draws tokens as above, unless it is to search.")
    model.add_argument("--model", metavar="NAME", help="causal or sequence-to-sequence, by hub name or folder")
    model.add_argument("--prompt", metavar="TEXT", help="what it goes on from, or answers")
    search = model.add_mutually_exclusive_group()
    search.add_argument("--beams", type=positive, metavar="N", help="the sentences of a beam search, best first")
    search.add_argument("--greedy", dest="beams", action="store_const", const=1, help="the same as --beams 1")
    parser.add_argument("-w", "--world", help="a world, by path or bundled name, for --true, --false or --model")
    value = parser.add_mutually_exclusive_group()
    value.add_argument("--true", dest="value", action="store_const", const=True, help="only true statements")
    value.add_argument("--false", dest="value", action="store_const", const=False, help="only false statements")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    settings = _sampling(options)
    _check_usage(options, settings)
    world = load_world(options.world) if options.world else None
    if options.value is not None:
        required(world)
    grammar = load_grammar(options.file or options.grammar or "english")
    grammar.category(options.root)  # a bad root is bad usage
    # The shortest sentences of a wide grammar are thousands of single words, which show nothing of it.
    selection = settings is None and not options.all and not options.model and is_wide(grammar.rules)
    source = grammar if options.value is None else statements(grammar, world)
    source = in_world(source, world) if world and options.model else source
    candidates = _candidates(source, options, {"seed": 0} if selection else settings)
    world = None if options.value is None else world
    found, shown = _found(grammar, _distinct(candidates) if selection else candidates, world, options, layers), 0
    try:
        with nesting_limit("a sentence"), warnings.catch_warnings():
            warnings.simplefilter("always", PartialSamples)
            warnings.showwarning = lambda message, *_, **__: None if selection else complain(str(message))
            if selection:
                complain(_SELECTION)
            wanted = islice(found, options.n)
            for words, reading in sorted(wanted, key=lambda each: len(each[0])) if selection else wanted:
                print(_line(" ".join(words), reading, options), flush=True)
                shown += 1
        if not shown:
            kind = "" if world is None else f"{str(options.value).lower()} "
            bound = f" of at most {counted(most, 'word')}" if (most := options.max_length) else ""
            raise SemparseError(f"the {'search found' if options.beams else 'grammar has'} no {kind}sentence{bound}")
    except SemparseError as error:
        if options.json:
            print(json_line({"status": error.status, "sentence": None, "message": str(error)}))
        else:
            complain(str(error))
        return 1
    return 0


def _sampling(options: Namespace) -> dict[str, Any] | None:
    settings = {name: getattr(options, name) for name in ("seed", "temperature", "top_k", "top_p", "epsilon", "lm")}
    given = {name: value for name, value in settings.items() if value is not None}
    return given if options.sample or given else None


def _check_usage(options: Namespace, sampling: dict[str, Any] | None) -> None:
    if options.file and options.grammar:
        raise SemparseError("give the grammar once, with or without -g")
    if options.world and options.value is None and not options.model:
        raise SemparseError("say which sentences to keep in that world, with --true or --false")
    if options.all and (sampling is not None or options.model):
        raise SemparseError("--all lists sentences in order, so it does not go with sampling")
    if not options.model and (options.beams or options.prompt is not None):
        raise SemparseError("--prompt, --beams and --greedy are for a language model: name one with --model")
    if options.model and options.lm:
        raise SemparseError("give one language model, with --model or --lm")
    if options.beams and sampling is not None:
        raise SemparseError("--beams and --greedy search for the likeliest sentences, so they do not go with sampling")


def _candidates(grammar: Grammar, options: Namespace, sampling: dict[str, Any] | None) -> Iterator[tuple[str, ...]]:
    settings = {"root": options.root, "max_length": options.max_length, **(sampling or {})}
    if options.model:
        prompt = argument_text(options.prompt or "")
        return model_sentences(grammar, options.model, prompt, beams=options.beams, **settings)
    if options.lm:
        from semparse.ngrams import read_arpa

        settings["lm"] = read_arpa(options.lm)
    return sentences(grammar, **settings) if sampling is None else samples(grammar, **settings)


def _distinct(candidates: Iterator[tuple[str, ...]]) -> Iterator[tuple[str, ...]]:
    """Endless draws without their repeats, until only repeats come."""
    seen: set[tuple[str, ...]] = set()
    while (new := next(filterfalse(seen.__contains__, islice(candidates, _REPEATS)), None)) is not None:
        seen.add(new)
        yield new


def _found(
    grammar: Grammar,
    candidates: Iterator[tuple[str, ...]],
    world: World | None,
    options: Namespace,
    layers: Sequence[Layer],
) -> Iterator[_Found]:
    if world is not None:
        for reading in with_value(grammar, candidates, world, options.value, options.root, layers):
            yield reading.tokens, reading
    elif options.meanings:
        for words in candidates:
            yield words, next(grammar.parse(words, root=options.root).readings(layers), None)
    else:
        yield from ((words, None) for words in candidates)


def _line(sentence: str, reading: Reading | None, options: Namespace) -> str:
    if options.json:
        meaning = {"reading": reading and reading_record(reading)} if options.meanings else {}
        value = {} if options.value is None else {"value": options.value}
        return json_line({"status": "ok", "sentence": sentence} | meaning | value)
    if options.meanings:
        return f"{printable(sentence)}\t{printable(str(reading or '(no meaning)'))}"
    return printable(sentence)
