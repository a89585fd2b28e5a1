"""Event-argument insertion (Davidson 1967): `snore(x) → sleep(x)` in an axiom becomes `snore(e,x) → sleep(e,x)`.

An axiom is read as true at each time. If its antecedent has a verb, the verbs that it affirms share that event,
and its other verbs are of the same tense. If it has none, the verbs that it affirms are in the simple
present. What is not a verb has no time.

Invariant: where all happens in one present event, the new axiom says just what it did.
Cost: linear in the axioms that mention a verb, but for nested biconditionals.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping
from itertools import chain

from semparse.inference.axioms import Axioms
from semparse.inference.events import predications, verbs
from semparse.inference.normal_form import quantify
from semparse.inference.signature import PredicateKey, signature
from semparse.inference.taxonomy import implied, reach
from semparse.logic import EVENT, App, Bind, Const, Op, Term, Type, apply, connect, operator, parts, rebuild
from semparse.logic.normal_forms import nnf
from semparse.logic.operations import new_variable
from semparse.world.times import TENSES

_NOW = ("present", "complete")
_UNSORTED = (
    "the first argument of '{}' here may be its event or its subject: "
    "give that variable a sort where it is bound, as in d_v for an event or d_e for an entity"
)


class EventInsertion:
    """For some classical axioms, keyed by number. A verb that an axiom already gives an event is left as it is."""

    def __init__(self, formulas: Mapping[int, Term], axioms: Axioms) -> None:
        self.formulas, self.axioms = formulas, axioms
        written = {at: _relations(each, EVENT) for at, each in formulas.items()}
        self.unsorted = {word: at for at, each in formulas.items() for word in _relations(each, None)}
        self.written = set(chain(*written.values()))
        self.plain = {at: signature(each).predicates.keys() - written[at] for at, each in formulas.items()}
        self.users: dict[PredicateKey, list[int]] = defaultdict(list)
        for at, words in self.plain.items():
            for word in words:
                self.users[word].append(at)

    def __call__(self, problem: list[Term]) -> Iterator[tuple[int, Term, bool]]:
        """Each axiom that has a verb, its form with events, and whether it still serves as written, as for a noun."""
        said = verbs(*problem) if self.formulas else set()
        if not said:
            return
        others = implied([word for each in problem for word in signature(each).predicates.keys() - said], self.axioms)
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
            eventless = found & self.plain[at]
            formula = _Inserter(eventless).at_all_times(nnf(self.formulas[at]))
            yield at, formula, not eventless.isdisjoint(others)

    def require_sorts(self, problem: Iterable[Term]) -> None:
        """Refuses an axiom's `eat(a,b)` beside "Ann eats", if nothing says whether `a` is the event or the subject."""
        said = implied(verbs(*problem), self.axioms) if self.unsorted else {}
        for name, arity in said:
            if (name, arity) in self.unsorted and (name, arity + 1) not in said:
                raise self.axioms.formulas[self.unsorted[name, arity]].places[0].error(_UNSORTED.format(name))

    def _is_verb(self, word: PredicateKey, known: Container[PredicateKey], others: Mapping[PredicateKey, None]) -> bool:
        """For a word that the problem lacks: as its hypernyms are, or else a verb if it links two axioms."""
        name, arity = word
        for above in reach(name, self.axioms.implied):
            if (above, arity + 1) in known or (above, arity) in others:
                return (above, arity + 1) in known
        groups = set(self.axioms.disjoint.get(name, ()))
        rivals = (each for each, count in others if count == arity)
        return len(self.users[word]) > 1 and all(groups.isdisjoint(self.axioms.disjoint.get(e, ())) for e in rivals)


def _relations(formula: Term, sort: Type | None) -> set[PredicateKey]:
    """The predicates of several arguments whose first is a variable of this sort."""
    return {word for word, binder in predications(formula) if word and word[1] > 1 and binder.sort == sort}


class _Inserter:
    """Gives events to some verbs, in negation normal form."""

    def __init__(self, words: Container[PredicateKey]) -> None:
        self.words = words

    def is_verb(self, term: Term) -> bool:
        head, *args = parts(term) if type(term) is App else (term,)
        return type(head) is Const and (head.name, len(args)) in self.words

    def has_verb_antecedent(self, term: Term) -> bool:
        """Whether the formula is true whenever no verb is, as `¬snore(x) ∨ sleep(x)` is."""
        match term:
            case Op("not", (atom,)):
                return self.is_verb(atom)
            case Op("and" | "or" as name, args):
                return (all if name == "and" else any)(map(self.has_verb_antecedent, args))
        return type(term) is Bind and term.kind == "all" and self.has_verb_antecedent(term.body)

    def at_all_times(self, term: Term) -> Term:
        if self.has_verb_antecedent(term):
            return quantify("all", event := new_variable("e", EVENT), self.at_event(term, event, True))
        if type(term) is Bind or operator(term) in ("and", "or"):
            return rebuild(term, self.at_all_times)
        return self.with_own_events(term, None)

    def at_event(self, term: Term, event: Term, in_antecedent: bool) -> Term:
        """With the antecedent's event for its verb, and for the verbs that are affirmed."""
        match term:
            case Bind(_, body):
                return term.over(self.at_event(body, event, in_antecedent))
            case Op("and" | "or" as name, args):
                first = next(filter(self.has_verb_antecedent, args), None)
                found = [self.at_event(arg, event, in_antecedent and (name == "and" or arg is first)) for arg in args]
                return Op(name, tuple(found))
            case Op("not", (atom,)) if in_antecedent:
                return Op("not", (self.with_event(atom, event),))
        return self.with_event(term, event) if self.is_verb(term) else self.with_own_events(term, event)

    def with_event(self, verb: Term, event: Term) -> Term:
        head, *args = parts(verb) or (verb,)
        return apply(head, event, *self.arguments(args, None))

    def with_own_events(self, term: Term, event: Term | None) -> Term:
        """With a new event for each verb: in the tense of `event`, or else in the simple present."""
        if self.is_verb(term):
            own = new_variable("e", EVENT)
            times = [apply(Const(each), own) for each in _NOW]
            if event is not None:
                times = [connect("or", *[Op("and", (apply(Const(t), own), apply(Const(t), event))) for t in TENSES])]
            return quantify("exists", own, connect("and", self.with_event(term, own), *times))
        if type(term) is App:
            return App(term.function, self.arguments(term.args, event))
        return rebuild(term, lambda each: self.with_own_events(each, event))

    def arguments(self, args: Iterable[Term], event: Term | None) -> tuple[Term, ...]:
        return tuple([each if type(each) is Const else self.with_own_events(each, event) for each in args])
