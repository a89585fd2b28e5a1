"""Typos in features, values and tags. A missing feature unifies with anything, so a typo switches agreement off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from semparse.authoring.check.backbone import ANY, categories, label
from semparse.authoring.check.findings import Finding, pointing, warning, written_at
from semparse.chart.steps import Memo
from semparse.grammar import RuleSet
from semparse.grammar.features import GAP, NAME, TAGS, Compound, Struct, Value
from semparse.source import Place

_UNNAMED = {NAME, GAP, TAGS}
_MAX_VALUES = 20  # a feature with more holds words, and words are often a letter apart


class Speller:
    """Finds the known names within one edit of another, by an index of their one-letter deletions.

    It is stricter than `errors.suggest`, since here likeness is evidence of a typo.
    """

    def __init__(self, known: Iterable[str]) -> None:
        self.known = list(known)
        self._by_initial = defaultdict(list)
        for number, name in enumerate(self.known):
            self._by_initial[name.casefold()[:1]].append(number)
        self._filed = Memo(self._file)  # most grammars need few initials, or none

    def _file(self, initial: str) -> dict[str, list[int]]:
        filed = defaultdict(list)
        for number in self._by_initial[initial]:
            for key in _shortened(self.known[number]):
                filed[key].append(number)
        return filed

    def near(self, name: str) -> Iterator[str]:
        """In order, the known names that differ only in case, or by one letter added, lost, changed or swapped."""
        keys, files = _shortened(name), [self._filed[initial] for initial in name.casefold()[:2]]
        numbers = sorted({number for filed in files for key in keys for number in filed.get(key, ())})
        near = map(self.known.__getitem__, numbers)
        return (other for other in near if other != name and _is_typo(name.casefold(), other.casefold()))

    def meant(self, name: str) -> str | None:
        return next(self.near(name), None)

    def fix(self, name: str, otherwise: str) -> str:
        """The advice `otherwise`, after the name that was probably meant, if there is one."""
        meant = self.meant(name)
        return f"write {meant}, or {otherwise}" if meant else otherwise


def _shortened(name: str) -> set[str]:
    name = name.casefold()
    return {name[:at] + name[at + 1 :] for at in range(len(name) + 1)}


def _is_typo(a: str, b: str) -> bool:
    if a[:1] != b[:1]:  # first letters are seldom mistyped, and often all that tells two names apart
        return a[:2] == b[1::-1] and a[2:] == b[2:]
    same = next((i for i, (x, y) in enumerate(zip(a, b, strict=False)) if x != y), min(len(a), len(b)))
    x, y = a[same:], b[same:]
    if x[:1].isdigit() or y[:1].isdigit():  # numbered names are meant to differ
        return False
    if len(x) != len(y):
        return min(len(a), len(b)) > 1 and (x[1:] == y or y[1:] == x)
    return x == y or (x[:2] == y[1::-1] and x[2:] == y[2:]) or (len(a) > 2 and x[1:] == y[1:])


class Census:
    """Where each feature and value is written. A family's line counts once, however many words it has."""

    def __init__(self, written: Iterable[tuple[Value, Place]]) -> None:
        self.uses: dict[tuple[str, object], list[Place]] = defaultdict(list)  # by feature and atom, if it has one
        self.together: dict[str, set[tuple[str, ...]]] = defaultdict(set)  # the features of the structures with each
        for category, place in dict.fromkeys(written):
            self.add(category, place)
        self.features: dict[str, list[Place]] = defaultdict(list)
        self.values: dict[str, dict[str, list[Place]]] = defaultdict(dict)
        for (feature, value), places in self.uses.items():
            self.features[feature] += places
            if type(value) is str and value[0] not in "'\"":
                self.values[feature][value] = places

    def add(self, value: Value, place: Place) -> None:
        if type(value) is Struct:
            names = tuple(value.features)
            for feature, inner in value.features.items():
                self.together[feature].add(names)
                if type(inner) is str:
                    self.uses[feature, inner].append(place)
                elif isinstance(inner, frozenset):
                    for tag in inner:
                        self.uses[feature, tag].append(place)
                else:
                    self.uses[feature, None].append(place)
                    self.add(inner, place)
        elif type(value) is Compound:
            for item in value.items:
                self.add(item, place)


