"""Belief and its kin. `believe(a, p)` is true if `p` is so by what the world says that `a` believes, and nothing else.

Each believed fact, and each believed denial, is a row of a hidden relation with the believer first. A formula is put
in negation normal form over those, so one may believe neither `p` nor its negation (Belnap 1977). Any other believed
formula counts only as it is written.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from semparse.logic import BUILTINS, App, Bind, Const, Num, Op, Term, apply, parts, rebuild, shift, subterms
from semparse.logic.operators import COMPARISONS
from semparse.logic.shapes import builtin
from semparse.world.evaluator import Values
from semparse.world.model import Attitude, Model, Relation
from semparse.world.names import Entity, Tagged, as_number
from semparse.world.signature import head

_DUAL = {"and": "or", "or": "and", "all": "exists", "exists": "all"}


class _Hidden(Tagged):
    """The name of a hidden relation."""


def _relation(verb: str, predicate: str, positive: bool) -> _Hidden:
    return _Hidden(f"{verb}_{'' if positive else 'not_'}{predicate}", (verb, str(predicate), positive))


def _claims(term: Term, positive: bool = True) -> Iterator[tuple[Term, bool]]:
    """The conjuncts of a formula or of its negation, each with its sign."""
    if type(term) is Op and term.name == "not":
        yield from _claims(term.args[0], not positive)
    elif type(term) is Op and term.name == ("and" if positive else "or"):
        for operand in term.args:
            yield from _claims(operand, positive)
    else:
        yield term, positive


def attitude_entries(attitudes: Sequence[Attitude], denote: Callable[[str], Entity]) -> dict[str, list[Values]]:
    """The hidden relations."""
    facts: dict[str, list[Values]] = defaultdict(list)
    for verb, holder, content in attitudes:
        facts[Tagged(verb, "holders")].append((denote(holder),))
        for claim, positive in _claims(content):
            predicate, args = head(claim)
            if predicate and not any(map(parts, args)):
                row = [as_number(arg.value) if type(arg) is Num else denote(head(arg)[0]) for arg in args]
                facts[_relation(verb, predicate, positive)].append((denote(holder), *row))
    return facts


def without_attitudes(model: Model, term: Term) -> tuple[Model, Term]:
    """The formula over the hidden relations, and the world with an empty relation for each of them that it lacks."""
    term = _reduced(model, term)
    hidden = [t.name for t in subterms(term) if type(t) is Const and type(t.name) is _Hidden]
    return model.extended({name: Relation([]) for name in hidden if name not in model.relations}), term


def _reduced(model: Model, term: Term) -> Term:
    verb, args = head(term)
    if len(args) == 2 and any(verb == attitude.verb for attitude in model.attitudes):
        return _held(model, verb, args[0], _reported(args[1]), True)
    return rebuild(term, lambda part: _reduced(model, part))


def _reported(content: Term) -> Term:
    """Without the mark that keeps a report's presuppositions inside it, which no stated belief has."""
    return _reported(parts(content)[1]) if builtin(content, "plug") else rebuild(content, _reported)


def _held(model: Model, verb: str, holder: Term, content: Term, positive: bool) -> Term:
    def held(part: Term, sign: bool = positive) -> Term:
        return _held(model, verb, holder, part, sign)

    ways: list[Term] = []
    stated = False  # whether a hidden relation can hold it
    match content:
        case Op("not", (body,)):
            return held(body, not positive)
        case Op("island", (body,)):
            return held(body)
        case Op("presup", (condition, body)):
            return Op("presup", (_reduced(model, condition), held(body)), content.origin)
        case Op(name) if name in COMPARISONS:
            return content if positive else Op("not", (content,))
        case Op("and" | "or" as name, operands):
            ways.append(Op(name if positive else _DUAL[name], tuple(map(held, operands))))
        case Op("implies", (left, right)):
            ways.append(Op("or" if positive else "and", (held(left, not positive), held(right))))
        case Op("iff", (left, right)):
            ways.append(held(Op("and", (Op("implies", (left, right)), Op("implies", (right, left))))))
        case Bind("all" | "exists" as kind, body, hint):
            inner = _held(model, verb, shift(holder, 1), body, positive)
            ways.append(Bind(kind if positive else _DUAL[kind], inner, hint))
        case _:
            predicate, args = head(content)
            if not predicate or not (model.knows(predicate) or predicate in _mentioned(model)):
                if predicate not in BUILTINS or not args:
                    return content if positive else Op("not", (content,))  # for the evaluator to refuse by name
            elif predicate in model.definitions:
                ways.append(held(apply(model.definitions[predicate], *args)))
            stated = predicate not in BUILTINS and all(predicate != attitude.verb for attitude in model.attitudes)
            ways.insert(0, App(Const(_relation(verb, predicate, positive)), (holder, *args) if stated else (holder,)))
    for attitude in () if stated else model.attitudes:
        if attitude.verb == verb and (content, positive) in _claims(attitude.content):
            ways.append(Op("=", (holder, Const(attitude.holder))))
    return ways[0] if len(ways) == 1 else Op("or", tuple(ways))


def _mentioned(model: Model) -> set[str]:
    return {head(part)[0] for attitude in model.attitudes for part in subterms(attitude.content)}
