"""The syntax of formulas, valuations and axioms: the trees against lark's own, and continued lines."""

import pytest

from semparse.formats import Node
from semparse.formats.tables import open_lark
from semparse.inference.axioms import AXIOM_FILES, read_axioms_text
from semparse.logic.spelling import FORMULAS
from semparse.source import Source
from semparse.world.valuation import VALUATIONS

SAMPLES = {
    FORMULAS: [r"\P_<et,t> x:e.-P(x,y)(f(2.5 - 'a b'))", "∀x y [p ⊕ □q] ↔ ∃!zR(z) or 9:30HR ≤ -1"],
    VALUATIONS: ["r => {(a, 'b c'), (€, (1/3))} # so", "%sort a, b: _", "%time e1: 1993..1994-05", "n => New York"],
    AXIOM_FILES: ["%kinds dog: poodle, 'x y',", r"%define f = \x.g(x)", "all x.p(x)"],
}


def ours(node):
    return (node.kind, *map(ours, node.children)) if node.kind.islower() else node.text


def larks(tree):
    return str(tree) if isinstance(tree, str) else (tree.data, *map(larks, tree.children))


@pytest.mark.parametrize("language", SAMPLES, ids=lambda language: language.name)
def test_the_trees_are_larks(language):
    lark = open_lark(language.name, language.starts)
    for text in SAMPLES[language]:
        assert ours(language.parse(Node.whole(Source(text, "")))) == larks(lark.parse(text, language.starts[0]))


@pytest.mark.parametrize("ending", ["\\", "\\ ", "\\# so", "\\  # so"])
def test_a_continued_axiom_has_no_lambda(ending):
    (axiom,) = read_axioms_text(f"all x.(dog(x) -> {ending}\nanimal(x))").formulas
    assert axiom.text("ascii") == "all x.(dog(x) -> animal(x))"
