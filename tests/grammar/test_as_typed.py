"""Files, formulas and sentences mean the same however they were typed and saved."""

import re
import unicodedata

import pytest

from semparse import Grammar, load_grammar
from semparse.authoring.testing import Suite
from semparse.errors import SourceError
from semparse.inference.axioms import read_axioms
from semparse.logic import Const, read_formula, show


def curled(text):
    text = re.sub(r"""(?<![^\s(\[{=,])["']""", lambda mark: "“" if mark[0] == '"' else "‘", text)
    return text.replace('"', "”").replace("'", "’")


HABITS = {
    "curly quotes": curled,
    "arrows": lambda text: text.replace("->", "→").replace("=>", "⇒"),
    "dashes": lambda text: text.replace("->", "–>").replace(" -", " –"),
    "symbol font": lambda text: text.replace("->", "\uf0e0").replace("=>", "\uf0e8"),
    "non-breaking spaces": lambda text: text.replace(" ", "\u00a0"),
    "thin spaces": lambda text: text.replace(" ", "\u202f"),
    "old Mac": lambda text: text.replace("\n", "\r"),
    "no width": lambda text: re.sub(r"(?<=[ nS])", "\u200b", text).replace("u", "u\u00ad") + "\ufeff",
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
}
habits = pytest.mark.parametrize("habit", HABITS.values(), ids=HABITS)

SENTENCE = "Zoë O'Neil doesn't run"
GRAMMARS = {
    "cfg": """S -> NP VP {$2($1)} [1]
NP -> "Zoë O'Neil" {"Zoë O'Neil}"} [1]
VP -> "doesn't" 'run' {\\x.(o'k(x) -> -runs(x))} [1]
%define runs = \\x.run(x, '#1') # a comment
""",
    "fcfg": """% start S
S[SEM=<?v(?s)>] -> NP[NUM=?n, SEM=?s] VP[NUM=?n, -aux, SEM=?v]
NP[NUM='sg', SEM=<zoë>] -> 'Zoë' "O'Neil"
VP[NUM=sg, -aux, SEM=<\\x'.(alive(x') -> -run(x'))>] -> "doesn't" 'run'
""",
    "ccg": """:- S, NP
%family Name
  NP {$lemma}
%words Name: Ann,
  "Zoë O'Neil"(lemma=zoë)
"doesn't run" => S\\NP {\\x.-run(x)} [0.5]
'to go' => NP
%drop 'to go'
""",
    "gr": "1\tROOT\tNP doesn't run\n0.5\tNP\tZoë O'Neil\n1\tNP\tAnn\n",
}
GRAMMARS["open.ccg"] = GRAMMARS["ccg"] + "%open name: Name\n"


def outcome(grammar, sentence):
    parse = grammar.parse(sentence)
    assert parse
    return parse.count, parse.total_logprob, [reading.formula for reading in parse.readings()]


@habits
@pytest.mark.parametrize("notation", GRAMMARS)
def test_grammars_and_sentences(notation, habit):
    clean, typed = (Grammar.from_text(text, notation) for text in (GRAMMARS[notation], habit(GRAMMARS[notation])))
    assert outcome(typed, SENTENCE) == outcome(typed, habit(SENTENCE)) == outcome(clean, SENTENCE)
    assert str(clean.parse(habit(SENTENCE)).best) == str(clean.parse(SENTENCE).best)


@pytest.mark.parametrize("notation", ["cfg", "fcfg", "ccg"])
def test_tabs(notation):
    text = GRAMMARS[notation].replace("""{"Zoë O'Neil}"}""", "{zoë}")
    clean, typed = (Grammar.from_text(each, notation) for each in (text, text.replace(" ", "\t")))
    assert outcome(typed, SENTENCE) == outcome(clean, SENTENCE)


def test_a_grammar_that_lists_both_quotes_gets_the_straight_one():
    grammar = Grammar.from_text("S -> \"'s\" {a} | '’s' {b} | '“' {c}\n%guess")
    assert [grammar.parse(each).tokens for each in ("’s", "“")] == [("'s",), ("“",)]


@habits
def test_formulas(habit):
    text = """all x'.(o'brien(x') & -likes(x', "Zoë O'Neil") -> near(x', 'New York') & size(x') - 1 > -2)"""
    assert read_formula(habit(text)) == read_formula(text)


def test_a_name_with_a_curly_apostrophe_reads_back():
    assert read_formula(show(Const("o’brien"))) == Const("o’brien")


@habits
def test_suites(tmp_path, habit):
    (tmp_path / "g.cfg").write_text(GRAMMARS["fcfg"], "utf-8")
    suite = f"""%test "{SENTENCE}"\n  means alive(zoë) -> -run(zoë) # 'so'\n%reject 'run Zoë'\n"""
    (tmp_path / "g.test").write_text(habit(suite), "utf-8")
    assert [result.outcome for result in Suite(tmp_path / "g.cfg").results()] == ["passed"] * 2


@habits
def test_axioms(tmp_path, habit):
    def read(text):
        (tmp_path / "a.ax").write_text(text, "utf-8")
        axioms = read_axioms([tmp_path / "a.ax"])
        return [each.formula for each in axioms.formulas], list(axioms.implied)

    text = "%kinds animal: o'possum, 'sea lion' # it's so\nall x.(animal(x) ->\n  -near(x, 'café #1'))\n"
    assert read(habit(text)) == read(text)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be"])
@pytest.mark.parametrize("name", ["g.cfg", "g.gr", "g.ccg", "g.test", "g.ax"])
def test_utf16_is_named(tmp_path, name, encoding):
    (path := tmp_path / name).write_text("\ufeff" * (encoding != "utf-16") + "# a comment\n", encoding)
    read = {".test": lambda: Suite("textbook.cfg", [path]), ".ax": lambda: read_axioms([path])}
    with pytest.raises(SourceError, match="this is UTF-16"):
        read.get(path.suffix, lambda: load_grammar(path))()


def test_an_empty_axiom_file_is_refused(tmp_path):
    (tmp_path / "a.ax").touch()
    with pytest.raises(SourceError, match="empty"):
        read_axioms([tmp_path / "a.ax"])
