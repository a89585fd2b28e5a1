"""Chooses readings that agree: a phrase that recurs in several sentences gets one analysis in them all.

A reading's *links* say which word is said of which. It pays for its improbability, and for each link inside a shared
phrase that the other sentence lacks, or the reverse. What follows from the readings plays no part. Where one sentence
is nearly another, some forced reading will always match it, so there only attachment and scope may change.

Cost: linear in the sentences. Only one that disagrees is read again, primed by the others, and it changes at most once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import combinations
from operator import itemgetter
from typing import TypeGuard

from semparse.chart.priming import Prime
from semparse.logic import EVENT, App, Bind, Const, Free, Term, parts, subterms
from semparse.logic.operations import unbind
from semparse.semantics.form import HOLDS, eventful_view
from semparse.semantics.reading import Reading

_WINDOW = 12  # sentences before and after, beside the last, which is compared with them all
_LINK, _MOST_LINKS, _RANK = 1.0, 5, 0.1  # costs, in units of log probability
_ALIKE = 0.6  # the share of their words above which two sentences are taken as one phrase

Link = tuple[str, str, str]  # two words as they were typed, and how they are related


class ComparedReading:
    """A reading's links and constants, which are worked out only once a phrase recurs."""

    def __init__(self, reading: Reading) -> None:
        self.reading, self.logprob = reading, reading.logprob or 0

    @cached_property
    def _formula(self) -> Term:
        return eventful_view(self.reading.form.full, lambda _: False)

    @cached_property
    def links(self) -> frozenset[Link]:
        return frozenset(_links(self._formula, _words(self.reading)))

    @cached_property
    def constants(self) -> list[str]:
        """With their repeats, and then the predicates with their arities."""
        found = list(subterms(self._formula))
        names = sorted(each.name for each in found if type(each) is Const and each != HOLDS)
        return names + sorted(f"{each.function}/{len(each.args)}" for each in found if _is_predication(each))

    def is_like(self, other: ComparedReading) -> bool:
        return self.links == other.links and self.constants == other.constants

    def prime(self, words: frozenset[str] | None = None) -> Prime:
        """What it does with some of its words, or with all."""
        assert self.reading.derivation
        tokens = self.reading.tokens
        return Prime.of(self.reading.derivation, tokens, words or frozenset(map(str.lower, tokens)))


def agreeing(
    best: Sequence[ComparedReading], primed: Callable[[int, tuple[Prime, ...]], Sequence[ComparedReading]]
) -> list[ComparedReading]:
    """An analysis for each sentence. `primed` gives the first few of a sentence's, under some primes."""
    last = len(best) - 1
    phrases: dict[int, list[tuple[int, tuple[frozenset[str], ...]]]] = defaultdict(list)
    echoed: set[int] = set()
    for one in range(last):
        for other in dict.fromkeys([*range(one + 1, min(one + _WINDOW, last)), last]):
            shared, are_alike = _shared(best[one].reading.tokens, best[other].reading.tokens)
            if shared:
                if are_alike:
                    echoed |= {one, other}
                phrases[one].append((other, shared))
                phrases[other].append((one, shared))
    chosen = list(best)

    def disagreement(at: int, own: ComparedReading) -> float:
        differing = [_within(own.links ^ chosen[other].links, shared) for other, shared in phrases[at]]
        return _LINK * sum(min(each, _MOST_LINKS) for each in differing)

    def gains(at: int) -> Iterator[tuple[float, int, ComparedReading]]:
        primes = tuple(chosen[other].prime(words) for other, shared in phrases[at] for words in shared)
        cost = disagreement(at, chosen[at]) - chosen[at].logprob
        for rank, each in enumerate(primed(at, primes)):
            is_forced = at in echoed and each.constants != best[at].constants
            if _has_same_antecedents(each.reading, best[at].reading) and not is_forced:
                yield cost - (disagreement(at, each) - each.logprob + _RANK * rank), at, each

    unsettled = set(phrases)
    while moves := [move for at in sorted(unsettled) if disagreement(at, chosen[at]) for move in gains(at)]:
        gain, at, analysis = max(moves, key=itemgetter(0))  # the change that gains most goes first
        if gain <= 0:
            break
        chosen[at] = analysis
        unsettled.remove(at)
    return chosen


