"""Misspelt features, values and tags. A missing feature unifies with anything, so a slip switches agreement off."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from semparse.authoring.check.backbone import ANY, categories, label
from semparse.authoring.check.findings import Finding, pointing, warning, written_at
from semparse.authoring.check.spelling import respelt, slip_for
from semparse.grammar import RuleSet
from semparse.grammar.features import GAP, NAME, TAGS, Compound, Struct, Value
from semparse.source import Place

_UNNAMED = {NAME, GAP, TAGS}
_MAX_VALUES = 20  # a feature with more holds words, and words are often a letter apart


class Census:
    """Where each feature and value is written. A family's line counts once, however many words it has."""

    def __init__(self, written: Iterable[tuple[Value, Place]]) -> None:
        self.uses: dict[tuple[str, object], list[Place]] = defaultdict(list)  # by feature and atom, if it has one
        self.together: set[tuple[str, ...]] = set()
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
            self.together.add(tuple(value.features))
            for feature, inner in value.features.items():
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


def _likelier(name: str, uses: dict[str, list[Place]]) -> list[str]:
    """The names that this one could be a slip for: much commoner ones, or if it is rare, any that comes before it."""
    ranked, count = sorted(uses, key=lambda each: -len(uses[each])), len(uses[name])
    return [each for each in ranked[: ranked.index(name)] if count <= 2 or len(uses[each]) > 10 * count]


def _features(grammar: RuleSet, census: Census) -> Iterator[Finding]:
    uses = {name: places for name, places in census.features.items() if name not in _UNNAMED}
    for name, places in uses.items():
        if name in grammar.declared:
            continue
        meant = slip_for(name, [*grammar.declared, *_likelier(name, uses)])
        if meant and not any(name in each and meant in each for each in census.together):
            message, fix = f"the feature {name} looks like a slip for {meant}", f"write {meant}"
            yield from (warning("feature", pointing(place, name), name, message, fix) for place in places)
        elif len(places) == 1 and name.upper() != "SEM":
            message = f"the feature {name} is used only here, so it constrains nothing"
            fix = respelt(name, uses, "use it in a rule, remove it, or declare it with %feature")
            yield warning("feature", pointing(places[0], name), name, message, fix)


def _values(grammar: RuleSet, census: Census) -> Iterator[Finding]:
    """A bare word that no `%feature` declares is read as a tag, so a tag may be a slip for a declared value."""
    declared = [value for values in grammar.declared.values() for value in values]
    for feature, values in census.values.items():
        if feature == NAME or feature in grammar.declared or len(values) > _MAX_VALUES:
            continue
        for value, places in values.items():
            known = declared * (feature == TAGS) + _likelier(value, values)
            if meant := slip_for(value, known):
                what = f"the tag {value}" if feature == TAGS else f"the value {feature}={value}"
                message, fix = f"{what} looks like a slip for {meant}", f"write {meant}"
                fix += f", or list the values: %feature {feature} = {meant} | {value}" * (feature != TAGS)
                yield from (warning("value", pointing(place, value), value, message, fix) for place in places)


def _never_given(grammar: RuleSet, told: set[str]) -> Iterator[Finding]:
    given: dict[str, set[str]] = defaultdict(lambda: _UNNAMED | told)
    for rule in grammar.rules:
        if type(rule.lhs) is Struct:
            given[label(rule.lhs)].update(rule.lhs.features)
    for rule in grammar.rules if ANY not in given else ():
        for slot in categories(rule)[1:]:
            if type(slot) is Struct and (name := label(slot)) in given:
                for feature in slot.features.keys() - given[name]:
                    message = f"no rule gives {name} the feature {feature}, so asking for it constrains nothing"
                    fix = respelt(feature, sorted(given[name]), f"add {feature} to the rules for {name}")
                    yield warning("feature", pointing(rule.place, feature), f"{name}[{feature}]", message, fix)
