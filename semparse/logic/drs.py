"""Discourse representation structures (Kamp and Reyle 1993): any formula as boxes, and boxes as a formula.

A box gathers the existentials of a conjunction. Its referents are accessible in the boxes inside it, and those of an
antecedent or a restrictor are accessible in what follows it. That is where `anaphor(x, P)` looks for its antecedent.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import NamedTuple

from semparse.logic.operations import (
    apply,
    bind,
    bind_all,
    conjuncts,
    connect,
    free_variables,
    instantiate,
    operator,
    parts,
    rebuild,
    subterms,
)
from semparse.logic.printer import Notation, show
from semparse.logic.shapes import builtin, formula_operands, is_formula, is_lambda
from semparse.logic.sorts import EVENT
from semparse.logic.terms import ANAPHORIC, TRUE, App, Bind, Const, Free, Op, Term

ANAPHOR = Const("anaphor")


class Complex(NamedTuple):
    """A condition with boxes in it.

    `kind` is a connective; `embedding`, where `head` is said of the boxes, as `believe(ann)` is; `duplex`, where it is
    a quantifier such as `most`, over the first referent of the first box; or `lambda`, where it is the variable.
    """

    kind: str
    boxes: tuple[DRS, ...]
    head: Term = TRUE


class DRS(NamedTuple):
    referents: tuple[Free, ...]
    conditions: tuple[Term | Complex, ...]

    @property
    def formula(self) -> Term:
        """The translation to first-order logic."""
        return bind_all("exists", self.referents, _body(self))

    def __str__(self) -> str:
        return self.text("ascii")

    def text(self, notation: Notation) -> str:
        """On one line, as NLTK writes it: `([x],[dog(x), -([],[bark(x)])])`."""
        conditions = ", ".join(_text(each, notation) for each in self.conditions)
        return f"([{','.join(map(str, self.referents))}],[{conditions}])"


def _text(condition: Term | Complex, notation: Notation) -> str:
    if isinstance(condition, Term):
        return f"({show(condition, notation)})" if type(condition) is Op else show(condition, notation)
    kind, head = condition.kind, show(condition.head, notation)
    if kind == "duplex":
        return show(_formula(condition), notation)
    boxes = [each.text(notation) for each in condition.boxes]
    if kind in ("not", "lambda", "embedding"):
        return {"not": "-{1}", "lambda": "\\{0}.{1}", "embedding": "{0}({1})"}[kind].format(head, ",".join(boxes))
    return "(" + {"or": " | ", "implies": " -> ", "iff": " <-> "}[kind].join(boxes) + ")"


def _body(box: DRS) -> Term:
    return connect("and", TRUE, *map(_formula, box.conditions))


def _formula(condition: Term | Complex) -> Term:
    if isinstance(condition, Term):
        return condition
    kind, (first, *others), head = condition
    rest = [each.formula for each in others]
    if kind == "implies":
        return bind_all("all", first.referents, connect("implies", _body(first), *rest))
    if kind == "duplex":  # weak: most farmers who own a donkey beat one that they own
        member, *donkeys = first.referents
        if set(donkeys) & set(free_variables(rest[0])):
            rest = [bind_all("exists", donkeys, connect("and", _body(first), *rest))]
        return apply(head, *[bind("lambda", member, it) for it in (bind_all("exists", donkeys, _body(first)), *rest)])
    if kind == "lambda" and type(head) is Free:
        return bind("lambda", head, first.formula)
    return apply(head, first.formula, *rest) if kind == "embedding" else Op(kind, (first.formula, *rest))


def drs_of(formula: Term, accommodating: bool = False) -> DRS:
    """Of a reduced term. Its `formula` is equivalent, unless it is `accommodating`.

    A description is then a referent of the highest box that it can be in (van der Sandt 1992), and need not be unique.
    """
    return _Builder(formula, accommodating).box(formula, [])


class _Draft(NamedTuple):
    referents: list[Free]
    conditions: list[Term | Complex]
    described: dict[Term, Free]

    def done(self) -> DRS:
        return DRS(tuple(self.referents), tuple(self.conditions))


class _Builder:
    """`path` has the unfinished boxes whose referents are accessible, outermost first."""

    def __init__(self, whole: Term, accommodating: bool) -> None:
        self.accommodating = accommodating
        self.taken = {part.name for part in subterms(whole) if isinstance(part, Const | Free)}

    def referent(self, binder: Bind) -> tuple[Free, Term]:
        """With a name that no other referent has, and the binder's body."""
        hint = binder.hint if len(binder.hint) == 1 else "x"
        letters = "e" if binder.sort == EVENT else hint if hint.isupper() else hint + "xyzuvw"
        names = chain(letters, (f"{letters[0]}{number}" for number in count(1)))
        self.taken.add(name := next(each for each in names if each not in self.taken))
        referent = Free(name, Bind(binder.kind, TRUE, name, binder.origin, binder.sort))
        return referent, instantiate(binder.body, referent)

    def draft(self, formula: Term, path: list[_Draft], referents: Sequence[Free] = ()) -> _Draft:
        self.add(formula, [*path, new := _Draft(list(referents), [], {})])
        return new

    def box(self, formula: Term, path: list[_Draft]) -> DRS:
        return self.draft(formula, path).done()

    def add(self, formula: Term, path: list[_Draft]) -> None:
        for each in conjuncts(formula):
            if type(each) is Bind and each.kind == "exists":
                referent, body = self.referent(each)
                path[-1].referents.append(referent)
                self.add(body, path)
            elif each != TRUE:
                path[-1].conditions.append(self.condition(each, path))

    def condition(self, formula: Term, path: list[_Draft]) -> Term | Complex:
        if operator(formula) in ("all", "implies"):
            universals = []
            while type(formula) is Bind and formula.kind == "all":
                referent, formula = self.referent(formula)
                universals.append(referent)
            antecedent, consequent = parts(formula) if operator(formula) == "implies" else (TRUE, formula)
            return self.pair("implies", self.draft(antecedent, path, universals), consequent, path)
        if type(formula) is Op and formula.name in ("not", "or", "iff"):
            return Complex(formula.name, tuple([self.box(each, path) for each in formula.args]))
        if is_lambda(formula):
            variable, body = self.referent(formula)
            inner = self.draft(body, path, [variable])
            return Complex("lambda", (DRS(tuple(inner.referents[1:]), tuple(inner.conditions)),), variable)
        if type(formula) is not App:
            return self.atom(formula, path)
        first, last = formula.args[-2:][0], formula.args[-1]
        if builtin(formula, "counting") and is_lambda(first) and formula.args[1:]:
            member, restrictor = self.referent(first)
            head = self.atom(apply(formula.function, *formula.args[:-2]), path)
            return self.pair("duplex", self.draft(restrictor, path, [member]), apply(last, member), path, head)
        if said := formula_operands(formula) or ((last,) if is_formula(last) else ()):
            head = self.atom(apply(formula.function, *formula.args[: -len(said)]), path)
            return Complex("embedding", tuple([self.box(each, path) for each in said]), head)
        return self.atom(formula, path)

    def pair(self, kind: str, first: _Draft, second: Term, path: list[_Draft], head: Term = TRUE) -> Complex:
        later = self.box(second, [*path, first])  # it may add a description to the first
        return Complex(kind, (first.done(), later), head)

    def atom(self, term: Term, path: list[_Draft]) -> Term:
        if not self.accommodating or type(term) is not Bind or term.kind != "iota":
            return term if type(term) is Bind else rebuild(term, lambda part: self.atom(part, path))
        needed = set(free_variables(term))
        at = max([0, *[at for at, each in enumerate(path) if needed.intersection(each.referents)]])
        if term not in path[at].described:
            referent, body = self.referent(term)
            path[at].described[term] = referent
            path[at].referents.append(referent)
            self.add(body, path[: at + 1])
        return path[at].described[term]


