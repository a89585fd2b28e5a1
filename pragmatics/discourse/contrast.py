"""What stands beside a gap displaces its like in the copy: "to Paris" displaces "to Rome", and leaves "by car".

A grammar marks it `instead(p)`. An argument that is said with a preposition is marked here, as `%oblique(to, rex)`.
"""

from __future__ import annotations

from semparse.logic import App, Const, Op, Term, abstract, connect, instantiate, parts, rebuild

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
    new = {atom.function: atom for atom in parts(Op("and", tuple(marks))) if type(atom) is App}
    taken: list[Term] = []

    def argument(old: Term) -> Term:
        if _is(old, OBLIQUE) and (atom := new.get(parts(old)[1])):
            taken.append(atom)
            return atom.args[-1]
        return old

    kept = [rebuild(each, argument) for each in term.args if not (type(each) is App and each.function in new)]
    whole = Op("and", tuple(map(contrasted, kept)))
    return connect("and", *[each for each in whole.args if each not in taken], origin=term.origin)


def _is(term: Term, mark: Term) -> bool:
    return type(term) is App and term.function == mark and len(term.args) == 1 + (mark == OBLIQUE)
