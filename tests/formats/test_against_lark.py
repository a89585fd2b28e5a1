"""Our loop over lark's tables gives the trees that lark's own parser does."""

from functools import cache

import lark
import pytest

from semparse.files import BUNDLED
from semparse.formats import ErrorNode, FileLanguage, SyntaxNode, tables
from semparse.formats.grammar_files import WITH_PRIMES, statements
from semparse.inference.axioms import AXIOM_FILES
from semparse.logic.spelling import FORMULAS
from semparse.source import Source
from semparse.world.valuation import VALUATIONS

SAMPLES = {
    FORMULAS: [r"\P_<et,t> x:e.-P(x,y)(f(2.5 - 'a b'))", "∀x y [p ⊕ □q] ↔ ∃!zR(z) or 9:30HR ≤ -1"],
    VALUATIONS: ["r => {(a, 'b c'), (€, (1/3))} # so", "%sort a, b: _", "%time e1: 1993..1994-05", "n => New York"],
    AXIOM_FILES: ["%kinds dog: poodle, 'x y',", r"%define f = \x.g(x)", "all x.p(x)"],
}
open_lark = cache(tables.open_lark)


def shape(tree):
    """Lark prefixes an imported name with its file's."""
    if isinstance(tree, lark.Token):
        return tree.type.rpartition("__")[2], str(tree)
    if isinstance(tree, lark.Tree):
        return tree.data, [*map(shape, tree.children)]
    return tree.kind.rpartition("__")[2], [*map(shape, tree.children)] if tree.kind.islower() else tree.text


@pytest.fixture(autouse=True)
def each_tree_is_compared(monkeypatch):
    def compared(language, text, start, attempt=FileLanguage.attempt):
        tree, parser = attempt(language, text, start), open_lark(language.name, language.starts)
        assert type(tree) is not ErrorNode and shape(tree) == shape(parser.parse(text.text, start))
        return tree

    monkeypatch.setattr(FileLanguage, "attempt", compared)


@pytest.mark.parametrize("language", SAMPLES, ids=lambda language: language.name)
def test_formulas_and_facts(language):
    for text in SAMPLES[language]:
        language.parse(SyntaxNode.whole(Source(text, "")), language.starts[0])


@pytest.mark.parametrize("name", ["textbook.cfg", "textbook.ccg", "english/pronouns.ccg", "english/indirect_acts.ccg"])
def test_bundled_grammars(name):
    for statement in statements(Source((BUNDLED / name).read_text("utf-8"), name)):
        statement.attempt(name[-3:], WITH_PRIMES)
