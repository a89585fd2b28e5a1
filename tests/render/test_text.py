import re
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.logic import read_formula
from semparse.render import draw
from semparse.render.terminal import columns
from semparse.tree import Tree


def picture(text):
    return dedent(text).strip("\n")


def test_tree(cfg):
    assert draw(cfg) == picture(r"""
                S
          see(john,nyc)
         ┌──────┴──────┐
         NP            VP
        john     λx.see(x,nyc)
         │        ┌────┴────┐
         │        V         NP
         │  λy x.see(x,y)  nyc
         │        │         │
        John     sees    New York
    """)


def test_derivation(ccg):
    assert draw(ccg) == picture(r"""
           John     runs
        ──────────  ────
            NP      S\NP
           john     run
        ────────>T
         S/(S\NP)
        λP.P(john)
        ───────────────>
               S
           run(john)
    """)


def test_empty_constituents_bare_words_and_wide_characters():
    tree = Tree("S", (Tree("C", ()), "if", Tree("N", ("犬犬犬", "cafe\u0301")), "."))
    assert draw(tree) == picture("""
                    S
        ┌──┬────────┼────────┐
        C  │        N        │
        │  │     ┌──┴───┐    │
        ε  if  犬犬犬  cafe\u0301  .
    """)


def test_meanings_wrap_before_the_tree_is_given_up():
    every = read_formula(r"\P Q.all x.(P(x) -> Q(x))")
    tree = Tree("X", (Tree("Det", ("each",), every), Tree("Det", ("every",), every)))
    assert draw(tree, width=40) == picture("""
                     X
              ┌──────┴───────┐
             Det            Det
           λP Q.∀x.       λP Q.∀x.
        (P(x) → Q(x))  (P(x) → Q(x))
              │              │
             each          every
    """)


def test_outline_when_too_wide(cfg):
    assert draw(cfg, width=24) == picture("""
        S  see(john,nyc)
        ├─ NP  "John"  john
        └─ VP  λx.see(x,nyc)
           ├─ V  "sees"
           │    λy x.see(x,y)
           └─ NP  "New York"
                nyc
    """)


def test_outline_of_a_derivation_names_its_combinators(ccg):
    lines = draw(ccg._replace(children=ccg.children * 2), width=30).splitlines()
    assert lines[:2] == ["S  >  run(john)", r"├─ S/(S\NP)  >T  λP.P(john)"]


@pytest.mark.parametrize("combinator", [None, ">"])
@settings(max_examples=30)
@given(data=st.data(), width=st.integers(16, 90))
def test_any_tree_fits_and_is_safe_to_print(trees, combinator, data, width):
    tree = data.draw(trees)._replace(combinator=combinator)
    plain = draw(tree, width=width)
    for line in plain.split("\n"):
        assert columns(line) <= width
        assert line.isprintable()
        assert not line.endswith(" ")
    assert re.sub(r"\x1b\[[\d;]+m", "", draw(tree, width=width, colour=True)) == plain


def test_a_very_wide_tree_is_an_outline_even_with_no_width_given():
    tree = Tree("S", tuple(Tree("N", ("word",)) for _ in range(400)))
    assert draw(tree).splitlines()[1] == '├─ N  "word"'
