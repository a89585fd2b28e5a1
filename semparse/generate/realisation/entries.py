"""Lexical lookup in reverse: from the labels of a formula to the entries whose meanings have no others."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from semparse.chart.steps import Memo
from semparse.generate.realisation.flat import FlatMeaning, details, flat_meaning, labels
from semparse.grammar import Rule, RuleSet, Vocabulary, Word
from semparse.grammar.categories import name_of, spine
from semparse.grammar.features import Value
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import LEMMA, Family, FamilyLine, Listing
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.logic import Bind, Const, Free, Op, Term, free_variables, is_lambda, mentions, subterms
from semparse.semantics.lets import displayed

_KEPT = 1 << 12


class ReverseLexicon:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary) -> None:
        self._chain = vocabulary.chain if isinstance(vocabulary, OpenVocabulary) else None
        lexicon, lines = grammar.lexicon, dict.fromkeys(grammar.lexicon.lines if grammar.lexicon else ())
        written = [(rule.lhs, rule.meaning) for rule in grammar.rules] + [(each.category, each.meaning) for each in lines]
        meanings = [meaning for _, meaning in written] + [*(lexicon.definitions.values() if lexicon else ())]
        self._settable = {name for each in dict.fromkeys(meanings) if each for name in _set_names(each)}
        self.idle = {name for category, meaning in written for name in _ignored_arguments(category, meaning)}
        self.idle |= {name for rule in grammar.rules for name in _ignored_items(rule)}
        self._details = Memo(lambda meaning: tuple(dict.fromkeys(details(meaning, self._settable))))
        self._flat = lru_cache(8 * _KEPT)(lambda meaning, known: flat_meaning(meaning, known, self._settable))
        self._by_lemma: dict[str, list[Listing]] = defaultdict(list)
        self._by_labels: dict[frozenset[str], list[Rule]] = defaultdict(list)
        for rule in [*(rule for rule in grammar.rules if rule.word), *(self._function_words(lexicon) if lexicon else ())]:
            self._by_labels[self._needed(rule)].append(rule)
        self.in_rules = [item for rule in grammar.rules if not rule.word for item in rule.rhs if type(item) is Word]
        self._content_words = lru_cache(_KEPT)(self._content_words_of)

    def _function_words(self, lexicon: Lexicon) -> Iterator[Rule]:
        """The entries of listed words that their lemmas will not find. The rest are indexed by lemma."""
        unlemmatised: Memo[Family, bool] = Memo(lambda family: not all(map(self._shows_lemma, family.lines)))
        for each in lexicon.listings:
            if each in lexicon.spent:
                continue
            if unlemmatised[each.family] or each.predicate in lexicon.definitions:
                yield from lexicon.spelt_out([each])
            else:
                self._by_lemma[next(iter(labels(each.predicate)), "")].append(each)

    def _shows_lemma(self, line: FamilyLine) -> bool:
        if line.meaning is None or (line.meaning == LEMMA and name_of(line.category) in self.idle):
            return False
        return LEMMA in free_variables(displayed(line.meaning))

    def may_idle(self, rule: Rule) -> bool:
        """Whether some construction asks for its category and throws the meaning away, as for the "of" of "one of"."""
        return type(rule.meaning) is Const and name_of(rule.lhs) in self.idle

    def _needed(self, rule: Rule) -> frozenset[str]:
        if rule.meaning is None or self.may_idle(rule):
            return frozenset()
        views = {frozenset[str](), frozenset[str]().union(*self._details[rule.meaning])}
        flat = [self._flat(rule.meaning, known) for known in views]
        return frozenset.intersection(*[frozenset(each.label for each in it.predications) for it in flat])

    def flat(self, meaning: Term, known: Collection[str]) -> FlatMeaning:
        """With the details that have only known labels."""
        wanted = [own for own in self._details[meaning] if own and own.issubset(known)]
        return self._flat(meaning, frozenset[str]().union(*wanted))

    def entries(self, known: Collection[str]) -> Iterator[Rule]:
        for needed, rules in self._by_labels.items():
            if needed.issubset(known):
                yield from rules
        for label in sorted(known) if self._chain else ():
            yield from self._content_words(label)

    def _content_words_of(self, label: str) -> list[Rule]:
        if label[0] == "%" or not (chain := self._chain):
            return []
        listed = [rule.word.text for rule in chain.lexicon.spelt_out(self._by_lemma.get(label, ())) if rule.word]
        lemma = label.removesuffix("_").replace("_", "-")
        forms = (form for some in chain.lexicon.open.values() for each in some for form in each.family.paradigm.values())
        inflected = [text for form in dict.fromkeys(forms) if form.kind for text in form.spellings(lemma)]
        ordinals = [lemma + ending for ending in chain.lexicon.endings.get("ordinal", ()) if lemma.isdecimal()]
        name = lemma.upper() if any(map(str.isdigit, lemma)) else lemma.title()
        spellings = dict.fromkeys([*listed, lemma, *inflected, name, *ordinals])
        found = [rule for text in spellings for rule in (*chain.entries(text, False), *chain.guessed(text, False))]
        own = [rule for rule in found if rule.meaning and label in labels(rule.meaning)]
        lower = {(rule.lhs, rule.meaning) for rule in own if rule.word and rule.word.text != name}
        return [rule for rule in own if rule.word and (rule.word.text != name or (rule.lhs, rule.meaning) not in lower)]


def _set_names(meaning: Term) -> Iterator[str]:
    for part in subterms(meaning):
        if type(part) is Op and part.name == "let" and type(part.args[0]) is Const:
            yield part.args[0].name


def _ignored_arguments(category: Value, meaning: Term | None) -> Iterator[str | None]:
    for layer in spine(category)[1]:
        if not isinstance(meaning, Bind) or not is_lambda(meaning):
            return
        if not mentions(meaning := meaning.body):
            yield name_of(layer.items[1])


def _ignored_items(rule: Rule) -> Iterable[str | None]:
    used = free_variables(rule.meaning) if rule.meaning else []
    items = enumerate(rule.rhs if rule.meaning else (), 1)
    return [name_of(item) for at, item in items if not isinstance(item, Word) and Free(f"${at}") not in used]
