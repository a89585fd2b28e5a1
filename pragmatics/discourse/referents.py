"""Discourse referents, and which are accessible to each anaphor of a scoped formula (DRT: Kamp and Reyle 1993).

An indefinite is accessible to its right, through conjunctions, and from an antecedent into its consequent. What another
quantifier binds is afterwards accessible only as a set: all that met what was said of it (abstraction). Nothing is
accessible out of a negation, a disjunction or a report.

One pass opens the formula's binders, and puts a variable in the place of each anaphor.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import NamedTuple

from pragmatics.discourse.declarations import Anaphor, Declarations
from pragmatics.discourse.dynamic_binding import binder, kinds_of, listed, replaced
from pragmatics.discourse.mentions import PRONOUNS, Mention
from semparse.logic import TRUE, App, Bind, Const, Free, Op, Term, Var, connect, fresh, operator, parts
from semparse.logic.terms import Span
from semparse.semantics.form import HOLDS

Frame = tuple[tuple[Term, Term], ...]  # variables, outermost first, each with what it satisfies
_Bound = tuple[Term, ...]  # the variables of the binders above, outermost first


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


class Universe(NamedTuple):
    """The discourse referents and variables that are accessible at some point, or that a formula introduces."""

    referents: dict[Span, Referent]
    variables: frozenset[Term]

    def then(self, later: Universe) -> Universe:
        """With a later conjunct's. Of two copies of one phrase, the first stands for it, unless that is a set."""
        if not later.variables and not later.referents:
            return self
        kept = {span: each for span, each in self.referents.items() if not each.is_set}
        return Universe(self.referents | later.referents | kept, self.variables | later.variables)

    def under(self, variable: Term) -> Universe:
        return Universe(self.referents, self.variables | {variable})

    def shadowed(self, later: Universe) -> Universe:
        return Universe(self.referents | later.referents, self.variables | later.variables)


NOTHING = Universe({}, frozenset())


class UnresolvedAnaphor(NamedTuple):
    """One occurrence of an anaphor, and the variable that stands for it. A phrase that is copied has several."""

    variable: Term
    kind: str  # that of its declaration, or `definite` or `definites`
    mention: Mention
    declaration: Anaphor | None
    fallback: Term  # what stands there if it finds no antecedent
    member: Term  # of an anaphor that is a predicate, what it is said of
    accessible: Universe
    coarguments: list[Term]  # the other arguments of its predicate, or of its event


