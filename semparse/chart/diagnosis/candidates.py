"""Candidate words for a repair: a word's other forms, likely typos, and one exemplar of each word class."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property, lru_cache
from itertools import takewhile

from semparse.chart.diagnosis.outlines import outline
from semparse.chart.diagnosis.usage import is_wide, usage
from semparse.grammar import Rule, RuleSet, Vocabulary, Word, spelt_out
from semparse.grammar.categories import spine
from semparse.grammar.features import Compound, canonical
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.source import Place

_COMMON = 200  # so many of the words that tests use most have all the kinds that are worth trying
_FAR = 10  # times
_ALIKE = 0.75  # one letter in four may differ
_USUAL = 0.45  # an entry is one of a word's usual ones if it has this share of the weight of its heaviest


class Candidates:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary) -> None:
        self._chain = vocabulary.chain if isinstance(vocabulary, OpenVocabulary) else None
        self._counts, self.wide = usage(grammar, vocabulary), is_wide(grammar)
        self._common = [word for word, _ in self._counts.most_common(_COMMON)]
        self._entries: dict[str, list[Rule]] = defaultdict(list)
        self._in_rules: dict[str, None] = {}  # the words of multiword terminals and of longer rules
        self._phrases: dict[str, list[tuple[str, ...]]] = defaultdict(list)  # the multiword terminals that hold a word
        self._words: dict[str, None] = {}
        written: dict[Place, list[tuple[str, Rule]]] = defaultdict(list)
        for rule in (grammar if self.wide and len(self._common) == _COMMON else spelt_out(grammar, most=0)).rules:
            for item in rule.rhs if rule.weight != 0 else ():
                words = tuple(item.text.split()) if isinstance(item, Word) else ()
                self._words |= dict.fromkeys(words)
                if len(rule.rhs) == len(words) == 1:
                    self._entries[words[0]].append(rule)
                    written[rule.place].append((words[0], rule))
                    continue
                for word in words:
                    self._in_rules[word] = None
                    if len(words) > 1 and words not in self._phrases[word]:
                        self._phrases[word].append(words)
        self._lemmas: dict[str, list[Hashable]] = defaultdict(list)
        self._forms: dict[Hashable, list[str]] = defaultdict(list)
        for place, some in written.items():
            # A family's forms are written in one place. Forms that are listed apart mean the same.
            inflected = len({word for word, _ in some}) > 1 and len({rule.lhs for _, rule in some}) > 1
            for word, rule in some:
                lemma = place if inflected else (outline(rule.lhs), rule.meaning)
                self._lemmas[word].append(lemma)
                self._forms[lemma].append(word)
        self.similar = lru_cache(1 << 12)(self._similar)
        self.forms = lru_cache(1 << 12)(self._other_forms)

    @cached_property
    def exemplars(self) -> dict[str, float]:
        """One word of each class, commonest class first, with its frequency relative to the first.

        The exemplar of a class is the word that the tests use most, and else the one that takes fewest arguments.
        """
        rest = sorted(self._words, key=self._complexity)
        kinds: dict[frozenset[Hashable], list[str]] = defaultdict(list)
        for word in dict.fromkeys([*self._common, *rest]):
            kinds[frozenset(self._uses(word, self.usual(word)))].append(word)
        counts = Counter({words[0]: 1 + sum(self._counts[word] for word in words) for words in kinds.values()})
        ranked = [word for word, _ in counts.most_common() if word[0].isalnum() or not self.wide]
        return {word: counts[word] / counts[ranked[0]] for word in self._distinct(ranked, set(), usual=True)}

    def _complexity(self, word: str) -> int:
        categories = [rule.lhs for rule in self._entries.get(word, ())]
        return max((len(spine(each)[1]) for each in categories if isinstance(each, Compound)), default=0)

    def usual(self, word: str) -> tuple[Rule, ...]:
        """A word's entries, less the rare ones that a wide-coverage grammar allows almost any word."""
        entries = self._all(word)
        least = _USUAL * min(1, max([rule.weight or 1 for rule in entries], default=0)) if self.wide else 0
        return tuple(rule for rule in entries if (rule.weight or 1) >= least)

    def _all(self, word: str) -> Sequence[Rule]:
        if not self._chain:
            return self._entries.get(word, ())
        return self._chain.entries(word, False) + self._chain.guessed(word, False)

    def _uses(self, word: str, entries: Iterable[Rule]) -> set[Hashable]:
        """A word's categories, and itself if a rule names it."""
        uses: set[Hashable] = {canonical([rule.lhs], {})[0] for rule in entries}
        return uses | {Word(word)} if word in self._in_rules and not (self.wide and uses) else uses

    def _other_forms(self, word: str) -> list[str]:
        """The other forms of a word that parse in some other way, nearest in spelling first."""
        kin = [form for lemma in dict.fromkeys(self._lemmas.get(word, ())) for form in self._forms[lemma]]
        if chain := self._chain:
            # The dictionary makes a verb or a noun of many a function word, but no writer meant those.
            kin += [form for form in chain.kin(word) if not chain.is_closed(word) or chain.listed(form)]
            kin = list(filter(chain.is_attested, kin))
        nearest = sorted(dict.fromkeys(kin), key=lambda form: (-_common_prefix(form, word), -self._counts[form]))
        return self._distinct(nearest, self._uses(word, self._all(word)), usual=False)

    def is_content(self, word: str) -> bool:
        """Whether it is a content word. False if the grammar has no open classes to tell by."""
        return bool(self._chain and not self._chain.is_closed(word))

    def rarity(self, form: str, word: str) -> float:
        """Below 1 for a form that is far rarer than the word that it would replace."""
        return min(1.0, _FAR * (self._counts[form] + 1) / (self._counts[word] + 1))

    def _similar(self, word: str) -> list[str]:
        """Common function words that a word may be a typo for: "than" for "then". `%repair` misses those."""
        if not self.wide or self.is_content(word):
            return []
        others = [each for each in self._common if each[0] == word[0] and each != word and not self.is_content(each)]
        return [each for each in get_close_matches(word, others, cutoff=_ALIKE) if abs(len(each) - len(word)) < 2]

    def _distinct(self, words: Iterable[str], known: set[Hashable], usual: bool) -> list[str]:
        """The words that add a category to those `known` and those of the words before them."""
        found = []
        for word in words:
            if not (uses := self._uses(word, self.usual(word) if usual else self._all(word))) <= known:
                known = known | uses
                found.append(word)
        return found

    def phrases(self, word: str) -> list[tuple[str, ...]]:
        return [*self._phrases.get(word, ()), *(self._chain.phrases(word) if self._chain else ())]


def _common_prefix(a: str, b: str) -> int:
    """How many letters two words begin with alike."""
    return len(list(takewhile(bool, map(str.__eq__, a, b))))