def _has_same_antecedents(one: Reading, other: Reading) -> bool:
    """A phrase that is bracketed otherwise is another anaphor."""
    theirs = {each.anaphor: each for each in other.resolutions}
    return all(theirs.get(each.anaphor, each) == each or each in other.resolutions for each in one.resolutions)


def _within(differing: frozenset[Link], phrases: Sequence[frozenset[str]]) -> int:
    return sum(any(one in words and other in words for words in phrases) for one, other, _ in differing)


@lru_cache(maxsize=8192)
def _shared(one: tuple[str, ...], other: tuple[str, ...]) -> tuple[tuple[frozenset[str], ...], bool]:
    """The words of each phrase that both have, and whether one has nearly all of the other."""
    first, second = ([word.lower() for word in each] for each in (one, other))
    matcher = SequenceMatcher(None, first, second, autojunk=False)
    runs = [first[start : start + size] for start, _, size in matcher.get_matching_blocks()]
    if matcher.ratio() > _ALIKE:
        return (frozenset(word for run in runs for word in run),), True
    return tuple(frozenset(run) for run in runs if len(run) > 2), sum(map(len, runs)) >= min(len(one), len(other)) - 1


def _links(formula: Term, words: dict[str, str]) -> Iterator[Link]:
    heads: dict[Term, list[str]] = defaultdict(list)  # the nouns, adjectives or verb that are said of each variable
    atoms = list(_atoms(formula, heads))

    def named(argument: Term) -> list[str]:
        own = heads[argument] if type(argument) is Free else [argument.name] if type(argument) is Const else []
        return [words[each] for each in own if each in words]

    for name, arguments, beneath in atoms:
        slots = [[words[name]] if name in words else [], *map(named, arguments)]
        if name in words:
            yield words[name], words[name], f"{name}/{len(arguments)}"
            yield from ((words[name], words[each], "over") for each in beneath if each in words)
        for (at, some), (place, others) in combinations(enumerate(slots), 2):
            yield from ((a, b, f"{name} {at} {place}") for a in some for b in others if a != b)


def _words(reading: Reading) -> dict[str, str]:
    """For each constant, the word that brought it. Those that many words bring, such as a tense, have none."""
    found: dict[str, set[str]] = defaultdict(set)
    for node in reading.derivation.nodes() if reading.derivation else ():
        if (rule := node.step.rule) and rule.word and rule.meaning:
            for part in subterms(rule.meaning):
                if type(part) is Const:
                    found[part.name].add(rule.word.text.lower().partition(" ")[0])
    return {name: min(words) for name, words in found.items() if len(words) == 1}


def _atoms(term: Term, heads: dict[Term, list[str]]) -> Iterator[tuple[str, list[Term], list[str]]]:
    """Each predicate, with its arguments and the constants of any formula among them. A description is its variable."""
    if type(term) is Bind:
        variable, body = unbind(term)
        yield from _atoms(body, heads)
        del heads[variable][1 if term.sort == EVENT else len(heads[variable]) :]
        heads[term] = heads[variable]
        return
    if type(term) is App and type(term.function) is Const and type(first := term.args[0]) is Free:
        heads[first] += [term.function.name] if len(term.args) == 1 or not heads[first] else []
    for part in parts(term):
        yield from _atoms(part, heads)
    if type(term) is App and type(term.function) is Const:
        described = {each: Free(f"described {len(heads)} {at}") for at, each in enumerate(term.args) if _is_iota(each)}
        heads |= {variable: heads[each] for each, variable in described.items()}
        inner = [each for each in term.args if each not in described and parts(each)]
        beneath = [part.name for each in inner for part in subterms(each) if type(part) is Const]
        yield term.function.name, [described.get(each, each) for each in term.args], beneath


def _is_predication(term: Term) -> TypeGuard[App]:
    return type(term) is App and type(term.function) is Const and term.function != HOLDS


def _is_iota(term: Term) -> bool:
    return type(term) is Bind and term.kind == "iota"
