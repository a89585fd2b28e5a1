"""The licensing layer: it objects to "Ann hurt himself", to a stray negative polarity item, and to "a apple".

Each depends on another word, which categories could tell of only by multiplying. Where it is not clear which word
that is, there is no objection.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from pragmatics.discourse.declarations import Anaphor, Declarations, declarations
from pragmatics.discourse.dynamic_binding import kinds_of
from pragmatics.discourse.mentions import Mention, SyntaxIndex, covers, outermost, span_of
from pragmatics.discourse.referents import Referent
from pragmatics.discourse.salience import KindLookup
from semparse import Context, Reading
from semparse.chart import Derivation
from semparse.grammar.categories import name_of
from semparse.grammar.orthography import Sandhi, with_sandhi
from semparse.logic import Bind, Const, Var, subterms

_Path = tuple[Derivation, ...]  # from the root down to an entry


def licensing(reading: Reading, context: Context) -> Iterator[Reading]:
    declared = context.grammar and declarations(context.grammar)
    if not declared or not reading.derivation:
        yield reading
        return
    found = list(_wrong_forms(reading.derivation, reading.tokens, declared.grammar.sandhi))
    if not declared.dependent_words.isdisjoint(map(str.lower, reading.tokens)):
        paths, syntax = list(_paths(reading.derivation)), SyntaxIndex(reading.derivation, reading.tokens, declared)
        found += [*_unlicensed(paths, declared), *_disagreeing(paths, syntax, declared)]
    yield replace(reading, objections=tuple(found)) if found else reading


def _wrong_forms(derivation: Derivation, tokens: Sequence[str], sandhi: Sequence[Sandhi]) -> Iterator[str]:
    """The words that `%sandhi` writes otherwise before the next one: "a apple".

    Only a plain word in lower case shows how it is said, as "MBA", "x-ray" and "11" do not.
    """
    rules = [each for each in sandhi if each.side == "before"]
    forms = {form for each in rules for form in (each.word, each.form)}
    for at, (word, after) in enumerate(pairwise(tokens)):
        word = word if at else word.lower()
        if word in forms and len(after) > 1 and after.isalpha() and after.islower():
            wanted, _ = with_sandhi([word, after], rules)
            if wanted != word and _is_entry(derivation, at, word):
                yield f'"{word}" is written "{wanted}" before "{after}"'


def _is_entry(derivation: Derivation, at: int, word: str) -> bool:
    """Whether a token is read as this word, and not as a name such as "A"."""
    rules = (node.step.rule for node in derivation.nodes() if node.start == at)
    return any(rule and rule.word and rule.word.text == word and not rule.guess for rule in rules)


def _paths(node: Derivation, above: _Path = ()) -> Iterator[_Path]:
    if node.step.rule and node.step.rule.word:
        yield *above, node
    for child in node.children:
        if type(child) is Derivation:
            yield from _paths(child, (*above, node))


def _word(entry: Derivation) -> str:
    assert entry.step.rule and entry.step.rule.word
    return entry.step.rule.word.text.lower()


def _unlicensed(paths: list[_Path], declared: Declarations) -> Iterator[str]:
    item = declared.polarity
    for at, path in enumerate(paths):
        word = _word(entry := path[-1])
        if word.replace(" ", "_") not in item.names["words"] or item.lines(entry.category, "except"):
            continue
        domains = [_domain(each) for each in paths[:at] if _is_licensor(each[-1], item)]
        around = [*path, *path[-2].children[:1]] if path[1:] else path  # with the clause that it follows: "at all"
        if not any(node in domains for node in around) and not any(
            item.lines(each.category, "clause") for each in path
        ):
            yield f'"{word}" needs a negation, a question or a condition above it'


def _is_licensor(entry: Derivation, item: Anaphor) -> bool:
    """By a word of it, or by a constant in its meaning."""
    meaning = subterms(entry.step.meaning) if entry.step.meaning else ()
    return not item.names["after"].isdisjoint([*_word(entry).split(), *[e.name for e in meaning if type(e) is Const]])


def _domain(path: _Path) -> Derivation:
    """The phrase in which a word c-commands: the first in which its own phrase is an argument, and not modified."""
    for parent, node in zip(path[-2::-1], path[::-1], strict=False):
        function = parent.children[-1 if (parent.step.combinator or "").startswith("<") else 0]
        if node is not function and name_of(node.category) != name_of(parent.category):
            return parent
    return path[0]


def _disagreeing(paths: list[_Path], syntax: SyntaxIndex, declared: Declarations) -> Iterator[str]:
    for path in paths:
        pronouns = [each for each in declared.reflexives if _word(path[-1]) in each.names["self"]]
        clauses = [node for node in path if declared.phrases.lines(node.category, "clause")]
        if not pronouns or not clauses:
            continue
        own = span_of(path[-1])
        before = [each for each in syntax.phrases if clauses[-1].start <= each.span[0] < own[0]]
        around = [each for each in before if covers(each.span, own)]
        antecedents = around + outermost([each for each in before if each not in around])
        if antecedents and not any(_agrees(pronoun, each, declared) for pronoun in pronouns for each in antecedents):
            yield f'"{_word(path[-1])}" does not agree with "{antecedents[0].words}"'


def _agrees(pronoun: Anaphor, antecedent: Mention, declared: Declarations) -> bool:
    meaning, indexicals = antecedent.meaning, declared.phrases.names["never"]
    if pronoun.kind == "person":
        return any(type(each) is Const and each.name in pronoun.names["is"] for each in subterms(meaning))
    if type(meaning) is Const and meaning.name in indexicals:
        return False
    if meaning in declared.anaphors:
        return meaning == pronoun.term
    nouns = kinds_of(Var(0), meaning.body) if type(meaning) is Bind else ()
    lookup = KindLookup(declared, None)
    kinds = lookup.kinds(Referent(antecedent, meaning, nouns[-1:], identity=meaning), {})
    if pronoun.kind == "plural":  # everyone hurt themselves
        return antecedent.plural or kinds.isdisjoint(declared.genders)
    return not antecedent.plural and kinds.isdisjoint(declared.genders - pronoun.gender | pronoun.names["never"])
