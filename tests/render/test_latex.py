import re

from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.render import draw
from semparse.tree import Tree


def test_forest():
    tree = Tree("S[a=1,b=2]", (Tree("C", ()), "50%"))
    assert draw(tree, "latex").splitlines() == [
        r"% Needs \usepackage{forest}",
        r"\begin{forest}",
        "for tree={align=center, anchor=north, parent anchor=south, child anchor=north}",
        "[{S[a=1,b=2]}",
        "  [{C}",
        r"    [{$\varepsilon$}, tier=word]]",
        r"  [, coordinate [{\textit{50\%}}, tier=word]]]",
        r"\end{forest}",
    ]


def test_meanings_are_in_math_mode(cfg):
    assert r"[{VP\\\small $\lambda x.\textrm{see}(x,\textrm{nyc})$}" in draw(cfg, "latex")


def test_tabular(ccg):
    assert draw(ccg, "latex").splitlines() == [
        "% Needs no package",
        r"\begin{tabular}{*{2}{c}}",
        r"{\textit{John}} & {\textit{runs}} \\",
        r"{\hrulefill} & {\hrulefill} \\",
        r"{NP} & {S\textbackslash{}NP} \\",
        r"{\small $\textrm{john}$} & {\small $\textrm{run}$} \\",
        r"{\hrulefill\,\raisebox{-.5ex}{\scriptsize \textgreater{}T}} \\",
        r"{S/(S\textbackslash{}NP)} \\",
        r"{\small $\lambda P.P(\textrm{john})$} \\",
        r"\multicolumn{2}{c}{\hrulefill\,\raisebox{-.5ex}{\scriptsize \textgreater{}}} \\",
        r"\multicolumn{2}{c}{S} \\",
        r"\multicolumn{2}{c}{\small $\textrm{run}(\textrm{john})$} \\",
        r"\end{tabular}",
    ]


@settings(max_examples=30)
@given(data=st.data())
def test_no_text_escapes_its_braces(trees, data):
    body = "".join(draw(data.draw(trees), "latex").split("\n")[1:])
    assert body.isprintable()
    body = re.sub(r"\\.", "", body)
    assert not {"%", "#"} & set(body)
    for innermost in r"\{[^{}]*\}", r"\[[^][]*\]":
        while re.search(innermost, body):
            body = re.sub(innermost, "", body)
    assert not set("{}[]$") & set(body)
