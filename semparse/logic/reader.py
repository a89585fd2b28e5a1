"""Turns the syntax trees of formulas and types (`formats/formula.lark`, `type.lark`) into terms and types.

One pass goes down the tree and has `grouping` group each chain. A second turns names into indices and constants.
Between them, any DRS becomes the formula that it stands for.
"""

from __future__ import annotations

import re
from functools import lru_cache
from unicodedata import normalize

from semparse.formats import ErrorNode, FileLanguage, SyntaxNode
from semparse.limits import nesting_limit
from semparse.logic.drs_notation import BOX, without_boxes
from semparse.logic.grouping import NamedTerm, Operand, PrefixOperator, Variables, applied, grouped
from semparse.logic.operators import CONSTANTS, OPERATORS
from semparse.logic.overloading import disambiguated
from semparse.logic.sorts import E, Type, conventional_sort, function_type, sorted_type
from semparse.logic.spelling import FORMULAS, VARIABLE, read_name, read_number
from semparse.logic.terms import EXTENSION, FALSE, INTENSION, STAR, TRUE, App, Bind, Const, Free, Num, Op, Term, Var
from semparse.source import Source

_TYPES = FileLanguage("type", "type", unit="type")
_VARIABLE_NAME = re.compile(r"[^\s,.:\\]+")
_REFERENT = re.compile(r"[\w']+")
_SIGNS = {"STAR": STAR, "EXTENSION": EXTENSION, "INTENSION": INTENSION}
_SUFFIXED = re.compile(r"([A-Za-z][0-9]*'*)(_[etvisd]{1,3}|_[ET]{1,3}|[ₑₜᵥᵢₛ]{1,3})")  # `x_e`, `P_et`, `xₑ`


@nesting_limit("the formula")
def read_formula(text: str | SyntaxNode) -> Term:
    """The term that a formula spells, not yet reduced. A node is a stretch of a grammar, world or axiom file."""
    tree = FORMULAS.attempt(SyntaxNode.whole(Source(text, "formula")) if isinstance(text, str) else text)
    if type(tree) is ErrorNode:
        if "VARIABLE" in tree.expected:
            sign = tree.children[-1]
            raise sign.error(f"expected a variable after '{sign.text}' (as a name, it needs quotes)")
        raise tree.fault
    reader = _TreeReader(tree, in_file=not isinstance(text, str))
    term = reader.formula(tree, frozenset()).term
    return _resolved(without_boxes(term) if reader.has_boxes else term, {}, 0)


@nesting_limit("the type")
def read_type(text: str | SyntaxNode) -> Type:
    """`e`, `t`, another letter, or `<a,b>`. A comma may be left out, as in `<et,t>`."""
    return _type(_TYPES.parse(SyntaxNode.whole(Source(text, "type")) if isinstance(text, str) else text))


def _type(tree: SyntaxNode) -> Type:
    return function_type(*map(_type, tree.children)) if tree.children else _lettered(tree.text)


def _lettered(letters: str) -> Type:
    """`et`, `_ET` and `ₑₜ` are all `<e,t>`."""
    return function_type(*normalize("NFKC", letters).lstrip("_").lower())


@lru_cache(1024)
def _name(spelt: str) -> NamedTerm:
    name = read_name(spelt)
    return NamedTerm(Free(name), frozenset([name]))


