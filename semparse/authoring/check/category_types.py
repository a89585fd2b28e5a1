"""The types of a grammar's categories, and the meanings that do not fit them.

A rule is first tried alone against `%type`; a clash there is an error. The other categories get their types
from the rules, the commonest patterns first, so that the odd one out gets the blame; that is a warning.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cached_property

from semparse.authoring.check.backbone import ANY, categories, label
from semparse.authoring.check.findings import Finding, describe, error, same_for, warning, written_at
from semparse.authoring.check.meanings import children_used, in_own_notation, meaning_of
from semparse.authoring.check.misspellings import Speller
from semparse.grammar import Rule, RuleSet, Word, show_category
from semparse.grammar.categories import is_function, spine
from semparse.grammar.features import GAP, TAGS, Struct, Value
from semparse.limits import STEPS
from semparse.logic import BUILTINS, Const, E, Free, Function, T, Term, Type, TypeClash, rebuild, show, subterms
from semparse.logic.shapes import is_lambda
from semparse.logic.sorts import last_result, show_type
from semparse.logic.types import Inference, Solution
from semparse.render.terminal import clipped


class BoundedSolution(Solution):
    """A type can double with each variable of a meaning, so the work on them is counted."""

    def __init__(self, steps: int) -> None:
        super().__init__()
        self.steps = steps  # how many are left

    def resolve(self, found: Type) -> Type:
        self.steps -= 1
        if self.steps < 0:
            raise STEPS.error("the type of a meaning has grown too large")
        return super().resolve(found)


class _UndoableSolution(BoundedSolution):
    """Some variables are known to be no function, though not whether they are `e` or `t`."""

    def __init__(self) -> None:
        super().__init__(STEPS.most)
        self.basic: dict[Type, None] = {}

    def bind(self, variable: Type, value: Type) -> bool:
        if variable in self.basic:
            if isinstance(value, Function):
                return False
            self.basic[value] = None
        return super().bind(variable, value)

    def undo(self, solved: int, basic: int) -> None:
        """Go back to when the tables had these sizes. They only grow, so the latest entries are the last."""
        for table, size in (self.solved, solved), (self.basic, basic):
            while len(table) > size:
                table.popitem()


class Typing:
    def __init__(self, grammar: RuleSet) -> None:
        self.grammar, self.start = grammar, label(grammar.start)
        self.reset()

    @cached_property
    def splitting(self) -> dict[str, set[str]]:
        """For each name, the features that always have a value. Categories that differ in one may differ in type."""
        found: dict[str, set[str]] = {}
        for each in () if self.grammar.ccg else {each for rule in self.grammar.rules for each in categories(rule)}:
            fixed = {f for f, v in each.features.items() if type(v) is str} if type(each) is Struct else set()
            found[label(each)] = found.get(label(each), fixed) & fixed
        return found

    @cached_property
    def generic(self) -> set[str]:
        """The polymorphic names: a conjunction, a word with no meaning, a start that nothing embeds."""
        rules = [] if self.grammar.ccg else self.grammar.rules
        specific: set[str] = set()
        for rule in rules:
            if label(rule.lhs) not in specific and not _is_generic(rule):
                specific.add(label(rule.lhs))
        found = {label(rule.lhs) for rule in rules} - specific | {ANY}
        if rules and not any(label(each) == self.start for rule in rules for each in categories(rule)[1:]):
            found.add(self.start)
        return found

    def by_name(self) -> dict[str, Type]:
        """What has been learnt of each name whose categories agree."""
        types: dict[str, dict[str, Type]] = defaultdict(dict)
        for key, variable in self.atoms.items():
            name, gapped = key[:2] if isinstance(key, tuple) else (key, False)
            if not gapped and self._show(variable) != "?":
                types[str(name)][self._show(variable)] = self.solution.resolve(variable)
        return {name: found for name, some in types.items() if len(some) == 1 for found in some.values()}

    def reset(self) -> None:
        self.solution = _UndoableSolution()
        self.atoms: dict[Hashable, Type] = defaultdict(self.solution.fresh)

    def key(self, category: Value) -> Hashable:
        """Equal for categories that must have one type."""
        if is_function(category):
            return tuple(map(self.key, category.items))
        if type(category) is not Struct:
            return category
        name, features = label(category), category.features
        split = [features.get(feature) for feature in sorted(self.splitting.get(name, ()))]
        return name, GAP in features, features.get(TAGS), *split

    def of(self, category: Value, local: dict[Hashable, Type]) -> Type:
        """`local` has the types of one rule's category variables."""
        if is_function(category):
            return Function(self.of(category.items[1], local), self.of(category.items[0], local))
        if type(category) is int:
            return local[category]
        name, gapped = label(category), type(category) is Struct and GAP in category.features
        if name in self.grammar.types and not gapped:
            return self.grammar.types[name]
        return self.solution.fresh() if name in self.generic else self.atoms[self.key(category)]

    def expect_truth(self) -> None:
        """Take a CCG's goal for a truth value, unless the rules so far say otherwise."""
        if self.grammar.ccg and not is_function(self.grammar.start):
            self.solution.clash(self.of(self.grammar.start, defaultdict(self.solution.fresh)), T)

    def type_error(self, rule: Rule, saturated: bool = False) -> str | None:
        """Add a rule's constraints on types, or else say why they clash with the earlier ones.

        `saturated` assumes that each constant is given all its arguments, which is usual and tells more.
        """
        solution, meaning = self.solution, meaning_of(rule)
        assert meaning
        solution.steps = STEPS.most
        before = len(solution.solved), len(solution.basic)
        local: dict[Hashable, Type] = defaultdict(solution.fresh)
        children = children_used(rule)
        holes = {hole: self.of(child, local) for hole, child in children.items()}
        wanted = self.of(rule.lhs, local) if saturated else self._allowing_question(rule.lhs, local)
        known = [f"{label(children[h])} is {self._show(t)}" for h, t in holes.items() if self._show(t) != "?"]
        try:
            reason = self._infer(meaning, holes, wanted, saturated)
        except TypeClash as clash:
            reason = str(clash)
        if reason:
            solution.undo(*before)
            return f"{reason} ({', '.join(dict.fromkeys(known))})" if known else reason
        return None

    def _infer(self, meaning: Term, holes: dict[str, Type], wanted: Type, saturated: bool) -> str | None:
        """Why the meaning's type is not the one wanted, if it is not."""
        solution = self.solution
        inference = Inference(meaning, solution, {**BUILTINS, **holes})
        found = inference.infer(meaning)
        reason = f"it has type {self._show(found)}, where {self._show(wanted)} is needed"
        if culprit := self._match_lambdas(meaning, found, wanted):
            return f"{reason}: {culprit}"
        if solution.clash(found, wanted):
            return reason
        for joined, where in inference.joined:
            # Joined entities distribute, so what is joined may also be, or give, the entity that is the result.
            end = last_result(solution.resolve(joined))
            if isinstance(end, str) and not end == last_result(solution.resolve(wanted)) == E:
                inference.unify(end, T, where)
        for result in inference.stated if saturated else ():
            if isinstance(result := solution.resolve(result), Function):
                return reason
            solution.basic[result] = None
        return None

    def _match_lambdas(self, meaning: Term, found: Type, wanted: Type) -> str | None:
        """Give a meaning's variables the types of its category's arguments, and name the first that does not fit."""
        wanted = self.solution.resolve(wanted)
        if not is_lambda(meaning) or not isinstance(found, Function):
            return None
        if not isinstance(wanted, Function):
            return self.solution.clash(found, wanted) and f"there is no argument for {meaning.hint}"
        reason = f"{meaning.hint} is used as {self._show(found.argument)}, but is given {self._show(wanted.argument)}"
        if self.solution.clash(found.argument, wanted.argument):
            return reason
        return self._match_lambdas(meaning.body, found.result, wanted.result)

    def _allowing_question(self, category: Value, local: dict[Hashable, Type]) -> Type:
        """A category's type, left open in its result if it may be a wh-word: a question's meaning is a lambda."""
        head, layers = spine(category)
        if not layers or label(head) != self.start or self.start in self.grammar.types:
            return self.of(category, local)
        found = self.solution.fresh() if is_function(layers[-1].items[1]) else self.of(head, local)
        for layer in reversed(layers):
            found = Function(self.of(layer.items[1], local), found)
        return found

    def misused_name(self, rule: Rule) -> str | None:
        """A bare constant fits any type, but one that gets a function for its argument is seldom meant to."""
        name = rule.meaning.name if type(rule.meaning) is Const else None
        if (
            name
            and name not in BUILTINS
            and type(rule.lhs) in (str, Struct)
            and label(rule.lhs) not in self.grammar.types
        ):
            self.solution.steps = STEPS.most
            found = self.solution.resolve(self.of(rule.lhs, {}))
            if isinstance(found, Function) and isinstance(found.argument, Function):
                return f"it is a bare name, but other rules apply {show_category(rule.lhs)} to a function"
        return None

    def _show(self, found: Type) -> str:
        self.solution.steps = STEPS.most
        return show_type(self.solution.resolve(found))


