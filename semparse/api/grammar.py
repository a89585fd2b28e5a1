"""A grammar, a parse and a tree, as users hold them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, cast

from semparse import render
from semparse.chart import (
    Derivation,
    Engine,
    Forest,
    Parser,
    Ranking,
    Span,
    labelled_spans,
    recall_tree,
    sample,
)
from semparse.chart.attempts import Attempt, SentenceParser
from semparse.chart.beam import BeamForest, fragments
from semparse.chart.guided import GuidedForest
from semparse.chart.priming import Prime, PrimedForest
from semparse.chart.search import ChartChooser
from semparse.errors import SemparseError, series
from semparse.files import is_bundled
from semparse.grammar import Rule, RuleSet, Vocabulary, read_category, read_rules, read_rules_text, spelt_out
from semparse.grammar.features import Value
from semparse.grammar.lexicon.sources import WordSource
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.sentences import split_sentences
from semparse.limits import nesting_limit, with_limits
from semparse.logic import Term, read_formula
from semparse.logic.marks import marked
from semparse.logic.voice import is_sayable
from semparse.render.terminal import clipped
from semparse.semantics import Context, Interpreter, Layer, Reading
from semparse.semantics.reading import through
from semparse.tree import Tree

if TYPE_CHECKING:
    from semparse.api.world import Answer, World
    from semparse.chart.diagnosis import Diagnoser, Diagnosis
    from semparse.generate.language import Language
    from semparse.generate.realisation import Realiser
    from semparse.query.question import Question
    from semparse.semantics.tracing import Trace

_QUICK = 6_000  # phrases, for a sentence in a message


def load_grammar(name: str | Path = "english") -> Grammar:
    """A grammar by path or bundled name."""
    return Grammar(read_rules(name))


class Grammar:
    def __init__(self, rules: RuleSet) -> None:
        self.rules = rules
        lexicon, guesses = rules.lexicon, rules.guesses
        self.vocabulary = (
            OpenVocabulary(lexicon, rules.rules, guesses) if lexicon else Vocabulary(rules.terminals, guesses)
        )
        if rules.tagger:
            from semparse.tagging import WordTagger

            self.vocabulary.tagger = WordTagger.load(rules.tagger).tag
        self._languages: dict[str | None, Language] = {}
        self._reset()

    def _reset(self) -> None:
        """Forget the entries that sentences have brought, so that a long batch takes bounded memory."""
        rules = self.rules
        self.parser = Parser(rules)
        vars(self).pop("_diagnoser", None)
        # One entry with a meaning is enough to tell the interpreter that the families have them.
        entries = rules.lexicon.meaningful() if rules.lexicon else []
        self._interpreter = Interpreter(replace(rules, rules=rules.rules + entries) if entries else rules)

    @cached_property
    def closed(self) -> Grammar:
        """The grammar with no open class, and with all its words, or the first of each family, among its rules."""
        return Grammar(spelt_out(self.rules)) if self.rules.lexicon else self

    @cached_property
    def loose(self) -> Grammar:
        """The grammar with the rules of its `%loose` files, which only a scorer can keep in check."""
        return Grammar(self.rules.read_loose()) if self.rules.read_loose else self

    @classmethod
    def from_text(cls, text: str, notation: str = "cfg") -> Grammar:
        """`notation` is the extension that the text would have as a file."""
        return cls(read_rules_text(text, Path(f"grammar.{notation}")))

    def __reduce__(self) -> tuple[type[Grammar], tuple[RuleSet]]:
        """Another process gets the rules, and makes its own tables."""
        return Grammar, (self.rules,)

    @cached_property
    def _tags(self) -> set[str]:
        lexical = {rule.lhs for rule in self.closed.rules.rules if rule.word}
        return set(filter(None, map(self._interpreter.labels.__getitem__, lexical)))

    @cached_property
    def _diagnoser(self) -> Diagnoser:
        from semparse.chart.diagnosis import Diagnoser

        return Diagnoser(self.rules, self.vocabulary, self._interpreter.labels.__getitem__)

    def _reinflected(self, attempt: Attempt) -> float:
        return self._diagnoser.repairs(
            attempt.forest, attempt.terminals, attempt.by.root, attempt.by.vocabulary
        ).reinflected()

    def category(self, name: str | None = None) -> Value:
        """The category that a text names, or the start category."""
        return self.rules.start if name is None else read_category(name, self.rules)

    def mass(self, root: str | None = None) -> Any:
        """The summed probability of a PCFG's finite derivations: a sympy number, or a float if the grammar is large."""
        from semparse.chart.mass import Mass

        return Mass(self.rules, str(self.category(root))).value()

    def language(self, root: str | None = None) -> Language:
        """What generating a category's phrases starts from. It is costly, so it lasts as long as the grammar does."""
        from semparse.generate.language import Language

        if root not in self._languages:
            self._languages[root] = Language(self.rules, self.vocabulary, self.category(root))
        return self._languages[root]

    @cached_property
    def _realiser(self) -> Realiser:
        from semparse.generate.realisation import Realiser

        return Realiser(self.rules, self.vocabulary, self._interpreter)

    def realise(
        self,
        meaning: str | Term | Reading,
        n: int = 1,
        *,
        force: str | None = None,
        root: str | None = None,
        layers: Sequence[Layer] = (),
    ) -> list[str]:
        """Up to `n` sentences that parse back to a formula through the layers, best first. An error says why not.

        A reading stands for its full formula and its force.
        """
        if isinstance(meaning, Reading):
            force, meaning = force or meaning.force, meaning.form.full
        readings = partial(self._sound_readings, root=root)
        formula = marked(read_formula(meaning)) if isinstance(meaning, str) else meaning
        with nesting_limit("the formula"):
            return list(
                islice(self.loose._realiser.sentences(formula, force, self.category(root), readings, layers), n)
            )

    def say(self, formula: Term, layers: Sequence[Layer] = ()) -> str | None:
        """A sentence for a message: one that is found quickly, and whose best reading is the formula."""
        if not self._interpreter.has_meanings or not is_sayable(formula):
            return None
        with suppress(SemparseError), with_limits(phrases=_QUICK), nesting_limit("the formula"):
            return next(self._realiser.sentences(formula, None, self.category(), self._sound_readings, layers, True))
        return None

    def _sound_readings(self, sentence: str, root: str | None = None) -> Iterable[Reading]:
        parse = self.parse(sentence, root=root, partial=True)
        return () if parse.partial or parse.repairs else parse.readings()

    def sentences(self, text: str) -> list[str]:
        """A text as its sentences."""
        return split_sentences(text, lambda word: self.vocabulary.lists(word) or self.loose.vocabulary.lists(word))

    def parse(
        self,
        sentence: str | Sequence[str],
        *,
        root: str | None = None,
        engine: Engine = "auto",
        world: WordSource | None = None,
        partial: bool = False,
    ) -> Parse:
        """Parse a sentence as typed, or a list of tokens as it is. An unknown word raises an error.

        A `world` adds its names to the classes `table`, `column` and `value`, if the grammar opens them.
        A grammar with `%compose` also takes a logical form in square brackets. With `partial`, one that has a learnt
        scorer may set fragments aside.
        """
        if self.rules.composition and isinstance(sentence, str) and sentence.lstrip().startswith("["):
            from semparse.grammar.bracketed import bracketed_grammar

            rules, words = bracketed_grammar(self.closed.rules, sentence)
            return Grammar(rules).parse(words)
        if self.rules.questions and root is None and getattr(world, "has_tables", False):
            question = self.questions.question(sentence, cast("World", world))
            if not any(self._is_own_word(word, cast("World", world)) for word in " ".join(question.unknown).split()):
                return Parse(self.questions, question.parsed(), question)
        return self.parse_as_prose(sentence, root, engine, world, partial)

    def parse_as_prose(
        self,
        sentence: str | Sequence[str],
        root: str | None = None,
        engine: Engine = "auto",
        world: WordSource | None = None,
        partial: bool = False,
        opens_with_name: bool = False,
    ) -> Parse:
        """As `parse`, but never by the grammar of questions. A text may show that the sentence `opens_with_name`."""
        parser = self._sentence_parser(root, engine, world, opens_with_name)
        if not self.rules.scorer:
            return Parse(self, parser.read(sentence))
        loose = cache(lambda: self.loose._sentence_parser(root, engine, world, opens_with_name))
        attempt = ChartChooser(sentence, parser, loose, self._reinflected).best(partial)
        return Parse(self if attempt.by is parser else self.loose, attempt)

    def _sentence_parser(
        self, root: str | None, engine: Engine, world: WordSource | None, opens_with_name: bool = False
    ) -> SentenceParser:
        if self.parser.full:
            self._reset()
        words = self.vocabulary.with_source(world) if isinstance(self.vocabulary, OpenVocabulary) else self.vocabulary
        words = words.opening_with_name() if opens_with_name and isinstance(words, OpenVocabulary) else words
        return SentenceParser(self.parser, words, self.category(root), engine)

    def ask(self, sentence: str, world: World) -> Answer:
        """The best reading that a world can answer, with its value. An error says why there is none."""
        if not (parse := self.parse(sentence, world=world)):
            raise NoParseError(parse)
        return next(world.answers(parse.readings()))

    @cached_property
    def questions(self) -> Grammar:
        """The grammar that `%questions` names."""
        if not self.rules.questions:
            raise SemparseError("this grammar has no line %questions, to name a grammar of questions about tables")
        return load_grammar(self.rules.questions)

    def question(self, sentence: str | Sequence[str], world: World, root: str | None = None) -> Question:
        """A sentence for this grammar of questions, with the words that a world's tables supply."""
        from semparse.query.question import Question
        from semparse.query.weights import load_weights

        text = sentence if isinstance(sentence, str) else " ".join(sentence)
        return Question(text, self._sentence_parser(root, "auto", None), world.index, load_weights(self.rules.path))

    def _is_own_word(self, word: str, world: World) -> bool:
        """Whether a user's grammar or valuation gives a meaning to a word that the tables lack."""
        entries = self.vocabulary.chain.listed(word) if isinstance(self.vocabulary, OpenVocabulary) else ()
        return world.states(word) or any(not is_bundled(rule.place.source.name) for rule in entries)