class Accessibility:
    """A formula `opened`, with its unresolved `anaphors`, and the referents `exported` to later sentences."""

    def __init__(self, formula: Term, mentions: Iterable[Mention], declared: Declarations, turn: int) -> None:
        self.declared, self.turn = declared, turn
        self.anaphors: list[UnresolvedAnaphor] = []
        self.constants: list[Referent] = []  # accessible wherever their variables are: names, descriptions, pronouns
        self._entities: set[Term] = set()  # the variables that are not events
        self.restrictors: dict[Term, Term] = {}  # what each quantifier's variable is restricted to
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

    def _anaphor(
        self, kind: str, mention: Mention, fallback: Term, accessible: Universe, others: list[Term], member: Term = TRUE
    ) -> Term:
        """Records an anaphor with its co-arguments, and gives the variable that stands for it."""
        marker = fallback.function if kind in ("other", "reciprocal") and type(fallback) is App else mention.meaning
        variable, declared = Free(f"%{self.turn}.{len(self.anaphors)}"), self.declared.anaphors.get(marker)
        self.anaphors.append(UnresolvedAnaphor(variable, kind, mention, declared, fallback, member, accessible, others))
        return variable

    def _visit(self, term: Term, bound: _Bound, accessible: Universe, coarguments: list[Term]) -> tuple[Term, Universe]:
        """The opened term, and the referents that it introduces."""
        if type(term) is Var:
            return bound[~term.index], NOTHING
        if type(term) is Bind and term.kind == "iota":
            return self._description(term, bound, accessible, coarguments), NOTHING
        if type(term) is Bind:
            return self._bind(term, bound, accessible)
        if type(term) is App and _is_quantity(term):
            return self._quantity(term, bound, accessible)
        if type(term) is App:
            return self._atom(term, bound, accessible, coarguments), NOTHING
        if type(term) is not Op:
            return term, NOTHING
        if term.name == "not" and _is_quantity(term.args[0]) and parts(term.args[0])[0] == Const("atmost"):
            inner, introduced = self._visit(term.args[0], bound, accessible, [])
            return Op("not", (inner,), term.origin), introduced
        args, introduced = list[Term](), NOTHING
        for arg in term.args:
            opened, new = self._visit(arg, bound, accessible.shadowed(introduced), [])
            args.append(opened)
            if term.name in ("and", "presup", "implies"):
                introduced = introduced.then(new) if term.name == "and" else introduced.shadowed(new)
        return Op(term.name, tuple(args), term.origin), NOTHING if term.name == "implies" else introduced

    def _atom(self, atom: App, bound: _Bound, accessible: Universe, outer: list[Term]) -> Term:
        function, last = self._visit(atom.function, bound, accessible, [])[0], atom.args[-1]
        first = bound[~atom.args[0].index] if type(atom.args[0]) is Var else TRUE
        if type(last) is Bind and self.declared.is_membership(atom) and (mention := self._mentions.get(last.origin)):
            member = self._visit(atom.args[0], bound, accessible, [])[0]
            fallback = listed(member, last) if self.owners.get(member) is mention else App(function, (member, last))
            return self._anaphor("plural", mention, fallback, accessible, self._events.setdefault(member, []), member)
        if first in self.owners and len(atom.args) == 1 and self._is(function, "other", "reciprocal"):
            kind, fellows = self.declared.anaphors[function].kind, self._events.setdefault(first, [])
            return self._anaphor(kind, self.owners[first], App(function, (first,)), accessible, fellows, first)
        coarguments = self._events[first] if first in self._events and first not in self._entities else outer
        shared = [coarguments if function == HOLDS or type(arg) is not App else [] for arg in atom.args]
        args = tuple([self._visit(arg, bound, accessible, own)[0] for arg, own in zip(atom.args, shared, strict=True)])
        for arg in args:  # a quantified anaphor's variable learns what it stands beside
            for each in coarguments:
                if each in self.owners and each in self._events:
                    self._events[each].append(arg)
            if arg in self.owners and arg in self._events:
                self._events[arg] += coarguments
            coarguments.append(arg)
        return App(function, args)

    def _is(self, term: Term, *kinds: str) -> bool:
        return term in self.declared.anaphors and self.declared.anaphors[term].kind in kinds

    def _description(self, term: Bind, bound: _Bound, accessible: Universe, coarguments: list[Term]) -> Term:
        mention = self._mentions.get(term.origin)
        if self._is(term, *PRONOUNS):
            if mention is None or mention.plural:
                return term
            pronoun = self._anaphor("pronoun", mention, term, accessible, coarguments)
            self.constants.append(self._referent(mention, pronoun))
            return pronoun
        variable = fresh(term)
        body = self._visit(term.body, (*bound, variable), self._entered(accessible, variable, mention, term), [])[0]
        opened: Term = binder("iota", variable, body, term.origin)
        if mention:
            if mention.definite:
                opened = self._anaphor("definite", mention, opened, accessible, coarguments)
            self.constants.append(self._referent(mention, variable, body)._replace(term=opened))
        return opened

    def _entered(self, accessible: Universe, variable: Term, mention: Mention | None, term: Bind) -> Universe:
        """What is accessible inside a binder."""
        self._entities.add(variable)
        if mention is None:
            return accessible.under(variable)
        self.owners[variable] = mention
        own = self._referent(mention, variable)._replace(kinds=_kinds(term), universal=term.kind == "all")
        return accessible.shadowed(Universe({mention.span: own}, frozenset([variable])))

    def _bind(self, term: Bind, bound: _Bound, accessible: Universe) -> tuple[Term, Universe]:
        variable = fresh(term)
        inner = (*bound, variable)
        if term.kind == "lambda":
            if mention := None if bound else self._mentions.get(term):
                accessible = self._entered(accessible, variable, mention, term)
            else:
                self._events[variable], accessible = [], accessible.under(variable)
            body = self._visit(term.body, inner, accessible, [])[0]
            return binder("lambda", variable, body, term.origin), NOTHING
        mention = self._mentions.get(term.origin)
        inside = self._entered(accessible, variable, mention, term)
        if term.kind == "all" and type(term.body) is Op and term.body.name == "implies":
            restrictor, body, introduced = self._restricted(term.body.args[0], term.body.args[1], inner, inside)
            description = restrictor
            if mention and mention.definite:
                restrictor = self._anaphor("definites", mention, restrictor, accessible, [], variable)
            own = mention and self._referent(mention, variable, description)._replace(universal=True)
            opened = binder("all", variable, Op("implies", (restrictor, body), term.body.origin), term.origin)
            return opened, abstracted(introduced, own, variable, restrictor)
        body, introduced = self._visit(term.body, inner, inside, [])
        opened = binder(term.kind, variable, body, term.origin)
        if term.kind == "all":
            return opened, NOTHING
        step = ((variable, body),)
        nouns = [App(Const(each), (variable,)) for each in kinds_of(variable, body)]
        self.restrictors[variable] = connect("and", *nouns)
        referents = {span: each._replace(around=step + each.around) for span, each in introduced.referents.items()}
        if mention:
            own = self._referent(mention, variable, body)
            referents[mention.span] = own._replace(frame=step) if mention.plural else own._replace(around=step)
        return opened, Universe(referents, introduced.variables | {variable})

    def _quantity(self, term: App, bound: _Bound, accessible: Universe) -> tuple[Term, Universe]:
        *numbers, first, second = term.args
        assert type(first) is Bind and type(second) is Bind
        variable, mention = fresh(first), self._mentions.get(_quantity_key(term))
        inside = self._entered(accessible, variable, mention, first)
        restrictor, body, introduced = self._restricted(first.body, second.body, (*bound, variable), inside)
        sets = binder("lambda", variable, restrictor), binder("lambda", variable, body)
        opened = App(term.function, (*[self._visit(each, bound, accessible, [])[0] for each in numbers], *sets))
        both = connect("and", restrictor, body)
        return opened, abstracted(introduced, mention and self._referent(mention, variable, both), variable, both)

    def _restricted(
        self, restrictor: Term, body: Term, bound: _Bound, accessible: Universe
    ) -> tuple[Term, Term, Universe]:
        restrictor, first = self._visit(restrictor, bound, accessible, [])
        self.restrictors[bound[-1]] = restrictor
        body, second = self._visit(body, bound, accessible.shadowed(first), [])
        return restrictor, body, first.then(second)