class _TreeReader:
    """In its methods, `bound` has the variables of the binders whose operand encloses the node."""

    def __init__(self, whole: SyntaxNode, in_file: bool) -> None:
        self.whole, self.in_file, self.has_boxes = whole, in_file, False

    def formula(self, tree: SyntaxNode, bound: frozenset[str], is_entity: bool = False) -> NamedTerm:
        """`is_entity` says that it stands where an entity is likelier than a formula."""
        if is_entity and tree.kind == "bracketed":
            return self.formula(tree.children[0], bound, is_entity)
        if tree.kind not in ("formula", "prefixed"):
            return self.unit(tree, bound)
        items = tree.children if tree.kind == "formula" else [tree]
        signs, entities = disambiguated(items, self.whole, bound, is_entity)
        operands = [self.operand(each, tree, bound, at in entities) for at, each in enumerate(items[::2])]
        for sign in [each for each in signs if each.kind == "MERGE"]:
            if not (self.has_boxes or self.in_file or bound):
                raise sign.error("expected & or |, found ';', which merges DRSs")
            self.has_boxes = True
        return grouped(operands, signs, bound, self.in_file)

    def operand(self, tree: SyntaxNode, chain: SyntaxNode, bound: frozenset[str], is_entity: bool) -> Operand:
        if tree.kind != "prefixed":
            return Operand([], self.formula(tree, bound, is_entity))
        *signs, unit = tree.children
        prefixes, calls = [], list[list[NamedTerm]]()
        for sign in signs:
            if sign.kind == "binder":
                prefixes.append(PrefixOperator(sign.children[0].kind.lower(), self.variables(sign, chain, bound), sign))
                bound = bound.union([name for name, _ in prefixes[-1].variables])
            else:
                prefixes.append(PrefixOperator(sign.kind.lower(), [], sign))
        while unit.kind == "application":
            calls.insert(0, self.arguments(unit, bound))
            unit = unit.children[0]
        return applied(prefixes, self.unit(unit, bound), calls, bracketed=unit.kind == "bracketed")

    def unit(self, tree: SyntaxNode, bound: frozenset[str]) -> NamedTerm:
        match tree.kind:
            case "NAME":
                return _name(tree.text)
            case "application":
                return self.unit(tree.children[0], bound).called([self.arguments(tree, bound)])
            case "bracketed":
                return self.formula(tree.children[0], bound)
            case "signed":
                term, names = self.unit(tree.children[-1], bound)
                for sign in reversed(tree.children[:-1]):
                    term = App(_SIGNS[sign.kind], (term,))
                return NamedTerm(term, names)
            case "drs":
                return self.box(tree, bound)
            case "QUOTED":
                return NamedTerm(Const(read_name(tree.text), quoted=True))
            case "NUMBER":
                try:
                    return NamedTerm(Num(read_number(tree.text)))
                except OverflowError as fault:
                    raise tree.error(str(fault)) from None
        return NamedTerm(TRUE if tree.kind == "TRUE" else FALSE)

    def box(self, tree: SyntaxNode, bound: frozenset[str]) -> NamedTerm:
        opening, *written = tree.children
        referents, self.has_boxes = _REFERENT.findall(opening.text.removeprefix("DRS")), True
        conditions = [self.formula(each, bound.union(referents)) for each in written]
        terms = [each.term for each in conditions] or [TRUE]
        body = Op("and", tuple(terms)) if terms[1:] else terms[0]
        names = frozenset[str]().union(*[each.names for each in conditions])
        return NamedTerm(Op(BOX, (*map(Free, referents), body)), names.difference(referents))

    def arguments(self, application: SyntaxNode, bound: frozenset[str]) -> list[NamedTerm]:
        args = application.children[1:]
        if args[0].kind == "LETTERS":
            return list(map(_name, args[0].text[1::2]))
        row = CONSTANTS.get((application.children[0].text, len(args)))
        wanted = row.operands if row else [E] * len(args)
        takes_entities = application.children[0].text not in OPERATORS
        return [self.formula(arg, bound, takes_entities and each == E) for arg, each in zip(args, wanted, strict=True)]

    def variables(self, binder: SyntaxNode, chain: SyntaxNode, bound: frozenset[str]) -> Variables:
        """`x_e` is `x` of type `e`, unless the formula has `x_e` as a name, or it would hide an `x` in a file."""
        found: Variables = []
        for run in binder.children[1:]:
            token, *declared = run.children or [run]
            for name in map(read_name, _VARIABLE_NAME.findall(token.text.partition("∈")[0])):
                parts = _SUFFIXED.fullmatch(name)
                if parts and self.in_file and (parts[1] in bound or parts[1] in dict(found)):
                    parts = None
                if parts and not any(node.kind == "NAME" and read_name(node.text) == name for node in chain.walk()):
                    found.append((parts[1], sorted_type(_lettered(parts[2]))))
                else:
                    found.append((name, None))
            if declared:
                found[-1] = found[-1][0].removesuffix("_"), sorted_type(_type(declared[0]))
        return found


def _resolved(term: Term, depths: dict[str, int], depth: int) -> Term:
    """With variables and constants for the names. `depths` has the depth of each name's binder."""
    if type(term) is Free:
        if term.name in depths:
            return Var(depth - depths[term.name])
        return term if VARIABLE.fullmatch(term.name) else Const(term.name)
    if type(term) is App:
        return App(_resolved(term.function, depths, depth), tuple([_resolved(a, depths, depth) for a in term.args]))
    if type(term) is Op:
        return Op(term.name, tuple([_resolved(arg, depths, depth) for arg in term.args]))
    if type(term) is not Bind:
        return term
    depth += 2 if term.kind == "unique" else 1
    body = _resolved(term.body, depths | {term.hint: depth}, depth)
    sort = term.sort or conventional_sort(term.kind, term.hint)
    if term.kind == "unique":
        only = Bind("all", Op("iff", (body, Op("=", (Var(0), Var(1))))), "y", None, sort)
        return Bind("exists", only, term.hint, None, sort)
    return Bind(term.kind, body, term.hint, None, sort)