class Parse:
    """All analyses of a sentence, worked out as they are asked for. It is false if there is none.

    `guesses` has what each word that nothing knows was taken for, and `repairs` what each mistyped one was read as.
    """

    def __init__(self, grammar: Grammar, attempt: Attempt, question: Question | None = None) -> None:
        self.grammar, self.tokens, self._root, self.question = grammar, attempt.tokens, attempt.by.root, question
        self.guesses, self.repairs = attempt.guesses, attempt.repairs
        self._attempt, self._forest = attempt, attempt.forest
        self._first: Reading | None = None

    def __bool__(self) -> bool:
        return self._forest.root is not None

    def __repr__(self) -> str:
        return f"<Parse of {' '.join(self.tokens)!r}{'' if self else ': none'}>"

    def _repr_svg_(self) -> str | None:
        return self.best._repr_svg_() if self.best else None

    @property
    def fragments(self) -> list[str]:
        """The words of each phrase that the best derivation sets aside."""
        return self._attempt.fragments

    @property
    def confidence(self) -> float | None:
        """The probability that the best reading has every subject, object and modifier right. It needs a scorer."""
        return self._attempt.confidence

    @property
    def partial(self) -> bool:
        """Whether the best reading leaves fragments aside, or is too doubtful to stand by."""
        return bool(self.fragments) or self._attempt.doubtful

    @property
    def shortfall(self) -> str:
        """Why it is `partial`, or nothing."""
        if self.fragments == [" ".join(self.tokens)]:
            return "this is a phrase, not a sentence"
        if aside := series([f'"{clipped(each)}"' for each in self.fragments]):
            return f"could not fit in {aside}"
        return "this analysis is doubtful" if self.partial else ""

    @cached_property
    def _exact(self) -> Forest:
        """With the derivations that the beam left out."""
        forest = self._forest
        return (
            forest.unpruned()
            if isinstance(forest, BeamForest | GuidedForest) and self and not self.fragments
            else forest
        )

    @property
    def chart(self) -> Forest:
        """The packed forest, with every span's categories and the ways to build each."""
        return self._exact

    @property
    def count(self) -> int | float:
        """The exact number of derivations, or `math.inf`."""
        return self._exact.count

    @property
    def ambiguous(self) -> bool:
        """Whether there is more than one derivation. Cheaper than `count`."""
        return self._forest.ambiguous and not self.fragments

    @property
    def total_logprob(self) -> float | None:
        """The log of the summed weight of all derivations; None without weights or without a parse."""
        return self._exact.total if self.grammar.rules.weighted and self else None

    @property
    def problem(self) -> str | None:
        """Why there is no parse."""
        return None if self else str(self.diagnosis)

    @property
    def corrections(self) -> str:
        """The `repairs` and `guesses` as a note: `read "teh" as "the"`."""
        notes = [f'read "{typed}" as "{meant}"' for typed, meant in self.repairs.items()]
        if self.guesses:
            notes.append(f"guessed from their shape: {', '.join(self.guesses)}")
        return "; ".join(notes)

    @cached_property
    def diagnosis(self) -> Diagnosis | None:
        """The parts of `problem`: the word where the sentence broke, its pieces, and the nearest miss."""
        if self:
            return None
        if self.question:
            return self.question.diagnosis(self._forest)
        words, vocabulary = self._attempt.terminals, self._attempt.by.vocabulary
        return self.grammar._diagnoser.diagnose(self._forest, self.tokens, words, self._root, vocabulary)

    @property
    def missing_meaning(self) -> str | None:
        """In a grammar with meanings, why the best derivation has none."""
        return self.grammar._interpreter.missing_meaning(self._forest, self.tokens)

    def primed(self, primes: Sequence[Prime]) -> Parse:
        """The same derivations, with those first that treat their words as the primes do."""
        forest = PrimedForest(self._forest, self.tokens, primes)
        return Parse(self.grammar, replace(self._attempt, forest=forest), self.question)

    def trace(self) -> Trace:
        """Each span's categories, and each reduction of the best derivation."""
        from semparse.semantics.tracing import trace

        return trace(self._exact, self.grammar.rules, self.tokens)

    @cached_property
    def best(self) -> ParseTree | None:
        return next(self.trees(), None)

    def trees(self) -> Iterator[ParseTree]:
        """Every derivation, best first. There may be no end to them."""
        with nesting_limit("the tree"):
            if not isinstance(self._forest, BeamForest | GuidedForest):
                yield from map(self._tree, Ranking(self._forest))
            elif self:
                yield self._tree(best := next(iter(Ranking(self._forest))))
                rest = () if self.fragments else Ranking(self._exact)
                yield from (self._tree(each) for each in rest if _steps(each) != _steps(best))

    def samples(self, seed: int | None = None) -> Iterator[ParseTree]:
        """Derivations drawn at random by their weight, without end."""
        with nesting_limit("the tree"):
            yield from map(self._tree, sample(self._normalisable(), Random(seed))) if self else ()

    def spans(self, least: float = 0.0) -> list[Span]:
        """Each labelled span that some derivation has, if its posterior is at least `least`."""
        return labelled_spans(self._normalisable(), self.grammar._interpreter.labels.__getitem__, least) if self else []

    def rule_counts(self) -> dict[Rule, float]:
        """How often a derivation of this sentence uses each rule, on average."""
        return self._normalisable().rule_counts() if self else {}

    def rules_used(self) -> set[Rule]:
        """The rules of all its derivations."""
        return self._exact.rules()

    def recall_tree(self, cost: float = 0.0) -> ParseTree | None:
        """The tree with the most right brackets to be expected. A `cost` for each bracket buys precision."""
        if not self.best:
            return None
        root, tags = self.best.tree.label, self.grammar._tags
        return ParseTree(recall_tree(self.spans(1e-4), self.tokens, root, tags, cost), None)

    def _normalisable(self) -> Forest:
        if self._exact.total == math.inf:
            raise SemparseError("the derivations have no probabilities: a cycle of rules makes their total infinite")
        return self._exact

    def _tree(self, derivation: Derivation) -> ParseTree:
        logprob = derivation.logweight if self.grammar.rules.weighted else None
        interpreter = self.grammar._interpreter
        found = ParseTree(interpreter.tree(derivation, self._root, self.tokens), logprob)
        found.get_figure = partial(interpreter.figure, derivation, self._root, self.tokens)
        return found

    def readings(
        self, layers: Iterable[Layer] = (), world: World | None = None, context: Context | None = None
    ) -> Iterator[Reading]:
        """Every distinct meaning, best first, passed through the layers in order. `context` is what else they know."""
        if self.question:  # a query is no formula of logic, so the layers have nothing to say of it
            return (replace(each, question=self.question, act="question") for each in self._readings())
        model = world.model if world and not world.has_tables else None  # the layers' checks would scan its rows
        context = (context or Context())._replace(world=model, grammar=self.grammar.rules)
        return through(() if self.fragments else layers, self._readings(), context)

    def _readings(self) -> Iterator[Reading]:
        """The first reading is cached, since a conversation reads a sentence again in each new context."""
        found = self.grammar._interpreter.readings(self._forest, self._root, self.tokens)
        self._first, rest = (self._first, islice(found, 1, None)) if self._first else (next(found, None), found)
        if self._first:
            yield self._first
            yield from () if self.fragments else (each for each in rest if not _sets_aside(each))


