"""Chooses readings that agree: a phrase that recurs in several sentences gets one analysis in them all.

A reading's *links* say which word is said of which. It pays for its improbability, and for each link inside a shared
phrase that the other sentence lacks, or the reverse. What follows from the readings plays no part. Where one sentence
is nearly another, some forced reading will always match it, so there only attachment and scope may change.

Cost: linear in the sentences. Other readings are sought only for a sentence that disagrees.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple, TypeGuard

from semparse.logic import EVENT, App, Bind, Const, Free, Term, parts, subterms
from semparse.logic.operations import unbind
from semparse.semantics.contribution import Resolution
from semparse.semantics.form import HOLDS, eventful_view
from semparse.semantics.reading import Reading

_WINDOW = 12  # sentences before and after, beside the last, which is compared with them all
_LINK, _MOST_LINKS, _RANK = 1.0, 5, 0.1  # costs, in units of log probability
_ALIKE = 0.6  # the share of their words above which two sentences are taken as one phrase
_SWEEPS = 2

Link = tuple[str, str, str]  # two words as they were typed, and how they are related


class Analysis(NamedTuple):
    tokens: tuple[str, ...]
    logprob: float
    links: frozenset[Link]
    constants: tuple[str, ...]  # with their repeats, and then the predicates with their arities
    resolutions: tuple[Resolution, ...]

    @property
    def shape(self) -> tuple[frozenset[Link], tuple[str, ...]]:
        return self.links, self.constants

    @classmethod
    def of(cls, reading: Reading) -> Analysis:
        formula = eventful_view(reading.form.full, lambda _: False)
        constants = sorted(each.name for each in subterms(formula) if type(each) is Const and each != HOLDS)
        constants += sorted(f"{it.function}/{len(it.args)}" for it in subterms(formula) if _is_predication(it))
        links = frozenset(_links(formula, _words(reading)))
        return cls(reading.tokens, reading.logprob or 0, links, tuple(constants), reading.resolutions)


def agreeing(best: Sequence[Analysis], rivals: Callable[[int], Sequence[Analysis]]) -> list[int]:
    """For each sentence, an index into its `rivals`, which begin with its best reading."""
    last = len(best) - 1
    phrases: dict[int, list[tuple[int, tuple[frozenset[str], ...]]]] = defaultdict(list)
    echoed: set[int] = set()
    for one in range(last):
        for other in dict.fromkeys([*range(one + 1, min(one + _WINDOW, last)), last]):
            shared, are_alike = _shared(best[one].tokens, best[other].tokens)
            if shared:
                echoed |= {one, other} if are_alike else set()
                phrases[one].append((other, shared))
                phrases[other].append((one, shared))
    chosen, found = [0] * len(best), {at: best[at].links for at in phrases}

    def disagreement(at: int, own: frozenset[Link]) -> float:
        differing = [_within(own ^ found[other], shared) for other, shared in phrases[at]]
        return _LINK * sum(min(each, _MOST_LINKS) for each in differing)

    def costs(at: int) -> Iterator[tuple[float, int]]:
        for rank, each in enumerate(rivals(at)):
            fits = each.resolutions == best[at].resolutions and (
                at not in echoed or each.constants == best[at].constants
            )
            cost = best[at].logprob - each.logprob + _RANK * rank + disagreement(at, each.links)
            yield cost if fits else math.inf, rank

    for _ in range(_SWEEPS * len(phrases)):  # the change that gains most goes first
        moves = [(at, list(costs(at))) for at in phrases if disagreement(at, found[at])]
        gain, at, rank = max(((it[chosen[at]][0] - min(it)[0], at, min(it)[1]) for at, it in moves), default=(0, 0, 0))
        if gain <= 0:
            break
        chosen[at], found[at] = rank, rivals(at)[rank].links
    return chosen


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
