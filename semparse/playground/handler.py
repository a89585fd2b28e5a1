"""The request handler, which runs in a worker. Each method that `WORKERS` names takes a request and gives JSON."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

from semparse.api import Grammar, Reasoner, World
from semparse.authoring.processes import explained
from semparse.authoring.testing.directives import read_directive
from semparse.authoring.testing.worlds import Worlds
from semparse.errors import SemparseError
from semparse.files import real
from semparse.playground.cache import FileCache, Loaded, editing, grammar_at, world_at
from semparse.playground.requests import Json, PageRequest
from semparse.playground.views import editor, suggestions
from semparse.playground.views.chart import cell_record
from semparse.playground.views.conversation import Converse, Transcript
from semparse.playground.views.entailment import entailment_record
from semparse.playground.views.figures import figure_record
from semparse.playground.views.formula import formula_record, sentences_record
from semparse.playground.views.query import query_record
from semparse.playground.views.readings import SentenceReadings
from semparse.render.world import world_html
from semparse.semantics import Layer

WORKERS = {
    **dict.fromkeys(["open", "read", "cell", "query", "entail", "talk", "formula", "tables"], "parser"),
    **dict.fromkeys(["suggest", "complete", "hover", "realise"], "completer"),
    "check": "checker",
}
"""The worker process for each method, so that a slow check never holds a sentence up."""

MOST_SENTENCES = 20
_NO_SAMPLE = re.compile(r"root\b|known\s")  # a test of a phrase, or one that fails


class RequestHandler:
    """`loaded` is called once a request's files are loaded, so that answering gets its own time limit."""

    def __init__(self, layers: Sequence[Layer], converse: Converse | None = None) -> None:
        self._layers, self._converse = tuple(layers), converse
        self.loaded: Callable[[], None] = lambda: None
        self._grammars, self._worlds = FileCache(grammar_at), FileCache(world_at)
        self._analysis = lru_cache(maxsize=4)(SentenceReadings)  # another view of a sentence needs no second parse
        self._reasoner, self._transcript = lru_cache(maxsize=1)(Reasoner), lru_cache(maxsize=1)(Transcript)
        self._names = editor.Names()

    @contextmanager
    def _load(self, question: PageRequest) -> Iterator[tuple[Loaded[Grammar], Loaded[World | None]]]:
        grammar = self._grammars.get(question.example.grammar, question.texts)
        world = self._worlds.get(question.example.world, question.texts)
        with editing([*grammar.files, *world.files], {**grammar.edits, **world.edits}):
            yield grammar, world

    def _view(
        self, question: PageRequest, record: Callable[[Grammar, World | None], Json], needs_world: bool = False
    ) -> Json:
        """A view's record; or else the `error` that keeps it from having one."""
        with self._load(question) as (grammar, world):
            if not grammar.value:
                return {"unreadable": True}
            self.loaded()
            try:
                if needs_world and world.faults:  # or else it would answer as if there were none
                    raise SemparseError(f"the world cannot be read: {world.faults[0]}")
                return record(grammar.value, world.value)
            except SemparseError as error:
                return {"error": {"status": error.status, "message": explained(error)}}

    def open(self, question: PageRequest) -> Json:
        """The files with their faults, and what they are good for. No sentence is read, so none can hold this up."""
        with self._load(question) as (grammar, world):
            sentences = question.example.sentences
            sides: dict[str, Loaded[Grammar] | Loaded[World | None]] = {"grammar": grammar, "world": world}
            return {
                "files": {side: listed(each.found) for side, each in sides.items()},
                "faults": [it | {"side": side} for side, each in sides.items() for it in editor.faults(each)],
                "empty": not world.value and not world.faults,
                "sentences": _tested(grammar.value) if sentences is None and grammar.value else sentences or [],
                "queries": bool(grammar.value and suggestions.asks_tables(grammar.value, world.value)),
                "converses": bool(self._converse),
            }

    def read(self, question: PageRequest) -> Json:
        """The sentence's analysis, and one figure."""

        def record(grammar: Grammar, world: World | None) -> Json:
            analysis = self._analysis(grammar, world, self._layers, question.text) if question.text.strip() else None
            if analysis:
                analysis.advance()
            return {"analysis": analysis and analysis.record(), "figure": figure_record(analysis, world, question)}

        return self._view(question, record)

    def cell(self, question: PageRequest) -> Json:
        def record(grammar: Grammar, world: World | None) -> Json:
            return cell_record(self._analysis(grammar, world, self._layers, question.text).parse, question)

        return self._view(question, record)

    def query(self, question: PageRequest) -> Json:
        return self._view(question, partial(query_record, question), needs_world=True)

    def entail(self, question: PageRequest) -> Json:
        def record(grammar: Grammar, _: World | None) -> Json:
            reasoner = self._reasoner(None if question.logic else grammar, layers=self._layers, modal=question.modal)
            return entailment_record(reasoner, question.lines, question.text)

        return self._view(question, record)

    def talk(self, question: PageRequest) -> Json:
        def record(grammar: Grammar, world: World | None) -> Json:
            if not self._converse:
                raise SemparseError("this playground was started without a conversation")
            return self._transcript(self._converse, grammar, world, self._layers).record(question.lines)

        return self._view(question, record, needs_world=True)

    def formula(self, question: PageRequest) -> Json:
        return self._view(question, lambda _, world: formula_record(question.text, world))

    def realise(self, question: PageRequest) -> Json:
        return self._view(question, lambda grammar, _: sentences_record(question.text, grammar, self._layers))

    def suggest(self, question: PageRequest) -> Json:
        """Unfolding the grammar counts as loading, so that it goes on through the keys that follow."""
        with self._load(question) as (grammar, world):
            if not grammar.value:
                return {}
            samples = question.example.sentences or ()
            return suggestions.next_words(grammar.value, world.value, question.text, samples, self.loaded)

    def tables(self, question: PageRequest) -> Json:
        with self._load(question) as (_, world):
            return {"html": world_html(world.value.model) if world.value else ""}

    def check(self, question: PageRequest) -> Json:
        return self._view(question, lambda *both: {"findings": editor.findings(*both)})

    def complete(self, question: PageRequest) -> Json:
        return self._names.completions(question)

    def hover(self, question: PageRequest) -> Json:
        return self._names.hover(question)


def listed(files: Iterable[Path]) -> list[Json]:
    """Each file by its real path, and named from the folder of the first."""
    paths = list(dict.fromkeys(map(real, files)))
    folder = paths[0].parent
    return [{"path": str(it), "name": str(it.relative_to(folder) if folder in it.parents else it.name)} for it in paths]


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
