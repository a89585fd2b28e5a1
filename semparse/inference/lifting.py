"""Lifts axioms that write verbs with no event, as `parse` shows them, to the verbs of a problem (Davidson 1967).

An axiom is read as true at each time. Where it starts from a verb, the verbs that it affirms share that verb's event,
and its other verbs are of the same tense. Where it starts from none, the verbs that it affirms are in the simple
present. What is not a verb has no time.

Invariant: where all happens in one present event, a lifted axiom says just what it did.
Cost: linear in the axioms that mention a verb, but for nested biconditionals.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import chain

from semparse.inference.axioms import Axioms
from semparse.inference.events import predications, verbs
from semparse.inference.taxonomy import implied, reach
from semparse.inference.vocabulary import Word, vocabulary
from semparse.logic import EVENT, App, Bind, Const, Op, Term, Type, Var, apply, connect, parts, rebuild, shift
from semparse.world.times import TENSES

_NOW = ("present", "complete")
_DUALS = {"and": "or", "or": "and", "all": "exists", "exists": "all"}


class Lifting:
    """Of some classical axioms, by their numbers. A verb that an axiom gives an event is left as it is."""

    def __init__(self, formulas: Mapping[int, Term], axioms: Axioms) -> None:
        self.formulas, self.axioms = formulas, axioms
        written = {at: _relations(each, EVENT) for at, each in formulas.items()}
        self.unsorted = {word: at for at, each in formulas.items() for word in _relations(each, None)}
        self.written = set(chain(*written.values()))
        self.plain = {at: vocabulary(each).predicates.keys() - written[at] for at, each in formulas.items()}
        self.users: dict[Word, list[int]] = defaultdict(list)
        for at, words in self.plain.items():
            for word in words:
                self.users[word].append(at)

    def __call__(self, problem: list[Term]) -> Iterator[tuple[int, Term, bool]]:
        """Each axiom that has a verb, its lifted form, and whether it still serves as written, as for a noun."""
        said = verbs(*problem) if self.formulas else set()
        if not said:
            return
        others = implied([word for each in problem for word in vocabulary(each).predicates.keys() - said], self.axioms)
        known = implied(said | self.written, self.axioms)
        found = {(name, arity - 1) for name, arity in known} & self.users.keys()
        found |= {word for word in known if word[1] > 1 and word in self.users}  # `eat(x,y)` is not about `eat(e,x)`
        found -= {word for word in found if word in others and (word[0], word[1] + 1) not in known}
        for word in (queue := sorted(found)):
            for other in {each for at in self.users[word] for each in self.plain[at]} - found - others.keys():
                if self._is_verb(other, known, others):
                    found.add(other)
                    queue.append(other)
        for at in sorted({at for word in found for at in self.users[word]}):
            lifted = found & self.plain[at]
            yield at, _Lifter(lifted).timeless(_normal(self.formulas[at])), not lifted.isdisjoint(others)

    def require_sorts(self, problem: Iterable[Term]) -> None:
        """Refuses an axiom's `eat(a,b)` beside "Ann eats", if nothing says whether `a` is the event or the subject."""
        said = implied(verbs(*problem), self.axioms) if self.unsorted else {}
        for name, arity in said:
            if (name, arity) in self.unsorted and (name, arity + 1) not in said:
                raise (
                    self.axioms.formulas[self.unsorted[name, arity]]
                    .places[0]
                    .error(
                        f"the first argument of '{name}' here may be its event or its subject: "
                        "give that variable a sort where it is bound, as in d_v for an event or d_e for an entity"
                    )
                )

    def _is_verb(self, word: Word, known: Container[Word], others: Mapping[Word, None]) -> bool:
        """A word that the problem lacks goes by its kin. With none, it hands an event on from axiom to axiom."""
        name, arity = word
        for above in reach(name, self.axioms.implied):
            if (above, arity + 1) in known or (above, arity) in others:
                return (above, arity + 1) in known
        groups = set(self.axioms.disjoint.get(name, ()))
        rivals = (each for each, count in others if count == arity)
        return len(self.users[word]) > 1 and all(groups.isdisjoint(self.axioms.disjoint.get(e, ())) for e in rivals)


def _relations(formula: Term, sort: Type | None) -> set[Word]:
    """The predicates of several arguments whose first is a variable of this sort."""
    return {word for word, binder in predications(formula) if word and word[1] > 1 and binder.sort == sort}


def _normal(term: Term, positive: bool = True) -> Term:
    """With negations only on atoms, and no other connectives but `and` and `or`."""
    match term:
        case Op("not", (body,)):
            return _normal(body, not positive)
        case Op("implies", (condition, result)):
            return _normal(Op("or", (Op("not", (condition,)), result)), positive)
        case Op("iff", args):
            return _normal(Op("and", (Op("implies", args), Op("implies", args[::-1]))), positive)
        case Op("and" | "or" as name, args):
            return Op(name if positive else _DUALS[name], tuple([_normal(each, positive) for each in args]))
        case Bind("all" | "exists" as kind, body):
            return term.recast(kind if positive else _DUALS[kind], _normal(body, positive))
    return term if positive else Op("not", (term,))


class _Lifter:
    """Of normal forms. `event` is the index of the variable that stands for the time at hand."""

    def __init__(self, words: Container[Word]) -> None:
        self.words = words

    def is_verb(self, term: Term) -> bool:
        head, *args = parts(term) if type(term) is App else (term,)
        return type(head) is Const and (head.name, len(args)) in self.words

    def starts(self, term: Term) -> bool:
        """Whether it is true at any time when no verb is."""
        match term:
            case Op("not", (atom,)):
                return self.is_verb(atom)
            case Op("and" | "or" as name, args):
                return (all if name == "and" else any)(map(self.starts, args))
        return type(term) is Bind and term.kind == "all" and self.starts(term.body)

    def timeless(self, term: Term) -> Term:
        if self.starts(term):
            return Bind("all", self.at(shift(term, 1), 0, True), "e", sort=EVENT)
        if type(term) is Bind or (type(term) is Op and term.name in _DUALS):
            return rebuild(term, self.timeless)
        return self.apart(term, None)

    def at(self, term: Term, event: int, starting: bool) -> Term:
        match term:
            case Bind(_, body):
                return term.over(self.at(body, event + 1, starting))
            case Op("and" | "or" as name, args):
                first = next(filter(self.starts, args), None)
                return Op(name, tuple([self.at(e, event, starting and (name == "and" or e is first)) for e in args]))
            case Op("not", (atom,)) if starting:
                return Op("not", (self.given(atom, event),))
        return self.given(term, event) if self.is_verb(term) else self.apart(term, event)

    def given(self, verb: Term, event: int) -> Term:
        head, *args = parts(verb) if type(verb) is App else (verb,)
        return apply(head, Var(event), *[self.apart(each, None) if type(each) is not Const else each for each in args])

    def apart(self, term: Term, event: int | None) -> Term:
        """With an event of its own for each verb."""
        if self.is_verb(term):
            times: list[Term] = [apply(Const(each), Var(0)) for each in (_NOW if event is None else TENSES)]
            if event is not None:
                times = [Op("or", tuple([Op("and", (each, shift(each, event + 1))) for each in times]))]
            return Bind("exists", connect("and", self.given(shift(term, 1), 0), *times), "e", sort=EVENT)
        inner = None if event is None else event + (type(term) is Bind)
        if type(term) is App:
            return App(term.function, tuple([e if type(e) is Const else self.apart(e, inner) for e in term.args]))
        return rebuild(term, lambda each: self.apart(each, inner))
