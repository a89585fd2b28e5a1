"""Lexical lookup: a token's entries, from each source in turn: the grammar, the dictionary, its shape, a guess.

A source adds to what those before it gave, at a lower weight where they say what the word usually is. Entries are made
when a token is first met, and those of the latest tokens are kept.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from semparse.files import is_bundled
from semparse.grammar.lexicon import dictionary
from semparse.grammar.lexicon.guessing import guesses
from semparse.grammar.lexicon.listed import Lexicon, Use
from semparse.grammar.lexicon.paradigms import FRACTION, MAX_LETTERS, ONE, OTHER_NUMBERS, Form, Opening, time_lemma
from semparse.grammar.rules import Rule, Word
from semparse.grammar.shapes import lower_cases
from semparse.logic import BUILTINS, Const, Num, Term
from semparse.logic.numbers import exact

OTHER_CLASS = 0.1  # for a lemma that is listed, but not in this class
LOWER_CASE = 0.3  # for a common word that has a capital in mid-sentence
FIRST_NAME = 0.05  # for a name that opens a sentence, and is also a common word
TAGGED = 0.05  # for what a word may be only because a scorer tags it so

_CAPITALISED_KINDS = ["noun", "adjective"]
_NUMBER = re.compile(r"[-+−]?(?:(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+)")
_YEAR = re.compile(r"[1-9]\d{3}")
_TIME = re.compile(r"(?:(?P<dial>[1-9]|1[0-2])|(?P<clock>[01]?\d|2[0-3])):(?P<minutes>[0-5]\d)")
_NAME = re.compile(r"(?:\w'(?=\w\w))?\w+(?:[-&]\w+)*|(?:[^\W\d]\.){2,}")
# An initial; a grade such as A+; a web address or a file's name; a date, a ratio or a section's number; a decade.
_CODE = re.compile(
    r"[A-HJ-Z]\.|[A-Z](?:\+\+?|#)|[A-Z](?:\.[A-Z])+|(?=.*(?:\w@\w|://|\w\w\.[a-z]{2,4}\b|\d:\d|\d[/.]\d+[/.]\d))\w[-\w./:@%#=?&+~]*[\w/]|[#@]\w+|\d+0s"
)
_LETTERS = re.compile(r"(?=.*[^\W\d_])[^\W_]+(?:-[^\W_]+)*")
_KEPT, _LONGEST_CODE = 1 << 12, 200

Entries = tuple[Rule, ...]


class Chain:
    def __init__(self, lexicon: Lexicon, rules: Sequence[Rule]) -> None:
        self.lexicon = lexicon
        self._written: dict[str, dict[str, list[Rule]]] = defaultdict(dict)  # by first word, then by whole spelling
        for rule in rules:
            if rule.word:
                self._written[rule.word.text.partition(" ")[0]].setdefault(rule.word.text, []).append(rule)
        # The words that longer rules name, as in `S -> NP 'and' NP`.
        self.in_rules = {i.text for rule in rules if not rule.word for i in rule.rhs if type(i) is Word}
        for spelling in self.in_rules:
            self._written[spelling.partition(" ")[0]].setdefault(spelling, [])
        self._kinds = [kind for kind in dictionary.BASE_TAGS if self.lexicon.open.get(kind)]
        self.uses = lru_cache(_KEPT)(self.lexicon.uses)
        self.phrases = lru_cache(_KEPT)(self._phrases)
        self.listed = lru_cache(_KEPT)(self._listed)
        self.entries = lru_cache(_KEPT)(self._entries)
        self.tagged = lru_cache(_KEPT)(self._tagged)
        self.guessed = lru_cache(_KEPT)(self._guessed)

    @cached_property
    def words(self) -> frozenset[str]:
        spellings = [spelling for some in self._written.values() for spelling in some]
        return frozenset(" ".join([*spellings, *self.lexicon.spellings()]).split())

    @cached_property
    def attested(self) -> list[str]:
        return list(filter(self.is_attested, self.words))

    def _phrases(self, word: str) -> list[tuple[str, ...]]:
        """The multiword entries that are found under a word."""
        spellings = dict.fromkeys([*self._written.get(word, ()), *self.uses(word)])
        return [tuple(spelling.split()) for spelling in spellings if " " in spelling]

    def _listed(self, spelling: str) -> Entries:
        words = spelling.split(" ")
        uses: Iterable[Use] = dict.fromkeys(use for word in words for use in self.uses(word).get(spelling, ()))
        rules = list(self._written.get(words[0], {}).get(spelling, ()))
        for listing, form in uses:
            if listing not in self.lexicon.spent:
                rules += self.lexicon.entries(
                    listing.family, form, spelling, listing.predicate, listing.weight, listing.place
                )
        return distinct(rules)

    def _uses_of(self, word: str) -> list[Use]:
        """The listed forms that are this word alone, apart from those in `%also`."""
        return [use for use in self.uses(word).get(word, []) if not use[0].additional]

    def lowered(self, token: str) -> str:
        """In lower case, by whichever language's rule gives a listed word: `Irmak` may be `ırmak`."""
        usual, *others = lower_cases(token)
        return next(filter(self.listed, [usual, *others]), usual) if others else usual

    def is_closed(self, word: str) -> bool:
        """Whether it is a function word: one with an entry that the dictionary does not inflect."""
        plain = any(rule.template is None for rule in self._written.get(word, {}).get(word, ()))
        return plain or word in self.in_rules or any(not each.family.kinds for each, _ in self._uses_of(word))

    def is_attested(self, word: str) -> bool:
        """Whether to suggest it. A bundled grammar's spelling rules also make non-words, such as "amazeder"."""
        listings = [each for each, _ in self._uses_of(word)]
        if not listings or self.is_closed(word) or dictionary.is_word(word.lower()):
            return True
        return any(each.head == word or not is_bundled(each.place.source.name) for each in listings)

    def _entries(self, token: str, first: bool) -> Entries:
        """All but guesses. `first` says that a capital may be only the sentence's."""
        lower, rules = self.lowered(token), list(self.listed(token))
        if self.is_closed(token):
            common = self.entries(lower, False) if first and lower != token else ()
            return distinct([*rules, *weighed(common, 1 if self.is_closed(lower) else FIRST_NAME)])
        rules += [*self._numbers(token), *self._times(token)]
        if not rules and is_code(token):
            rules += self.opened("code", token, Const(token.lower().rstrip(".")), 1)
        if lower == token and not is_name(token):
            return distinct([*rules, *self._in_dictionary(token, self._kinds), *self.as_mass(token)])
        common, shouted = self.entries(lower, False) if lower != token else (), token.isupper() and len(token) > 1
        if first or shouted or self.is_closed(lower):
            rules += weighed(common, 1 if first else LOWER_CASE)
        else:
            rules += weighed(self._as_kinds(lower, _CAPITALISED_KINDS), LOWER_CASE)
        if not self.is_closed(lower):
            rules += weighed(self._in_dictionary(token, _CAPITALISED_KINDS), LOWER_CASE)
        if is_name(token) and not (first and self.is_closed(lower) and not shouted):
            weight = self._as_first_name(token) if first and common and not shouted else 1
            rules += self.opened("name", token, constant(token), OTHER_CLASS if self.listed(token) else weight)
        return distinct(rules)

    def _tagged(self, token: str, first: bool, kind: str) -> Entries:
        """What else a token may be if it is in this class, whatever its case and however it is listed."""
        word = self.lowered(token)
        if kind == "name":
            possible = _NAME.fullmatch(token) and not self.is_closed(word if first else token)
            more = list(self.opened(kind, token, constant(token), 1)) if possible else []
        elif self.is_closed(word) and kind != "noun":  # as a mere adverb, "not" or "almost" would lose its force
            more = list(self.entries(word, False))
        else:
            more = [*self.entries(word, False), *self._in_dictionary(word, [kind], listed_too=kind in ("noun", "verb"))]
            known = any(dictionary.inflections(lemma, kind) for lemma in dictionary.lemmas(word))
            if not known and dictionary.lemmas(word) and not self.is_closed(word):
                more += self._guesses(word, [kind], 1)
        usual = {rule.lhs for rule in self.entries(token, first)}
        return distinct(weighed([rule for rule in more if rule.lhs not in usual], TAGGED))

    def _as_first_name(self, token: str) -> float:
        """How likely a common word is to be a name, where its capital says nothing."""
        lower, proper = token.lower(), token in dictionary.lemmas(token)
        if self.is_closed(lower) or self._uses_of(lower) or lower not in dictionary.lemmas(lower):
            return FIRST_NAME if proper else 0
        return 1 if proper else FIRST_NAME

    def as_mass(self, word: str) -> Iterable[Rule]:
        usable = dictionary.is_mass(word) and not self.lexicon.kinds(word) if self.lexicon.open.get("mass") else False
        return self.opened("mass", word, constant(word), 1) if usable else ()

    def _as_kinds(self, word: str, kinds: list[str]) -> Iterator[Rule]:
        places = {each.place for each, _ in self._uses_of(word) if each.family.kinds.intersection(kinds)}
        yield from (rule for rule in self.listed(word) if rule.place in places)
        yield from self._in_dictionary(word, kinds)

    def _in_dictionary(self, word: str, kinds: list[str], listed_too: bool = False) -> Iterator[Rule]:
        for lemma in self.lexicon.stems(word) if self._kinds else ():
            listed = set() if listed_too else self.lexicon.kinds(lemma) | self.lexicon.kinds(lemma.lower())
            # "men" is no noun in its own right once "man" is listed, whatever the dictionary says.
            taken = {form.kind for each, form in self._uses_of(word) if each.head != word == lemma}
            for kind in kinds:
                forms = None if kind in listed | taken else dictionary.inflections(lemma, kind)
                for opening in self.lexicon.open.get(kind, ()) if forms else ():
                    for form in opening.family.paradigm.values():
                        inflected = form.kind == kind and word in form.spellings(lemma)
                        if inflected or _is_plurale_tantum(form, word, lemma):
                            yield from self.made(opening, form, word, constant(lemma), OTHER_CLASS if listed else 1)

    def _numbers(self, token: str) -> Iterator[Rule]:
        digits = _NUMBER.match(token) if len(token) <= MAX_LETTERS else None
        if not digits:
            return
        plain, ending = digits[0].replace(",", "").replace("−", "-"), token[digits.end() :]
        value = exact(plain)
        if not ending:
            barred = [OTHER_NUMBERS if plain == "1" else ONE, *([] if value % 1 else [FRACTION])]
            yield from self.opened("number", token, Num(value), 1, *barred)
        elif plain.isdecimal() and ending.lower() in self.lexicon.endings.get("ordinal", ()):
            yield from self.opened("ordinal", token, Num(value), 1)

    def _times(self, token: str) -> Iterator[Rule]:
        if _YEAR.fullmatch(token):
            yield from self.opened("year", token, Num(int(token)), 1)
        elif time := _TIME.fullmatch(token):
            kind = "dial" if time["dial"] else "clock"
            yield from self.opened(kind, token, time_lemma(int(time[kind]), int(time["minutes"])), 1)

    def _guessed(self, token: str, first: bool) -> Entries:
        """Entries for an unknown word, by its ending: "zorbed" is a verb. A known word has none."""
        word = self.lowered(token)
        if len(word) > MAX_LETTERS or not _LETTERS.fullmatch(word) or not self._kinds:
            return ()
        if self._uses_of(token) or self.listed(token) or self.entries(word, False):
            return ()
        if self.is_closed(word) or dictionary.is_word(word):
            return ()
        named = self.entries(token, first)
        if named and (not token.istitle() or not token.isalpha() or dictionary.lemmas(token)):
            return ()
        kinds = self._kinds if (first or not named) and "-" not in word else _CAPITALISED_KINDS
        rules = self._guesses(word, kinds, OTHER_CLASS if named else 1)
        if not named and any(rule.guess == f"noun {word}" for rule in rules):
            rules += [rule._replace(guess=f"noun {word}") for rule in self.opened("mass", word, constant(word), 1)]
        return distinct(rules)

    def _guesses(self, word: str, kinds: list[str], factor: float) -> list[Rule]:
        return [
            rule._replace(guess=f"{kind} {lemma}")
            for kind, opening, form, lemma, weight in guesses(self.lexicon, word, kinds)
            for rule in self.made(opening, form, word, constant(lemma), weight * factor)
        ]

    def opened(self, kind: str, spelling: str, lemma: Term, weight: float, *barred: str) -> Iterator[Rule]:
        """The entries of a class that is not inflected: those of each form, unless it has a `barred` tag."""
        for opening in self.lexicon.open.get(kind, ()):
            for form in opening.family.paradigm.values():
                if form.tag not in barred and not form.endings:
                    yield from self.made(opening, form, spelling, lemma, weight)

    def made(self, opening: Opening, form: Form, spelling: str, lemma: Term, weight: float) -> Iterator[Rule]:
        return self.lexicon.entries(opening.family, form, spelling, lemma, opening.weight * weight, opening.place)

    def kin(self, word: str) -> list[str]:
        """The forms of each known lemma that a word may be a form of. A guessed word has none: they are no words."""
        listings = [listing for listing, _ in self._uses_of(word)]
        found = [text for each in listings for form in each.family.paradigm.values() for text in each.spellings(form)]
        known = [(kind, lemma) for kind in self._kinds for lemma in dictionary.lemmas(word)]
        lemmas = [(kind, lemma) for kind, lemma in known if dictionary.inflections(lemma, kind)]
        for kind, lemma in lemmas:
            forms = [form for each in self.lexicon.open[kind] for form in each.family.paradigm.values()]
            found += [text for form in forms for text in form.spellings(lemma)]
        return [text for text in dict.fromkeys(found) if " " not in text and self.is_attested(text)]


