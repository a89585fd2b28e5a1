"""Keeps the generated sentences that are true, or false, in a world."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from semparse.api import Grammar, World
from semparse.chart.diagnosis.usage import is_wide
from semparse.errors import LimitError, SemparseError, UnknownNameError
from semparse.grammar import Rule, Word
from semparse.limits import SEARCH
from semparse.logic import Bind, Const, Op, Term, constants, subterms
from semparse.logic.operators import BUILTINS
from semparse.semantics import Layer, Reading

MAX_READINGS = 100


def statements(grammar: Grammar, world: World | None = None) -> Grammar:
    """The grammar less its other speech acts, and, if it is wide, less the family words that a world lacks."""

    def states(meaning: Term | None) -> bool:
        while type(meaning) is Bind:
            meaning = meaning.body
        return not (type(meaning) is Op and meaning.name == "speech_act") or meaning.args[0] == Const("statement")

    rules = grammar.language().rules
    kept = [rule for rule in rules.rules if states(rule.meaning)]
    return Grammar(replace(rules, rules=list(_known(kept, world)) if world and is_wide(rules) else kept))


def in_world(grammar: Grammar, world: World) -> Grammar:
    """The grammar less the entries for things and properties that a world lacks."""
    rules = grammar.language().rules
    return Grammar(replace(rules, rules=list(_known(rules.rules, world, families_only=is_wide(rules)))))


def _known(rules: list[Rule], world: World, families_only: bool = True) -> Iterator[Rule]:
    """With weight 0 for an entry whose own constants, those that its family does not share, are all unknown.

    The function words of a wide grammar have constants that are reduced away, so there only families are judged.
    """
    judged = [rule.meaning if rule.template or not families_only else None for rule in rules]
    names = [constants(meaning) - _acts(meaning) if meaning else set() for meaning in judged]
    shared: dict[object, set[str]] = {}
    for rule, some in zip(rules, names, strict=True):
        shared[rule.template, rule.lhs] = shared.get((rule.template, rule.lhs), some) & some
    for rule, some in zip(rules, names, strict=True):
        own = some.difference(shared[rule.template, rule.lhs] if rule.template else (), BUILTINS)
        yield rule._replace(weight=0) if own and not any(map(world.model.knows, own)) else rule


def with_value(
    grammar: Grammar,
    candidates: Iterable[tuple[str, ...]],
    world: World,
    value: bool,
    root: str | None = None,
    layers: Sequence[Layer] = (),
) -> Iterator[Reading]:
    """Of each candidate, the best reading that uses only what the world has, if it is a statement with this value."""
    unknown = _UnknownWords(grammar, world)
    misses, effort = 0, 0.0
    fault, valued = "", False
    for words in candidates:
        if effort >= SEARCH.most:
            what = f"{misses:,} sentences in a row that are not {str(value).lower()}"
            raise SEARCH.error(f"gave up after {what}{'' if valued else fault}")
        skip = not unknown.words.isdisjoint(words)
        misses += 1
        effort += (10 + len(words) ** 2) / (10 if skip else 1)  # roughly the time, but the same on every machine
        if skip:
            continue
        parse = grammar.parse(words, root=root)
        try:
            answer = next(world.answers(islice(parse.readings(layers, world), MAX_READINGS)))
        except LimitError:
            raise  # the sentence may well have the value
        except SemparseError as error:
            fault = fault or f'; none had a value ("{" ".join(words)}": {error})'
            if isinstance(error, UnknownNameError):
                unknown.learn(next(parse.readings(layers, world)))
            continue
        valued = True
        if answer.verdict.value is value and answer.reading.force != "question":
            misses, effort = 0, 0.0
            yield answer.reading


class _UnknownWords:
    """The words whose every entry has a constant that the world lacks, as "zebra" does in `pets`.

    Such constants are learnt from failed readings, since some in a meaning are reduced away before it is evaluated.
    """

    def __init__(self, grammar: Grammar, world: World) -> None:
        self.words: set[str] = set()
        self._knows = world.model.knows
        self._lacking: set[str] = set()
        self._entries: dict[str, list[set[str]]] = defaultdict(list)
        for rule in grammar.language().rules.rules:
            for word in " ".join(item.text for item in rule.rhs if type(item) is Word).split():
                self._entries[word].append(constants(rule.meaning) if rule.meaning else set())

    def learn(self, reading: Reading) -> None:
        names = constants(reading.formula) & constants(reading.eventful)
        if new := {name for name in names - self._lacking if name not in BUILTINS and not self._knows(name)}:
            self._lacking |= new
            self.words = {word for word, some in self._entries.items() if all(self._lacking & each for each in some)}


def _acts(term: Term) -> set[str]:
    return {
        name
        for each in subterms(term)
        if type(each) is Op and each.name == "speech_act"
        for name in constants(each.args[0])
    }
