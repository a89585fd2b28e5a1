"""What a sentence leaves for later ones. Its outermost indefinites get names, and the rest stay as sets."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple

from pragmatics.discourse.binding import Binder, Binding
from pragmatics.discourse.knowledge import Facts
from pragmatics.discourse.mentions import Outline
from pragmatics.discourse.referents import Referent, as_sets
from pragmatics.discourse.sets import membership, valued
from pragmatics.discourse.variables import free, replaced, stated
from semparse.logic import TRUE, Const, Free, Op, Term
from semparse.logic.terms import Span


class Memory(NamedTuple):
    turn: int
    outline: Outline
    referents: Callable[[], list[Referent]]  # worked out once, if a later sentence asks
    facts: Facts  # of the whole discourse so far
    identities: Mapping[Span, Hashable]  # of what each anaphor picked up
    unresolved: frozenset[tuple[str, str]]  # the kind and words of the anaphors that picked up nothing


def witnesses(binder: Binder, binding: Binding) -> dict[Op, Const]:
    """A name for each existential binder that is outermost in the sentence."""
    found: dict[Op, Const] = {}
    for each in () if binding.frame else _outermost(binder.walk.opened):
        mention = binder.walk.owners.get(each.args[0])
        own = mention and binder.walk.exported.referents.get(mention.span)
        noun = own.kinds[-1] if own and own.kinds else "x"
        found[each] = Const(f"{noun}_{binder.walk.turn + 1}_{len(found) + 1}")
    return found


def _outermost(term: Term) -> Iterator[Op]:
    """In the order in which `Contribution.witnessed` meets them."""
    if type(term) is Op and term.name == "%exists" and term.origin:
        yield term
        yield from _outermost(term.args[1])
    elif type(term) is Op and term.name in ("and", "presup"):
        for part in term.args if term.name == "and" else reversed(term.args):
            yield from _outermost(part)


def referents(binder: Binder, binding: Binding, names: Mapping[Term, Term]) -> list[Referent]:
    """Those that a later sentence can reach."""
    reach, frame, found = binder.walk.exported, tuple(binding.frame.items()), []
    for variable, condition in reversed(frame):
        reach = as_sets(reach, None, variable, condition)
    for mention in binder.mentions:
        if referent := binder.referent(mention, reach, binding):
            if not referent.is_set and free(referent.term) & binding.frame.keys():
                referent = referent._replace(
                    frame=frame, universal=binding.chosen.get(mention.span, referent).universal
                )
            referent = valued(referent, names)
            if not free(membership(referent, TRUE, {})):
                found.append(referent)
    return found + list(_sums(found))


def _sums(found: list[Referent]) -> Iterator[Referent]:
    """Things that were brought in one by one, and may be taken together: subjects, names, and things of a kind."""
    things = {each.identity: each for each in reversed(found) if not each.is_set and not each.mention.plural}
    groups: dict[str, list[Referent]] = {}
    for each in reversed(things.values()):
        actor = each.mention.subject or type(each.identity) is Const
        for key in ["%subject"] * each.mention.subject + ["%actor"] * actor + [*each.kinds[-1:]]:
            groups.setdefault(key, []).append(each)
    for members in groups.values():
        if len(members) > 1:
            first, words = members[0], " + ".join(each.mention.words for each in members)
            mention = first.mention._replace(words=words, plural=True, subject=all(m.mention.subject for m in members))
            identity = frozenset(each.identity for each in members)
            kinds = tuple(kind for kind in first.kinds if all(kind in each.kinds for each in members))
            yield Referent(mention, TRUE, kinds, members=tuple(members), identity=identity, turn=first.turn)


def facts(formula: Term, known: Facts, names: Mapping[Term, Term]) -> Facts:
    """With the one-place predicates that a statement gives to names."""
    found = {names.get(thing, thing): kinds for thing, kinds in known.items()}
    for atom in stated(formula):
        if len(atom.args) == 1 and type(atom.function) is Const:
            thing = replaced(atom.args[0], names)
            found[thing] = found.get(thing, frozenset()) | {atom.function.name}
    return {thing: kinds for thing, kinds in found.items() if type(thing) is not Free}
