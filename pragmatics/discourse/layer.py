"""The anaphora layer: ellipsis is resolved before scope, and pronouns and definites after it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import product

from pragmatics.discourse.declarations import Declarations, declarations
from pragmatics.discourse.dynamic_binding import binder, closed, free, replaced
from pragmatics.discourse.ellipsis import EllipsisSite, Reconstruction, contrasted, with_site_origins
from pragmatics.discourse.mentions import Mention, SyntaxIndex, span_of
from pragmatics.discourse.records import SentenceRecord, exported_referents, stated_kinds, witnesses_of
from pragmatics.discourse.referents import Accessibility
from pragmatics.discourse.resolution import AnaphorResolver, Assignment, Forced
from pragmatics.discourse.salience import KindLookup
from semparse import Context, Reading
from semparse.chart import Derivation
from semparse.logic import TRUE, App, Bind, Const, Num, Op, Term, Var, operator, parts, rebuild, substitute, subterms
from semparse.logic.mereology import MEMBER
from semparse.logic.terms import Span
from semparse.semantics import Contribution, LogicalForm, Resolution
from semparse.semantics.contribution import WitnessKey
from semparse.semantics.form import eventful_view


class _Anaphora:
    def __call__(self, reading: Reading, context: Context) -> Iterator[Reading]:
        """A reading for each way to resolve the anaphors, best first. One with no antecedent stays as it is."""
        return _resolved(reading, context)

    def pronouns(self, words: set[str], context: Context) -> list[tuple[Term, bool]]:
        return KindLookup(declarations(context.grammar), None).pronouns(words) if context.grammar else []


anaphora = _Anaphora()


def _resolved(reading: Reading, context: Context) -> Iterator[Reading]:
    declared = context.grammar and declarations(context.grammar)
    if not declared or not declared.anaphors or not reading.provenance:
        yield reading
        return
    first, reading = reading.provenance.first, _apart_from_witnesses(reading, context.earlier)
    sentence, resolved = _SentenceResolver(reading, context, declared), False
    # Filling a gap or spreading a plural gives a derivation's scopings anew, so its first reading speaks for all.
    for each in sentence.rescoped():
        if not first:
            return
        resolved = True
        yield each
    if not resolved:
        yield from sentence.bound(reading.form.full, sentence.syntax, sentence.syntax.mentions, {})


def _apart_from_witnesses(reading: Reading, earlier: Sequence[Reading]) -> Reading:
    """With a prime on any name of its own that is spelt like an earlier witness: `dog_1_1'`."""
    names = {name for each in earlier if each.contribution for name in each.contribution.witnesses.values()}
    if not reading.provenance or not names or names.isdisjoint(subterms(reading.form.full)):
        return reading
    primed: dict[Term, Term] = {each: Const(f"{each.name}'") for each in names}
    nodes = reading.provenance.derivation.nodes()
    meanings = {node: substitute(node.meaning, primed) for node in nodes if node.meaning}
    provenance = reading.provenance._replace(derivation=reading.provenance.recomposed(meanings))
    return replace(reading, form=LogicalForm(substitute(reading.form.full, primed)), provenance=provenance)


class _SentenceResolver:
    def __init__(self, reading: Reading, context: Context, declared: Declarations) -> None:
        assert reading.provenance
        self.reading, self.provenance, self.declared, self.context = reading, reading.provenance, declared, context
        self.syntax = SyntaxIndex(reading.provenance.derivation, reading.tokens, declared)
        self.lookup = KindLookup(declared, context.prover.axioms if context.prover else None)
        self.records: list[SentenceRecord] = []
        for left in [each.contribution.record for each in context.earlier if each.contribution]:
            if type(left) is SentenceRecord and left.turn == len(self.records):  # not of another discourse
                self.records.append(left)
        copies = [(node, anaphor) for node, anaphor in self.syntax.sites if anaphor.kind == "copy"]
        self.gaps = [(node, anaphor) for node, anaphor in copies if not anaphor.lines(node.category, "except")]
        self.filled: dict[int, Span] = {}

    def rescoped(self) -> Iterator[Reading]:
        """The readings in which a gap is filled or a plural pronoun is resolved."""
        plurals = {anaphor.term for _, anaphor in self.syntax.sites if anaphor.kind == "plural"}
        if not plurals and not self.gaps:
            return
        seen: set[Term] = set()
        tried: set[tuple[Resolution, ...]] = set()
        for first in self._scoped(self.provenance.derivation, [], {}):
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
        """The readings with ellipsis resolved. `first` has none resolved, and says what the pronouns are."""
        own = first.contribution and first.contribution.record
        assert type(own) is SentenceRecord
        options = {
            at: found
            for at, (node, anaphor) in enumerate(self.gaps, 1)
            if (found := EllipsisSite(node, anaphor, at, [*self.records, own]).copies())
        }
        if not options:
            if first.resolutions:
                yield first
            return
        self.filled = {at: span_of(self.gaps[at - 1][0]) for at in options}
        for chosen in product(*options.values()):
            meanings: dict[Derivation, Term] = {}
            for at, copy in zip(options, chosen, strict=True):
                node, anaphor = self.gaps[at - 1]
                assert node.meaning
                meanings[node] = substitute(meanings.get(node, node.meaning), {anaphor.term: copy.meaning})
            forced = dict(own.identities) | {span: each for copy in chosen for span, each in copy.forced.items()}
            for each in self._scoped(self.provenance.recomposed(meanings), chosen, forced):
                yield replace(each, resolutions=(*[copy.resolution for copy in chosen], *each.resolutions))

    def _scoped(self, derivation: Derivation, chosen: Sequence[Reconstruction], forced: Forced) -> Iterator[Reading]:
        assert derivation.meaning
        syntax = SyntaxIndex(derivation, self.reading.tokens, self.declared) if chosen else self.syntax
        mentions = syntax.mentions + [each for copy in chosen for each in copy.mentions]
        meaning = self._distributed(contrasted(derivation.meaning) if chosen else derivation.meaning)
        for term in self.provenance.scopings(meaning, derivation):
            yield from self.bound(term, syntax, mentions, forced, changed=True)

    def _distributed(self, term: Term) -> Term:
        """With each plural pronoun as a quantifier over its members, or as their sum where the grammar marks it so.

        One of which only membership is said stays as it is.
        """
        mark, _, pronoun = parts(term) if operator(term) == "let" else (None, None, term)
        anaphor = self.declared.anaphors.get(pronoun) if operator(pronoun) == "iota" else None
        if type(pronoun) is not Bind or not pronoun.origin or not anaphor or anaphor.kind != "plural":
            return term if self.declared.is_membership(term) else rebuild(term, self._distributed)
        (member,), origin = anaphor.names["member"], pronoun.origin
        among, said = App(Const(member), (Var(0), pronoun)), App(Var(1), (Var(0),))
        if mark is None:
            quantifier = Bind("all", Op("implies", (among, said)), "x", origin)
        elif str(mark) in anaphor.names["sum"]:
            members = Bind("all", Op("iff", (among, App(MEMBER, (Var(0), Var(1))))), "x")
            quantifier = Bind("exists", Op("and", (members, said)), "X")
        else:
            return rebuild(term, self._distributed)
        return Op("scope", (Bind("lambda", quantifier, "Q"), Const("fixed"), *map(Num, (*origin, 0))), origin)

    def bound(
        self, term: Term, syntax: SyntaxIndex, mentions: list[Mention], forced: Forced, changed: bool = False
    ) -> Iterator[Reading]:
        sentence = Accessibility(term, mentions, self.declared, len(self.records))
        earlier = [referent for each in reversed(self.records) if sentence.anaphors for referent in each.referents()]
        last = self.records[-1] if self.records else None
        resolver = AnaphorResolver(sentence, mentions, earlier, self.lookup, forced, last.unresolved if last else ())
        for assignment in resolver.assignments(Assignment({}, last.facts if last else {}, {}, {})):
            opened = replaced(sentence.opened, assignment.values)
            for variable, condition in reversed([*assignment.frame.items()]):
                opened = binder("all", variable, Op("implies", (condition, opened)))
            reading = replace(self.reading, contribution=self._contribution(opened, syntax, resolver, assignment))
            if changed or assignment.resolutions:
                form = LogicalForm(with_site_origins(closed(opened), self.filled))
                reading = replace(reading, form=form, resolutions=assignment.resolutions)
            yield reading

    def _is_taken(self, name: Const) -> bool:
        """Whether the discourse, the world or the axioms already have a name."""
        world, prover = self.context.world, self.context.prover
        if (world and world.knows(name.name)) or (prover and name.name in prover.axioms.named):
            return True
        return name in self.syntax.names or any(name in each.syntax.names for each in self.records)

    def _contribution(
        self, opened: Term, syntax: SyntaxIndex, resolver: AnaphorResolver, assignment: Assignment
    ) -> Contribution:
        stated = self.reading.is_statement
        names: dict[Term, Term] = {}
        witnesses: dict[WitnessKey, Const] = {}
        for key, variable, name in witnesses_of(resolver, assignment, self.filled, self._is_taken) if stated else ():
            if key not in witnesses:  # of the copies of one phrase, the first stands for it
                witnesses[key] = names[variable] = name
        facts = stated_kinds(opened if stated else TRUE, assignment.facts, names)
        identities = {span: each.identity for span, each in assignment.chosen.items()}
        undistributed = [each for each in syntax.mentions if each.plural and each.span not in assignment.chosen]
        unresolved = assignment.unresolved | {("plural", each.words.lower()) for each in undistributed}
        unfilled = [node for at, (node, _) in enumerate(self.gaps, 1) if at not in self.filled]
        unresolved |= {("copy", syntax.words(span_of(node)).lower()) for node in unfilled}
        referents = cache(partial(exported_referents, resolver, assignment, names))
        left = SentenceRecord(len(self.records), syntax, referents, facts, identities, unresolved)
        definites = [assignment.values[each.variable] for each in resolver.sentence.anaphors if each.kind == "definite"]
        plain = [eventful_view(closed(each)) for each in definites if operator(each) == "%iota" and not free(each)]
        return Contribution(witnesses, assignment.assumed, tuple(plain), left)
