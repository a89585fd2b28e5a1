"""The phrases of a reading that date an event. The grammar marks what each says with `let(dated_, e, …)`."""

from __future__ import annotations

from collections.abc import Iterator

from semparse import Reading
from semparse.logic import FALSE, TRUE, App, Bind, Const, Op, Term, Var, connect, operator, parts, subterms
from semparse.semantics.form import eventful_view
from semparse.semantics.lets import without_lets
from semparse.semantics.triggers import Phrase, phrase_words, phrases

_DATED, _LASTING = Const("dated_"), Const("lasting_")


def dates(reading: Reading) -> Iterator[tuple[str, Term]]:
    """Each one's words, and as a quantifier "some event of that date", be it one that goes on or not."""
    for phrase in _smallest(reading):
        said = connect("and", *_datings(phrase))
        kinds = [eventful_view(without_lets(Op("let", (_LASTING, each, said)))[1]) for each in (TRUE, FALSE)]
        some = Bind("exists", connect("and", App(Var(1), (Var(0),)), connect("or", *dict.fromkeys(kinds))))
        yield phrase_words(reading, phrase), Bind("lambda", some)


def _smallest(reading: Reading) -> list[Phrase]:
    found: list[Phrase] = []
    if not _datings(next(phrases(reading))):  # the whole has all that its parts have
        return found
    for phrase in sorted(phrases(reading), key=lambda each: each.end - each.start):
        if not any(phrase.start <= each.start < phrase.end for each in found) and _datings(phrase):
            found.append(phrase)
    return sorted(found, key=lambda each: each.start)


def _datings(phrase: Phrase) -> list[Term]:
    """Those that wait for nothing but their event."""
    lets = [each for each in subterms(phrase.meaning or TRUE) if operator(each) == "let"]
    return [each for each in lets if each.loose == 1 and parts(each)[:2] == (_DATED, Var(0))]
