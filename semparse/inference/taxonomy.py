"""The formulas that a taxonomy and the laws of degrees give for the words of one problem.

Invariant: a model of them becomes a model of the whole taxonomy once each other word is made true of just what
the words below it are true of. So nothing is lost by leaving those words out.

Cost: linear in the words above those of the problem, and quadratic in those of them that one line makes disjoint.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import combinations

from semparse.inference.axioms import Axiom, Axioms, TaxonomyLink
from semparse.inference.signature import PredicateKey, Signature, signature
from semparse.logic import App, Bind, Const, Num, Op, Term, Var, apply, substitute
from semparse.source import Place

Path = tuple[Place, ...]


def reach(start: str, links: Mapping[str, list[TaxonomyLink]], stops: Container[str] = ()) -> dict[str, Path]:
    """Breadth-first search: each word reachable from `start`, with the lines of a shortest path. Paths end at `stops`.

    networkx would do, but importing it takes longer than most proofs and parses.
    """
    paths: dict[str, Path] = {start: ()}
    for word in (queue := [start]):
        for other, place in links.get(word, ()):
            if other not in paths:
                paths[other] = (*paths[word], place)
                if other not in stops:
                    queue.append(other)
    return paths


def implied(words: Iterable[PredicateKey], axioms: Axioms) -> dict[PredicateKey, None]:
    """The predicates with all their hypernyms."""
    return {(above, arity): None for name, arity in words for above in reach(name, axioms.implied)}


def taxonomy_laws(used: Signature, axioms: Axioms) -> Iterator[Axiom]:
    """What `%kinds`, `%same` and `%disjoint` say of the words in use, as in `∀x.(poodle(x) → dog(x))`."""
    groups: dict[tuple[Place, int], list[str]] = defaultdict(list)
    for name, arity in implied(used.predicates, axioms):
        for place in axioms.disjoint.get(name, ()):
            groups[place, arity].append(name)
    words: dict[int, dict[str, None]] = defaultdict(dict)
    for name, arity in used.predicates:
        words[arity][name] = None
    for (place, arity), names in groups.items():
        for one, other in combinations(names, 2):
            words[arity] |= {one: None, other: None}
            yield Axiom(_law(one, other, arity, denied=True), (place,))
    for arity, kept in words.items():
        for name in kept:
            for above, path in reach(name, axioms.implied, kept).items():
                if path and above in kept:
                    yield Axiom(_law(name, above, arity), path)
    yield from _synonyms(used, axioms)
    yield from _attitudes(used, axioms)


def _synonyms(used: Signature, axioms: Axioms) -> Iterator[Axiom]:
    """Words that are the same are one name, and are one inside an argument that is otherwise opaque."""
    for name in used.names:
        paths = reach(name, axioms.same)
        if (first := min(each for each in paths if each in used.names)) != name:
            yield Axiom(Op("=", (Const(name), Const(first))), paths[first])
    for report in used.reports:
        changes: dict[Term, Term] = {}
        lines: Path = ()
        for name, arity in list(signature(report).predicates)[1:]:
            paths = reach(name, axioms.same)
            if (first := min(each for each in paths if (each, arity) in used.predicates)) != name:
                changes[Const(name)], lines = Const(first), lines + paths[first]
        if changes:
            yield Axiom(_closure(Op("iff", (report, substitute(report, changes)))), lines)


def _attitudes(used: Signature, axioms: Axioms) -> Iterator[Axiom]:
    """What a closed predicate says of a formula is not said of a thing, so its laws are stated for each formula."""
    for report in used.reports if axioms.closed else ():
        assert type(report.function) is Const
        name, arity = report.function.name, len(report.args)
        for other in [each for each, count in used.predicates if count == arity]:
            if name in axioms.closed or other in axioms.closed:
                atom = App(Const(other), report.args)
                if path := reach(name, axioms.implied).get(other):
                    yield Axiom(_closure(Op("implies", (report, atom))), path)
                if path := reach(other, axioms.implied).get(name):
                    yield Axiom(_closure(Op("implies", (atom, report))), path)


def degree_laws(used: Signature, axioms: Axioms) -> Iterator[Axiom]:
    """For each scale in use, and all the words on it: synonyms run the same way, and opposites the other."""
    done: set[str] = set()
    classes: list[tuple[Term, ...]] = [(), (Var(0),)] if ("standard", 2) in used.predicates else [()]
    for root in used.scales:
        for word in (queue := [] if root in done else [root]):
            done.add(word)
            above = Op(">", (_degree(word), apply(Const("standard"), Const(word))))
            yield Axiom(_closure(Op("iff", (apply(Const(word), Var(0)), above))))
            for table in axioms.same, axioms.opposite:
                for other, place in table.get(word, ()):
                    if other not in done:
                        if other not in queue:
                            queue.append(other)
                        for law in _scale(word, other, table is axioms.same, classes):
                            yield Axiom(_closure(law), (place,))


def _scale(word: str, other: str, same: bool, classes: list[tuple[Term, ...]]) -> Iterator[Term]:
    yield Op("=", (_degree(other), _degree(word) if same else Op("-", (Num(0), _degree(word)))))
    for among in classes:
        new, old = (apply(Const("standard"), Const(each), *among) for each in (other, word))
        yield Op("=", (new, old)) if same else Op(">=", (new, Op("-", (Num(0), old))))


def _degree(word: str) -> Term:
    return apply(Const("degree"), Const(word), Var(0))


@lru_cache(maxsize=4096)
def _law(word: str, other: str, arity: int, denied: bool = False) -> Term:
    args = [Var(index) for index in reversed(range(arity))]
    result = apply(Const(other), *args)
    return _closure(Op("implies", (apply(Const(word), *args), Op("not", (result,)) if denied else result)))


def _closure(formula: Term) -> Term:
    while formula.loose:
        formula = Bind("all", formula)
    return formula
