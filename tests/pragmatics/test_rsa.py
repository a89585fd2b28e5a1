import json
import math
from fractions import Fraction as F
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
import sympy

import cli
from pragmatics.rsa import Game, load_game
from semparse import Grammar, LimitError, SemparseError, UnknownWordError, World

SCALAR = {"none": ["0"], "some": ["1", "2", "3"], "all": ["3"]}
REFERENCE = {"blue": ["bs", "bc"], "green": ["gs"], "square": ["bs", "gs"], "circle": ["bc"]}
GRAMMAR = r"""
S -> 'none' {-exists x.(dog(x) & bark(x))} | 'some' {exists x.(dog(x) & bark(x))} | 'all' {all x.(dog(x) -> bark(x))}
S -> 'the' {bark(iota x.bark(x))} | 'who' {\x.bark(x)} | 'purrs' {exists x.purr(x)}
S -> 'either' {bark(a) & bark(b) & bark(c)} | 'either' {-bark(a)}
"""
WORLDS = {str(n): World.from_dict({"dog": list("abc"), "bark": list("abc")[:n]}) for n in range(4)}


def from_grammar(*sentences, **options):
    return Game.from_grammar(Grammar.from_text(GRAMMAR), sentences, WORLDS, **options)


def naive(meanings, prior, costs, alpha, depth):
    def normal(row):
        return {key: value / sum(row.values()) for key, value in row.items()}

    listener = {u: normal({s: prior[s] * (s in true) for s in prior}) for u, true in meanings.items()}
    for _ in range(depth):
        speaker = {
            s: normal({u: listener[u][s] and math.exp(alpha * (math.log(listener[u][s]) - costs[u])) for u in meanings})
            for s in prior
        }
        listener = {u: normal({s: speaker[s][u] * prior[s] for s in prior}) for u in meanings}
    return speaker, listener


@pytest.mark.parametrize("symbolic", [False, True])
def test_published_tables_as_exact_fractions(corpora, symbolic):
    path = corpora.parent / "cases" / "rsa.json"
    if not path.exists():
        pytest.skip("there are no cases beside the corpora")
    cases = json.loads(path.read_text("utf-8"))
    for case in cases:
        costs = {utterance: f"ln({1 / F(ease)})" for utterance, ease in case["exp_minus_cost"].items()}
        options = {"prior": case["prior"], "rationality": case["alpha"], "literal_prior": case["prior_in_L0"]}
        state, utterance = next(iter(case["prior"])), next(iter(costs))
        values = {"p": F(case["prior"][state]), "k": 1 / F(case["exp_minus_cost"][utterance])}
        if symbolic:
            options["prior"], costs[utterance] = case["prior"] | {state: "p"}, "ln(k)"
        game = Game(case["meanings"], costs=costs, **options)
        for name, table in case["tables"].items():
            agent = (game.listener if name[0] == "L" else game.speaker)(int(name[1:]))
            for given, row in table.items():
                assert {key: str(p.subs(values) if symbolic else p) for key, p in agent[given].items()} == row
    assert len(cases) == 10


def test_priors_and_costs_stay_exact():
    assert Game(REFERENCE).listener()["blue"] == {"bs": F(3, 5), "bc": F(2, 5), "gs": 0}
    assert Game(REFERENCE, costs={"blue": "ln(2)"}, rationality=2).speaker()["bs"]["blue"] == F(1, 5)
    assert Game(REFERENCE, costs={"blue": "log(2)"}, rationality=2).speaker()["bs"]["blue"] == F(1, 5)
    assert Game(REFERENCE, costs=dict.fromkeys(REFERENCE, 0.7)).speaker().exact
    prior = {"bs": 0.2, "bc": "2/5", "gs": F(2, 5)}
    assert Game(REFERENCE, prior=prior).listener(0)["blue"]["bs"] == F(1, 3)
    assert Game(REFERENCE, prior=prior, literal_prior=False).listener(0)["blue"]["bs"] == F(1, 2)
    assert Game(SCALAR, rationality=0).speaker()["3"] == {"none": 0, "some": F(1, 2), "all": F(1, 2)}


