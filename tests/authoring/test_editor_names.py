"""What the editor server makes of a place in a grammar. `‸` marks the cursor."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from semparse.authoring.editor.completion import built_in
from semparse.authoring.editor.document import Document
from semparse.authoring.editor.occurrences import occurrence_at
from semparse.authoring.editor.requests import Request
from semparse.authoring.editor.roots import project_roots
from semparse.authoring.editor.symbols import SymbolTable
from semparse.authoring.editor.workspace import Project
from semparse.errors import SourceError
from semparse.files import BUNDLED
from semparse.grammar import read_rules_text
from semparse.grammar.loader import Loader
from semparse.source import Source

GRAMMARS = {
    ".ccg": """\
:- S, NP, Name
%feature num = sg | pl
%type S = t, NP = e
VP :: S[dcl]\\NP
%define Twice = \\p.(p & p)
%paradigm verb
  plural [pl]
  third [sg] +s
%family Intransitive(verb)
  S\\NP[$form] {\\x.Twice($lemma(x))}
%family Proper
  Name {$lemma}
%words Intransitive: bark, run(third=runneth),
  "wake* up" [0.5]
%open name: Proper
%rule lift: Name => NP
"New York" => NP[num=sg] {nyc}
's => VP {\\x.own(x)}
%test "Zelda barks"
  means bark(zelda)
""",
    ".fcfg": """\
S[SEM=<?v(?n)>] -> NP[AGR=[NUM=?a], SEM=?n] VP[SEM=?v]
S/NP -> NP VP/NP
NP[AGR=[NUM=sg], SEM=<rex>] -> 'Rex'
  | "the dog"
