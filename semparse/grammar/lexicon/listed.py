"""The words that a grammar lists in families, and the classes that it opens.

Words are indexed by lemma, and are inflected only when a spelling is looked up: the spelling rules and the dictionary
say which lemmas it might come from. So loading costs the same for each word, however large its family.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from semparse.grammar.factors import Factors, scaled
from semparse.grammar.features import Value
from semparse.grammar.lexicon import dictionary
from semparse.grammar.lexicon.paradigms import (
    FORM,
    LEMMA,
    ONE,
    Family,
    FamilyLine,
    Form,
    Listing,
    Opening,
    for_form,
    product,
    time_lemma,
)
from semparse.grammar.rules import Rule, Word
from semparse.logic import Const, Num, Term, substitute
from semparse.logic.marks import marked
from semparse.source import Place, straight

Use = tuple[Listing, Form]
_Template = tuple[Value, Term | None, float | None]  # the category, meaning and weight of a line for one form


class Lexicon:
    def __init__(self) -> None:
        self.listings: list[Listing] = []
        self.spent: set[Listing] = set()  # those that are among the grammar's rules, to be dropped or overridden
        self.open: dict[str, list[Opening]] = {}
        self.endings: dict[str, tuple[str, ...]] = {}
        self.quoted: dict[Term, Term] = {}  # what each indexical becomes inside quotation marks
        self.repairs = False
        self.real_words = False  # whether one of those is repaired too, where nothing parses
        self.long_word = 0  # if above 0, only a word of so many letters is repaired, and only to a near listed one
        self.definitions: Mapping[Term, Term] = {}
        self.factors: Factors = {}
        self.forms: list[Form] = []  # of every paradigm, as written
        self.chains: list[Form] = []  # the forms that chain those
        self._templates: dict[tuple[FamilyLine, Form], _Template] = {}

    def add(self, listing: Listing) -> None:
        self.listings.append(listing)
        if (by_word := vars(self).get("_by_word")) is not None:
            _index(listing, by_word)

    @cached_property
    def _by_word(self) -> dict[str, list[Listing]]:
        """It is made when first needed, which for a grammar that spells out all its words may be never."""
        by_word: dict[str, list[Listing]] = {}
        for listing in self.listings:
            _index(listing, by_word)
        return by_word

    @property
    def lines(self) -> list[FamilyLine]:
        """Of the families that have words."""
        families = [each.family for each in self.listings]
        families += [each.family for some in self.open.values() for each in some]
        return [line for family in dict.fromkeys(families) for line in family.lines]

    @property
    def weighted(self) -> bool:
        weighable: list[Listing | FamilyLine | Form] = [*self.listings, *self.lines, *self.forms]
        return any(self.open.values()) or any(each.weight is not None for each in weighable)

    @cached_property
    def phrase_words(self) -> set[str]:
        """The words of multiword lemmas that are never inflected."""
        return {word for each in self.listings for word in (each.before + each.after).split()}

    @cached_property
    def unusual(self) -> list[str]:
        """The words with a capital or a curly apostrophe, which may be typed without."""
        return [word for word in [*self._by_word, *self.phrase_words] if word != straight(word).lower()]

    def stems(self, spelling: str) -> list[str]:
        """All that might be its lemma, and much that is not."""
        found = [spelling]
        for form in (*self.forms, *self.chains):
            found += form.stems(spelling)
        if any(form.kind for form in self.forms):
            found += dictionary.lemmas(spelling)
        return list(dict.fromkeys(found))

    def uses(self, word: str) -> dict[str, list[Use]]:
        """The listed forms that are this word, or that have it as their head, by their whole spelling."""
        found = defaultdict(list)
        near = dict.fromkeys(listing for stem in self.stems(word) for listing in self._by_word.get(stem, ()))
        for listing in near:
            for form in listing.family.paradigm.values():
                for spelling in listing.spellings(form):
                    if word in spelling.split():
                        found[spelling].append((listing, form))
        return found

    def spend(self, spellings: Iterable[str]) -> set[Listing]:
        """Takes the listings with any of these forms out of lookup. Their lemmas still get no open entries."""
        found = {listing for text in spellings for word in text.split() for listing, _ in self.uses(word).get(text, ())}
        self.spent |= found
        return found

    def kinds(self, lemma: str) -> set[str]:
        """The dictionary's classes in which a lemma is listed, by itself."""
        alone = [each for each in self._by_word.get(lemma, ()) if each.head == lemma and not each.before + each.after]
        return {kind for each in alone if not each.additional for kind in each.family.kinds}

    def entries(
        self, family: Family, form: Form, spelling: str, predicate: Term, weight: float | None, place: Place
    ) -> Iterator[Rule]:
        """What a family gives to one form of one word."""
        for line in family.lines:
            if form in line.forms:
                yield self._entry(line, form, spelling, predicate, weight, place)

    def _entry(
        self, line: FamilyLine, form: Form, spelling: str, predicate: Term, weight: float | None, place: Place
    ) -> Rule:
        category, meaning, own_weight = self._templates.get((line, form)) or self._template(line, form)
        literal = type(predicate) is Const and predicate.quoted  # a world's value, however it is spelt
        if self.definitions and not literal:
            predicate = self.definitions.get(predicate, predicate)
        meaning = predicate if meaning is LEMMA else meaning and substitute(meaning, {LEMMA: predicate})
        weight = own_weight if weight is None else product(own_weight, weight)
        entry = Rule(category, (Word(spelling),), place, weight, meaning, "", line.place)
        return scaled(entry, self.factors, True) if self.factors else entry

    def _template(self, line: FamilyLine, form: Form) -> _Template:
        meaning = line.meaning and substitute(line.meaning, {FORM: form.meaning or FORM})
        if meaning and self.definitions:
            meaning = marked(substitute(meaning, self.definitions))
        category, weight = for_form(line.category, form.features), product(line.weight, form.weight)
        self._templates[line, form] = category, LEMMA if meaning == LEMMA else meaning, weight
        return self._templates[line, form]

    def define(self, definitions: Mapping[Term, Term]) -> None:
        self.definitions, self._templates = definitions, {}

    def spelt_out(self, listings: Iterable[Listing]) -> Iterator[Rule]:
        """Every entry of some listed words."""
        for each in listings:
            predicate = each.predicate
            for line in each.family.lines:
                for form in line.forms:
                    for spelling in each.spellings(form):
                        yield self._entry(line, form, spelling, predicate, each.weight, each.place)

    def meaningful(self) -> list[Rule]:
        """An entry that has a meaning, if any has."""
        lines = [line for line in self.lines if line.written and line.forms][:1]
        return [self._entry(line, line.forms[0], "", LEMMA, None, line.place) for line in lines]

    def samples(self, most: int) -> Iterator[Rule]:
        """The entries of each family's first words. An open family that lists none has one made up, named for it."""
        members: dict[Family, list[Listing]] = defaultdict(list)
        for listing in self.listings:
            kept = members[listing.family]
            if listing not in self.spent and listing.weight != 0:
                kept.append(listing)
        sizes, share = sorted(map(len, members.values())), most
        for i, size in enumerate(sizes):  # small families leave more for the large
            share = max(1, most // (len(sizes) - i))
            most -= min(size, share)
        yield from self.spelt_out(listing for some in members.values() for listing in some[:share])
        for kind, openings in self.open.items():
            for family, weight, place in openings:
                for form in () if members.get(family) else family.paradigm.values():
                    spelling, lemma = self._example(kind, form)
                    yield from self.entries(family, form, spelling, lemma, weight, place)

    def _example(self, kind: str, form: Form) -> tuple[str, Term]:
        if kind in ("number", "ordinal"):
            number = 1 if form.tag == ONE else 2
            return f"{number}{self.endings.get(kind, [''])[0]}", Num(number)
        if kind == "year":
            return "1990", Num(1990)
        if kind in ("dial", "clock"):
            return f"{(hour := 8 if kind == 'dial' else 20)}:30", time_lemma(hour, 30)
        lemma = kind + self.endings.get(kind, [""])[0]
        return kind.title() if kind == "name" else next(iter(form.spellings(lemma)), lemma), Const(lemma)

    def spellings(self, beginning: str = "") -> Iterator[str]:
        """Of the forms of every listed lemma that begins so."""
        for each in self.listings:
            if each.head.startswith(beginning) and each not in self.spent:
                for form in dict.fromkeys(form for line in each.family.lines for form in line.forms):
                    yield from each.spellings(form)


def _index(listing: Listing, by_word: dict[str, list[Listing]]) -> None:
    """Under its head, and each irregular form's words."""
    irregular = [word for key, text in listing.given.items() if key != "lemma" for word in text.split()]
    for word in dict.fromkeys([listing.head, *irregular]):
        by_word.setdefault(word, []).append(listing)