def constant(word: str) -> Const:
    """The constant for a word. One that is spelt like a built-in gets a `_`: `count_`."""
    name = re.sub(r"[-&]", "_", word.lower().replace(".", ""))
    return Const(f"{name}_" if name in BUILTINS else name)


def _is_plurale_tantum(form: Form, word: str, lemma: str) -> bool:
    """Whether a noun with no other plural is itself spelt like the plural of a word: `clothes`, but not `water`."""
    if form.tag != "NNS" or word != lemma or form.spellings(lemma):
        return False
    return any(form.by_rule(stem) == word and dictionary.lemmas(stem) for stem in form.stems(word))


def is_name(token: str) -> bool:
    """Each part has a capital or a digit, and some part a capital; or it is a code, such as 555-0199."""
    parts = token.split("-")
    if len(parts) > 1 and all(map(str.isdecimal, parts)):
        return True
    if token == token.lower() or ("'" in token and not token.rpartition("'")[2].istitle()):
        return False
    return bool(_NAME.fullmatch(token)) and all(part != part.lower() or re.search(r"\d", part) for part in parts)


def is_code(token: str) -> bool:
    return len(token) <= _LONGEST_CODE and bool(_CODE.fullmatch(token))


def weighed(rules: Iterable[Rule], factor: float) -> Iterable[Rule]:
    return rules if factor == 1 else [rule._replace(weight=_weight(rule) * factor) for rule in rules]


def distinct(rules: Iterable[Rule]) -> Entries:
    """An entry that comes in two ways gives one tree, at the higher weight."""
    kept: dict[object, Rule] = {}
    for rule in rules:
        key = rule.lhs, rule.meaning
        if _weight(rule) > (_weight(kept[key]) if key in kept else 0):
            kept[key] = rule
    return tuple(kept.values())


def _weight(rule: Rule) -> float:
    return 1.0 if rule.weight is None else rule.weight
