"""Parseval (Black et al. 1991): how many of a parser's brackets are the treebank's, counted as EVALB counts them.

A bracket is a label and a span of the words that are not deleted. Each gold bracket matches at most one test
bracket. A sentence costs time linear in its brackets, for each that has a wrong span.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, compress, product
from typing import Literal, NamedTuple

from semparse.errors import SemparseError
from semparse.grammar.shapes import escaped
from semparse.learn.parameters import Pairs, Parameters
from semparse.learn.treebank import ParserOutput, bare_label, is_tag
from semparse.tree import Tree

_QUOTATION_MARKS = ("'", '"', "/")


class _Leaf(NamedTuple):
    word: str
    tag: str | None


class _Bracket(NamedTuple):
    label: str
    start: int
    end: int


class SentenceScore(NamedTuple):
    """A `failed` parse counts against recall. An `error` or a `skip` is in no figure but its own count."""

    status: Literal["ok", "failed", "error", "skip"]
    length: int
    matched: int = 0
    gold: int = 0
    test: int = 0
    crossing: int = 0
    words: int = 0
    right_tags: int = 0
    message: str = ""


class Summary(NamedTuple):
    """From `recall` on, all but `average_crossing` are percentages."""

    sentences: int
    errors: int
    skipped: int
    valid: int
    failed: int
    recall: float
    precision: float
    f1: float
    complete_match: float
    average_crossing: float
    no_crossing: float
    two_or_less_crossing: float
    tagging_accuracy: float


@dataclass(frozen=True)
class ParsevalScores:
    sentences: list[SentenceScore]
    cutoff: int

    @property
    def all(self) -> Summary:
        return _summary(self.sentences)

    @property
    def short(self) -> Summary:
        """For the sentences of up to `cutoff` words."""
        return _summary([each for each in self.sentences if each.length <= self.cutoff])


def parseval(
    gold: Sequence[Tree], test: Sequence[ParserOutput], parameters: Parameters | None = None
) -> ParsevalScores:
    if len(gold) != len(test):
        raise SemparseError(f"there are {len(gold):,} gold trees but {len(test):,} parses")
    parameters = parameters or Parameters()
    return ParsevalScores([_compare(*pair, parameters) for pair in zip(gold, test, strict=True)], parameters.cutoff)


def _compare(gold: Tree, attempt: ParserOutput, parameters: Parameters) -> SentenceScore:
    fragments = [attempt] if isinstance(attempt, Tree) else attempt or []
    gold_leaves, gold_brackets = _flattened([gold], parameters)
    test_leaves, test_brackets = _flattened(fragments, parameters)
    length = sum(leaf.tag not in parameters.uncounted for leaf in gold_leaves)
    if parameters.as_evalb and attempt is not None and all(leaf.tag in parameters.deleted for leaf in test_leaves):
        return SentenceScore("skip", length, message="its parse has no word to score, and is left out")
    gold_kept, test_kept = _kept(gold_leaves, test_leaves, parameters)
    wanted, found = _respanned(gold_brackets, gold_kept), _respanned(test_brackets, test_kept)
    if not test_leaves:
        return SentenceScore("failed", length, gold=len(wanted), words=sum(gold_kept), message="it has no parse")
    if sum(gold_kept) != sum(test_kept):
        message = f"the gold tree has {sum(gold_kept)} words to score and the parse has {sum(test_kept)}"
        return SentenceScore("error", length, message=message)
    pairs = list(zip(compress(gold_leaves, gold_kept), compress(test_leaves, test_kept), strict=True))
    for a, b in pairs:
        if not _equal(a.word, b.word, parameters.equal_words):
            message = f"the gold tree has '{a.word}' where the parse has '{b.word}'"
            return SentenceScore("error", length, message=message)
    return SentenceScore(
        "ok",
        length,
        matched=_matches(wanted, found, parameters),
        gold=len(wanted),
        test=len(found),
        crossing=_crossings(wanted, found),
        words=len(pairs),
        right_tags=sum(_equal(a.tag, b.tag, parameters.equal_labels) for a, b in pairs),
    )


def _flattened(trees: Iterable[Tree], parameters: Parameters) -> tuple[list[_Leaf], list[_Bracket]]:
    """Without traces, which only one of the trees may have."""
    leaves: list[_Leaf] = []
    brackets: list[_Bracket] = []
    traces = parameters.deleted & parameters.uncounted

    def visit(node: Tree | str, tag: str | None) -> None:
        if isinstance(node, str):
            leaves.extend(_Leaf(word, tag) for word in escaped(node).split() if tag not in traces)
        elif is_tag(node):
            visit(node.children[0], node.label)
        else:
            start, label = len(leaves), bare_label(node.label)
            for child in node.children:
                visit(child, None)
            if label not in parameters.deleted:
                brackets.append(_Bracket(label, start, len(leaves)))

    for tree in trees:
        visit(tree, None)
    return leaves, brackets


def _kept(gold: list[_Leaf], test: list[_Leaf], parameters: Parameters) -> tuple[list[bool], list[bool]]:
    """Whether each word of each tree is scored."""
    in_gold, in_test = ([leaf.tag not in parameters.deleted for leaf in leaves] for leaves in (gold, test))
    if not parameters.as_evalb:
        return in_gold, in_gold if len(gold) == len(test) else in_test
    if sum(in_gold) != sum(in_test):
        # A quotation mark that one tree deletes is put back if the other has one after as many scored words.
        for j, i in product(_quotes(test, parameters), _quotes(gold, parameters)):
            if in_gold[i] != in_test[j] and sum(in_gold[:i]) == sum(in_test[:j]):
                in_gold[i] = in_test[j] = True
    return in_gold, in_test


def _quotes(leaves: list[_Leaf], parameters: Parameters) -> list[int]:
    return [at for at, (word, tag) in enumerate(leaves) if word in _QUOTATION_MARKS and tag in parameters.quotes]


def _respanned(brackets: list[_Bracket], kept: list[bool]) -> list[_Bracket]:
    before = [0, *accumulate(map(int, kept))]
    return [
        _Bracket(label, before[start], before[end]) for label, start, end in brackets if before[start] < before[end]
    ]


def _matches(wanted: list[_Bracket], found: list[_Bracket], parameters: Parameters) -> int:
    unused: dict[tuple[int, int], list[str]] = defaultdict(list)
    for label, start, end in found:
        unused[start, end].append(label)
    for label, start, end in wanted:
        for other in unused[start, end]:
            if not parameters.labelled or _equal(label, other, parameters.equal_labels):
                unused[start, end].remove(other)
                break
    return len(found) - sum(map(len, unused.values()))


def _equal(a: str | None, b: str | None, pairs: Pairs) -> bool:
    return a == b or frozenset((a, b)) in pairs


def _crossings(wanted: list[_Bracket], found: list[_Bracket]) -> int:
    """A span of the gold tree's crosses none of that tree's others."""
    spans = {(start, end) for _, start, end in wanted}
    strays = [(start, end) for _, start, end in found if (start, end) not in spans]
    return sum(any(a < start < b < end or start < a < end < b for a, b in spans) for start, end in strays)


def _summary(sentences: list[SentenceScore]) -> Summary:
    def percent(part: int, whole: int) -> float:
        return 100 * part / whole if whole else 0.0

    def total(field: str) -> int:
        return sum(getattr(each, field) for each in sentences)

    statuses = [each.status for each in sentences]
    parsed = [each for each in sentences if each.status == "ok"]
    valid = len(parsed) + statuses.count("failed")
    return Summary(
        sentences=len(sentences),
        errors=statuses.count("error"),
        skipped=statuses.count("skip"),
        valid=valid,
        failed=statuses.count("failed"),
        recall=percent(total("matched"), total("gold")),
        precision=percent(total("matched"), total("test")),
        f1=percent(2 * total("matched"), total("gold") + total("test")),
        complete_match=percent(sum(each.matched == each.gold == each.test for each in parsed), valid),
        average_crossing=total("crossing") / valid if valid else 0.0,
        no_crossing=percent(sum(each.crossing == 0 for each in parsed), valid),
        two_or_less_crossing=percent(sum(each.crossing <= 2 for each in parsed), valid),
        tagging_accuracy=percent(total("right_tags"), total("words")),
    )
