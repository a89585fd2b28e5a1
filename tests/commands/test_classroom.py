"""`reduce`, `mark`, type-driven composition, figures and boxes, as a teacher runs them."""

import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from semparse import Grammar, SemparseError, load_grammar

EXERCISES = r"""
# Week 3
%modal T
1. Every dog barks.
    all x.(dog(x) -> bark(x))
(2a) Every dog chased a cat   # either reading will do
    all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))
    exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))
3) no
    \P Q.-exists x.(P(x) & Q(x))
4. Necessarily it rains.
    □rain
"""


def test_reduce(semparse):
    (record,) = semparse("reduce", r"(\P.P(john))(\x.walk(x))", "--steps", "--json").records
    assert (record["normal_form"], record["type"]) == ("walk(john)", "t")
    assert [each["redex"] for each in record["steps"]] == [r"{(\P.P(john))(\x.walk(x))}", r"{(\x.walk(x))(john)}"]
    types = semparse("reduce", r"\P.P(john)", r"\x y.x", r"^\x.dog(x)", "john", "--json").records
    assert [each["type"] for each in types] == ["<<e,t>,t>", "<a,<b,a>>", "<s,<e,t>>", "e"]
    assert semparse("reduce", "-(p -> q)", "--to", "nnf").out == "p ∧ ¬q : t\n"
    assert semparse("reduce", "(all x.a(x)) -> b", "--to", "prenex").out == "∃x.(¬a(x) ∨ b) : t\n"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([r"(\x_e.dog(x))(\y.cat(y))"], "has no type"),
        (["iota x.dog(x)", "--to", "cnf"], "is no formula"),
        ([" & ".join(f"p{each}" for each in range(13)), "--table"], "--limit clauses"),
        ([" | ".join(f"p{each} & q{each}" for each in range(20)), "--to", "cnf"], "--limit clauses"),
    ],
)
def test_reduce_refuses(semparse, arguments, message):
    ran = semparse("reduce", *arguments)
    assert ran.status == 1 and message in ran.err


@pytest.mark.parametrize(
    ("label", "answer", "verdict", "note"),
    [
        ("1", "¬∃x[dog(x) ∧ ¬bark(x)]", "equivalent", ""),
        ("1", "all x.(dog(x) & bark(x))", "different", "says more"),
        ("1", "all x.(dog(x) -> barks(x))", "different", "did you mean 'bark'"),
        ("1", "∀x[dog(x)] → bark(x)", "free variable", "'x'"),
        ("1", "all x.(dog(x) -> bark(x)", "syntax error", "at character 25"),
        ("2A", "∃y(cat(y) ∧ ¬∃x(dog(x) ∧ ¬chase(x,y)))", "equivalent", ""),
        ("2a", "∀x(dog(x) → chase(x))", "type error", "chase(x)"),
        ("3", "λP.λQ.∀x[P(x) → ¬Q(x)]", "equivalent", ""),
        ("3", r"\P.exists x.P(x)", "type error", "where <<e,t>,<<e,t>,t>> is needed"),
        ("4", "rain & -◇-rain", "equivalent", ""),
        ("4", "", "blank", ""),
    ],
)
def test_marks(semparse, label, answer, verdict, note):
    Path("week.ex").write_text(EXERCISES, "utf-8")
    Path("a.csv").write_text(f'student,exercise,answer\nAnn,{label},"{answer}"\n', "utf-8")
    (record,) = semparse("mark", "week.ex", "a.csv", "--json").records
    assert record["verdict"] == verdict and note in record["note"] and bool(record["world"]) == (verdict == "different")


def test_a_row_for_each_student(semparse):
    Path("week.ex").write_text("1. p\n  p\n2. q\n  q\n", "utf-8")
    Path("a.csv").write_text("\ufeffTime;Name;2. Say q;1\r\n9:00;=Bo;q;-p\r\n", "utf-8")
    assert semparse("mark", "week.ex", "a.csv").out.startswith("=Bo: 1 of 2 equivalent\n  1. different: -p")
    assert "\n'=Bo,1,'-p,different" in semparse("mark", "week.ex", "a.csv", "--format", "csv").out
    Path("a.csv").write_text("name,1,2\nBo,see(x,y),q\n", "utf-8")
    assert "a.csv:2: there are more cells than headers" in semparse("mark", "week.ex", "a.csv").err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[Ann [Jan smokes]]", 'no rule composes "Ann", of type e, with "Jan smokes", of type t'),
        ("[S Ann likes]", '"Ann likes" has the type <e,t>, but S needs t'),
        ("[Ann likes Jan]", "3 parts with meanings"),
    ],
)
def test_a_failed_composition_is_explained(text, message):
    parse = load_grammar("heim_kratzer").parse(text)
    assert not list(parse.readings()) and message in parse.missing_meaning
    assert "<e," in parse.best.draw()


