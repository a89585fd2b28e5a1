"""A question's word lattice: the entries that the grammar lists, and the spans that name a header or a value."""

from __future__ import annotations

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise
from string import ascii_lowercase
from typing import NamedTuple

from semparse.grammar.categories import name_of
from semparse.grammar.lexicon import dictionary, repair
from semparse.grammar.lexicon.chain import Chain, distinct, weighed
from semparse.grammar.rules import Match, Rule
from semparse.logic import Const, Num, Term
from semparse.logic.numbers import exact
from semparse.query.catalog import Attribute
from semparse.query.index import SchemaIndex
from semparse.query.spelling import graded, header_words, is_word, lemmas, nouns
from semparse.query.weights import Weights
from semparse.world.tables.headers import WORDS

_TOKEN = re.compile(
    r"""(?<!\w)(?:(?:``|''|["“”])\s*(?P<double>[^"“”]+?)\s*(?:''|["“”])|['‘’`](?P<single>\S(?:.*?\S)??)['‘’`](?!\w))
    |(?P<date>\d{4}[-/]\d\d?[-/]\d\d?(?:[ T]\d\d:\d\d(?::\d\d)?)?|\d\d?/\d\d?/\d{4})
    |(?P<number>(?:(?<![\w)])[-−])?(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,100})(?:\.\d{1,100})?|(?<!\w)\.\d{1,100})
    |[qQ](?=[1-4]\b)|[^\W_]+?(?=n['’]t\b)|n['’]t\b|['’](?:s|re|d)\b|[^\W_]+|[<>!=]=|<>|[^\s_]""",
    re.VERBOSE,
)
_MOST_HEADER_WORDS, _MOST_VALUE_WORDS = 6, 16
_FEW = 20  # values, in a column of categories
_SHORT_WORD = 5  # letters
_LIKELY_TYPO, _POSSIBLE_TYPO = 0.01, 0.002  # the least chance of one that is mended, in a short word and in another
_LONGER = 1.5  # for each word of a name, against readings of its parts
_UNLISTED = 0.01  # for a text that no sampled cell has
_PARTICIPLE = 0.3  # for one that is taken as a noun
_OVERRIDDEN = 0.1
_SILENT = "Silent"  # the category of words that are passed over
_UNITS = {word: unit[0] for unit in (*WORDS["units"], *WORDS["currencies"]) for word in unit}
_ADJECTIVES = {word for scale in WORDS["scales"] for word in (*scale["more"], *scale["less"])}


class Token(NamedTuple):
    text: str
    kind: str  # "quoted", "date", "number", or "" for a word or a mark
    start: int
    end: int

    @property
    def word(self) -> str:
        return self.text.lower().replace("’", "'")


class Wording(NamedTuple):
    """What the features of a whole query need to know of its sentence."""

    words: list[str]
    listed: set[str]
    """Those that the grammar knows."""
    spans: list[tuple[str, str]]
    """The texts that are just a header ("name"), or a value that is "marked", "common" in its column, or "rare"."""


