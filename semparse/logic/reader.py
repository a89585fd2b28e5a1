"""Turns the syntax trees of formulas and types (`formats/formula.lark`, `type.lark`) into terms and types.

One pass goes down the tree and has `grouping` group each chain. A second turns names into indices and constants.
"""

from __future__ import annotations

import re
from functools import lru_cache
from unicodedata import normalize

from semparse.formats import ErrorNode, Language, SyntaxNode
from semparse.limits import nesting_limit
from semparse.logic.grouping import NamedTerm, Operand, Prefix, Variables, applied, grouped
from semparse.logic.sorts import Type, conventional_sort, function_type, sorted_type
from semparse.logic.spelling import FORMULAS, VARIABLE, read_name, read_number
from semparse.logic.terms import FALSE, TRUE, App, Bind, Const, Free, Num, Op, Term, Var
from semparse.source import Source

_TYPES = Language("type", "type", unit="type")
_VARIABLE_NAME = re.compile(r"[^\s,.:\\]+")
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
    return _resolved(_TreeReader(in_file=not isinstance(text, str)).formula(tree, frozenset()).term, {}, 0)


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

    def __init__(self, in_file: bool) -> None:
        self.in_file = in_file

    def formula(self, tree: SyntaxNode, bound: frozenset[str]) -> NamedTerm:
        if tree.kind not in ("formula", "prefixed"):
            return self.unit(tree, bound)
        items = tree.children if tree.kind == "formula" else [tree]
        return grouped([self.operand(each, tree, bound) for each in items[::2]], items[1::2], bound, self.in_file)

    def operand(self, tree: SyntaxNode, chain: SyntaxNode, bound: frozenset[str]) -> Operand:
        if tree.kind != "prefixed":
            return Operand([], self.unit(tree, bound))
        *signs, unit = tree.children
        prefixes, calls = [], list[list[NamedTerm]]()
        for sign in signs:
            if sign.kind == "binder":
                prefixes.append(Prefix(sign.children[0].kind.lower(), self.variables(sign, chain, bound), sign))
                bound = bound.union([name for name, _ in prefixes[-1].variables])
            else:
                prefixes.append(Prefix(sign.kind.lower(), [], sign))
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
            case "QUOTED":
                return NamedTerm(Const(read_name(tree.text), quoted=True))
            case "NUMBER":
                try:
                    return NamedTerm(Num(read_number(tree.text)))
                except OverflowError as fault:
                    raise tree.error(str(fault)) from None
        return NamedTerm(TRUE if tree.kind == "TRUE" else FALSE)

    def arguments(self, application: SyntaxNode, bound: frozenset[str]) -> list[NamedTerm]:
        args = application.children[1:]
        if args[0].kind == "LETTERS":
            return list(map(_name, args[0].text[1::2]))
        return [self.formula(arg, bound) for arg in args]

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
