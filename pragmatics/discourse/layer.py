"""The layer: gaps are filled before scope, and pronouns and definites are bound after it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product

from pragmatics.discourse import memory
from pragmatics.discourse.binding import Binder, Binding, Forced
from pragmatics.discourse.contrast import contrasted
from pragmatics.discourse.declarations import Declarations, declarations
from pragmatics.discourse.ellipsis import STRIDE, Copy, Gap, returned
from pragmatics.discourse.knowledge import Knowledge
from pragmatics.discourse.memory import Memory
from pragmatics.discourse.mentions import Mention, Outline, span_of
from pragmatics.discourse.referents import Walk
from pragmatics.discourse.variables import binder, closed, free, replaced
from semparse import Context, Reading
from semparse.chart import Derivation
from semparse.logic import App, Bind, Const, Free, Num, Op, Term, Var, rebuild, substitute
from semparse.logic.terms import Span
from semparse.semantics import Contribution, LogicalForm, Resolution
from semparse.semantics.form import eventful_view


def anaphora(reading: Reading, context: Context) -> Iterator[Reading]:
    """A reading for each way to resolve the anaphors, best first. One with no antecedent stays as it is."""
    declared = context.grammar and declarations(context.grammar)
    if not declared or not declared.anaphors or not reading.source:
        yield reading
        return
    sentence, resolved = _Sentence(reading, context, declared), False
    # Filling a gap or spreading a plural gives a derivation's scopings anew, so its first reading speaks for all.
    for each in sentence.rescoped():
        if not reading.source.first:
            return
        resolved = True
        yield each
    if not resolved:
        yield from sentence.bound(reading.form.full, sentence.outline, sentence.outline.mentions, {})


class _Sentence:
    def __init__(self, reading: Reading, context: Context, declared: Declarations) -> None:
        assert reading.source
        self.reading, self.source, self.declared = reading, reading.source, declared
        self.outline = Outline(reading.source.derivation, reading.tokens, declared)
        self.knowledge = Knowledge(declared, context.prover.axioms if context.prover else None)
        self.memories: list[Memory] = []
        for left in [each.contribution.memory for each in context.earlier if each.contribution]:
            if type(left) is Memory and left.turn == len(self.memories):  # not one that was read in another discourse
                self.memories.append(left)
        self.gaps = [
            (node, anaphor)
            for node, anaphor in self.outline.sites
            if anaphor.kind == "copy" and not anaphor.lines(node.category, "except")
        ]
        self.filled: dict[int, Span] = {}

    def rescoped(self) -> Iterator[Reading]:
        """The readings in which a gap is filled or a plural pronoun is resolved."""
        plurals = {anaphor.term for _, anaphor in self.outline.sites if anaphor.kind == "plural"}
        if not plurals and not self.gaps:
            return
        seen: set[Term] = set()
        tried: set[tuple[Resolution, ...]] = set()
        for first in self._scoped(self.source.derivation, [], {}):
            if not self.gaps and not first.resolutions and not seen:
                return
            if self.gaps and first.resolutions in tried:
                continue
            tried.add(first.resolutions)
            for each in self._filled(first) if self.gaps else [first]:
                if each.formula not in seen:
                    seen.add(each.formula)
                    yield each

    def _filled(self, first: Reading) -> Iterator[Reading]:
        """`first` has its gaps open, and says what the pronouns to be copied are."""
        own = first.contribution and first.contribution.memory
        assert type(own) is Memory
        options = {
            at: found
            for at, (node, anaphor) in enumerate(self.gaps, 1)
            if (found := Gap(node, anaphor, at, [*self.memories, own]).copies())
        }
        if not options:
            yield from [first] * bool(first.resolutions)
            return
        self.filled = {at: span_of(self.gaps[at - 1][0]) for at in options}
        for chosen in product(*options.values()):
            meanings: dict[Derivation, Term] = {}
            for at, copy in zip(options, chosen, strict=True):
                node, anaphor = self.gaps[at - 1]
                assert node.meaning
                meanings[node] = substitute(meanings.get(node, node.meaning), {anaphor.term: copy.meaning})
            forced = dict(own.identities) | {span: each for copy in chosen for span, each in copy.forced.items()}
            for each in self._scoped(self.source.recomposed(meanings), chosen, forced):
                yield replace(each, resolutions=(*[copy.resolution for copy in chosen], *each.resolutions))

    def _scoped(self, derivation: Derivation, chosen: Sequence[Copy], forced: Forced) -> Iterator[Reading]:
        assert derivation.meaning
        outline = Outline(derivation, self.reading.tokens, self.declared) if chosen else self.outline
        mentions = outline.mentions + [each for copy in chosen for each in copy.mentions]
        for term in self.source.scopings(
            self._spread(contrasted(derivation.meaning) if chosen else derivation.meaning), derivation
        ):
            yield from self.bound(term, outline, mentions, forced, changed=True)

    def _spread(self, term: Term) -> Term:
        """With each plural pronoun as a quantifier over its members, unless membership is all that is said."""
        anaphor = self.declared.anaphors.get(term) if type(term) is Bind and term.kind == "iota" else None
        if type(term) is Bind and term.origin and anaphor and anaphor.kind == "plural":
            (member,) = anaphor.names["member"]
            each = Bind(
                "all", Op("implies", (App(Const(member), (Var(0), term)), App(Var(1), (Var(0),)))), "x", term.origin
            )
            return Op("scope", (Bind("lambda", each, "Q"), Const("fixed"), *map(Num, (*term.origin, 0))), term.origin)
        return term if self.declared.is_membership(term) else rebuild(term, self._spread)

    def bound(
        self, term: Term, outline: Outline, mentions: list[Mention], forced: Forced, changed: bool = False
    ) -> Iterator[Reading]:
        walk = Walk(term, mentions, self.declared, len(self.memories))
        earlier = [referent for each in reversed(self.memories) if walk.holes for referent in each.referents()]
        chooser = Binder(
            walk, mentions, earlier, self.knowledge, forced, self.memories[-1].unresolved if self.memories else ()
        )
        for binding in chooser.bindings(Binding({}, self.memories[-1].facts if self.memories else {}, {}, {})):
            opened = replaced(walk.opened, binding.values)
            for variable, condition in reversed([*binding.frame.items()]):
                opened = binder("all", variable, Op("implies", (condition, opened)))
            reading = replace(self.reading, contribution=self._contribution(opened, outline, chooser, binding))
            if changed or binding.resolutions:
                form = LogicalForm(returned(closed(opened), self.filled))
                reading = replace(reading, form=form, resolutions=binding.resolutions)
            yield reading

    def _contribution(self, opened: Term, outline: Outline, chooser: Binder, binding: Binding) -> Contribution:
        stated = self.reading.force in (None, "statement")
        names: dict[Term, Term] = {}
        witnesses: dict[tuple[Span, str], Const] = {}
        for each, name in memory.witnesses(chooser, binding).items() if stated else ():
            variable = each.args[0]
            assert each.origin and type(variable) is Free and variable.binder
            key = self.filled.get(each.origin[0] // STRIDE, each.origin), variable.binder.hint
            if witnesses.setdefault(key, name) is name:
                names[variable] = name
        facts = memory.facts(opened if stated else Const("true"), binding.facts, names)
        identities = {span: each.identity for span, each in binding.chosen.items()}
        unspread = [each for each in outline.mentions if each.plural and each.span not in binding.chosen]
        unresolved = binding.unresolved | {("plural", each.words.lower()) for each in unspread}
        unfilled = [node for at, (node, _) in enumerate(self.gaps, 1) if at not in self.filled]
        unresolved |= {("copy", outline.words(span_of(node)).lower()) for node in unfilled}
        left = Memory(
            len(self.memories),
            outline,
            cache(partial(memory.referents, chooser, binding, names)),
            facts,
            identities,
            unresolved,
        )
        plain = [binding.values[hole.variable] for hole in chooser.walk.holes if hole.kind == "definite"]
        defeasible = [
            eventful_view(closed(each))
            for each in plain
            if type(each) is Op and each.name == "%iota" and not free(each)
        ]
        return Contribution(witnesses, binding.assumed, tuple(defeasible), left)