def test_against_the_definition():
    random = Random(0)
    for _ in range(60):
        prior = {state: random.randint(1, 5) for state in "abcd"}
        meanings = {"silence": list(prior)} | {u: random.sample(list(prior), random.randint(1, 3)) for u in "xyz"}
        costs = (
            {u: random.choice([0, 0.5, 2]) for u in meanings} if random.random() < 0.5 else dict.fromkeys(meanings, 0)
        )
        alpha, depth = random.choice([0, 1, 2, 0.5, 1.5]), random.randint(1, 5)
        game = Game(meanings, prior=prior, costs=costs, rationality=alpha)
        expected = naive(meanings, prior, costs, alpha, depth)
        for agent, table in zip((game.speaker(depth), game.listener(depth)), expected, strict=True):
            for given, row in table.items():
                assert {key: float(p) for key, p in agent[given].items()} == pytest.approx(row)


@pytest.mark.parametrize(("rationality", "value"), [(1, 1), (2, 2), (0, 0), (1.5, 1.5), ("a", 2.5)])
def test_symbolic_tables_give_the_numeric_ones_by_substitution(rationality, value):
    prior = {"bs": "p", "bc": "(1 - p)/4", "gs": 3 * (1 - sympy.Symbol("p")) / 4}
    game = Game(REFERENCE, prior=prior, costs={"blue": "2*c", "green": 0.5}, rationality=rationality)
    numeric = Game(REFERENCE, prior={"bs": 1, "bc": 1, "gs": 3}, costs={"blue": 0.6, "green": 0.5}, rationality=value)
    for given, row in game.listener(2).items():
        found = {state: float(p.subs({"p": 0.2, "c": 0.3, "a": value})) for state, p in row.items()}
        assert found == pytest.approx(numeric.listener(2)[given])


def test_symbolic_tables_are_in_lowest_terms_and_limited():
    listener = Game({"or": ["A", "AB"], "and": ["AB"]}, prior={"A": "1-p", "AB": "p"}).listener()
    assert str(listener["or"]["AB"]) == "p**2" and "p**2" in listener.draw() and "p**2" in listener.draw("svg")
    for rationality in "a", 3, 10**9:
        with pytest.raises(LimitError):
            Game(REFERENCE, prior={"bs": "p", "bc": "q", "gs": 2}, rationality=rationality).listener(50)


def test_great_depth_or_rationality_gives_floats_and_keeps_symmetry():
    deep = Game(REFERENCE, rationality=4).listener(1200)
    assert not deep.exact and deep["blue"]["bs"] == deep["square"]["bs"] == pytest.approx(1)
    assert Game(SCALAR, rationality=10**9).listener()["some"] == pytest.approx({"0": 0, "1": 0.5, "2": 0.5, "3": 0})
    with pytest.raises(LimitError):
        Game(SCALAR).listener(10**6)


def test_a_row_with_nothing_true_is_empty():
    for rationality in 1, 1.5:
        game = Game({"a": ["x"], "never": []}, states=["x", "y"], rationality=rationality)
        assert dict(game.listener(2)) == {"a": {"x": 1, "y": 0}, "never": {}}
        assert game.speaker()["y"] == {}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"prior": {"0": 1, "1": 1, "2": 1}}, "lacks '3'"),
        ({"prior": dict.fromkeys("0123", 0)}, "0 for every state"),
        ({"states": "012"}, "no state '3'"),
        ({"costs": {"sone": 1}}, "did you mean 'some'"),
        ({"costs": {"some": "ln(0)"}}, "cost of 'some'"),
        ({"costs": {"some": "log2(8)"}}, r"such as 2, 0.5, 1/3 or ln\(2\)"),
        *[({"rationality": bad}, "the rationality") for bad in (-1, math.nan, math.inf, "1/0", "1e999999999", "1,5")],
        *[
            ({"costs": {"some": bad}}, "or a variable")
            for bad in ("", "1 - 2", "c/0", "-c", "f(c)", "exit()", "2c", None)
        ],
    ],
)
def test_bad_games(options, message):
    with pytest.raises(SemparseError, match=message):
        Game(SCALAR, **options)


