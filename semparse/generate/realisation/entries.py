"""Lexical lookup in reverse: from the labels of a formula to the entries whose meanings have no others."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from semparse.chart.steps import Memo
from semparse.generate.realisation.flat import BOTH, flat_meaning, labels
from semparse.generate.realisation.polarity import shape_of
from semparse.grammar import Rule, RuleSet, Vocabulary, Word
from semparse.grammar.categories import is_function, name_of, spine
from semparse.grammar.features import Value
from semparse.grammar.lexicon import dictionary
from semparse.grammar.lexicon.chain import distinct, weighed
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.lexicon.paradigms import LEMMA, Family, FamilyLine, Listing
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.logic import Bind, Const, Free, Op, Term, free_variables, is_lambda, mentions, subterms
from semparse.semantics.lets import displayed

_KEPT = 1 << 12
_COMMON_NAME = 0.005  # for a name that is also a common word


class ReverseLexicon:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary) -> None:
        self._chain = vocabulary.chain if isinstance(vocabulary, OpenVocabulary) else None
        lexicon, lines = grammar.lexicon, dict.fromkeys(grammar.lexicon.lines if grammar.lexicon else ())
        written = [(rule.lhs, rule.meaning) for rule in grammar.rules] + [
            (each.category, each.meaning) for each in lines
        ]
        meanings = [meaning for _, meaning in written] + [*(lexicon.definitions.values() if lexicon else ())]
        lets = [let for each in dict.fromkeys(meanings) if each for let in _lets(each)]
        self._start = name_of(grammar.start) or ""
        self.values = {value.name for _, value in lets if type(value) is Const}  # such as `past`
        spoken = {each.name for each in meanings if type(each) is Const}
        self._settable = {name.name for name, _ in lets if type(name) is Const} - self.values - spoken
        taken = Counter(each for category, meaning in written for each in _arguments(category, meaning))
        taken.update(each for rule in grammar.rules for each in _items(rule))
        self.idle = {name for name, used in taken if 2 * taken[name, False] > taken[name, True]}
        self.shapes = [*map(shape_of, grammar.rules), *[(each.category,) for each in lines]]
        self.flat = lru_cache(8 * _KEPT)(lambda meaning: flat_meaning(meaning, self._settable))
        self._by_lemma: dict[str, list[Listing]] = defaultdict(list)
        self._by_labels: dict[frozenset[str], list[Rule]] = defaultdict(list)
        for rule in [
            *(rule for rule in grammar.rules if rule.word),
            *(self._function_words(lexicon) if lexicon else ()),
        ]:
            if not self._is_vacuous(rule):
                self._by_labels[self._needed(rule)].append(rule)
        self.empty = self._by_labels.pop(frozenset(), [])  # the words that may say nothing by themselves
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
        return type(rule.meaning) is Const and (name := name_of(rule.lhs)) is not None and name in self.idle

    def _is_vacuous(self, rule: Rule) -> bool:
        """Whether it leaves a phrase as it was, as "however" does, or throws one away, as "no matter" does."""
        if any(not used and name not in self.idle for name, used in _arguments(rule.lhs, rule.meaning)):
            return True
        head, layers = spine(rule.lhs)
        taken = [each.items[1] for each in layers if name_of(each.items[1]) not in self.idle - {None}]
        closing = len(taken) == 1 and (taken == [head] or name_of(head) == name_of(taken[0]) == self._start)
        if rule.meaning is None or not (closing or (layers and layers[0].items[0] == layers[0].items[1])):
            return False
        flat = self.flat(rule.meaning)
        return not (flat.predications or flat.implied or flat.force or flat.details or flat.presupposed)

    def _needed(self, rule: Rule) -> frozenset[str]:
        if rule.meaning is None or self.may_idle(rule):
            return frozenset()
        return frozenset(each.label for each in self.flat(rule.meaning).predications if not each.optional) - {BOTH}

    def entries(self, known: Collection[str], lemmas: Collection[str], pieces: Collection[str]) -> Iterator[Rule]:
        for needed, rules in self._by_labels.items():
            if needed.issubset(known):
                yield from rules
        for label in sorted(lemmas) if self._chain else ():
            yield from self._content_words(label, label in pieces)

    def _content_words_of(self, label: str, piece: bool) -> list[Rule]:
        if label[0] == "%" or not (chain := self._chain):
            return []
        listed = [rule.word.text for rule in chain.lexicon.spelt_out(self._by_lemma.get(label, ())) if rule.word]
        lemma = label.removesuffix("_").replace("_", "-")
        capitalised = lemma.title() if lemma.title() in dictionary.lemmas(lemma.title()) else None
        forms = (
            form for some in chain.lexicon.open.values() for each in some for form in each.family.paradigm.values()
        )
        stems = [lemma, capitalised] if capitalised else [lemma]
        inflecting = [(form, stem) for form in dict.fromkeys(forms) if form.kind for stem in stems]
        attested = [(form, stem) for form, stem in inflecting if dictionary.inflections(stem, form.kind or "")]
        inflected = [text for form, stem in attested or inflecting for text in form.spellings(stem)]
        ordinals = [lemma + ending for ending in chain.lexicon.endings.get("ordinal", ()) if lemma.isdecimal()]
        spellings = dict.fromkeys([*listed, *stems, *inflected, *ordinals])
        found = [rule for text in spellings for rule in chain.entries(text, False)]
        if not (common := bool(found)) and "-" not in lemma:
            found += [rule for text in spellings for rule in chain.guessed(text, False)]
        if any(map(str.isdigit, lemma)) or "-" not in lemma:  # a name of several words is joined from them
            name = lemma.upper() if any(map(str.isdigit, lemma)) else lemma.title()
            found += weighed(chain.entries(name, False), _COMMON_NAME if common and not piece else 1)
        mass = {each.lhs for each in chain.as_mass(lemma)}
        if mass and not (dictionary.inflections(lemma, "noun") or {}).get("NNS"):
            counted = {each.lhs for each in chain.opened("noun", lemma, Const(label), 1) if not is_function(each.lhs)}
            found = [rule for rule in found if rule.lhs not in counted - mass]  # "a violence"
        by_word = defaultdict[Word | None, list[Rule]](list)
        for rule in found:
            if rule.meaning and label in labels(rule.meaning):
                by_word[rule.word].append(rule)
        return [rule for rules in by_word.values() for rule in distinct(rules)]


def _lets(meaning: Term) -> Iterator[tuple[Term, Term]]:
    return ((part.args[0], part.args[1]) for part in subterms(meaning) if type(part) is Op and part.name == "let")


def _arguments(category: Value, meaning: Term | None) -> Iterator[tuple[str | None, bool]]:
    """The name of each, and whether its meaning is used."""
    for layer in spine(category)[1]:
        if not isinstance(meaning, Bind) or not is_lambda(meaning):
            return
        yield name_of(layer.items[1]), mentions(meaning := meaning.body)


def _items(rule: Rule) -> Iterable[tuple[str | None, bool]]:
    used = free_variables(rule.meaning) if rule.meaning else []
    items = enumerate(rule.rhs if rule.meaning else (), 1)
    return [(name_of(item), Free(f"${at}") in used) for at, item in items if not isinstance(item, Word)]
