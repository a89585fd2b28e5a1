import json
import sys

import pytest

import cli
from semparse import Grammar, load_grammar

GRAMMAR = r"""S -> NP VP {$2($1)}
NP -> 'Rex' {rex}
VP -> 'barks' {\x.bark(x)}
"""


def test_a_trace_shows_the_chart_and_each_reduction():
    assert str(Grammar.from_text(GRAMMAR).parse("Rex barks").trace()).splitlines() == [
        "chart",
        '  0-1 "Rex"  NP',
        '  1-2 "barks"  VP',
        '  0-2 "Rex barks"  S',
        "reductions",
        "  0-1 \"Rex\"  NP -> 'Rex'  (grammar.cfg:2)",
        "      = rex",
        "  1-2 \"barks\"  VP -> 'barks'  (grammar.cfg:3)",
        "      = λx.bark(x)",
        '  0-2 "Rex barks"  S -> NP VP  (grammar.cfg:1)',
        "      $2($1)  with  $1 = rex,  $2 = λx.bark(x)",
        "      = bark(rex)",
    ]


@pytest.mark.parametrize("name", ["textbook.cfg", "textbook.ccg"])
def test_the_reductions_are_the_nodes_of_the_best_tree(name):
    parse = load_grammar(name).parse("every cat that Rex chased sleeps")
    steps, nodes = parse.trace().reductions, list(parse.best.tree.subtrees())
    assert len(steps) == len(nodes)
    assert {(s.start, s.end, s.result) for s in steps} == {(n.start, n.end, n.meaning) for n in nodes}


@pytest.fixture
def run(capsys, monkeypatch):
    def parse(*arguments):
        monkeypatch.setattr(sys, "argv", ["semparse", "parse", "-g", "textbook.cfg", *arguments])
        return cli.main(), *capsys.readouterr()

    return parse


def test_a_failed_parse_still_shows_its_chart(run):
    status, out, err = run("--trace", "dog barks")
    assert (status, out.splitlines()[:2]) == (1, ["chart", '  0-1 "dog"  N[num=sg]'])
    assert "missing" in err


def test_json(run):
    failed, parsed = map(json.loads, run("--trace", "--json", "every dogs", "Rex barks")[1].splitlines())
    assert (failed["status"], failed["word"], failed["reductions"]) == ("no-parse", failed["tokens"][1], [])
    assert (failed["position"], failed["pieces"][0]) == (1, {"start": 0, "end": 1, "words": "every", "category": "Det"})
    assert parsed["chart"][0] == {"start": 0, "end": 1, "categories": ["NP[num=sg]"]}
    assert parsed["reductions"][2]["arguments"] == {"$1": "rex", "$2": r"\x.bark(x)"}


def test_a_trace_is_refused_where_trees_are_printed_alone(run):
    status, out, err = run("--trace", "--format", "svg", "Rex barks")
    assert (status, out, "--trace needs --json" in err) == (2, "", True)


def test_a_parse_draws_itself_in_a_notebook():
    grammar = Grammar.from_text(GRAMMAR)
    parse = grammar.parse("Rex barks")
    assert (parse._repr_svg_(), grammar.parse("Rex")._repr_svg_()) == (parse.best.draw("svg"), None)
