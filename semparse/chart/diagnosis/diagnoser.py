"""Puts together why a sentence has no derivation: the pieces, the word where it broke, and the nearest miss."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from semparse.chart import Forest, Parser
from semparse.chart.diagnosis.candidates import Candidates
from semparse.chart.diagnosis.clashes import Clash, Side, find_clash
from semparse.chart.diagnosis.outlines import bare_match, outline, without_features
from semparse.chart.diagnosis.pieces import Fragment, Labeller, labels, largest_pieces
from semparse.chart.diagnosis.repairs import Budget, Repair, RepairSearch
from semparse.chart.diagnosis.usage import is_wide
from semparse.chart.steps import Combiner, LazyCombiner, Memo
from semparse.files import is_bundled
from semparse.grammar import Rule, RuleSet, Vocabulary, Word, show_category
from semparse.grammar.features import Value
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.grammar.rules import Match

if TYPE_CHECKING:
    from semparse.ngrams import NgramModel

# Past either limit, parsing a sentence again costs too much, and only the pieces are given.
MAX_PHRASE_RULES = 500
MAX_WORDS = 40
_MOST_PIECES = 8


class Diagnosis(NamedTuple):
    """`position` is the index in `tokens` of the word where the sentence broke, or None if it has no words.

    `miss` says in words what `clash` and `repair` hold, and names the category if the words make the wrong one.
    """

    tokens: tuple[str, ...]
    position: int | None
    pieces: list[Fragment]
    miss: str | None = None
    clash: Clash | None = None
    repair: Repair | None = None

    @property
    def word(self) -> str | None:
        return None if self.position is None else self.tokens[self.position]

    def __str__(self) -> str:
        if self.position is None:
            return "no parse: the sentence has no words"
        parts = [self.miss] if self.miss else []
        if len(self.pieces) > 1 or not parts:
            shown = ", ".join(map(str, self.pieces[:_MOST_PIECES]))
            parts.append(f"these pieces do not join: {shown}{', …' if len(self.pieces) > _MOST_PIECES else ''}")
        located = self.repair or self.clash or len(self.pieces) > 1
        where = f' at "{self.word}" (word {self.position + 1})' if located else ""
        return f"no parse{where}: {'; '.join(parts)}"


class Diagnoser:
    def __init__(self, grammar: RuleSet, vocabulary: Vocabulary, label: Labeller) -> None:
        self._grammar, self._vocabulary, self._label = grammar, vocabulary, label
        # Features would bury the message, and those that matter are in the clash.
        self._brief: Labeller = Memo[Value, str | None](lambda category: label(outline(category))).__getitem__
        phrasal = sum(len(rule.rhs) != 1 or type(rule.rhs[0]) is not Word for rule in self._grammar.rules)
        self._small, self._wide = phrasal <= MAX_PHRASE_RULES, is_wide(grammar)

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates(self._grammar, self._vocabulary)

    @cached_property
    def _ngrams(self) -> NgramModel | None:
        if not self._grammar.ngrams:
            return None
        from semparse.ngrams import read_arpa

        return read_arpa(self._grammar.ngrams)

    @cached_property
    def _featureless(self) -> Parser:
        return Parser(without_features(self._grammar))

    def diagnose(
        self, forest: Forest, tokens: tuple[str, ...], words: tuple[str, ...], root: Value, vocabulary: Vocabulary
    ) -> Diagnosis:
        """`tokens` are as typed, and `words` are the terminals for them. The `vocabulary` may have a world's too."""
        if not tokens:
            return Diagnosis(tokens, None, [])
        pieces = largest_pieces(forest, tokens, self._brief, self._wide)
        position, repair, clash = min(pieces[0].end, len(tokens) - 1), None, None
        if self._small and len(tokens) <= MAX_WORDS:
            found = self.repairs(forest, words, root, vocabulary).likeliest(position, self._ngrams)
            repair, position = found or (None, position)
            clash = None if self._grammar.ground else self._clash(forest, repair, words, root, vocabulary)
            if clash and not repair:
                position = min(max(side.span[0] for side in clash if side.span), len(tokens) - 1)
        wording = self._grammar.labels.renamed
        parts = [describe_clash(clash, tokens, wording)] if clash and not _is_internal(clash, wording) else []
        if repair:
            parts.append(describe_repair(repair, tokens, position, self._brief))
        uninformative = repair and self._wide  # in a wide grammar, almost any words make some category
        if len(pieces) == 1 and not uninformative and (whole := labels(forest, 0, len(tokens), self._label)):
            parts.append(f"the words make {' or '.join(whole[:2])}, but {show_category(root)} is needed")
        return Diagnosis(tokens, position, pieces, "; ".join(parts) or None, clash, repair)

    def repairs(self, forest: Forest, words: tuple[str, ...], root: Value, vocabulary: Vocabulary) -> RepairSearch:
        return RepairSearch(_with_lookup(forest.combiner, vocabulary), self._candidates, words, root)

    def _clash(
        self, forest: Forest, repair: Repair | None, words: tuple[str, ...], root: Value, vocabulary: Vocabulary
    ) -> Clash | None:
        if repair and repair.kind in ("form", "wrong"):
            clash = find_clash(forest, self._grammar, repair.derivation)
            # The rules of a wide grammar have near misses everywhere, and mean nothing to its users.
            return None if clash and not clash.needs.span and self._wide else clash
        if repair and (repair.kind == "swapped" or self._grammar.ccg):  # a CCG without features parses almost anything
            return None
        guide = Budget().best(_with_lookup(self._featureless.combiner, vocabulary, bare_match), words, outline(root))
        clash = find_clash(forest, self._grammar, guide) if guide else None
        # Beside a repair, only words that disagree are worth telling of.
        return None if repair and clash and not clash.needs.span else clash


