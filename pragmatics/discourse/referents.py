"""Which referents each anaphor of a scoped formula can reach, after Kamp and Reyle (1993).

An indefinite stays in reach to its right, through conjunctions, and from a condition into its consequence. What
another quantifier binds is afterwards in reach only as a set. Nothing leaves a negation, a disjunction or a report.

One pass opens the formula's binders, and leaves a hole wherever there is an anaphor.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from pragmatics.discourse.declarations import Anaphor, Declarations
from pragmatics.discourse.mentions import PRONOUNS, Mention
from pragmatics.discourse.variables import binder, kinds_of, listed
from semparse.logic import TRUE, App, Bind, Const, Free, Op, Term, Var, connect, fresh, operator, parts
from semparse.logic.terms import Span
from semparse.semantics.form import HOLDS

Frame = tuple[tuple[Term, Term], ...]  # variables, outermost first, each with what it satisfies


class Referent(NamedTuple):
    """One thing; or, with a `frame`, each thing that the frame's last variable can be; or the sum of its `members`."""

    mention: Mention
    term: Term
    kinds: tuple[str, ...] = ()
    description: Term = TRUE  # what is said of it where it is brought in
    frame: Frame = ()
    universal: bool = False
    members: tuple[Referent, ...] = ()
    identity: Hashable = None  # shared with the anaphors that pick it up
    turn: int = 0
    other: bool = False  # whether it was brought in as another one
    around: Frame = ()  # the indefinites that it has left, which join its frame if it leaves a quantifier too

    @property
    def is_set(self) -> bool:
        return bool(self.frame or self.members)


class Reach(NamedTuple):
    referents: dict[Span, Referent]
    variables: frozenset[Term]

    def then(self, later: Reach) -> Reach:
        """Of two copies of one phrase, as a conjoined subject makes, the first stands for it, unless that is a set."""
        if not later.variables and not later.referents:
            return self
        kept = {span: each for span, each in self.referents.items() if not each.is_set}
        return Reach(self.referents | later.referents | kept, self.variables | later.variables)

    def shadowed(self, later: Reach) -> Reach:
        return Reach(self.referents | later.referents, self.variables | later.variables)


NOTHING = Reach({}, frozenset())


class Hole(NamedTuple):
    """One place where an anaphor stands. A phrase that the grammar copies has several."""

    variable: Term
    kind: str  # that of its declaration, or `definite` or `definites`
    mention: Mention
    anaphor: Anaphor | None
    unresolved: Term
    member: Term  # of an anaphor that is a predicate, what it is said of
    reach: Reach
    beside: list[Term]  # the other arguments of its predicate, or of its event