def _is_generic(rule: Rule) -> bool:
    """Whether a rule's meaning, if it has one, is made of variables and connectives alone."""
    meaning = meaning_of(rule)
    return meaning is None or not any(
        isinstance(part, (Const, Free)) or getattr(part, "kind", "lambda") != "lambda" for part in subterms(meaning)
    )


def find(inferred: Typing) -> Iterator[Finding]:
    """`inferred` learns from the rules meanwhile."""
    grammar = inferred.grammar
    yield from _unknown_categories(grammar)
    if not any(rule.meaning for rule in grammar.rules):
        return
    declared = Typing(grammar)
    for rules in sorted(_patterns(grammar, inferred), key=lambda rules: -len(rules)):
        if len(rules) == 1:
            inferred.expect_truth()  # the usual type of a sentence outweighs one entry, but not two
        declared.reset()
        if reason := declared.type_error(rules[0]):
            yield _finding(rules, grammar, reason, certain=True)
        elif reason := inferred.type_error(rules[0], saturated=True) and inferred.type_error(rules[0]):
            yield _finding(rules, grammar, reason, certain=False)
    for rule in grammar.rules:
        if reason := inferred.misused_name(rule):
            yield _finding([rule], grammar, reason, certain=False)


def _patterns(grammar: RuleSet, typing: Typing) -> list[list[Rule]]:
    """Rules that differ only in their words, features and constants stand or fall together."""
    patterns = defaultdict(list)
    for rule in grammar.rules:
        if meaning := meaning_of(rule):
            children = tuple((hole, typing.key(child)) for hole, child in children_used(rule).items())
            patterns[typing.key(rule.lhs), children, _without_names(meaning, {})].append(rule)
    return list(patterns.values())


