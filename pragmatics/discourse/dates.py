"""The phrases of a reading that date an event: those that set the `let` which `%anaphor phrases` lists as `dated`."""

from __future__ import annotations

from collections.abc import Iterator

from pragmatics.discourse.declarations import Declarations
from semparse import Reading
from semparse.logic import FALSE, TRUE, App, Bind, Const, Op, Term, Var, connect, operator, parts, subterms
from semparse.semantics.form import eventful_view
from semparse.semantics.lets import without_lets
from semparse.semantics.triggers import Phrase, phrase_words, phrases


def dates(reading: Reading, declared: Declarations) -> Iterator[tuple[str, Term]]:
    """Each one's words, and the quantifier "some event of that date", be it `lasting` or not."""
    dated, lasting = ([*map(Const, declared.phrases.names[each])] for each in ("dated", "lasting"))
    for phrase in _smallest(reading, dated):
        said = [connect("and", *_datings(phrase, dated))]
        for name in lasting:
            said = [Op("let", (name, value, each)) for each in said for value in (TRUE, FALSE)]
        kinds = dict.fromkeys(eventful_view(without_lets(each)[1]) for each in said)
        some = Bind("exists", connect("and", App(Var(1), (Var(0),)), connect("or", *kinds)))
        yield phrase_words(reading, phrase), Bind("lambda", some)


def _smallest(reading: Reading, dated: list[Const]) -> list[Phrase]:
    found: list[Phrase] = []
    if not _datings(next(phrases(reading)), dated):  # the whole has all that its parts have
        return found
    for phrase in sorted(phrases(reading), key=lambda each: each.end - each.start):
        if not any(phrase.start <= each.start < phrase.end for each in found) and _datings(phrase, dated):
            found.append(phrase)
    return sorted(found, key=lambda each: each.start)


def _datings(phrase: Phrase, dated: list[Const]) -> list[Term]:
    """A phrase's `let`s of the dated event that lack nothing but that event."""
    lets = [each for each in subterms(phrase.meaning or TRUE) if operator(each) == "let"]
    return [each for each in lets if each.loose == 1 and parts(each)[0] in dated and parts(each)[1] == Var(0)]