def find(grammar: RuleSet) -> Iterator[Finding]:
    if grammar.ground:
        return
    census = Census((each, written_at(rule)) for rule in grammar.rules for each in categories(rule))
    misspelt = list(_features(grammar, census))
    yield from misspelt
    yield from _values(grammar, census)
    if not grammar.ccg:
        yield from _never_given(grammar, {finding.subject for finding in misspelt})


class _RankedSpeller(Speller):
    """Some names, by how often they are used. Those that are `certain` come first."""

    def __init__(self, uses: dict[str, list[Place]], certain: list[str]) -> None:
        super().__init__([*certain, *sorted(uses, key=lambda each: -len(uses[each]))])
        self.uses, self.certain = uses, set(certain)
        self.rank = {name: rank for rank, name in enumerate(self.known)}

    def meant(self, name: str) -> str | None:
        """A certain name, a much commoner one, or for a rare name any that comes before it."""
        count = len(self.uses[name])
        for other in self.near(name):
            if other in self.certain:
                return other
            if self.rank[other] < self.rank[name] and (count <= 2 or len(self.uses[other]) > 10 * count):
                return other
        return None


def _features(grammar: RuleSet, census: Census) -> Iterator[Finding]:
    uses = {name: places for name, places in census.features.items() if name not in _UNNAMED}
    ranked, speller = _RankedSpeller(uses, [*grammar.declared]), Speller(uses)
    for name, places in uses.items():
        if name in grammar.declared:
            continue
        meant = ranked.meant(name)
        if meant and not any(meant in each for each in census.together[name]):
            message, fix = f"the feature {name} looks like a typo for {meant}", f"write {meant}"
            yield from (warning("feature", pointing(place, name), name, message, fix) for place in places)
        elif len(places) == 1 and name.upper() != "SEM":
            message = f"the feature {name} is used only here, so it constrains nothing"
            fix = speller.fix(name, "use it in a rule, remove it, or declare it with %feature")
            yield warning("feature", pointing(places[0], name), name, message, fix)


def _values(grammar: RuleSet, census: Census) -> Iterator[Finding]:
    """A bare word that no `%feature` declares is read as a tag, so a tag may be a typo for a declared value."""
    declared = [value for values in grammar.declared.values() for value in values]
    for feature, values in census.values.items():
        if feature == NAME or feature in grammar.declared or len(values) > _MAX_VALUES:
            continue
        ranked = _RankedSpeller(values, declared if feature == TAGS else [])
        for value, places in values.items():
            if meant := ranked.meant(value):
                what = f"the tag {value}" if feature == TAGS else f"the value {feature}={value}"
                message, fix = f"{what} looks like a typo for {meant}", f"write {meant}"
                if feature != TAGS:
                    fix += f", or list the values: %feature {feature} = {meant} | {value}"
                yield from (warning("value", pointing(place, value), value, message, fix) for place in places)


def _never_given(grammar: RuleSet, told: set[str]) -> Iterator[Finding]:
    given: dict[str, set[str]] = defaultdict(lambda: _UNNAMED | told)
    for rule in grammar.rules:
        if type(rule.lhs) is Struct:
            given[label(rule.lhs)].update(rule.lhs.features)
    spellers = Memo[str, Speller](lambda name: Speller(sorted(given[name])))
    for rule in grammar.rules if ANY not in given else ():
        for slot in categories(rule)[1:]:
            if type(slot) is Struct and (name := label(slot)) in given:
                for feature in [each for each in slot.features if each not in given[name]]:
                    message = f"no rule gives {name} the feature {feature}, so asking for it constrains nothing"
                    fix = spellers[name].fix(feature, f"add {feature} to the rules for {name}")
                    yield warning("feature", pointing(rule.place, feature), f"{name}[{feature}]", message, fix)