def test_meanings_from_a_grammar():
    assert from_grammar("none", "some", "all").listener(2) == Game(SCALAR).listener(2)
    assert from_grammar("the").meanings == {"the": {"1"}}
    best, either = from_grammar("either"), from_grammar("either", any_reading=True)
    assert len(best.meanings["either"]) == 1 and "readings that differ" in best.notes[0]
    assert (either.meanings["either"], either.notes) == ({"0", "3"}, [])
    for sentence, message in ("who", "true or false"), ("purrs", "state '0'.*purr"), ("all all", '"all all": '):
        with pytest.raises(SemparseError, match=message):
            from_grammar(sentence)
    with pytest.raises(UnknownWordError, match='"many"'):
        from_grammar("many")


def test_bars_are_to_scale_and_names_stay_text():
    listener = Game({"<b>&": ["\x1b[2J", "犬</text>"], "x": ["犬</text>"]}).listener()
    lines = listener.draw().splitlines()
    assert [line.count("█") for line in lines[1:3]] == [18, 6] and lines[1].endswith("0.750  3/4")
    assert "\x1b" not in listener.draw() and max(map(len, listener.draw(width=36).splitlines())) <= 36
    picture = ElementTree.fromstring(listener._repr_svg_())
    assert {"L1 | <b>&", "犬</text>"} <= set(picture.itertext())
    assert [part.get("width") for part in picture.iter() if part.get("fill") == "#0a6355"][:2] == ["180.0", "60.0"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"meanings": {"a": ["x"],}}', "game.json:1:2"),
        ('{"meaning": {}}', "did you mean 'meanings'"),
        ('{"meanings": {"a": "x"}}', "a list of states"),
        ('{"meanings": {"a": [1]}}', "names in quotes"),
        ('{"meanings": {"a": ["x"], "a": ["y"]}}', "given twice"),
        ('{"sentences": ["a"]}', "either"),
        ("[]", "one JSON object"),
    ],
)
def test_bad_files(text, message, tmp_path):
    (tmp_path / "game.json").write_text(text)
    with pytest.raises(SemparseError, match=message):
        load_game(tmp_path / "game.json")


def test_the_command(tmp_path, monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["semparse", "rsa", *arguments, "--json"])
        return cli.main(), [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    Path("in/g.cfg").write_text(GRAMMAR)
    Path("in/one.val").write_text("dog => {a, b}\nbark => {a}")
    Path("in/two.val").write_text("dog => {a, b}\nbark => {a, b}")
    game = {"grammar": "g.cfg", "sentences": ["some", "all"], "worlds": {"one": "one.val", "two": "two.val"}}
    Path("in/game.json").write_text(json.dumps(game))
    typed = ["-g", "in/g.cfg", "-w", "in/one.val", "-w", "in/two.val", "some", "all"]
    status, records = run(*typed)
    assert (status, records[0]["fractions"]) == (0, {"one": "3/4", "two": "1/4"})
    assert run("--game", "in/game.json") == (status, records)
    assert run(*typed, "--speaker", "--cost", "all=ln(2)")[1][1]["fractions"] == {"some": "1/2", "all": "1/2"}
    assert run("--game", "in/game.json", "--rationality", "1.5")[1][0]["fractions"] is None
    some = run(*typed, "--prior", "one=1-p", "--prior", "two=p")[1][0]
    assert (some["probabilities"]["two"], some["fractions"]["two"]) == (None, "p**2")
    status, records = run(*typed, "none")
    assert (status, [record["status"] for record in records]) == (1, ["ok", "ok", "error"])
    assert run("some") == run(*typed, "--prior", "one=1") == run(*typed, "--speaker", "--depth", "0") == (2, [])


def test_states_that_are_alike_stay_equally_likely():
    """The recursion magnifies any difference that rounding makes between them."""
    random = Random(0)
    for _ in range(20):
        half = {f"u{at}": random.sample(range(7), random.randint(1, 5)) for at in range(4)}
        mirrored = {f"m{name}": [6 - state for state in true] for name, true in half.items()}
        meanings = {name: list(map(str, true)) for name, true in (half | mirrored).items()}
        listener = Game(meanings, rationality=2.5).listener(10)
        assert listener["u0"] == {str(6 - int(state)): p for state, p in listener["mu0"].items()}


def test_a_command_is_no_utterance():
    grammar = Grammar.from_text("S -> 'bark' {speech_act(command, bark(rex))}")
    with pytest.raises(SemparseError, match="this is a command, and an utterance must be true or false"):
        Game.from_grammar(grammar, ["bark"], {"one": World.from_text("bark => {rex}")})
