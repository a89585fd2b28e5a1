"""The words worth trying in a repair. Words that parse alike are tried once, and the grammar says which are kin."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import takewhile

from semparse.chart.steps import Combiner, Seed
from semparse.diagnosis.outlines import outline
from semparse.grammar import Rule, RuleSet, Vocabulary, Word, spelt_out
from semparse.grammar.categories import spine
from semparse.grammar.features import Compound, canonical
from semparse.grammar.words.vocabulary import OpenVocabulary
from semparse.source import Place

_MANY_KINDS = 100  # of words


class Lexicon:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary) -> None:
        self._chain = vocabulary.chain if isinstance(vocabulary, OpenVocabulary) else None
        self._uses: dict[str, set[Hashable]] = defaultdict(set)  # a word's categories, and itself if a rule names it
        self._phrases: dict[str, set[tuple[str, ...]]] = defaultdict(set)  # the multiword terminals that hold a word
        entries: dict[Place, list[tuple[str, Rule]]] = defaultdict(list)
        for rule in spelt_out(grammar, most=0).rules:
            for item in rule.rhs if rule.weight != 0 else ():
                if not isinstance(item, Word):
                    continue
                if len(rule.rhs) == 1 and " " not in item.text:
                    self._uses[item.text].add(canonical([rule.lhs], {})[0])
                    entries[rule.place].append((item.text, rule))
                    continue
                words = tuple(item.text.split())
                for word in words:
                    self._uses[word].add(Word(word))
                    self._phrases[word] |= {words} if len(words) > 1 else set()
        self._lemmas: dict[str, list[Hashable]] = defaultdict(list)
        self._forms: dict[Hashable, list[str]] = defaultdict(list)
        for place, written in entries.items():
            # A family's forms are written in one place. Forms that are listed apart mean the same.
            inflected = len({word for word, _ in written}) > 1 and len({rule.lhs for _, rule in written}) > 1
            for word, rule in written:
                lemma = place if inflected else (outline(rule.lhs), rule.meaning)
                self._lemmas[word].append(lemma)
                self._forms[lemma].append(word)
        self.samples = self._unlike(sorted(self._uses, key=self._complexity), set())
        self.wide = grammar.ccg and len(self.samples) > _MANY_KINDS

    def _complexity(self, word: str) -> int:
        """How many arguments a word takes at most. The plainest word that fits makes the best example."""
        return max(len(spine(use)[1]) if isinstance(use, Compound) else 0 for use in self._uses[word])

    def forms(self, word: str) -> list[str]:
        """The other forms of a word that parse in some other way, nearest in spelling first."""
        kin = dict.fromkeys(form for lemma in dict.fromkeys(self._lemmas.get(word, ())) for form in self._forms[lemma])
        kin |= dict.fromkeys(self._chain.kin(word) if self._chain else ())
        return self._unlike(sorted(kin, key=lambda form: -_shared(form, word)), self._uses_of(word))

    def _uses_of(self, word: str) -> set[Hashable]:
        made = self._chain.entries(word, False) + self._chain.guessed(word, False) if self._chain else ()
        return self._uses.get(word, set()) | {canonical([rule.lhs], {})[0] for rule in made}

    def _unlike(self, words: Iterable[str], known: set[Hashable]) -> list[str]:
        """Each word that has a use which none before it has."""
        known, found = set(known), []
        for word in words:
            if not (uses := self._uses_of(word)) <= known:
                known |= uses
                found.append(word)
        return found

    def seeds(
        self, combiner: Combiner, before: Sequence[str], words: Iterable[str], after: Sequence[str]
    ) -> Iterator[Seed]:
        """Every terminal of a sentence in which any of some words may stand at one place."""
        at = len(before)
        yield from combiner.seeds([*before, "", *after])
        for word in words:
            for phrase in (word,), *sorted(self._phrases.get(word, ())):
                for start in range(max(0, at + 1 - len(phrase)), at + 1):
                    fits = (*before[start:], word, *after[: start + len(phrase) - at - 1]) == phrase
                    for symbol, left, right in combiner.seeds(phrase) if fits else ():
                        if right - left == len(phrase):
                            yield symbol, start, start + len(phrase)


def _shared(a: str, b: str) -> int:
    """How many letters two words begin with alike."""
    return len(list(takewhile(bool, map(str.__eq__, a, b))))
