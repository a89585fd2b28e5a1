"""A model as a reader is to see it: with its events listed, or in only some of its words."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from semparse.inference import expressions as fol
from semparse.inference.expressions import BOOL, THING, WORLD, Symbol
from semparse.inference.structure import Structure
from semparse.inference.vocabulary import Word

_EVENT = Symbol("event", (THING,), BOOL)

View = tuple[Structure, Sequence[Symbol]]


def _arity(symbol: Symbol) -> int:
    return symbol.args.count(THING)


def with_events(model: Structure, symbols: Sequence[Symbol], verbs: Collection[Word]) -> View:
    """A world is asked about events only if it says which things they are."""
    used = [each for each in symbols if not each.kind and (each.name, _arity(each)) in verbs]
    events = {row[each.args.index(THING)] for each in used for row in model.tables[each]}
    if not events or any(each.name == _EVENT.name for each in symbols):
        return model, symbols
    listed = model.copy()
    for event in events:
        listed.put(_EVENT, (event,))
    return listed, [*symbols, _EVENT]


def narrowed(model: Structure, symbols: Sequence[Symbol], verbs: Collection[Word], words: Collection[Word]) -> View:
    """The actual world in these words, where a verb may lack its event. It need not be a model of anything."""
    found, actual = model.copy(), model.value(fol.ACTUAL(), {})
    found.sizes[WORLD], found.tables[fol.ACTUAL], kept = 1, {}, []
    for symbol in symbols:
        word, modal = (symbol.name, _arity(symbol)), symbol.args[:1] == (WORLD,)
        idle = word in verbs and word not in words and (symbol.name, word[1] - 1) in words
        if symbol.kind in ("", "degree", "standard") and (idle or word in words or symbol.result != BOOL):
            kept.append(new := symbol._replace(args=symbol.args[modal + idle :]))
            rows = model.tables[symbol].items()
            found.tables[new] = {row[modal + idle :]: value for row, value in rows if not modal or row[0] == actual}
    return found, list(dict.fromkeys(kept))
