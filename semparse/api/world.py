"""A world as users hold it, and its answers."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from semparse.errors import LimitError, SemparseError, UnknownNameError
from semparse.logic import EVENT, Bind, Const, Term, free_variables, read_formula, subterms
from semparse.semantics import Reading, trigger_words
from semparse.semantics.form import eventful_view

if TYPE_CHECKING:
    from networkx import Graph

    from semparse.world import Model, TableRecord, Verdict
    from semparse.world.graphs import GraphLayout
    from semparse.world.tables.questions import SchemaLinker
    from semparse.world.words import Words

TABLE_ODDS = 3  # nearly any parse can be linked to columns, so those this much less likely than the best are dropped


def load_world(name: str | Path) -> World:
    """A world by path or bundled name."""
    from semparse.world import find_world, read_world

    return World(read_world(find_world(name)))


class Answer(NamedTuple):
    """A reading and its value in a world."""

    reading: Reading
    verdict: Verdict

    @property
    def reason(self) -> str:
        """The verdict's reason, with a failed presupposition traced to its words."""
        failure = self.verdict.failure
        if failure is None or failure.origin is None:
            return self.verdict.reason
        return f'"{trigger_words(self.reading, failure.origin)}" {failure.complaint}'


class World:
    def __init__(self, model: Model, layout: GraphLayout | None = None) -> None:
        self.model, self._layout = model, layout

    def _repr_html_(self) -> str:
        from semparse.render.world import world_html

        return world_html(self.model)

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

    def support(self, formula: str | Term) -> list[TableRecord]:
        """The rows of the world's tables that a formula's value rests on."""
        from semparse.world import support

        return support(self.model, read_formula(formula) if isinstance(formula, str) else formula)

    def shared_names(self, formula: Term) -> list[str]:
        """A warning for each name in a formula that several rows of a table have."""
        schema = self.model.schema
        names = dict.fromkeys(part.name for part in subterms(formula) if type(part) is Const and part.quoted)
        found = [(name, *each) for name in names if schema for each in schema.namesakes(name).items()]
        return [f"'{name}' names {number} rows of {table}, and stands for any of them" for name, table, number in found]

    def has_word(self, word: str) -> bool:
        """With `senses`, this makes a world a source of words for `Grammar.parse`."""
        return self.words.has_word(word)

    def senses(self, words: tuple[str, ...]) -> Iterator[tuple[str, Term]]:
        return self.words.senses(words)

    @cached_property
    def words(self) -> Words:
        from semparse.world.words import Words

        return Words(self.model)

    @cached_property
    def _linker(self) -> SchemaLinker:
        from semparse.world.tables import TableModel
        from semparse.world.tables.questions import SchemaLinker

        assert isinstance(self.model, TableModel)
        return SchemaLinker(self.model)

    def fitted(self, reading: Reading) -> Reading:
        """The reading after schema linking: with the columns that its "of", "has" and "in" stand for."""
        if self.model.schema is None:
            return reading
        # Only a universal determiner accommodates what it presupposes; a plural description does not.
        cumulative = Const("accommodated") not in subterms(reading.eventful)
        return reading.shown_as(self._linker(reading.formula, cumulative))

    def answers(self, readings: Iterable[Reading]) -> Iterator[Answer]:
        """The readings that use only what this world has, with their values. If none does, say what it lacks."""
        faults: list[SemparseError] = []
        answered: set[Term] = set()
        least = -math.inf
        for reading in readings:
            if (reading.logprob or 0) < least:
                break
            try:
                if reading.force not in (None, "statement", "question"):
                    raise _NoValue(f"this is a {reading.force}, so it has no value")
                if (reading := self.fitted(reading)).formula in answered and self.model.schema:
                    continue
                answer = self._answer(reading)
            except (UnknownNameError, _NoValue) as error:
                faults.append(error)
            except SemparseError as error:
                if not answered or isinstance(error, LimitError):  # a worse reading's fault takes no answer away
                    raise
            else:
                answered.add(reading.formula)
                least = max(least, (reading.logprob or 0) - math.log(TABLE_ODDS)) if self.model.schema else least
                yield answer
        if not answered:
            faults.sort(key=lambda fault: isinstance(fault, _NoValue) and self.model.schema is not None)
            raise faults[0] if faults else SemparseError("the grammar gives this sentence no meaning")

    def _answer(self, reading: Reading) -> Answer:
        for free in free_variables(reading.formula) if reading.force != "question" else ():
            if not self.model.knows(free.name):
                raise UnknownNameError(f"'{self.model.name}' has no name '{free.name}'")
        try:
            return Answer(reading, self.explain(reading.formula))
        except UnknownNameError as error:
            if self.model.knows("event"):  # otherwise a relation's first column could be mistaken for events
                full = eventful_view(reading.form.full, self._has_all)
                return Answer(reading.shown_as(full), self.explain(full))
            if any(type(part) is Bind and part.sort == EVENT for part in subterms(reading.formula)):
                raise UnknownNameError(f"{error}: this reading is about an event, and the world lists none") from None
            raise

    def _has_all(self, detail: Term) -> bool:
        return all(self.model.knows(part.name) for part in subterms(detail) if type(part) is Const)


class _NoValue(SemparseError):
    """A reading that no world could answer."""