VP[SEM=<\\x.bark(x)>] -> 'barks'
VP/NP -> 'chases' NP/NP
""",
    ".pcfg": "S->NP-SBJ VP [1.0]\nNP-SBJ -> 'Rex' [0.25] | 'Tom' [0.75]\nVP -> 'barks' [1.0]\n",
    ".gr": "1\tROOT\tS .\n1\tS\tRex barks  # S\n",
}


def request(suffix, marked, added=False):
    content = GRAMMARS[suffix] + marked.replace("‸", "") * added
    path, loader = Path(f"g{suffix}").resolve(), Loader(suffix == ".ccg", [])
    loader.read(Source(content, str(path)), path)
    start = len(GRAMMARS[suffix]) if added else content.index(marked.replace("‸", ""))
    before = content[: start + marked.index("‸")].split("\n")
    project = Project(path, parts=[path], symbols=SymbolTable(loader))
    return Request(Document(path, content), len(before) - 1, len(before[-1]), project)


def places(spans, suffix):
    return [f"{line + 1}:{GRAMMARS[suffix].splitlines()[line][start:end]}" for _, line, start, end in spans]


@pytest.mark.parametrize(
    "suffix, marked, shown, defined",
    [
        (".ccg", "=> V‸P", "VP :: S[dcl]\\NP : <e,t>", ["4:VP"]),
        (".ccg", "Name => ‸NP", "NP : e", ["1:NP"]),
        (
            ".ccg",
            "Zelda ba‸rks",
            "barks => S\\NP[num=sg] : <e,t>  # Intransitive\n    {λx.Twice(bark(x))}",
            ["13:bark"],
        ),
        (".ccg", "Zel‸da", "Zelda => Name  # Proper, by %open\n    {zelda}", ["15:Proper"]),
        (".ccg", "wa‸ke*", "wake up => S\\NP[num=pl]", ['14:"wake* up"']),
        (".ccg", "=runn‸eth", "{λx.Twice(run(x))}", ["13:run"]),
        (".ccg", "(thi‸rd=", "third [sg] +s", ["8:third"]),
        (".ccg", "New Y‸ork", "New York => NP[num=sg] : e\n    {nyc}", ['17:"New York"']),
        (".ccg", "'‸s =>", "{λx.own(x)}", ["18:'s"]),
        (".ccg", "%words In‸tr", "words: bark, run, wake up", ["9:Intransitive"]),
        (".ccg", "name: ‸Proper", "Name\n    {$lemma}", ["11:Proper"]),
        (".ccg", "(ve‸rb)", "plural, third", ["6:verb"]),
        (".ccg", "%rule li‸ft", "%rule lift: Name => NP : e", ["16:lift"]),
        (".ccg", "x.Twi‸ce", "{λp.(p ∧ p)}", ["5:Twice"]),
        (".ccg", "[nu‸m=sg]", "%feature num = sg | pl", ["2:num"]),
        (".ccg", "[p‸l]", "%feature num = sg | pl", ["2:pl"]),
        (".ccg", "[d‸cl]", "tag dcl", ["4:dcl"]),
        (".ccg", "means ba‸rk", "predicate bark", ["13:bark"]),
        (".ccg", "%op‸en", "%open : the families", []),
        (".fcfg", "?n] V‸P", "VP[SEM=<\\x.bark(x)>] -> 'barks'", ["5:VP", "6:VP"]),
        (".fcfg", "NP VP/N‸P", "-> 'the dog'", ["3:NP"]),
        (".fcfg", "‸S[SEM", "-> NP[AGR=[NUM=?a],SEM=?n] VP[SEM=?v]", ["1:S", "2:S"]),
        (".fcfg", "the d‸og", "NP[AGR=[NUM=sg],SEM=<rex>] -> 'the dog'", ['4:"the dog"']),
        (".fcfg", "[N‸UM=sg", "feature NUM = sg", ["1:NUM"]),
        (".fcfg", "'cha‸ses'", "VP/NP -> 'chases' NP/NP", ["6:'chases'"]),
        (".pcfg", "S->NP‸-SBJ", "NP-SBJ -> 'Tom'\n    [0.75]", ["2:NP-SBJ"]),
        (".gr", "\t‸S .", "S -> 'Rex' 'barks'", ["2:S"]),
        (".gr", "ba‸rks", "S -> 'Rex' 'barks'", ["2:barks"]),
    ],
)
def test_hover_and_definition(suffix, marked, shown, defined):
    asked = request(suffix, marked)
    assert shown in "\n".join(asked.hover()[0])
    assert places(asked.definitions(), suffix) == defined


@pytest.mark.parametrize(
    "suffix, typed, offered",
    [
        (".ccg", "%r‸", "raise reject repair rule"),
        (".pcfg", "%r‸", "reject repair"),
        (".ccg", "dog => (S/n‸", "NP Name"),
        (".ccg", "dog => NP[‸", "num pl sg dcl"),
        (".ccg", "dog => NP[num=‸]", "pl sg"),
        (".ccg", "dog => NP {\\x.(ow‸", "own"),
        (".ccg", "dog => NP {tw‸", "Twice"),
        (".ccg", "dog => NP {\\x.x & argm‸", "argmax argmin"),
        (".ccg", "dog => NP # N‸", ""),
        (".ccg", "N‸", ""),
        (".ccg", "%words ‸", "Intransitive Proper"),
        (".ccg", "%words Intransitive: go(t‸", "third"),
        (".ccg", "%words Intransitive: go(lemma=ru‸", "run"),
        (".ccg", "%family F(‸", "verb"),
        (".ccg", "%family F(verb)\n  include P‸", "Proper"),
        (".ccg", "%family F(verb)\n  third: S/ \\\n V‸", "VP"),
        (".ccg", "%family F(verb)\n  plural, t‸", "third"),
        (".ccg", "%test 'Zelda barks'\n  root N‸", "NP Name"),
        (".ccg", "%drop rule ‸", "lift"),
        (".ccg", "%override dog => V‸", "VP"),
        (".ccg", "%open nu‸", "number"),
        (".ccg", "%combinators application, c‸", "composition crossed"),
        (".ccg", "%type Name = <e,t>, V‸", "VP"),
        (".ccg", "%import engl‸", "english.ccg"),
        (".fcfg", "S -> NP[AGR=[NUM=‸", "sg"),
        (".fcfg", "S -> NP[SEM=<\\x.(p(x) -> ba‸", "bark"),
        (".fcfg", "S -> NP[SEM=<p>, A‸", "AGR"),
        (".fcfg", "S -> 'it''s' S/V‸", "VP"),
        (".fcfg", "S -> 'N‸", ""),
        (".pcfg", "VP -> 'sees' NP-‸", "NP-SBJ"),
        (".gr", "1\tS\tR‸", "ROOT"),
    ],
)
def test_completion_on_a_broken_line(suffix, typed, offered):
    assert " ".join(request(suffix, typed, added=True).completions()[0]) == offered


def test_references_are_of_one_kind():
    asked = request(".ccg", "  Na‸me {")
    assert places(asked.references(lambda path: asked.document), ".ccg") == ["1:Name", "12:Name", "16:Name"]
    asked = request(".gr", "\t‸S .")
    assert places(asked.references(lambda path: asked.document), ".gr") == ["1:S", "2:S"]


def test_an_import_leads_into_a_bundled_grammar():
    assert [span.path for span in request(".pcfg", "%import text‸book.cfg # a", True).definitions()] == [
        (BUNDLED / "textbook.cfg").resolve()
    ]


@pytest.mark.parametrize("suffix", [".ccg", ".cfg"])
def test_the_directives_offered_are_the_loader_s(suffix):
    with pytest.raises(SourceError) as fault:
        read_rules_text("%zzz", Path(f"g{suffix}"))
    assert set(request(".ccg", "%‸", added=True).completions()[0]) == set(built_in("directive", True))
    assert set(re.findall(r"\w+", fault.value.reason.partition("expected")[2])) == set(
        built_in("directive", suffix == ".ccg")
    )


@pytest.mark.parametrize("suffix", GRAMMARS)
def test_each_name_that_is_hovered_is_under_the_cursor(suffix):
    first, hovered = request(suffix, "‸"), 0
    for line, text in enumerate(first.document.lines):
        for column in range(len(text) + 1):
            asked = Request(first.document, line, column, first.project)
            assert asked.completions()[1].start <= column
            if found := asked.hover():
                hovered += 1
                assert found[0] and text[min(column, found[1].end) : found[1].start].strip("\"' ") == ""
                assert text[found[1].end : column].strip("\"' ") == ""
    assert hovered > 10


def test_a_part_belongs_to_the_importer_that_owns_its_folder(tmp_path):
    files = {
        "a.ccg": "%import 'main/all of it.ccg'",
        "main.ccg": '%import "main/all of it.ccg" # all',
        "main/all of it.ccg": "%import words.ccg\n%import ../common/x.ccg",
        "main/words.ccg": "",
        "common/x.ccg": "# %import ../alone.ccg",
        "alone.ccg": "%import alone.ccg",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(content)
    for name, top in {"main/words.ccg": "main.ccg", "common/x.ccg": "main.ccg", "alone.ccg": "alone.ccg"}.items():
        path = tmp_path / name
        assert project_roots({path: Document(path, files[name])}, [tmp_path]) == {path: tmp_path / top}


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["a", "λ", "😀", "e\u0301", "\u200bz", "\u00a0", "\u1112\u1161\u11ab"])))
def test_columns_go_to_the_editor_and_back(letters):
    def units(text):
        return len(text.encode("utf-16-le")) // 2

    text = Document(Path("g.cfg"), "".join(letters))
    for column in range(len(letters) + 1):
        at = text.units(0, column, units)
        assert at - units("".join(letters[:column])) == ("".join(letters[column:])[:1] == "\u200b")
        assert text.column(0, at, units) == column


@pytest.mark.parametrize(
    "suffix, text, found",
    [
        (".cfg", "V' -> V\nS -> V' 'a' N‸P", "category NP"),
        (".cfg", "V' -> V\nS -> V' {f‸", "definition f"),
        (".cfg", "S -> A \\\nB‸ 'c'\n| D", "category B"),
        (".val", "dog => {rex}\n%import pe‸ts # and", "import pets"),
        (".ax", "# a\n%import 'my f‸ile.ax'", "import my file.ax"),
    ],
)
def test_the_name_at_a_position(suffix, text, found):
    occurrence = occurrence_at(Document(Path(f"g{suffix}"), text.replace("‸", "")), text.index("‸"), ccg=False)
    assert f"{occurrence.kinds[0]} {occurrence.name}" == found
