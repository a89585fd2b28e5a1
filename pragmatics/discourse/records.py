"""What a sentence leaves for later ones: a witness (a Skolem constant) for each outermost indefinite, and sets."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from pragmatics.discourse.dynamic_binding import STRIDE, free, replaced, stated
from pragmatics.discourse.mentions import SyntaxIndex
from pragmatics.discourse.referents import Referent, abstracted, membership, with_values
from pragmatics.discourse.resolution import AnaphorResolver, Assignment
from pragmatics.discourse.salience import StatedKinds
from semparse import Reading
from semparse.logic import abstract, builtin, connect, is_lambda, rebuild, shift, subterms
from semparse.logic.terms import TRUE, App, Bind, Const, Free, Op, Span, Term
from semparse.semantics.contribution import WitnessKey, new_name


class SentenceRecord(NamedTuple):
    turn: int
    syntax: SyntaxIndex
    referents: Callable[[], list[Referent]]  # worked out once, if a later sentence asks
    facts: StatedKinds  # of the whole discourse so far
    identities: Mapping[Span, Hashable]  # of what each anaphor picked up
    unresolved: frozenset[tuple[str, str]]  # the kind and words of the anaphors that picked up nothing


def witnesses_of(
    resolver: AnaphorResolver, assignment: Assignment, gaps: Mapping[int, Span], is_taken: Callable[[Const], bool]
) -> Iterator[tuple[WitnessKey, Term, Const]]:
    """For each outermost indefinite: its key in `Contribution.witnesses`, its variable, and a name like `dog_1_2`."""
    sentence = resolver.sentence
    for number, (key, variable) in enumerate(() if assignment.frame else _outermost(sentence.opened, gaps, ()), 1):
        mention = sentence.owners.get(variable)
        own = mention and sentence.exported.referents.get(mention.span)
        name = f"{own.kinds[-1] if own and own.kinds else 'x'}_{sentence.turn + 1}_{number}"
        yield key, variable, new_name(name, is_taken)


def _outermost(term: Term, gaps: Mapping[int, Span], around: tuple[Span, ...]) -> Iterator[tuple[WitnessKey, Term]]:
    """The existentials' keys and variables, in the order in which `Contribution.witnessed` meets them."""
    if type(term) is Op and term.name == "%exists" and term.origin:
        origin = gaps.get(term.origin[0] // STRIDE, term.origin)
        yield (origin, around.count(origin)), term.args[0]
        yield from _outermost(term.args[1], gaps, (*around, origin))
    elif type(term) is Op and term.name in ("and", "presup"):
        for part in term.args if term.name == "and" else reversed(term.args):
            yield from _outermost(part, gaps, around)


def exported_referents(resolver: AnaphorResolver, assignment: Assignment, names: Mapping[Term, Term]) -> list[Referent]:
    """The referents that are accessible to a later sentence."""
    accessible, frame, found = resolver.sentence.exported, tuple(assignment.frame.items()), []
    for variable, condition in reversed(frame):
        accessible = abstracted(accessible, None, variable, condition)
    for mention in resolver.mentions:
        if referent := resolver.referent(mention, accessible, assignment):
            if not referent.is_set and free(referent.term) & assignment.frame.keys():
                universal = assignment.chosen.get(mention.span, referent).universal
                referent = referent._replace(frame=frame, universal=universal)
            referent = with_values(referent, names)
            if not free(membership(referent, TRUE, {})):
                found.append(referent)
    return found + list(_sums(found))


def _sums(found: list[Referent]) -> Iterator[Referent]:
    """Summation: referents that "they" may take together, being subjects, names, or things of one kind."""
    things = {each.identity: each for each in reversed(found) if not each.is_set and not each.mention.plural}
    groups: dict[str, list[Referent]] = {}
    for each in reversed(things.values()):
        roles = ["%subject", "%actor"] if each.mention.subject else ["%actor"] if type(each.identity) is Const else []
        for key in (*roles, *each.kinds[-1:]):
            groups.setdefault(key, []).append(each)
    for members in groups.values():
        if len(members) > 1:
            first, words = members[0], " + ".join(each.mention.words for each in members)
            mention = first.mention._replace(words=words, plural=True, subject=all(m.mention.subject for m in members))
            identity = frozenset(each.identity for each in members)
            kinds = tuple(kind for kind in first.kinds if all(kind in each.kinds for each in members))
            yield Referent(mention, TRUE, kinds, members=tuple(members), identity=identity, turn=first.turn)


def stated_kinds(formula: Term, known: StatedKinds, names: Mapping[Term, Term]) -> StatedKinds:
    """With the one-place predicates that a statement gives to names."""
    found = {names.get(thing, thing): kinds for thing, kinds in known.items()}
    for atom in stated(formula):
        if len(atom.args) == 1 and type(atom.function) is Const:
            thing = replaced(atom.args[0], names)
            found[thing] = found.get(thing, frozenset()) | {atom.function.name}
    return {thing: kinds for thing, kinds in found.items() if type(thing) is not Free}


def standalone(formula: Term, earlier: Sequence[Reading]) -> Term:
    """The existential closure of a formula over its witnesses, with what the earlier statements say of them.

    It is for a world, which lacks those names: after "A cat came", `sleep(cat_1_1)` is `∃x.(cat(x) ∧ … ∧ sleep(x))`.
    """
    told = [(each.contribution, each.formula) for each in earlier if each.contribution and each.is_statement]
    names = {name: None for added, _ in told for name in added.witnesses.values()}
    if names.keys().isdisjoint(subterms(formula)):
        return formula
    import networkx

    said = [added.witnessed(each) for added, each in told]
    about = networkx.Graph((each, name) for each in (formula, *said) for name in names.keys() & subterms(each))
    connected = networkx.node_connected_component(about, formula)

    def close(term: Term) -> Term:
        if is_lambda(term):
            return rebuild(term, close)
        if type(term) is App and builtin(term) == "count":
            return App(term.function, (close(term.args[0]),))
        term = connect("and", *[each for each in said if each in connected], term)
        for name in reversed([each for each in names if each in connected]):
            term = Bind("exists", abstract(shift(term, 1), name))
        return term

    return close(formula)
