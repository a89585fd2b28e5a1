"""A world as users hold it, and its answers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from semparse.errors import LimitError, SemparseError, UnknownNameError
from semparse.grammar.orthography import joined
from semparse.logic import EVENT, Bind, Const, Term, free_variables, is_lambda, read_formula, subterms
from semparse.logic.mereology import is_collective
from semparse.semantics import Reading, trigger_words
from semparse.semantics.form import eventful_view, plain_view, sorted_view

if TYPE_CHECKING:
    from networkx import Graph

    from semparse.query.answering import TableAnswer
    from semparse.query.databases import Database
    from semparse.query.index import SchemaIndex
    from semparse.world import Model, TableRecord, Verdict
    from semparse.world.graphs import GraphLayout
    from semparse.world.words import Words


def load_world(name: str | Path) -> World:
    """A world by path, bundled name, or a database's URL."""
    from semparse.world import find_world, read_world
    from semparse.world.reader import is_in_place, is_url

    path = None if is_url(name) else find_world(name)
    if path and not is_in_place(path):
        return World(read_world(path))
    from semparse.query.databases import open_database

    return World(open_database(path or str(name)))


class Answer(NamedTuple):
    """A reading and its value in a world. `table` has the same with its headers and SQL, if it came from a query."""

    reading: Reading
    verdict: Verdict
    table: TableAnswer | None = None

    @property
    def reason(self) -> str:
        """A query's SQL, or else the verdict's reason, with a failed presupposition traced to its words."""
        if self.table:
            return self.table.sql()
        failure = self.verdict.failure
        if failure is None or failure.origin is None:
            return self.verdict.reason
        return f'"{joined(trigger_words(self.reading, failure.origin).split())}" {failure.complaint}'