def _with_lookup(
    combiner: Combiner, words: Vocabulary, change: Callable[[Match], Match] = lambda match: match
) -> Combiner:
    """A combiner that finds the words of an edited sentence as the parser would."""
    if isinstance(words, OpenVocabulary) and isinstance(combiner, LazyCombiner):
        return combiner.looking_up(lambda tokens: list(map(change, words.lookup(tokens))))
    return combiner


def written_at(rule: Rule) -> str:
    return f"{Path(rule.place.source.name).name}:{rule.place.line}"


def _in_words(side: Side, wording: Mapping[str, str]) -> str | None:
    """The `%label` of a side's feature, such as "plural" for `agr=pl`. Of several values, each must have one."""
    values = side.feature.split(" or ")
    return " or ".join(wording[each] for each in values) if wording.keys() >= set(values) else None


def _is_internal(clash: Clash, wording: Mapping[str, str]) -> bool:
    """Whether it is between bundled rules, over a feature that a grammar with plain words for others has none for."""
    bundled = all(side.rule and is_bundled(side.rule.place.source.name) for side in clash)
    return bool(wording) and bundled and not all(_in_words(side, wording) for side in clash)


def describe_clash(clash: Clash, tokens: Sequence[str], wording: Mapping[str, str]) -> str:
    def subject(side: Side) -> str:
        if side.span is None:
            return f"the rule {side.rule.name or side.rule}" if side.rule else "the rule"
        return f'"{" ".join(tokens[slice(*side.span)])}"'

    has, needs = clash
    places = ", ".join(dict.fromkeys(written_at(side.rule) for side in clash if side.rule))
    if (given := _in_words(has, wording)) and (wanted := _in_words(needs, wording)):
        return f"{subject(has)} is {given}, but {subject(needs)} needs {wanted} ({places})"
    return f"{subject(has)} has {has.feature}, but {subject(needs)} needs {needs.feature} ({places})"


def describe_repair(repair: Repair, tokens: Sequence[str], position: int, label: Labeller) -> str:
    word = f'"{tokens[position]}"'
    if repair.kind == "swapped":
        return f'"{tokens[repair.start]}" and "{tokens[repair.start + 1]}" seem to be swapped'
    if repair.kind == "extra":
        return f"{word} seems to be extra"
    example = f'"{repair.words[0]}"'
    if repair.kind in ("form", "similar"):
        other = repair.rival and f', or "{repair.rival.words[0]}" for "{tokens[repair.rival.start]}"'
        return f"try {example} for {word}{other or ''}"
    over = [node for node in repair.derivation.nodes() if (node.start, node.end) == (repair.start, repair.start + 1)]
    if category := over and label(over[-1].category):
        example = f"a word like {example} ({category})"
    if repair.kind == "wrong":
        return f"{example} would fit in place of {word}"
    return f"{example} seems to be missing {'before' if position == repair.start else 'after'} {word}"