def abstracted(introduced: Universe, own: Referent | None, variable: Term, condition: Term) -> Universe:
    """Abstraction: the referents inside a quantifier as they are accessible outside it, as sets."""
    step = ((variable, condition),)
    inner = introduced.referents.items()
    referents = {span: each._replace(frame=step + each.around + each.frame, around=()) for span, each in inner}
    return Universe(referents | ({own.mention.span: own._replace(frame=step)} if own else {}), frozenset())


def _is_quantity(term: Term) -> bool:
    """Whether a term is a generalised quantifier of two sets, as `most(P,Q)` is."""
    sets = term.args[-2:] if type(term) is App else ()
    return [operator(each) for each in sets] == ["lambda", "lambda"]


def _kinds(term: Bind) -> tuple[str, ...]:
    """The nouns and adjectives that a binder's variable comes with."""
    body = parts(term.body)[0] if operator(term.body) == "implies" else term.body
    return kinds_of(Var(0), body)


def _quantity_key(term: App) -> Hashable:
    """The sets of `most` and its kin carry no origin, so they are known by their nouns."""
    restrictor = term.args[-2]
    return term.function, _kinds(restrictor) if type(restrictor) is Bind else ()


def _keys(meaning: Term) -> Iterator[Hashable]:
    """The keys by which a noun phrase's own binders are found once it has taken scope."""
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


def membership(referent: Referent, member: Term, standing: Mapping[Term, Term]) -> Term:
    """That `member` is the referent, or one of them. `standing` has values for some variables of its frame."""
    if referent.members:
        return connect("or", *[membership(each, member, standing) for each in referent.members])
    own = referent.term in dict(referent.frame) and referent.term not in standing
    formula = TRUE if own else listed(member, referent.term)
    for variable, condition in reversed(referent.frame):
        if variable not in standing:
            formula = connect("and", condition, formula)
            formula = formula if own and variable == referent.term else binder("exists", variable, formula)
    return replaced(formula, {**standing, referent.term: member} if own else standing)


def with_values(referent: Referent, values: Mapping[Term, Term]) -> Referent:
    if not values:
        return referent
    own = {variable for variable, _ in referent.frame}
    values = {variable: value for variable, value in values.items() if variable not in own}
    return referent._replace(
        term=replaced(referent.term, values),
        description=replaced(referent.description, values),
        frame=tuple((variable, replaced(condition, values)) for variable, condition in referent.frame),
        members=tuple(with_values(each, values) for each in referent.members),
    )


def other_member(
    group: Referent, anaphor: UnresolvedAnaphor, restrictors: Mapping[Term, Term], values: Mapping[Term, Term]
) -> Term | None:
    """For "each other": that its variable is another member of a plural, if that plural is its co-argument."""
    coarguments = [replaced(each, values) for each in anaphor.coarguments]
    if not any(each.term in coarguments for each in group.members or [group]):
        return None
    if group.members:
        rest = tuple(each for each in group.members if each.term not in coarguments)
        return membership(group._replace(members=rest), anaphor.member, {}) if rest else None
    restrictor = replaced(replaced(restrictors.get(group.term, TRUE), values), {group.term: anaphor.member})
    different = Op("not", (Op("=", (anaphor.member, group.term)),))
    return None if operator(restrictor) == "=" else connect("and", restrictor, different)
