"""Stored factors still apply after the bundled grammars have really been reworded."""

import shutil
import warnings
from pathlib import Path

import pytest

from semparse import Grammar, SourceError, files, load_grammar, load_world
from semparse.errors import SemparseWarning

FILES = Path(__file__).with_name("files")


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    """One for all the tests, so that the files which they leave alone are parsed once."""
    return shutil.copytree(files.BUNDLED, tmp_path_factory.mktemp("copy") / "bundled")


@pytest.fixture
def reword(copied, monkeypatch):
    """Replaces a text throughout a copy of the bundled grammars, until the test ends."""
    monkeypatch.setattr(files, "BUNDLED", copied)
    texts = {path: path.read_text("utf-8") for path in copied.rglob("*.ccg")}

    def replace(old, new):
        having = [path for path, text in texts.items() if old in text]
        assert having
        for path in having:
            path.write_text(texts[path].replace(old, new), "utf-8")

    yield replace
    for path, text in texts.items():
        path.write_text(text, "utf-8")


def weights():
    """The number of factors, and the weight of a sentence that they all bear on."""
    grammar = load_grammar(FILES / "weighted_geography.ccg")
    return len(grammar.rules.factors), grammar.parse("How big is the Avon?", world=load_world("atlas")).total_logprob


@pytest.fixture(scope="module")
def before():
    return weights()


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        (r"{ByName(\x.state(x), $lemma)}", r"{ ByName(\y.state(y),$lemma) }", False),
        (r"{ByName(\x.state(x), $lemma)}", r"{\x.(state(x) & name(x,$lemma))}", True),
        (r"Named[state, word] {ByName(\x.state(x),", r"Named[word, state] {ByName(\y.(state(y) & true),", True),
        ("StateName", "NameOfState", True),
        (r"the => Named[full]/,Named[word] {\P.P}", r"the => Named[full]/,Named[word] {\P x.P(x)}", True),
        ("Named[full, river]/,Named[word, river]", "Named[river, full]/,Named[river, word]", False),
    ],
)
def test_a_factor_follows_its_rule(before, reword, old, new, told):
    reword(old, new)
    with warnings.catch_warnings(record=True, action="always") as said:
        after = weights()
    assert after == pytest.approx(before) and bool(said) == told
    assert all("now applies to" in str(each.message) for each in said)


@pytest.mark.parametrize(
    ("old", "new"), [("state_size", "area_of_state"), (r"the => Named[full]/,Named[word] {\P.P} [0.4]", "")]
)
def test_a_factor_whose_rule_has_gone_is_named(reword, old, new):
    reword(old, new)
    with pytest.warns(SemparseWarning, match=r"geography.weights:\d+: .* not applied") as said:
        factors = load_grammar(FILES / "weighted_geography.ccg").rules.factors
    assert (len(said), len(factors)) == (1, 7)


@pytest.mark.parametrize("name", ["yno => Det {Yon}", "yon => Det {Yom}", "the => Word[mine] {m}", "rule lodu"])
def test_a_typo_for_ones_own_rule_is_an_error(tmp_path, name):
    own = "yon => Det {Yon}\nthe => Word[mine] {mine}\n%rule loud: Adj => Word"
    (tmp_path / "g.ccg").write_text(f"%import english\n{own}\n%factors\n  2 {name}\n")
    with pytest.raises(SourceError, match="no such rule"):
        load_grammar(tmp_path / "g.ccg")


def test_a_factor_outlives_a_change_in_how_its_meaning_prints():
    text = "S -> 'a' {\\x.size(x, 2.0, 0.0000001)} [1]\n%factors\n  3 S -> 'a' {\\y.size(y,2.0,1e-07)}"
    with warnings.catch_warnings(action="error"):
        assert Grammar.from_text(text).rules.rules[0].weight == 3