class World:
    def __init__(self, source: Model | Database, layout: GraphLayout | None = None) -> None:
        self._source, self._layout = source, layout

    def __reduce__(self) -> tuple[object, ...]:
        """Another process makes its own connection and indexes."""
        return World, (self._source, self._layout)

    @property
    def name(self) -> str:
        return self._source.name

    @cached_property
    def model(self) -> Model:
        """All its facts, in memory. A database is read only when a formula needs that."""
        from semparse.world import Model

        return self._source if isinstance(self._source, Model) else self._source.model()

    @property
    def has_tables(self) -> bool:
        from semparse.world import Model

        return not isinstance(self._source, Model) or bool(self._source.schema and self._source.schema.tables)

    @cached_property
    def index(self) -> SchemaIndex:
        """Of its tables' headers and values."""
        from semparse.query.databases import Database
        from semparse.query.index import SchemaIndex

        if isinstance(self._source, Database):
            return SchemaIndex(self._source)
        from semparse.query.databases.loaded import LoadedDatabase
        from semparse.world.tables import TableModel

        assert isinstance(self._source, TableModel)
        return SchemaIndex(LoadedDatabase(self._source))

    def _repr_html_(self) -> str:
        from semparse.render.world import world_html

        return world_html(self.model)

    def draw(self) -> str:
        """As SVG: its possible worlds, or else some of its entities, with what is true at each and their relations."""
        from semparse.render.kripke import world_svg

        return world_svg(self.model)

    @classmethod
    def from_text(cls, text: str) -> World:
        """From the text of a `.val` file."""
        from semparse.world import read_valuation

        return cls(read_valuation(text))

    @classmethod
    def from_dict(cls, facts: Mapping[str, object]) -> World:
        """From what a JSON world holds."""
        from semparse.world import model_from_json

        return cls(model_from_json(facts))

    @classmethod
    def from_frames(cls, **frames: object) -> World:
        """From pandas, Polars or Arrow frames, each under its table's name."""
        from semparse.world.tables import build_table_model
        from semparse.world.tables.readers import read_frame

        return cls(build_table_model("frames", [read_frame(name, name, each) for name, each in frames.items()], {}, {}))

    @classmethod
    def from_networkx(cls, graph: Graph[Any], attributes: Collection[str] | None = None) -> World:
        """From a graph: `node(a)`, `edge(a, b)`, and a relation for each of these attributes, or of all."""
        from semparse.world.graphs import model_from_graph

        return cls(*model_from_graph(graph, attributes))

    def to_networkx(self, relations: Collection[str] | None = None) -> Graph[Any]:
        """The graph of these relations, or of all. A world that came from a graph gives an equal one."""
        from semparse.world.graphs import graph_from_model

        return graph_from_model(self.model, self._layout, relations)

    def evaluate(self, formula: str | Term) -> object:
        """True, False, None (a presupposition fails), a number, a name, or a list."""
        return self.explain(formula).value

    def explain(self, formula: str | Term) -> Verdict:
        """The value, with its witness and reason."""
        from semparse.world import evaluate

        return evaluate(self.model, read_formula(formula) if isinstance(formula, str) else formula)

    def support(self, formula: str | Term | Answer) -> list[TableRecord]:
        """The rows of the world's tables that a formula's value, or an answer, rests on."""
        from semparse.world import support

        if isinstance(formula, Answer) and formula.table:
            from semparse.query.support import supporting_rows

            return supporting_rows(formula.table)
        formula = formula.reading.formula if isinstance(formula, Answer) else formula
        return support(self.model, read_formula(formula) if isinstance(formula, str) else formula)

    def shared_names(self, formula: Term) -> list[str]:
        """A warning for each name in a formula that several rows of a table have."""
        schema = self.model.schema
        names = dict.fromkeys(part.name for part in subterms(formula) if type(part) is Const and part.quoted)
        found = [(name, *each) for name in names if schema for each in schema.namesakes(name).items()]
        return [f"'{name}' names {number} rows of {table}, and stands for any of them" for name, table, number in found]

    def states(self, word: str) -> bool:
        """Whether a valuation gives a meaning to some form of a word."""
        from semparse.grammar.lexicon.dictionary import lemmas
        from semparse.world import Model

        forms = [word, word.lower(), *lemmas(word.lower())]
        return isinstance(self._source, Model) and any(map(self._source.knows, forms))

    def has_word(self, word: str) -> bool:
        """With `senses`, this makes a world a source of words for `Grammar.parse`."""
        return self.words.has_word(word)

    def senses(self, words: tuple[str, ...]) -> Iterator[tuple[str, Term]]:
        return self.words.senses(words)

    @cached_property
    def words(self) -> Words:
        from semparse.world.words import Words

        return Words(self.model)

    def answers(self, readings: Iterable[Reading]) -> Iterator[Answer]:
        """The readings that use only what this world has, with their values. If none does, say what it lacks.

        The readings of a question about tables have one answer between them.
        """
        from semparse.world import Verdict

        faults: list[SemparseError] = []
        answered, readings = False, iter(readings)
        for reading in readings:
            if reading.question:
                result = reading.question.answer(chain([reading], readings))
                yield Answer(cast(Reading, result.candidate.reading), Verdict(result.value), result)
                return
            try:
                if reading.force not in (None, "statement", "question"):
                    raise _NoValue(f"this is a {reading.force}, so it has no value")
                answer = self._answer(reading)
            except (UnknownNameError, _NoValue) as error:
                faults.append(error)
            except SemparseError as error:
                if not answered or isinstance(error, LimitError):  # a worse reading's fault takes no answer away
                    raise
            else:
                answered = True
                yield answer
        if not answered:
            raise faults[0] if faults else SemparseError("the grammar gives this sentence no meaning")

    def _answer(self, reading: Reading) -> Answer:
        for free in free_variables(reading.formula) if reading.force != "question" else ():
            if not self.model.knows(free.name):
                hint = f"; for a free pronoun, a line such as `{free.name} => ann` gives it a value"
                raise UnknownNameError(f"'{self.model.name}' has no name '{free.name}'{hint * free.name[-1].isdigit()}")
        if is_collective(reading.formula) and not self._has_sums:
            raise _NoValue("this reading is about what several do as one, and the world has no sum such as a⊕b")
        try:
            return self._of_its_sort(Answer(reading, self.explain(reading.formula)))
        except UnknownNameError as error:
            if self.model.knows("event"):  # otherwise a relation's first column could be mistaken for events
                full = eventful_view(reading.form.full, self._has_all)
                return Answer(reading.shown_as(full), self.explain(full))
            if any(type(part) is Bind and part.sort == EVENT for part in subterms(reading.formula)):
                raise UnknownNameError(f"{error}: this reading is about an event, and the world lists none") from None
            raise

    @cached_property
    def _has_sums(self) -> bool:
        from semparse.world.names import Sum

        return any(type(each) is Sum for each in self.model.codes)

    def _of_its_sort(self, answer: Answer) -> Answer:
        """Without the things that "who" does not ask after.

        If that leaves none, they stay unless the world has every kind that it does ask after.
        """
        reading, full = answer.reading, answer.reading.form.full
        if not is_lambda(reading.formula) or reading.formula != plain_view(full):
            return answer
        if (restricted := sorted_view(full, self._has_all)) == reading.formula:
            return answer
        verdict = self.explain(restricted)
        if verdict.value == answer.verdict.value or not (verdict.value or restricted == sorted_view(full, bool)):
            return answer
        return Answer(reading.shown_as(restricted), verdict)

    def _has_all(self, detail: Term) -> bool:
        return all(self.model.knows(part.name) for part in subterms(detail) if type(part) is Const)


class _NoValue(SemparseError):
    """A reading that no world could answer."""
