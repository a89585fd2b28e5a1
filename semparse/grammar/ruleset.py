"""A whole grammar as data."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from semparse.formats.grammar_files import Statement
from semparse.grammar.features import Value
from semparse.grammar.labels import Labels
from semparse.grammar.lexicon.listed import Lexicon
from semparse.grammar.orthography import Sandhi
from semparse.grammar.rules import Rule, Word
from semparse.logic import E, Term, Type
from semparse.source import Place

COMPOSITION_RULES = ("application", "modification", "abstraction", "intension", "raising")


@dataclass
class RuleSet:
    """A loaded grammar, with its imports and directives worked in.

    In a `ground` grammar every category is a plain string; otherwise none is. If there is a `lexicon`, the words of
    families are in it and not among the `rules`: see `spelt_out`.
    """

    rules: list[Rule]
    start: Value
    ccg: bool = False
    ground: bool = False
    weighted: bool = False
    variables: list[str] = field(default_factory=list)  # the name of each variable in the rules, by number
    types: dict[str, Type] = field(default_factory=dict)
    meaning_feature: str | None = None  # `SEM`, where it constrains parsing and so stays a feature
    category_names: Mapping[str, Value] = field(default_factory=dict)  # a CCG's primitives and `::` names
    declared: dict[str, list[str]] = field(default_factory=dict)  # the values of each `%feature`
    written: list[Rule] = field(default_factory=list)  # before weights are normalised and meanings lifted out
    start_place: Place | None = None  # None if there is no `%start`
    type_places: dict[str, Place] = field(default_factory=dict)
    tests: list[Statement] = field(default_factory=list)  # `%test` and `%reject`, which only `semparse test` reads
    odds: float = math.inf  # a derivation gives no reading if the best is more than this many times as likely
    scorer: Path | None = None  # the file of a learnt scorer
    span_scorer: Path | None = None  # or of one that knows a treebank grammar's labels
    tagger: Path | None = None  # the file of a tagger, which chooses the stand-ins of unknown words
    ngrams: Path | None = None  # the ARPA file of a language model, which ranks next words, repairs and realisations
    usage: Path | None = None  # the file of how often text uses each entry and rule
    fluency: Path | None = None  # the ARPA file of a language model for realisations alone
    marked: frozenset[str] = frozenset()  # the words that a realisation has only if it must
    sandhi: list[Sandhi] = field(default_factory=list)
    questions: Path | None = None  # the grammar that reads sentences whose world has tables
    axioms: list[Path] = field(default_factory=list)  # the `%axioms` files, which only the prover reads
    declarations: list[Statement] = field(default_factory=list)  # `%scale` and its kin, which only layers read
    composition: tuple[str, ...] = ()  # the `%compose` rules, by which types give a meaning where a rule has none
    shifts: dict[str, Term] = field(default_factory=dict)
    labels: Labels = field(default_factory=Labels)
    guesses: bool = False  # whether an unknown word is guessed from its shape
    combinators: Mapping[str, int] = field(default_factory=dict)  # each one's highest degree
    raising: list[Value] | None = None  # the functions that arguments are raised over, if the grammar lists them
    lexicon: Lexicon | None = None
    path: Path = Path()  # of the file that imports the rest
    factors: Mapping[str, float] = field(default_factory=dict)  # the `%factors`, which the weights already include
    # Gives the grammar with its `%loose` files too. `replace` leaves it out, since it would undo the change.
    read_loose: Callable[..., RuleSet] | None = field(default=None, init=False, compare=False)

    @property
    def made(self) -> list[Value]:
        """The categories that its rules and families make."""
        lines = self.lexicon.lines if self.lexicon else []
        return [rule.lhs for rule in self.rules] + [line.category for line in lines]

    @property
    def terminals(self) -> list[str]:
        return [item.text for rule in self.rules for item in rule.rhs if type(item) is Word]

    @property
    def entities(self) -> set[str]:
        """The categories whose meanings are entities: `NP` is one unless `%type` says otherwise."""
        return {name for name, kind in {"NP": E, **self.types}.items() if kind == E}
