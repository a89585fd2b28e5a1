"""Type-driven composition (Klein and Sag 1985): where a rule has no meaning, the types of its parts decide.

A declared type shift is tried only where no rule fits without one (Partee and Rooth 1983). Raising is done by storage,
and each meaning is kept with its logical form, in which the quantifier has moved and left a trace (May 1977).

Cost: a node keeps one logical form for each meaning and store, and there may be factorially many.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

from semparse.chart import Derivation
from semparse.grammar import RuleSet, Word
from semparse.grammar.features import Value
from semparse.grammar.labels import plain_label
from semparse.grammar.segmentation import leaf
from semparse.limits import SCOPINGS
from semparse.logic import Bind, E, Free, Function, T, Term, TypeClash, abstract, builtin, free_variables, operator
from semparse.logic.operations import parts, rebuild, substitute, subterms
from semparse.logic.sorts import lettered_type
from semparse.semantics import indices
from semparse.semantics.commuting import up_to_commuting
from semparse.semantics.denotations import QUANTIFIER, CompositionRules, Denotation
from semparse.semantics.indices import GAP, PRONOUN, TRACE, coindexed, index
from semparse.semantics.reading import asserted
from semparse.tree import Tree


class _Constituent(NamedTuple):
    """A constituent's logical form, and the phrases that have been raised out of it but have not yet landed."""

    tree: Tree
    denotation: Denotation | None = None  # None if it is vacuous
    store: tuple[tuple[Free, _Constituent], ...] = ()
    shifts: int = 0
    moves: int = 0

    @property
    def variables(self) -> list[Free]:
        return free_variables(self.denotation.term) if self.denotation else []

    def meaning(self, denotation: Denotation | None) -> _Constituent:
        shown = denotation and _without_islands(asserted(denotation.term))
        return self._replace(tree=self.tree._replace(meaning=shown, note=str(denotation or "")), denotation=denotation)


_Daughters = Sequence[_Constituent | str]


def _mother(like: Tree, daughters: _Daughters, denotation: Denotation | None) -> _Constituent:
    """With the label and span of `like`. A daughter with no label is hidden, and gives way to its own."""
    forms = [each for each in daughters if isinstance(each, _Constituent)]
    trees = [each if isinstance(each, str) else each.tree for each in daughters]
    children = [it for each in trees for it in (each.children if isinstance(each, Tree) and not each.label else [each])]
    store = tuple([each for form in forms for each in form.store])
    shifts, moves = sum(each.shifts for each in forms), sum(each.moves for each in forms)
    return _Constituent(like._replace(children=tuple(children)), None, store, shifts, moves).meaning(denotation)


def _with(daughters: _Daughters, old: Sequence[_Constituent], new: Sequence[_Constituent]) -> _Daughters:
    changes = {id(each): other for each, other in zip(old, new, strict=True)}
    return [changes.get(id(each), each) for each in daughters]


def _without_islands(term: Term) -> Term:
    return _without_islands(parts(term)[0]) if operator(term) == "island" else rebuild(term, _without_islands)


def _inversions(tree: Tree) -> int:
    """How many pairs of words with logical meanings stand the other way round in the sentence."""

    def is_logical(meaning: Term) -> bool:
        return any(operator(part) in ("not", "all", "exists") or builtin(part) for part in subterms(meaning))

    words = [
        it for it in tree.subtrees() if it.meaning and Tree not in map(type, it.children) and is_logical(it.meaning)
    ]
    return sum(first.start > second.start for first, second in combinations(words, 2))