def _sets_aside(reading: Reading) -> bool:
    return reading.derivation is not None and bool(fragments(reading.derivation))


def _steps(derivation: Derivation) -> list[object]:
    """What tells one derivation from another, in any forest of the sentence."""
    return [(node.start, node.end, node.category, node.step.rule, node.step.combinator) for node in derivation.nodes()]


class NoParseError(SemparseError):
    status = "no-parse"

    def __init__(self, parse: Parse) -> None:
        super().__init__("; ".join(filter(None, [parse.problem, parse.corrections])))
        self.parse = parse


class _ScoredTree(NamedTuple):
    tree: Tree
    logprob: float | None


class ParseTree(_ScoredTree):
    get_figure: Callable[[], Tree] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return ParseTree, tuple(self)

    @cached_property
    def figure(self) -> Tree:
        """For a handout: with plain categories, readable meanings, and its best reading at the root."""
        return self.get_figure() if self.get_figure else self.tree

    def draw(self, format: str = "text", *, colour: bool = False, width: int | None = None, full: bool = False) -> str:
        """Its figure as `text`, `svg` or `latex`; or its tree, if `full` or as `brackets`."""
        return render.draw(
            self.tree if full or format == "brackets" else self.figure, format, colour=colour, width=width
        )

    def __str__(self) -> str:
        return render.brackets(self.tree)

    def _repr_svg_(self) -> str:
        return self.draw("svg")

    def to_nltk(self) -> Any:
        return self.tree.to_nltk()
