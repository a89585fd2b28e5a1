"""Beliefs that `%holds` states. The believer's worlds are all those, over the same entities, where they are true.

So `believe(a, p)` is true if `p` follows from what `a` is said to believe (Hintikka 1962), which is a question for a
SAT solver. If those statements contradict each other, each has worlds of its own (Lewis 1982). Names, descriptions and
comparisons stand for what they do in the actual world. A belief about a belief counts as it is written.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import product

from semparse.errors import UnknownNameError, suggest
from semparse.logic import BUILTINS, TRUE, App, Bind, Const, Free, Num, Op, Term, builtin, rebuild, substitute, subterms
from semparse.logic.operations import operator, parts, sort_of
from semparse.logic.operators import CONNECTIVES
from semparse.logic.partiality import projected
from semparse.logic.shapes import formula_operands
from semparse.world.evaluator import Values
from semparse.world.model import Attitude, Entry, Model
from semparse.world.names import Entity, Tagged, as_number
from semparse.world.plurals import Valuer
from semparse.world.propositional import Propositional, is_satisfiable
from semparse.world.signature import head

_BELIEVED = Tagged("believed")


def believed_entities(attitudes: Sequence[Attitude], denote: Callable[[str], Entity]) -> dict[str, Entry]:
    """The believers, and what their beliefs name, are entities of the world."""
    verbs = {each.verb for each in attitudes}
    things = [
        thing
        for verb, holder, content in attitudes
        for atom in _atoms(App(Const(verb), (Const(holder), content)), verbs)
        for thing in head(atom)[1][: -1 if head(atom)[0] in verbs else None]
    ]
    named = [it for it in things if isinstance(it, Const | Free | Num)]
    return (
        {_BELIEVED: [(as_number(it.value) if type(it) is Num else denote(head(it)[0]),) for it in named]}
        if named
        else {}
    )


def _atoms(formula: Term, verbs: set[str]) -> Iterator[Term]:
    """What a formula says of things, also inside the beliefs that it reports."""
    name, args = head(formula)
    if name and name not in BUILTINS:
        yield formula
    if name in verbs or name in BUILTINS or type(formula) is Bind or operator(formula) in CONNECTIVES:
        for each in args[-1:] if name in verbs else args if name else parts(formula):
            yield from _atoms(each, verbs)


def _asserted(term: Term) -> Term:
    """Without presupposed conditions, which the actual world answers for."""
    if builtin(term, "plug") or operator(term) in ("presup", "island"):
        return _asserted(parts(term)[-1])
    return rebuild(term, _asserted)


class StatedAttitudes:
    def __init__(self, model: Model, value: Valuer) -> None:
        self.model, self.value, self.verbs = model, value, {each.verb for each in model.attitudes}
        self.stated = [each._replace(content=substitute(each.content, model.expansions)) for each in model.attitudes]

    def states(self, atom: App) -> bool:
        return head(atom)[0] in self.verbs and len(atom.args) == 2

    def presupposing(self, report: App, formula: Term, prepared: Callable[[Term], Term]) -> Term:
        holder, content = report.args
        content = parts(content)[1] if builtin(content, "plug") else content
        for trigger in reversed([*projected(holder), *projected(content)]):
            condition = trigger.args[0] if type(trigger) is Op else Op("=", (trigger, trigger))
            formula = Op("presup", (prepared(condition), formula), trigger.origin if type(trigger) is Op else None)
        return formula

    def rows(self, report: App) -> tuple[list[Free], list[Values]]:
        """A report's free variables, and the values of them that make it true."""
        holder, content = report.args[0], _asserted(report.args[1])
        self._check(content)
        own = [each for each in self.stated if each.verb == head(report)[0]]
        stated = {atom for each in (content, *[it.content for it in own]) for atom in _atoms(each, self.verbs)}
        predicates = {head(each)[0] for each in stated}
        writer = Propositional(self.model, self.value, lambda term: self._pattern(term, predicates))
        variables, rows = writer.variables(report), list[Values]()
        denote = self.model.denotation
        for believer in dict.fromkeys(filter(None, [denote(each.holder) for each in own])):
            writer.restart({})
            beliefs = [writer.formula(_asserted(each.content), {}) for each in own if denote(each.holder) == believer]
            fragments = [beliefs] if is_satisfiable(writer.solver(*beliefs)) else [[each] for each in beliefs]
            fragments, atoms = [each for each in fragments if is_satisfiable(writer.solver(*each))], writer.atoms

            @cache
            def follows(claim: str, fragments: list[list[str]] = fragments) -> bool:
                return any(not is_satisfiable(writer.solver(*each, f"(not {claim})")) for each in fragments)

            for row in product(*[[believer] if it == holder else writer.range_of(sort_of(it)) for it in variables]):
                writer.restart(atoms)
                given = dict(zip(variables, row, strict=True))
                if writer.entity(holder, given) == believer and follows(writer.formula(content, given)):
                    rows.append(row)
        return variables, rows

    def _pattern(self, term: Term, predicates: set[str]) -> tuple[Hashable, Sequence[Term]] | None:
        name, args = head(term)
        if name in self.verbs or formula_operands(term):
            things: list[Term] = []
            return _gapped(term, things, self.model), things
        return (name, args) if name in predicates and (args or self.model.denotation(name) is None) else None

    def _check(self, content: Term) -> None:
        mentioned = {head(part)[0] for each in self.stated for part in subterms(each.content)}
        for name, args in map(head, _atoms(content, self.verbs)):
            if name not in mentioned and not self.model.knows(name):
                hint = suggest(name, [*filter(None, mentioned), *self.model.relations])
                kind = "predicate" if args else "proposition"
                raise UnknownNameError(f"'{self.model.name}' has no {kind} '{name}'{hint}")


def _gapped(term: Term, things: list[Term], model: Model) -> Term:
    """A term with `true` for each entity that it names, and those added to `things`."""
    if type(term) is App:
        return App(term.function, tuple([_gapped(each, things, model) for each in term.args]))
    if type(term) in (Free, Num) or (type(term) is Const and model.denotation(term.name) is not None):
        things.append(term)
        return TRUE
    return rebuild(term, lambda part: _gapped(part, things, model))
