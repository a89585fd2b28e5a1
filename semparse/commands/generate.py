"""`semparse generate`: a grammar's sentences, shortest first or at random."""

from __future__ import annotations

import warnings
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from typing import Any

from semparse.api import Grammar, World, load_grammar, load_world
from semparse.authoring.generate import PartialSamples, is_wide, samples, sentences, statements, with_value
from semparse.commands.options import positive, share
from semparse.commands.program import complain
from semparse.commands.sentences import reading_record
from semparse.commands.values import required
from semparse.errors import SemparseError
from semparse.limits import nesting_limit
from semparse.render import json_line, printable
from semparse.render.terminal import counted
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
    parser.add_argument("-w", "--world", help="a world, by path or bundled name, for --true or --false")
    value = parser.add_mutually_exclusive_group()
    value.add_argument("--true", dest="value", action="store_const", const=True, help="only true statements")
    value.add_argument("--false", dest="value", action="store_const", const=False, help="only false statements")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    if options.file and options.grammar:
        raise SemparseError("give the grammar once, with or without -g")
    if options.world and options.value is None:
        raise SemparseError("say which sentences to keep in that world, with --true or --false")
    world = None if options.value is None else required(load_world(options.world) if options.world else None)
    grammar = load_grammar(options.file or options.grammar or "english")
    grammar.category(options.root)  # a bad root is bad usage
    settings = _sampling(options)
    if options.all and settings is not None:
        raise SemparseError("--all lists sentences in order, so it does not go with sampling")
    # The shortest sentences of a wide grammar are thousands of single words, which show nothing of it.
    selection = settings is None and not options.all and is_wide(grammar.rules)
    candidates = _candidates(
        statements(grammar, world) if world else grammar, options, {"seed": 0} if selection else settings
    )
    found, shown = _found(grammar, _distinct(candidates) if selection else candidates, world, options, layers), 0
    try:
        with nesting_limit("a sentence"), warnings.catch_warnings():
            warnings.simplefilter("always", PartialSamples)
            warnings.showwarning = lambda message, *_, **__: complain(_SELECTION if selection else str(message))
            wanted = islice(found, options.n)
            for words, reading in sorted(wanted, key=lambda each: len(each[0])) if selection else wanted:
                print(_line(" ".join(words), reading, options), flush=True)
                shown += 1
        if not shown:
            kind = "" if world is None else f"{str(options.value).lower()} "
            bound = f" of at most {counted(most, 'word')}" if (most := options.max_length) else ""
            raise SemparseError(f"the grammar has no {kind}sentence{bound}")
    except SemparseError as error:
        if options.json:
            print(json_line({"status": error.status, "sentence": None, "message": str(error)}))
        else:
            complain(str(error))
        return 1
    return 0


def _sampling(options: Namespace) -> dict[str, Any] | None:
    settings = {name: getattr(options, name) for name in ("seed", "temperature", "top_k", "top_p")}
    given = {name: value for name, value in settings.items() if value is not None}
    return given if options.sample or given else None


def _candidates(grammar: Grammar, options: Namespace, sampling: dict[str, Any] | None) -> Iterator[tuple[str, ...]]:
    generate = sentences if sampling is None else samples
    return generate(grammar, root=options.root, max_length=options.max_length, **sampling or {})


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
