"""NLTK as an oracle: loading the same grammars, drawing sentences from them, and comparing results."""

import nltk
from nltk.ccg import chart, combinator
from nltk.ccg.api import Direction
from nltk.featstruct import TYPE

from semparse import read_formula
from semparse.grammar import Word
from semparse.grammar.categories import name_of
from semparse.logic import eta_reduce


def load_cfg(path):
    """NLTK's parser for a file, or None if NLTK reads it in no notation."""
    text = path.read_text("utf-8", "replace")
    readers = [(nltk.CFG, nltk.ChartParser), (nltk.PCFG, nltk.ChartParser)] * ("/?" not in text)
    for kind, parser in [*readers, (nltk.grammar.FeatureGrammar, nltk.FeatureChartParser)]:
        try:
            return parser(kind.fromstring(text))
        except (ValueError, nltk.sem.logic.LogicalExpressionException):
            continue
    return None


def skeleton(tree):
    """An NLTK or semparse tree without its features."""
    if isinstance(tree, str):
        return tree
    if isinstance(tree, nltk.Tree):
        label, children = tree.label() if isinstance(tree.label(), str) else str(tree.label()[TYPE]), tree
    else:
        label, children = tree.label, tree.children
    return f"({label.partition('[')[0].partition('/')[0]} {' '.join(map(skeleton, children))})"


def draw_sentence(grammar, random):
    """A short sentence of the grammar with its features ignored, so that some are ungrammatical."""
    rules = {}
    for rule in grammar.rules.rules:
        rules.setdefault(name_of(rule.lhs), []).append(rule.rhs)
    for _ in range(200):
        words, stack = [], [grammar.rules.start]
        for _ in range(60):
            if not stack:
                return words
            item = stack.pop()
            if isinstance(item, Word):
                words.append(item.text)
            elif name_of(item) not in rules or len(words) > 8:
                break
            else:
                stack += reversed(random.choice(rules[name_of(item)]))
    return random.choices(sorted(grammar.vocabulary.words), k=3)


def term(expression):
    return eta_reduce(read_formula(str(expression.simplify())))


def _crossing_allowed(function, other):
    return function.dir().dir() == other.dir().dir() or (function.dir().can_cross() and other.dir().can_cross())


def ccg_rules(combinators):
    """NLTK's rules for some of our combinators, at degree one, with `.` forbidding crossing as it is meant to."""
    forward, backward = combinator.ForwardCombinator, combinator.BackwardCombinator
    composition = combinator.UndirectedComposition()
    rules = list(chart.ApplicationRuleSet)
    if "composition" in combinators:
        rules += map(
            chart.BinaryCombinatorRule,
            [
                forward(composition, lambda left, right: left.dir().is_forward() and _crossing_allowed(left, right)),
                backward(composition, lambda left, right: right.dir().is_backward() and _crossing_allowed(right, left)),
            ],
        )
    return rules + chart.SubstitutionRuleSet * (">S" in combinators) + chart.TypeRaiseRuleSet * (">Tx" in combinators)


def mend_direction(monkeypatch):
    """NLTK lets S/NP fill a slot for S\\NP."""
    original = Direction.can_unify
    monkeypatch.setattr(Direction, "can_unify", lambda a, b: original(a, b) if a.dir() == b.dir() else None)
