"""The request handler, which runs in a worker. Each method that `WORKERS` names takes a request and gives JSON."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path

from semparse.api import Grammar, World
from semparse.authoring.check import Finding, examine
from semparse.authoring.check.findings import failure, grouped, unreadable
from semparse.authoring.processes import explained
from semparse.authoring.testing.directives import read_directive
from semparse.authoring.testing.worlds import Worlds
from semparse.errors import SemparseError, SourceError
from semparse.files import real
from semparse.generate.continuation import completions
from semparse.playground.analysis import Analysis, Json
from semparse.playground.cache import FileCache, Loaded, editing, grammar_at, world_at
from semparse.playground.figures import chart_figure, tree_figure, world_figure
from semparse.playground.requests import PageRequest
from semparse.render.world import world_html
from semparse.semantics import Layer

MOST_WORDS, MOST_SENTENCES, MOST_FINDINGS = 40, 20, 200
_NO_SAMPLE = re.compile(r"root\b|known\s")  # a test of a phrase, or one that fails


class RequestHandler:
    """`loaded` is called once a request's files are loaded, so that answering gets its own time limit."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._layers = tuple(layers)
        self.loaded: Callable[[], None] = lambda: None
        self._grammars, self._worlds = FileCache(grammar_at), FileCache(world_at)
        self._analysis = lru_cache(maxsize=4)(Analysis)  # another view of a sentence needs no second parse
        self._examine = lru_cache(maxsize=8)(_examine)

    @contextmanager
    def _open(self, question: PageRequest) -> Iterator[tuple[Loaded[Grammar], Loaded[World | None]]]:
        grammar = self._grammars.get(question.example.grammar, question.edits)
        world = self._worlds.get(question.example.world, question.edits)
        with editing({**grammar.files, **world.files}, {**grammar.edits, **world.edits}):
            yield grammar, world

    def read(self, question: PageRequest) -> Json:
        """The files with their faults, the sentence's analysis, and one figure."""
        with self._open(question) as (grammar, world):
            self.loaded()
            sentences = question.example.sentences
            found: Json = {
                "files": {"grammar": listed(grammar.files), "world": listed(world.files)},
                "faults": [*_faults(grammar, "grammar"), *_faults(world, "world")][:MOST_FINDINGS],
                "empty": not world.value and not world.faults,
                "sentences": _tested(grammar.value) if sentences is None and grammar.value else sentences or [],
            }
            analysis = None
            if grammar.value and question.text.strip():
                analysis = self._analysis(grammar.value, world.value, self._layers, question.text)
                analysis.advance()
            try:
                figure = _figure(analysis, world.value, question)
            except SemparseError as error:
                figure = {"note": explained(error)}
            return found | {"analysis": analysis and analysis.record(), "figure": figure}

    def tables(self, question: PageRequest) -> Json:
        with self._open(question) as (_, world):
            return {"html": world_html(world.value.model) if world.value else ""}

    def check(self, question: PageRequest) -> Json:
        with self._open(question) as (grammar, world):
            if not grammar.value:
                return {"findings": []}
            # A grammar of open classes is meant for any world, and no world has all that it can speak of.
            lexicon = grammar.value.rules.lexicon
            compared = None if lexicon and any(lexicon.open.values()) else world.value
            return {"findings": self._examine(grammar.value, compared)}

    def suggest(self, question: PageRequest) -> Json:
        grammar = self._grammars.get(question.example.grammar, question.edits)
        if not grammar.value:
            return {"begun": "", "words": []}
        with editing(grammar.files, grammar.edits):
            completions(grammar.value.language(), "")
            self.loaded()
            begun, words = completions(grammar.value.language(), question.text)
        return {"begun": begun, "words": words[:MOST_WORDS]}


WORKERS = {"read": "parser", "tables": "parser", "suggest": "completer", "check": "checker"}
"""The worker process for each method, so that a slow check never holds a sentence up."""


def listed(files: Mapping[Path, int | None]) -> list[Json]:
    """Each file that is there, by its real path, and named from the folder of the first."""
    found = {real(path): when for path, when in files.items() if when is not None}
    folder = next(iter(found), Path()).parent
    names = {path: path.relative_to(folder) if folder in path.parents else path.name for path in found}
    return [{"path": str(path), "name": str(names[path]), "stamp": str(when)} for path, when in found.items()]


def _figure(analysis: Analysis | None, world: World | None, question: PageRequest) -> Json:
    cards = analysis.cards if analysis else []
    card = cards[question.card if 0 <= question.card < len(cards) else 0] if cards else None
    if question.view == "world":
        return world_figure(world, card, question) if world else {"note": "There is no world to draw."}
    if question.view == "tree" and card:
        return tree_figure(card, question)
    if analysis and analysis.parse is not None:
        return chart_figure(analysis.parse, card, question)
    return {"note": "There is nothing to draw until the sentence can be read."} if analysis else {}


def _faults(loaded: Loaded[Grammar] | Loaded[World | None], side: str) -> Iterator[Json]:
    for fault in loaded.faults:
        main = next(iter(loaded.files))
        finding = unreadable(fault) if isinstance(fault, SourceError) else failure(main, str(fault))
        yield _finding(finding._replace(message=explained(fault, finding.message), fix="")) | {"side": side}


def _examine(grammar: Grammar, world: World | None) -> list[Json]:
    return list(map(_finding, grouped(examine(grammar.rules, world).findings)[:MOST_FINDINGS]))


def _finding(finding: Finding) -> Json:
    record = {name: getattr(finding, name) for name in ("severity", "message", "fix", "line", "column")}
    return record | {"path": str(real(finding.file)), "others": [*map(_finding, finding.others[:MOST_FINDINGS])]}


@lru_cache(maxsize=1)
def _tested(grammar: Grammar) -> list[str]:
    """Some sentences of the grammar's tests, the main file's first."""
    tests = [each for each in grammar.rules.tests if each.name == "test"]
    tests = [each for each in tests if not any(_NO_SAMPLE.match(line.text) for line in each.block)]
    tests.sort(key=lambda each: each.line.source.name != str(grammar.rules.path))
    sentences = []
    for test in islice(tests, MOST_SENTENCES):
        with suppress(SemparseError):
            sentences.append(read_directive(test._replace(block=[]), Worlds()).sentence)
    return list(dict.fromkeys(sentences))
