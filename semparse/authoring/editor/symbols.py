"""A grammar's symbol table: its names and where each is defined, from the statements that the loader could read.

So a broken line costs only its own names, and a meaning keeps the `%define`d names that make it readable.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cached_property
from itertools import islice

from semparse.authoring.check.backbone import categories, label
from semparse.authoring.check.findings import defined_at, pointing
from semparse.authoring.check.meanings import formulas
from semparse.authoring.check.misspellings import Census
from semparse.authoring.editor.occurrences import NameOccurrence, SymbolKind
from semparse.errors import SemparseError
from semparse.grammar import Rule, Word
from semparse.grammar.ccg_reader import CcgReader
from semparse.grammar.features import GAP, NAME, TAGS, Struct, Value
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.loader import Loader
from semparse.grammar.normal_form import as_struct
from semparse.logic import Const, Term, subterms
from semparse.source import Place

Places = Mapping[str, list[Place]]


class SymbolTable:
    """Its tables are made when they are first asked for, so that little has to pass between processes."""

    def __init__(self, loader: Loader) -> None:
        self.ccg = isinstance(loader.reader, CcgReader)
        self.aliases = loader.reader.names | loader.reader.templates if isinstance(loader.reader, CcgReader) else {}
        self.rules = [rule for rule in loader.draft.rules if isinstance(rule, Rule)]
        self.families, self.paradigms = loader.families.families, loader.families.paradigms
        self.lexicon, self.definitions = loader.families.lexicon, loader.definitions
        self.declarations, self.declared = loader.features.declarations, loader.features.declared
        self.types, self.variables = loader.types, list(loader.features.variables)

    def names(self, kind: SymbolKind, feature: str = "") -> Collection[str]:
        if kind == "value":
            return self.values(feature)
        if kind == "feature":
            return self.declared.keys() | self._used(kind).keys()
        return self._places[kind] if kind in self._places else self._used(kind)

    def values(self, feature: str) -> list[str]:
        """Of one feature; or, for none, those that may be written bare."""
        if not feature:
            return [value for values in self.declared.values() for value in values]
        return self.declared.get(feature) or [name for name in self._census.values.get(feature, ()) if name[0] != "$"]

    def owners(self, symbol: NameOccurrence) -> list[str]:
        """The features that a value may belong to."""
        features = [symbol.feature] if symbol.feature else self.declared
        return [feature for feature in features if symbol.name in self.values(feature)]

    def resolve(self, symbol: NameOccurrence) -> NameOccurrence | None:
        """With the one kind that its name has, if the grammar knows it."""
        for kind in symbol.kinds:
            if self.entries(symbol.name) if kind == "word" else symbol.name in self.names(kind, symbol.feature):
                return symbol._replace(kinds=(kind,))
        return None

    def is_same(self, written: NameOccurrence, symbol: NameOccurrence) -> bool:
        """Whether a name that is spelt like a resolved one stands for it."""
        if symbol.kinds[0] not in written.kinds:
            return False
        if symbol.kinds == ("value",):
            return not set(self.owners(written)).isdisjoint(self.owners(symbol))
        same = written if len(written.kinds) == 1 else self.resolve(written)
        return bool(same and same.kinds == symbol.kinds)

    def places(self, symbol: NameOccurrence) -> list[Place]:
        """Where a resolved name is defined, or, if it needs no definition, first used."""
        name, kind = symbol.name, symbol.kinds[0]
        if kind == "word":
            rules = self.entries(name)
            found = [rule.place if self.ccg or rule.template else pointing(rule.place, name) for rule in rules]
        elif kind == "value":
            found = [
                pointing(place, name)
                for feature in self.owners(symbol)
                for place in self._places["feature"].get(feature) or self._census.values[feature][name][:1]
            ]
        elif kind == "category" and not self.ccg:
            made = (defined_at(place, name) for place in self._places[kind][name])
            found = [place for place in made if place.source.text.startswith(name, place.offset)]
            found = found or self._places[kind][name]
        else:
            found = self._places.get(kind, {}).get(name) or [_first_use(name, self._used(kind)[name])]
        return list(dict.fromkeys(found))

    def entries(self, word: str) -> list[Rule]:
        """The rules that have a word, and the entries that families and open classes make for it."""
        word = " ".join(word.replace("* ", " ").split()) if word != "*" else word
        found, chain = [rule for rule in self._by_word.get(word, ()) if not rule.word], self._vocabulary.chain
        found += chain.entries(word, False) if word.islower() else chain.listed(word)
        found = found or [*self.lexicon.spelt_out(each for each in self.lexicon.listings if each.head == word)]
        return found or self._in_sentence(word)

    def _in_sentence(self, word: str) -> list[Rule]:
        """As a sentence would take it: in another case, in parts, or by a guess."""
        try:
            lattice = next(self._vocabulary.lattices(word))
        except (SemparseError, StopIteration):
            return []
        matches = [match for match in self._vocabulary.matches(lattice) if match.end <= lattice.ends[0]]
        in_rules = [rule for match in matches for each in match.spellings for rule in self._by_word[each]]
        return [rule for match in matches for rule in match.rules] + in_rules

    @cached_property
    def _vocabulary(self) -> OpenVocabulary:
        return OpenVocabulary(self.lexicon, self.rules)

    @cached_property
    def _by_word(self) -> dict[str, list[Rule]]:
        found = defaultdict(list)
        for rule in self.rules:
            for item in rule.rhs:
                if type(item) is Word:
                    found[item.text].append(rule)
        return found

    @cached_property
    def by_head(self) -> dict[str, list[Rule]]:
        found = defaultdict(list)
        for rule in () if self.ccg else self.rules:
            found[self.name_of(rule.lhs)].append(rule)
        return found

    def name_of(self, category: Value) -> str:
        """`VP/NP` is a name of its own in a plain grammar, and a VP with a gap among features."""
        return label(as_struct(category) if self._has_features else category)

    @cached_property
    def _has_features(self) -> bool:
        return any(type(rule.lhs) is not str for rule in self.rules)

    @cached_property
    def _places(self) -> dict[str, Places]:
        """By kind, the places where names are defined. An undeclared feature has none."""
        kinds = "category", "feature", "family", "paradigm", "form", "rule", "definition"
        found: dict[str, dict[str, list[Place]]] = {kind: defaultdict(list) for kind in kinds}
        for kind, name, place in self.declarations:
            found[kind][name].append(place)
        for name, (_, place) in self.definitions.items():
            found["definition"][name].append(place)
        for rule in self.rules:
            if rule.name:
                found["rule"][rule.name].append(rule.place)
        for name, rules in self.by_head.items():
            found["category"][name] += [rule.place for rule in rules]
        for family in () if self.ccg else self.families.values():
            for line in family.lines:
                found["category"][self.name_of(line.category)].append(line.place)
        return {kind: dict(places) for kind, places in found.items()}

    def outline(self, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, str, Place]]:
        """The kind, name and first place of all that is defined in the file that is wanted."""
        for kind, names in self._places.items():
            for name, places in names.items() if kind != "form" else ():
                for place in islice((place for place in places if is_wanted(place.source.name)), 1):
                    yield kind, name, defined_at(place, name) if kind == "category" and not self.ccg else place

    def _used(self, kind: SymbolKind) -> Places:
        """The names that need no declaration."""
        if kind == "feature":
            return {
                name: places for name, places in self._census.features.items() if name not in (NAME, GAP, TAGS, "$")
            }
        return self._predicates if kind == "predicate" else self._census.values.get(TAGS, {}) if kind == "tag" else {}

    @cached_property
    def _census(self) -> Census:
        written = [(each, rule.place) for rule in self.rules for each in categories(rule) if type(each) is not str]
        written += [(line.category, line.place) for family in self.families.values() for line in family.lines]
        forms = [place for kind, _, place in self.declarations if kind == "form"]
        named = [(name, place) for kind, name, place in self.declarations if kind == "category"]
        written[:0] = [(self.aliases[name], place) for name, place in named]
        written += [
            (Struct(dict(form.features)), place) for form, place in zip(self.lexicon.forms, forms, strict=False)
        ]
        return Census(written)

    @cached_property
    def _predicates(self) -> Places:
        found: dict[str, list[Place]] = {}
        terms: dict[Term, Place] = {}
        for term, place in [
            *[(listing.predicate, listing.place) for listing in self.lexicon.listings],
            *[(term, rule.place) for rule in self.rules for term in formulas(rule)],
            *[(line.meaning, line.place) for each in self.families.values() for line in each.lines if line.meaning],
            *self.definitions.values(),
        ]:
            terms.setdefault(term, place)
        for term, place in terms.items():
            for part in subterms(term):
                if type(part) is Const and not part.quoted:
                    found.setdefault(part.name, [place])
        return found


def _first_use(name: str, uses: list[Place]) -> Place:
    """A line may use a name by way of a `::` name, without spelling it."""
    places = (pointing(place, name) for place in uses)
    return next((place for place in places if place.source.text.startswith(name, place.offset)), uses[0])
