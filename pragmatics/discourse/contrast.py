"""What stands beside a gap displaces its like in the copy: "to Paris" displaces "to Rome", and leaves "by car".

A grammar marks it `instead(p)`. An argument that is said with a preposition is marked here, as `%oblique(to, rex)`.
"""

from __future__ import annotations

from collections.abc import Container

from semparse.logic import App, Const, Op, Term, abstract, connect, instantiate, operator, parts, rebuild
from semparse.semantics.settling import displayed

INSTEAD, OBLIQUE = Const("instead"), Const("%oblique")


def oblique(meaning: Term, argument: Term, preposition: Term) -> Term:
    return instantiate(abstract(meaning, argument), App(OBLIQUE, (preposition, argument)))


def contrasted(term: Term) -> Term:
    """With the marks obeyed, and gone."""
    if _is(term, INSTEAD) or _is(term, OBLIQUE):
        return contrasted(parts(term)[-1])
    if type(term) is not Op or term.name != "and":
        return rebuild(term, contrasted)
    marks = [parts(each)[1] for each in term.args if _is(each, INSTEAD)]
    new = {atom.function: atom for mark in marks for atom in _shown(mark)}
    taken: list[Term] = []

    def argument(old: Term) -> Term:
        if _is(old, OBLIQUE) and (atom := new.get(parts(old)[1])):
            taken.append(atom)
            return atom.args[-1]
        return old

    old = [each for each in term.args if not _displaced(each, new)]
    if len(old) == len(term.args):  # "today" has no like in "on Friday", but a `let` of one name marks both
        settings = {name for mark in marks for each in _conjuncts(mark) if (name := _setting(each))}
        old = [each for each in old if _setting(each) not in settings]
    kept = [rebuild(each, argument) for each in old]
    whole = Op("and", tuple(map(contrasted, kept)))
    return connect("and", *[each for each in whole.args if each not in taken], origin=term.origin)


def _shown(term: Term) -> list[App]:
    """The atoms of a conjunct, as its plain formula has them."""
    return [each for each in _conjuncts(displayed(term)) if type(each) is App]


def _conjuncts(term: Term) -> tuple[Term, ...]:
    return parts(term) if operator(term) == "and" else (term,)


def _setting(term: Term) -> Term | None:
    return parts(term)[0] if operator(term) == "let" else None


def _displaced(conjunct: Term, new: Container[Term]) -> bool:
    atoms = _shown(conjunct)
    return bool(atoms) and all(each.function in new for each in atoms)


def _is(term: Term, mark: Term) -> bool:
    return type(term) is App and term.function == mark and len(term.args) == 1 + (mark == OBLIQUE)