def tokenised(sentence: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(sentence):
        kind = "quoted" if found.lastgroup in ("double", "single") else found.lastgroup or ""
        yield Token(found[found.lastgroup or 0], kind, *found.span())


class QuestionLattice:
    """`unknown` has the words that neither the grammar nor the tables know."""

    def __init__(self, sentence: str, chain: Chain, index: SchemaIndex, weights: Weights) -> None:
        self._sentence, self._chain, self._index, self._weights = sentence, chain, index, weights
        self.repairs: dict[str, str] = {}
        self._all = list(map(self._mended, tokenised(sentence)))
        self._kept = [token for at, token in enumerate(self._all) if not self._is_silent(at)]
        self.tokens = tuple("_".join(token.text.split()) for token in self._kept)
        self._rules: dict[tuple[int, int], list[Rule]] = defaultdict(list)
        self._spellings: dict[tuple[int, int], tuple[str, ...]] = {}
        self._add_listed()
        listed = self._covered(span for span in self._spellings if self._rules[span] or self._spellings[span])
        words = [word for token in self._kept for word in token.text.split()]
        self.wording = Wording(words, {self._kept[at].word for at in listed}, [])
        self._add_headers()
        self._add_values()
        self.unknown: list[str] = []
        self._add_unlisted()

    @property
    def matches(self) -> list[Match]:
        spans = dict.fromkeys([*self._rules, *self._spellings])
        return [Match(*span, distinct(self._rules[span]), self._spellings.get(span, ())) for span in spans]

    def _is_marked(self, token: Token) -> bool:
        """Whether quotes or a capital in mid-sentence set it off."""
        opens = not self._sentence[: token.start].strip(" \"'") or self._sentence[: token.start].rstrip()[-1] in ".?!"
        return token.kind == "quoted" or (token.text != token.text.lower() and not (opens and token.text.istitle()))

    def _is_silent(self, at: int) -> bool:
        token = self._all[at]
        before, after = (self._all[each] if 0 <= each < len(self._all) else None for each in (at - 1, at + 1))
        if token.text == "-" and before and after:  # a hyphen
            is_glued = before.end == token.start and token.end == after.start and after.text[0].isalnum()
            return is_glued and not (before.kind and after.kind)
        if token.kind or not any(name_of(rule.lhs) == _SILENT for rule in self._chain.listed(token.word)):
            return False
        if token.word == WORDS["definite"] and after and self._is_numeral(after):  # "the 3 books" counts nothing
            return False
        if len(token.text) == 1:  # "grade A", "the letter a in"
            ends = not after or (after.word in (*".,?!;)", *WORDS["function_words"]) and after.kind != "quoted")
            return not self._is_marked(token) and not ends
        return not (self._is_marked(token) and self._index.values.matches(token.text))

    def _is_numeral(self, token: Token) -> bool:
        rules = self._chain.listed(token.word)
        return (token.kind == "number" and len(token.text) < 4) or any(name_of(rule.lhs) == "Numeral" for rule in rules)

    def _open(self, kind: str, start: int, end: int, lemma: Term, weight: float = 1) -> None:
        self._rules[start, end] += self._chain.opened(kind, " ".join(self.tokens[start:end]), lemma, weight)

    def _mended(self, token: Token) -> Token:
        """A typo of one of the grammar's words or the headers', where the tables have nothing like it."""
        word, index = token.word, self._index

        def is_known(meant: str) -> bool:
            return is_word(meant) and (meant in self._chain.words or "same" in index.headers.related(meant).values())

        if token.kind or len(word) < 3 or not word.isalpha() or is_word(word) or word in self._chain.words:
            return token
        if (
            word in _UNITS
            or word in self._chain.in_rules
            or index.headers.related(word)
            or index.values.matches(word)
            or self._is_marked(token)
        ):
            return token
        for (meant,), chance in repair.near_misses(word, is_known, ascii_lowercase)[:1]:
            if chance >= (_LIKELY_TYPO if len(word) <= _SHORT_WORD else _POSSIBLE_TYPO):
                self.repairs[token.text] = meant
                return token._replace(text=meant)
        return token

    def _is_in_address(self, token: Token) -> bool:
        """Whether it is the dot of `example.com`, which ends no sentence."""
        return token.start > 0 and bool(re.fullmatch(r"\w\.[a-z]", self._sentence[token.start - 1 : token.end + 1]))

    def _add_listed(self) -> None:
        chain = self._chain
        words = ["" if token.kind == "quoted" or self._is_in_address(token) else token.word for token in self._kept]
        phrases = {phrase for word in words for phrase in chain.phrases(word)} | {(word,) for word in words if word}
        for phrase in sorted(phrases):
            for start in (at for at in range(len(words)) if tuple(words[at : at + len(phrase)]) == phrase):
                span, spelling = (start, start + len(phrase)), " ".join(phrase)
                named = start > 0 and any(not each.features for each in self._index.headers.matches(phrase))
                for rule in chain.listed(spelling):  # a word that the tables have is unlikely to mean nothing
                    self._rules[span] += weighed([rule], _OVERRIDDEN if named and not rule.meaning else 1)
                self._spellings[span] = tuple(chain.in_rules & {spelling})
        for at, token in enumerate(self._kept):
            inner = next(tokenised(token.text)) if token.kind == "quoted" else token
            if inner.text == token.text and inner.kind == "number":
                self._open("number", at, at + 1, Num(exact(token.text.replace(",", "").replace("−", "-"))))
            elif inner.text == token.text and inner.kind == "date":
                self._open("date", at, at + 1, Const(token.text, True))
            is_setting = any(nouns(words[at]) & nouns(part) for part in header_words(self._index.catalog.name))
            if is_setting and all(each.unmet for each in self._index.headers.matches((words[at],))):
                self._open("table", at, at + 1, Const(words[at]))
            if words[at] in _UNITS and not (words[at] == "s" and _is_decade(self._kept[at - 1])):
                self._open("unit", at, at + 1, Const(_UNITS[words[at]]))
            own = [each for each in graded(words[at]) if self._index.headers.matches((each,))]  # "windiest"
            for lemma in _ADJECTIVES.intersection([words[at], *chain.lexicon.stems(words[at])]) or own:
                for opening in chain.lexicon.open.get("adjective", ()):
                    for form in opening.family.paradigm.values():
                        if words[at] in form.spellings(lemma):
                            self._rules[at, at + 1] += chain.made(opening, form, words[at], Const(lemma), 1)

    def _spans(self, most: int) -> Iterator[tuple[int, int]]:
        size = len(self._kept)
        return ((start, end) for start in range(size) for end in range(start + 1, min(size, start + most) + 1))

    def _add_headers(self) -> None:
        for start, end in self._spans(_MOST_HEADER_WORDS):
            tokens = self._kept[start:end]
            if not (tokens[0].text[:1].isalnum() and tokens[-1].text[-1:].isalnum()):
                continue
            if any(self._is_cut(*pair) for pair in pairwise(tokens)):
                continue
            words = tuple(word for each in tokens if each.text not in "-/." for word in each.word.split())
            if end - start == 1 and (shared := self._with_shared_head(start)):
                self._open("column", start, end, Const(" ".join(shared), True), _LONGER)
            if not (found := self._index.headers.matches(words)) or all(each.kind == "number" for each in tokens):
                continue
            lemma = Const(" ".join(words), True)
            weight = math.exp(max(self._weights.score(each.features) for each in found) / 2) * _LONGER ** (end - start)
            is_participle = len(words) == 1 and words[0].endswith("ed") and lemmas(words[0]) != nouns(words[0])
            self._open("column", start, end, lemma, weight * (_PARTICIPLE if is_participle else 1))
            if any(not each.features for each in found):
                self.wording.spans.append((lemma.name, "name"))
            if any(isinstance(each.target, Attribute) and each.target.truths for each in found):
                self._open("flag", start, end, lemma, weight)
            if any(dictionary.inflections(each, "verb") for each in dictionary.lemmas(words[0])):
                inflected = not any(dictionary.inflections(each, "noun") for each in dictionary.lemmas(words[0]))
                if len(words) == 1 or words[-1] in WORDS["function_words"] or inflected:
                    self._open("action", start, end, lemma, weight * (1 if inflected else 0.3))

    def _is_cut(self, token: Token, following: Token) -> bool:
        """Whether a silent word begins another phrase between them: "the stores the chain has"."""
        return (
            token.word not in WORDS["function_words"] and self._sentence[token.end : following.start].strip().isalpha()
        )

    def _with_shared_head(self, at: int) -> tuple[str, ...]:
        """The whole name of the first of two columns: "first and last name", "start, middle and end dates"."""
        word, *rest = (each.word for each in self._kept[at : at + _MOST_HEADER_WORDS + 1])
        heads = rest[2:] if rest and rest[0] in WORDS["list_words"] and word not in WORDS["function_words"] else []
        for before, head in zip(rest[1:], heads, strict=False):
            if all(any(not each.unmet for each in self._index.headers.matches((w, head))) for w in (word, before)):
                return word, head
        return ()

    def _texts(self, start: int, end: int) -> Iterator[str]:
        """What was typed over a span, and the same with a silent word before it: "The Salt Road"."""
        first, last = self._kept[start], self._kept[end - 1]
        if first.kind == "quoted" or last.kind == "quoted":
            yield from [first.text] if first is last else []
            return
        if (at := self._all.index(first)) and (start == 0 or self._kept[start - 1] is not self._all[at - 1]):
            yield self._sentence[self._all[at - 1].start : last.end]
        yield self._sentence[first.start : last.end]

    def _add_values(self) -> None:
        for start, end in self._spans(_MOST_VALUE_WORDS):
            tokens = self._kept[start:end]
            plain = not any(map(self._is_marked, tokens)) and all(self._is_function_word(each) for each in tokens)
            for text in () if plain else self._texts(start, end):
                found = self._index.values.matches(text)
                if not (text[0].isalnum() and text[-1].isalnum()) and tokens[0].kind != "quoted":
                    found = [each for each in found if each.how in ("exact", "case")]
                if found:
                    best = max(self._weights.score([f"value:{each.how}"]) for each in found)
                    weight = math.exp(best / 2) * _LONGER ** (end - start) * (2 if self._is_marked(tokens[0]) else 1)
                    self._open("value", start, end, Const(text, True), weight)
                    if plain_ones := [
                        each.attribute for each in found if each.how in ("exact", "case") and not each.attribute.truths
                    ]:
                        is_common = any(len(each.sample) <= _FEW and not each.unique for each in plain_ones)
                        kind = "marked" if self._is_marked(tokens[0]) else "common" if is_common else "rare"
                        self.wording.spans.append((text.lower(), kind))
                    break

    def _is_function_word(self, token: Token) -> bool:
        return token.word in WORDS["function_words"] or (len(token.text) == 1 and not token.kind)

    def _add_unlisted(self) -> None:
        """Names and unknown words may be texts that were not sampled, or parts of texts."""
        valued = self._covered(span for span, some in self._rules.items() if any(_is_value(rule) for rule in some))
        known = self._covered(
            span for span in {*self._rules, *self._spellings} if self._rules[span] or self._spellings.get(span)
        )
        loose = [at not in valued and (at not in known or self._is_marked(each)) for at, each in enumerate(self._kept)]
        for start, end in self._spans(_MOST_HEADER_WORDS):
            marked = all(loose[at] or self._is_marked(self._kept[at]) for at in range(start, end))
            is_glued = all(a.end == b.start for a, b in pairwise(self._kept[start:end]))  # example.org
            is_address = end - start > 2 and self._is_in_address(self._kept[end - 2])
            if (
                (marked or (is_glued and loose[start] and (loose[end - 1] or is_address))) and any(loose[start:end])
            ) or (end - start == 1 and self._kept[start].text.isalpha() and len(self._kept[start].text) == 1):
                for text in list(self._texts(start, end))[-1:]:
                    weight = 1 if self._kept[start].kind == "quoted" else _UNLISTED * _LONGER ** (end - start)
                    self._open("value", start, end, Const(text, True), weight)
        runs = groupby(enumerate(self._kept), lambda each: each[0] not in known and each[1].kind != "quoted")
        self.unknown = [" ".join(token.text for _, token in run) for is_unknown, run in runs if is_unknown]

    @staticmethod
    def _covered(spans: Iterable[tuple[int, int]]) -> set[int]:
        return {at for start, end in spans for at in range(start, end)}


def _is_decade(token: Token) -> bool:
    return len(token.text) == 4 and token.text.endswith("0")


def _is_value(rule: Rule) -> bool:
    return name_of(rule.lhs) == "Value"
