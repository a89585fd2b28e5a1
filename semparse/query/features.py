"""Features of a whole candidate beside its sentence, which no part of the search can see.

They say which words that could have named a column were left unused, which columns were used without being named, and
which of the grammar's own words go with which shapes of query.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from semparse.logic import App, Const, Term, subterms
from semparse.query.algebra import Aggregate, Call, Cell, Expression, Row, Select, blocks, nodes_of, parts, spanning
from semparse.query.frames import QueryFrame, is_aggregated, is_row, kind_of, node_of
from semparse.query.index import SchemaIndex
from semparse.query.lattice import Wording
from semparse.query.spelling import header_words, table_words
from semparse.world.tables.headers import WORDS

_CLOSE = ("same", "inflected")
_MOST_COUNTED = 4
_EFFECTIVE = ("number", "counted", "counted_up", "figure", "each", "every", "distinct", "extreme", "apiece")


def _leaves(meaning: Term, operator: str) -> set[str]:
    """The words under each `name`, or each `value`."""
    found = [each.args[0] for each in subterms(meaning) if type(each) is App and each.function == Const(operator)]
    return {word for each in found if type(each) is Const for word in each.name.lower().split()}


def _roles(frame: QueryFrame) -> Iterator[tuple[str, Sequence[Expression]]]:
    yield "shown", (*frame.items, *frame.groups)
    yield "tested", frame.conditions
    yield "sorted", [key.value for key in frame.order]
    yield "ranked", [frame.superlative.key.value] if frame.superlative else []


def shape(frame: QueryFrame) -> set[str]:
    """What a query does, whatever its tables: `shown:count`, `tested:or`, `descending`."""
    found = {f"items:{min(len(frame.items), _MOST_COUNTED)}", f"first:{kind_of(frame.items[0])}"}
    for role, expressions in _roles(frame):
        for part in parts(*expressions):
            if isinstance(part, Aggregate):
                found.add(f"{role}:{part.function}{'_distinct' if part.distinct else ''}")
            elif isinstance(part, Call) and not part.operator.startswith("from_"):
                found.add(f"{role}:{part.operator}")
    found |= {"descending" if key.descending else "ascending" for key in frame.order}
    found |= {"best" if frame.superlative.key.descending else "worst"} if frame.superlative else set()
    aggregated = {is_aggregated(each) for each in (*frame.items, *frame.groups)}
    facts = {"grouped": frame.groups, "limited": frame.limit, "mixed": len(aggregated) > 1, "all": not frame.conditions}
    return found | {name for name, holds in facts.items() if holds}


def _effects(meaning: Term, frame: QueryFrame, query: Select) -> Iterator[str]:
    """Whether the operators that call for a figure or for groups have got them."""
    has_figure = any(isinstance(part, Aggregate) for block in blocks(query) for part in parts(*block.expressions))
    shows_figure = any(isinstance(part, Aggregate) and not part.distinct for part in parts(*frame.items))
    effect = "groups" if frame.groups else "figure" if shows_figure else "other" if has_figure else "none"
    if effect == "groups" and not has_figure and not frame.superlative:
        effect = "bare_groups"
    said = {each.function for each in subterms(meaning) if type(each) is App}
    return (f"effect:{name}:{effect}" for name in _EFFECTIVE if Const(name) in said)


class SentenceFeatures:
    def __init__(self, wording: Wording, index: SchemaIndex) -> None:
        self._words, self._index = list(dict.fromkeys(map(str.lower, wording.words))), index
        self._listed, self._wording = wording.listed, wording
        self._related = {word: index.headers.related(word) for word in self._words}
        nouns = [after.lower() for word, after in pairwise(wording.words) if word.lower() == WORDS["each"]]
        self._has_each_noun = any(not each.unmet for noun in nouns for each in index.headers.matches((noun,)))
        self._said = {part for some in self._related.values() for part, how in some.items() if how != "initial"}

    def __call__(self, meaning: Term, frame: QueryFrame, query: Select) -> Iterator[str]:
        yield from self._idle_tables(frame)
        names, values, does = _leaves(meaning, "name"), _leaves(meaning, "value"), sorted(shape(frame))
        yield from self._unused(frame, query, names, values)
        yield from self._unsaid(frame)
        yield from self._broken_up(meaning, names | values)
        yield from (f"does:{each}" for each in does)
        yield from _effects(meaning, frame, query)
        if Const("apiece") in subterms(meaning) and self._has_each_noun:
            yield "split:each"
        tables = {node.table for block in blocks(query) for node in block.nodes}
        yield f"tables:{min(len(tables), _MOST_COUNTED)}"
        yield f"joined:{min(len(query.nodes), _MOST_COUNTED)}"
        for word in (each for each in self._words if each in self._listed):
            use = "name" if word in names else "value" if word in values else "cue"
            yield from [f"listed_as:{use}", f"listed_as:{use}:{word}"] if use != "cue" else []
            yield from (f"cue:{word}:{each}" for each in does)

    def _unused(self, frame: QueryFrame, query: Select, names: set[str], values: set[str]) -> Iterator[str]:
        used = {node.table.name for block in blocks(query) for node in block.nodes}
        said = [part for _, some in _roles(frame) for part in parts(*some)]
        said += [part for block in blocks(query) for part in parts(*block.outputs)]
        used |= {part.attribute.header for part in said if isinstance(part, Cell)}
        met = {word for header in used for word in header_words(header)}
        for word, related in self._related.items():
            close = {part for part, how in related.items() if how in _CLOSE}
            if close and close.isdisjoint(met) and word not in WORDS["function_words"]:
                whole = any(not each.features for each in self._index.headers.matches((word,)))
                use = "name" if word in names else "value" if word in values else "cue"
                yield f"unused:{'whole' if whole else 'part'}:{use}"

    def _broken_up(self, meaning: Term, leaves: set[str]) -> Iterator[str]:
        """For each span that is just a header or a value, and was read as something else."""
        whole = [each.name.lower() for each in subterms(meaning) if type(each) is Const]
        for text, kind in self._wording.spans:
            if (is_several := re.search(r"\W", text)) and not any(text in each for each in whole):
                yield f"split:{'name' if kind == 'name' else 'value' if ' ' in text else 'mark'}"
            elif not is_several and kind != "name" and not any(text in each for each in leaves):
                yield f"unused:value:{kind}"

    def _idle_tables(self, frame: QueryFrame) -> Iterator[str]:
        """For each table of which nothing is said but that it has a row: "music" in "the ages of music artists"."""
        said = [each for _, some in _roles(frame) for each in some if each not in frame.conditions or not is_row(each)]
        used = spanning(nodes_of(*said) or [node_of(frame.subject)])
        for node in nodes_of(*filter(is_row, frame.conditions)):
            if node not in used:
                reach = "many" if used[0].reaches_many(node) else "one"
                yield from ("idle", f"idle:{reach}:{self._mention(table_words(node.table.name))}")

    def _unsaid(self, frame: QueryFrame) -> Iterator[str]:
        for role, expressions in _roles(frame):
            for part in dict.fromkeys(parts(*expressions)):
                if isinstance(part, Cell):
                    yield f"{role}:{kind_of(part)}:{self._mention(header_words(part.attribute.header))}"
                elif isinstance(part, Row) and role != "tested":
                    yield f"{role}:row:{self._mention(table_words(part.node.table.name))}"

    def _mention(self, name: Sequence[str]) -> str:
        """How many of a name's words the sentence has."""
        said = [word in self._said for word in name]
        return "said" if all(said) else "partly" if any(said) else "unsaid"