def has_anaphors(formula: Term) -> bool:
    return bool(formula.holds & ANAPHORIC)


def resolutions(box: DRS, accessible: Sequence[Term] = (), known: Sequence[Term | Complex] = ()) -> Iterator[DRS]:
    """Each way to make every `anaphor(x, P)` an equation, nearest antecedent first. There may be none.

    An antecedent is an earlier accessible referent, or an earlier name, that some disjunct of `P` is a condition on.
    """

    def resolved(done: tuple[Term | Complex, ...]) -> Iterator[DRS]:
        if len(done) == len(box.conditions):
            yield box._replace(conditions=done)
            return
        before = [*known, *done]
        for each in _resolved(box.conditions[len(done)], [*accessible, *box.referents], before):
            yield from resolved((*done, each))

    return resolved(())


def _resolved(
    condition: Term | Complex, accessible: list[Term], known: list[Term | Complex]
) -> Iterator[Term | Complex]:
    if isinstance(condition, Complex):

        def boxes(done: tuple[DRS, ...]) -> Iterator[Complex]:
            if len(done) == len(condition.boxes):
                yield condition._replace(boxes=done)
                return
            seen = [each for box in done if condition.kind in ("implies", "duplex") for each in box.referents]
            said = [each for box in done for each in box.conditions]
            for each in resolutions(condition.boxes[len(done)], [*accessible, *seen], [*known, *said]):
                yield from boxes((*done, each))

        yield from boxes(())
    elif type(condition) is App and condition.function == ANAPHOR and len(condition.args) == 2:
        pronoun, kind = condition.args
        atoms = list(_atoms(known))
        pronouns = {pronoun, *[parts(each)[0] for each in atoms if operator(each) == "="]}
        mentioned = [each for atom in atoms if type(atom) is App for each in atom.args]
        for each in reversed(dict.fromkeys(mentioned)):
            said = apply(kind, each)
            fits = any(
                it in (TRUE, Op("=", (each, each)), *atoms)
                for it in (parts(said) if operator(said) == "or" else [said])
            )
            if fits and each not in pronouns and (type(each) is Const or each in accessible):
                yield Op("=", (pronoun, each))
    else:
        yield condition


def _atoms(conditions: Sequence[Term | Complex]) -> Iterator[Term]:
    for each in conditions:
        yield from [each] if isinstance(each, Term) else _atoms([it for box in each.boxes for it in box.conditions])