def test_a_shift_is_a_last_resort_and_an_ill_typed_reading_is_dropped():
    grammar = Grammar.from_text(r"""
        %compose application
        %shift lift = \x_e P_et.P(x)
        S -> DP V
        DP -> 'Ann' {ann} | 'Bo' {bo} | DP And
        And -> C DP
        C -> 'and' {\q p.(p & q)}
        V -> 'sing' {\x.sing(x)} | 'sing' {\y x.sing(x,y)}
    """)
    assert [str(each) for each in grammar.parse("Ann and Bo sing").readings()] == ["sing(ann) ∧ sing(bo)"]
    assert "lift" not in next(grammar.parse("Ann sing").readings()).figure.note + grammar.parse("Ann sing").best.draw()
    with pytest.raises(SemparseError, match="expected a rule of composition"):
        Grammar.from_text("%compose apply\nS -> 'a'")


def test_a_figure_is_plain_and_says_where_scope_is_taken(semparse):
    plain, full = (semparse("parse", "Rex didn't chase every cat", *each).out for each in ([], ["--full"]))
    assert not any(each in plain for each in ("scope(", "presup(", "event(", "agr=")) and "scope(" in full
    assert max(map(len, plain.partition("\n\n")[0].splitlines())) < 100
    readings = list(load_grammar("textbook.cfg").parse("Every dog chased a cat").readings())
    notes = [{each.label: each.note for each in it.figure.subtrees() if "scope" in each.note} for it in readings]
    assert notes == [
        {"S": 'scope of "every dog"', "VP": 'scope of "a cat"'},
        {"S": 'scope of "a cat", then "every dog"'},
    ]


def test_a_discourse_is_one_box(semparse):
    ran = semparse("parse", "--boxes", "--json", "--format", "svg", "A farmer owns a donkey. He beats it.")
    (reading,) = ran.records[-1]["readings"]
    assert reading["drs"] == "([x,y],[farmer(x), donkey(y), own(x,y), beat(x,y)])"
    assert "beat(x,y)" in "".join(ElementTree.fromstring(reading["svg"]).itertext())


def test_a_countermodel_is_drawn(semparse):
    assert semparse("entail", "--logic", "--modal", "T", "--draw", "m.svg", "□p → □□p").status == 0
    assert "w2" in "".join(ElementTree.parse("m.svg").getroot().itertext())


@pytest.mark.skipif(not shutil.which("kpsewhich"), reason="needs TeX")
def test_the_latex_compiles(semparse):
    if not subprocess.run(["kpsewhich", "forest.sty"], capture_output=True).stdout:
        pytest.skip("needs TeX's forest package")
    commands = [
        ["parse", "Rex didn't pay $5 & 10% to every cat"],
        ["parse", "Every dog barks", "--full"],
        ["parse", "John seeks a unicorn", "-g", "ptq"],
        ["parse", "[[no linguist] [1 [t1 [likes him1]]]]", "-g", "heim_kratzer"],
        ["parse", "The boys and Yoko sing", "-g", "link"],
        ["parse", "Köpeğim gelmedi", "-g", "turkish"],
        ["parse", "Most farmers who own a donkey beat it", "-g", "kamp_reyle", "--boxes"],
        ["reduce", r"(\P.ˇP(a ⊕ b))(^\x.(x ⊑ σy.*dog(y)))", "--steps"],
        ["reduce", "(p -> q) <-> -r", "--table"],
        ["reduce", r"\x.(-believe(x, exists y.spy(y)) | (p <-> q))", "--to", "drs"],
    ]
    figures = [semparse(*each, "--format", "latex").out for each in commands]
    assert all(figures)
    body = "\n\n".join(figures)
    Path("handout.tex").write_text(
        f"\\documentclass{{article}}\\usepackage{{forest}}\\begin{{document}}\n{body}\n\\end{{document}}", "utf-8"
    )
    ran = subprocess.run(["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "handout.tex"], capture_output=True)
    assert ran.returncode == 0, ran.stdout.decode(errors="replace")[-1500:]