class Walk:
    def __init__(self, formula: Term, mentions: Iterable[Mention], declared: Declarations, turn: int) -> None:
        self.declared, self.turn = declared, turn
        self.holes: list[Hole] = []
        self.constants: list[Referent] = []  # in reach wherever their variables are: names, descriptions, pronouns
        self.origins: dict[Term, Span | None] = {}
        self.limits: dict[Term, Term] = {}  # what each quantifier's variable is restricted to
        self._mentions: dict[Hashable, Mention] = {}
        self.owners: dict[Term, Mention] = {}
        self._events: dict[Term, list[Term]] = {}
        for mention in mentions:
            if type(mention.meaning) is Const:
                self.constants.append(self._referent(mention, mention.meaning)._replace(identity=mention.meaning))
            elif operator(mention.meaning) == "lambda":
                self._mentions.setdefault(formula, mention)  # a wh-phrase's variable is the question's own
            elif mention.meaning in declared.anaphors:
                self._mentions[mention.span] = mention
            else:
                self._mentions |= dict.fromkeys(_keys(mention.meaning), mention)
        self.opened, self.exported = self._visit(formula, (), NOTHING, [])

    def _referent(self, mention: Mention, term: Term, description: Term = TRUE) -> Referent:
        kinds = kinds_of(term, description)
        return Referent(mention, term, kinds, description, identity=(self.turn, mention.span), turn=self.turn)

    def _hole(
        self, kind: str, mention: Mention, unresolved: Term, reach: Reach, beside: list[Term], member: Term = TRUE
    ) -> Term:
        marker = unresolved.function if kind in ("other", "reciprocal") and type(unresolved) is App else mention.meaning
        anaphor = self.declared.anaphors.get(marker)
        self.holes.append(
            Hole(Free(f"?{self.turn}.{len(self.holes)}"), kind, mention, anaphor, unresolved, member, reach, beside)
        )
        return self.holes[-1].variable

    def _visit(self, term: Term, bound: tuple[Term, ...], reach: Reach, beside: list[Term]) -> tuple[Term, Reach]:
        """The opened term, and what it brings into reach."""
        if type(term) is Var:
            return bound[~term.index], NOTHING
        if type(term) is Bind:
            return (
                self._description(term, bound, reach, beside) if term.kind == "iota" else self._bind(term, bound, reach)
            )
        if type(term) is App:
            return (
                self._quantity(term, bound, reach)
                if _is_quantity(term)
                else (self._atom(term, bound, reach, beside), NOTHING)
            )
        if type(term) is not Op:
            return term, NOTHING
        if term.name == "not" and _is_quantity(term.args[0]) and parts(term.args[0])[0] == Const("atmost"):
            inner, brought = self._visit(term.args[0], bound, reach, [])
            return Op("not", (inner,), term.origin), brought
        args, brought = list[Term](), NOTHING
        for arg in term.args:
            opened, new = self._visit(arg, bound, reach.shadowed(brought), [])
            args.append(opened)
            if term.name in ("and", "presup", "implies"):
                brought = brought.then(new) if term.name == "and" else brought.shadowed(new)
        return Op(term.name, tuple(args), term.origin), NOTHING if term.name == "implies" else brought

    def _atom(self, atom: App, bound: tuple[Term, ...], reach: Reach, outer: list[Term]) -> Term:
        function, last = self._visit(atom.function, bound, reach, [])[0], atom.args[-1]
        first = bound[~atom.args[0].index] if type(atom.args[0]) is Var else TRUE
        if type(last) is Bind and self.declared.is_membership(atom) and (mention := self._mentions.get(last.origin)):
            member = self._visit(atom.args[0], bound, reach, [])[0]
            unresolved = listed(member, last) if self.owners.get(member) is mention else App(function, (member, last))
            return self._hole("plural", mention, unresolved, reach, self._events.setdefault(member, []), member)
        if first in self.owners and len(atom.args) == 1 and self._is(function, "other", "reciprocal"):
            kind, fellows = self.declared.anaphors[function].kind, self._events.setdefault(first, [])
            return self._hole(kind, self.owners[first], App(function, (first,)), reach, fellows, first)
        beside = self._events[first] if first in self._events and first not in self.origins else outer
        args = tuple(
            [
                self._visit(arg, bound, reach, beside if function == HOLDS or type(arg) is not App else [])[0]
                for arg in atom.args
            ]
        )
        for arg in args:  # a quantified anaphor's variable learns what it stands beside
            for each in beside:
                if each in self.owners and each in self._events:
                    self._events[each].append(arg)
            if arg in self.owners and arg in self._events:
                self._events[arg] += beside
            beside.append(arg)
        return App(function, args)

    def _is(self, term: Term, *kinds: str) -> bool:
        return term in self.declared.anaphors and self.declared.anaphors[term].kind in kinds

    def _description(self, term: Bind, bound: tuple[Term, ...], reach: Reach, beside: list[Term]) -> tuple[Term, Reach]:
        mention = self._mentions.get(term.origin)
        if self._is(term, *PRONOUNS):
            if mention is None or mention.plural:
                return term, NOTHING
            self.constants.append(self._referent(mention, self._hole("pronoun", mention, term, reach, beside)))
            return self.constants[-1].term, NOTHING
        variable = fresh(term)
        body = self._visit(term.body, (*bound, variable), self._entered(reach, variable, mention, term), [])[0]
        opened: Term = binder("iota", variable, body, term.origin)
        if mention:
            if mention.definite:
                opened = self._hole("definite", mention, opened, reach, beside)
            self.constants.append(self._referent(mention, variable, body)._replace(term=opened))
        return opened, NOTHING

    def _entered(self, reach: Reach, variable: Term, mention: Mention | None, term: Bind) -> Reach:
        """What is in reach inside a binder."""
        self.origins[variable] = term.origin
        if mention is None:
            return Reach(reach.referents, reach.variables | {variable})
        self.owners[variable] = mention
        own = self._referent(mention, variable)._replace(kinds=_kinds(term), universal=term.kind == "all")
        return reach.shadowed(Reach({mention.span: own}, frozenset([variable])))

    def _bind(self, term: Bind, bound: tuple[Term, ...], reach: Reach) -> tuple[Term, Reach]:
        variable = fresh(term)
        inner = (*bound, variable)
        if term.kind == "lambda":
            if mention := None if bound else self._mentions.get(term):
                reach = self._entered(reach, variable, mention, term)
            else:
                self._events[variable], reach = [], Reach(reach.referents, reach.variables | {variable})
            body = self._visit(term.body, inner, reach, [])[0]
            return binder("lambda", variable, body, term.origin), NOTHING
        mention = self._mentions.get(term.origin)
        inside = self._entered(reach, variable, mention, term)
        if term.kind == "all" and type(term.body) is Op and term.body.name == "implies":
            limit, body, brought = self._restricted(term.body.args[0], term.body.args[1], inner, inside)
            description = limit
            if mention and mention.definite:
                limit = self._hole("definites", mention, limit, reach, [], variable)
            own = mention and self._referent(mention, variable, description)._replace(universal=True)
            opened = binder("all", variable, Op("implies", (limit, body), term.body.origin), term.origin)
            return opened, as_sets(brought, own, variable, limit)
        body, brought = self._visit(term.body, inner, inside, [])
        opened = binder(term.kind, variable, body, term.origin)
        if term.kind == "all":
            return opened, NOTHING
        step = ((variable, body),)
        self.limits[variable] = connect(
            "and", TRUE, *[App(Const(each), (variable,)) for each in kinds_of(variable, body)]
        )
        referents = {span: each._replace(around=step + each.around) for span, each in brought.referents.items()}
        if mention:
            own = self._referent(mention, variable, body)
            referents[mention.span] = own._replace(frame=step) if mention.plural else own._replace(around=step)
        return opened, Reach(referents, brought.variables | {variable})

    def _quantity(self, term: App, bound: tuple[Term, ...], reach: Reach) -> tuple[Term, Reach]:
        *numbers, first, second = term.args
        assert type(first) is Bind and type(second) is Bind
        variable, mention = fresh(first), self._mentions.get(_quantity_key(term))
        inside = self._entered(reach, variable, mention, first)
        limit, body, brought = self._restricted(first.body, second.body, (*bound, variable), inside)
        sets = binder("lambda", variable, limit), binder("lambda", variable, body)
        opened = App(term.function, (*[self._visit(each, bound, reach, [])[0] for each in numbers], *sets))
        both = connect("and", limit, body)
        return opened, as_sets(brought, mention and self._referent(mention, variable, both), variable, both)

    def _restricted(self, limit: Term, body: Term, bound: tuple[Term, ...], reach: Reach) -> tuple[Term, Term, Reach]:
        limit, first = self._visit(limit, bound, reach, [])
        self.limits[bound[-1]] = limit
        body, second = self._visit(body, bound, reach.shadowed(first), [])
        return limit, body, first.then(second)