class TypeDrivenComposer:
    """Of one derivation. `fault` says why it has no reading, if it has none."""

    def __init__(
        self, grammar: RuleSet, label_of: Callable[[Value], str | None], whole: Derivation, tokens: tuple[str, ...]
    ) -> None:
        self.label_of, self.whole, self.tokens = label_of, whole, tokens
        self.rules, self.types = CompositionRules(grammar.composition, grammar.shifts), {"S": T, **grammar.types}
        self._has_pronouns = any(it.step.meaning and PRONOUN in subterms(it.step.meaning) for it in whole.nodes())
        self._faults: list[str] = []  # the lowest first
        self._forms: dict[Derivation, list[_Constituent]] = {}

    def logical_forms(self) -> Iterator[tuple[Term, Tree]]:
        """Those with the fewest free pronouns first; then those nearest the order of the words; then the simplest."""
        forms = [it for it in self.forms(self.whole) if not it.store and not any(map(indices.is_trace, it.variables))]
        seen = set()
        for each in sorted(forms, key=lambda it: (len(it.variables), _inversions(it.tree), it.shifts, it.moves)):
            if each.denotation and (key := up_to_commuting(each.denotation.term)) not in seen:
                seen.add(key)
                tree = indices.numbered(each.tree._replace(meaning=each.denotation.term))
                yield tree.meaning or each.denotation.term, tree

    @property
    def fault(self) -> str | None:
        return None if any(self.logical_forms()) else (*self._faults, "a trace has nothing to bind it")[0]

    def attempt(self) -> Tree:
        """The tree with as many meanings as can be composed where they stand."""

        def in_place(node: Derivation) -> _Constituent:
            for each in self.forms(node):
                if not each.store and not each.moves:
                    return each
            tree = _mother(self.node(node), next(self.daughters(node, lambda child: [in_place(child)])), None).tree
            return _Constituent(tree._replace(note="no meaning"))

        return indices.numbered(in_place(self.whole).tree)

    def node(self, node: Derivation) -> Tree:
        return Tree(plain_label(self.label_of(node.category) or ""), (), start=node.start, end=node.end)

    def words(self, tree: Tree) -> str:
        return f'"{" ".join(self.tokens[tree.start : tree.end])}"' if tree.end > tree.start else "a trace"

    def daughters(self, node: Derivation, forms: Callable[[Derivation], list[_Constituent]]) -> Iterator[_Daughters]:
        at, choices = node.start, list[_Daughters]()
        for child in node.children:
            text, at = leaf(child.text, self.tokens, at) if isinstance(child, Word) else ("", child.end)
            choices.append([text] if isinstance(child, Word) else forms(child))
        return product(*choices)

    def forms(self, node: Derivation) -> list[_Constituent]:
        if node not in self._forms:
            found: dict[object, _Constituent] = {}
            composed = (
                each for daughters in self.daughters(node, self.forms) for each in self.composed(node, daughters)
            )
            for tried, each in enumerate(moved for form in composed for moved in self.moved(form)):
                SCOPINGS.check(tried, f"{self.words(each.tree)} has too many logical forms")
                stored = frozenset(
                    [(variable, it.denotation and it.denotation.term, it.tree.note) for variable, it in each.store]
                )
                key = each.denotation and (each.denotation.term, lettered_type(each.denotation.type)), stored
                found[key] = min(found.get(key, each), each, key=lambda it: (it.shifts, it.moves))
            self._forms[node] = list(found.values())
        return self._forms[node]

    def composed(self, node: Derivation, daughters: _Daughters) -> Iterator[_Constituent]:
        like, found = self.node(node), list[_Constituent]()
        pair = [each for each in daughters if isinstance(each, _Constituent) and each.denotation]
        if node.step.meaning:
            found += self.written(like, node.step.meaning, daughters)
        elif len(pair) < 2:
            passed = pair[0].denotation if pair else None
            found.append(_mother(like, daughters, passed and passed._replace(rule="")))
        elif len(pair) > 2:
            self._faults.append(f"{self.words(like)} has {len(pair)} parts with meanings, and a rule composes two")
        elif binder := next((it for it in pair if it.denotation and indices.is_binder(it.denotation.term)), None):
            found += self.bound(like, daughters, binder, pair[pair[0] is binder])
        else:
            found += [_mother(like, _with(daughters, pair, new), it) for new, it in self.joined(pair[0], pair[1])]
            if not found and not any(each.store or each.moves for each in pair):
                first, second = (f"{self.words(it.tree)}, of type {it.tree.note.partition(' ')[0]}" for it in pair)
                self._faults.append(f"no rule composes {first}, with {second}")
        for each in found:
            if (
                each.denotation
                and like.label in self.types
                and not self.rules.fits(each.denotation, self.types[like.label])
            ):
                has, needs = lettered_type(each.denotation.type), self.types[like.label]
                self._faults.append(f"{self.words(like)} has the type {has}, but {like.label} needs {needs}")
            else:
                yield each

    def written(self, like: Tree, term: Term, daughters: _Daughters) -> Iterator[_Constituent]:
        """By a rule's own meaning. Nothing is raised out of one that has an `island`."""
        inner, forms = (
            set(subterms(term)),
            {f"${at}": it for at, it in enumerate(daughters, 1) if isinstance(it, _Constituent)},
        )
        if "island" in map(operator, inner) and any(each.store for each in forms.values()):
            return
        if PRONOUN in inner or TRACE in inner:
            variable = indices.pronoun_variable(like.start) if PRONOUN in inner else GAP
            term = substitute(term, {PRONOUN: variable, TRACE: variable})
            last = daughters[-1] if daughters else "t"
            daughters = [*daughters[:-1], last + index(variable) if isinstance(last, str) else last]
        given = {name: each.denotation for name, each in forms.items() if each.denotation}
        try:
            for lacking in [each for each in free_variables(term) if each.name[0] == "$" and each.name not in given]:
                raise TypeClash(f"{lacking} has no meaning")
            typed = (
                Denotation(term, E)
                if indices.is_binder(term)
                else self.rules.typed(term, given, self.types.get(like.label))
            )
            yield _mother(like, daughters, typed)
        except TypeClash as clash:
            self._faults.append(f"in the meaning of {self.words(like)}, {clash}")

    def joined(
        self, left: _Constituent, right: _Constituent
    ) -> list[tuple[tuple[_Constituent, _Constituent], Denotation]]:
        """The meanings of two sisters together, with as few shifts as will do; and the sisters as shifted."""

        def shifted(form: _Constituent) -> list[_Constituent]:
            found = self.rules.shifted(form.denotation) if form.denotation else ()
            return [_mother(form.tree, [form], each)._replace(shifts=form.shifts + 1) for each in found]

        lefts, rights = shifted(left), shifted(right)
        for pairs in [(left, right)], [*product(lefts, [right]), *product([left], rights)], product(lefts, rights):
            meanings = [(pair, a, b) for pair in pairs if (a := pair[0].denotation) and (b := pair[1].denotation)]
            if found := [(pair, each) for pair, a, b in meanings for each in self.rules.combined(a, b)]:
                return found
        return []

    def abstracts(
        self, variable: Free, scope: _Constituent, least: int = 0
    ) -> Iterator[tuple[_Constituent, Denotation]]:
        """Over a trace and each choice of at least so many pronouns after it; and the scope with those coindexed."""
        assert scope.denotation
        pronouns = indices.pronouns_after(scope.tree, variable)
        for chosen in (some for size in range(least, len(pronouns) + 1) for some in combinations(pronouns, size)):
            tree, term = scope.tree, substitute(scope.denotation.term, dict.fromkeys(chosen, variable))
            for each in chosen:
                tree = coindexed(tree, each, variable)
            function = Bind("lambda", abstract(term, variable))
            yield scope._replace(tree=tree), Denotation(function, Function(E, scope.denotation.type), "PA")

    def bound(
        self, like: Tree, daughters: _Daughters, binder: _Constituent, scope: _Constituent
    ) -> Iterator[_Constituent]:
        """By an index or a relative pronoun, past which nothing is raised."""
        assert scope.denotation
        if "abstraction" not in self.rules.names:
            self._faults.append(f"{self.words(binder.tree)} binds a variable, and %compose does not list abstraction")
        elif not scope.store:
            variable, shown, inner = indices.trace_variable(like.start), binder.tree, scope
            if binder.variables:
                (variable,) = binder.variables
            else:
                shown = indices.with_index(shown, variable)
                bound = scope.denotation._replace(term=substitute(scope.denotation.term, {GAP: variable}))
                inner = scope._replace(tree=coindexed(scope.tree, GAP, variable), denotation=bound)
            bare = _Constituent(shown._replace(children=tuple(shown.words()))).meaning(None)
            for each, denotation in self.abstracts(variable, inner):
                yield _mother(like, _with(daughters, [binder, scope], [bare, each]), denotation)

    def moved(self, form: _Constituent) -> Iterator[_Constituent]:
        """A constituent as it is; as a trace, if it can be raised; and with a stored phrase adjoined to it.

        A name or a description is raised only to bind a pronoun.
        """
        yield form
        like = form.tree
        if "raising" not in self.rules.names or not form.denotation or not like.label:
            return
        kind = form.denotation.type
        if kind == QUANTIFIER or (kind == E and self._has_pronouns and type(like.meaning) is not Free):
            variable = indices.trace_variable(like.start, like.end)
            trace = _mother(like, ["t" + index(variable)], Denotation(variable, E))
            yield trace._replace(store=(*form.store, (variable, form._replace(store=()))))
        for at, (variable, phrase) in enumerate(form.store if kind in (T, Function(E, T)) else ()):
            rest = form._replace(store=(*form.store[:at], *form.store[at + 1 :]))
            is_name = phrase.denotation is not None and phrase.denotation.type == E
            for scope, function in self.abstracts(variable, rest, is_name) if variable in form.variables else ():
                for pair, denotation in self.joined(phrase, _mother(like, [index(variable), scope], function)):
                    if denotation.type == kind:
                        landed = _mother(like, pair, denotation)
                        yield from self.moved(landed._replace(moves=landed.moves + 1))