def _without_names(term: Term, names: dict[str, Term]) -> Term:
    if type(term) is Const and term.name not in BUILTINS:
        return names.setdefault(term.name, Const(str(len(names))))
    return rebuild(term, lambda part: _without_names(part, names))


def _finding(rules: list[Rule], grammar: RuleSet, reason: str, certain: bool) -> Finding:
    rule, shown = rules[0], describe(rules[0], grammar)
    meaning = clipped(show(meaning_of(rule) or Const(""), "ascii"))
    message = in_own_notation(f"the meaning {meaning} does not fit {shown}: {reason}", rule) + same_for(rules[1:])
    fix = f"give the meaning a lambda for each argument that {clipped(show_category(rule.lhs))} takes"
    fix = fix if isinstance(rule.rhs[0] if rule.rhs else None, Word) else "check what is applied to what"
    fix += ", or correct the %type" if certain and grammar.types else ", or state the types with %type"
    return (error if certain else warning)("type", written_at(rule), shown, message, fix)


def _unknown_categories(grammar: RuleSet) -> Iterator[Finding]:
    if not grammar.type_places:
        return
    names = grammar.category_names or dict.fromkeys(label(each) for rule in grammar.rules for each in categories(rule))
    speller = Speller(names)
    for name, place in grammar.type_places.items():
        if name not in names and ANY not in names:
            fix = speller.fix(name, "remove it")
            yield warning("type", place, name, f"%type names {name}, which is no category of this grammar", fix)