def as_sets(brought: Reach, own: Referent | None, variable: Term, condition: Term) -> Reach:
    """What is left of the referents inside a quantifier, outside it."""
    step = ((variable, condition),)
    inner = brought.referents.items()
    referents = {span: each._replace(frame=step + each.around + each.frame, around=()) for span, each in inner}
    return Reach(referents | ({own.mention.span: own._replace(frame=step)} if own else {}), frozenset())


def _is_quantity(term: Term) -> bool:
    """Whether a term relates two sets, as `most` does."""
    sets = term.args[-2:] if type(term) is App else ()
    return [operator(each) for each in sets] == ["lambda", "lambda"]


def _kinds(term: Bind) -> tuple[str, ...]:
    """The nouns and adjectives that a binder's variable comes with."""
    body = parts(term.body)[0] if operator(term.body) == "implies" else term.body
    return kinds_of(Var(0), body)


def _quantity_key(term: App) -> Hashable:
    """The sets of `most` and its kin carry no origin, so they are known by their nouns."""
    limit = term.args[-2]
    return term.function, _kinds(limit) if type(limit) is Bind else ()


def _keys(meaning: Term) -> Iterator[Hashable]:
    """How a noun phrase's own binders are known once it has taken scope."""
    if type(meaning) is Bind:
        yield meaning.origin
    elif type(meaning) is Op and meaning.name == "scope" and type(quantifier := meaning.args[0]) is Bind:
        yield from _binders(quantifier.body, ())


def _binders(term: Term, around: tuple[Bind, ...]) -> Iterator[Hashable]:
    scope = Var(len(around))
    if type(term) is App and term.function == scope and type(term.args[0]) is Var and around:
        yield from filter(None, [around[~term.args[0].index].origin])
    elif type(term) is App and term.args[-1] == scope and len(term.args) > 1:
        yield _quantity_key(term)
    elif term.loose > len(around):
        for part in parts(term):
            yield from _binders(part, (*around, term) if type(term) is Bind else around)
