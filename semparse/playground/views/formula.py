"""A formula by itself: its reduction, its type, its DRS, its value, and the sentences that say it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from semparse.api import Grammar, World
from semparse.errors import SemparseError
from semparse.logic import T, TypeClash, is_formula, read_formula, reduce
from semparse.logic.drs import drs_of
from semparse.logic.sorts import last_result, lettered_type
from semparse.logic.steps import de_re
from semparse.logic.types import Inference, Solution
from semparse.playground.requests import Json
from semparse.playground.views.steps import step_records
from semparse.playground.views.wording import spelt, value_record
from semparse.render.boxes import draw_boxes
from semparse.semantics import Layer

MOST_SENTENCES = 3


def formula_record(text: str, world: World | None) -> Json:
    term = read_formula(text)
    record: Json = {"steps": step_records(term)}  # first, since these can tell that there is no normal form
    record["normal"] = spelt(normal := reduce(de_re(term)))
    try:
        kind = Inference(term, Solution()).settled(normal, is_formula(normal))
    except TypeClash as clash:  # the untyped calculus still gives it a normal form
        return record | {"note": str(clash)}
    record["type"] = lettered_type(kind)
    if last_result(kind) == T or is_formula(normal):
        with suppress(SemparseError):
            record["boxes"] = draw_boxes(drs_of(normal), "svg")
    try:
        if world:
            record |= value_record((verdict := world.explain(term)).value) | {"reason": verdict.reason}
    except SemparseError as error:
        record["note"] = f"no value: {error}"
    return record


def sentences_record(text: str, grammar: Grammar, layers: Sequence[Layer]) -> Json:
    return {"sentences": grammar.realise(reduce(de_re(read_formula(text))), MOST_SENTENCES, layers=layers)}
