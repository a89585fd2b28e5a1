"""Plain lines, and damaged copies of them, read the same by the fast path and by the full syntax tree."""

import random

import pytest

from semparse import Grammar, SemparseError
from semparse.formats import SyntaxNode
from semparse.grammar.plain_lines import PlainLines
from semparse.grammar.templates import Templates
from semparse.logic import read_formula, reduce
from semparse.logic.marks import marked
from semparse.logic.operators import TABLE
from semparse.source import Source

PLAIN = {
    "cfg": "S -> NP/x -LRB- @a 'b' \"c's\" {$1($2)} [0.5]\n"
    "  | A[n=?n, +w, g=B[p=3, ], s=<\\x.(x -> ?y)>] [1e-05] # so\n",
    "fcfg": "N[a=b, SEM=<dog>,+c] -> 'x'\n" * 2 + "N[a=b, SEM=<\\x.(x -> y)>,+c] -> 'y' | 'z'\nN[SEM=<?v>] -> 'x'\n",
    "ccg": ":- S, N\nV :: S\\N {v}\nit's => (S[a,n=?n]\\N)/.,V[+b] {\\x.x} [0.5] # so\nb => V\nc => N[sg]\n",
}


@pytest.mark.parametrize("notation", PLAIN)
def test_plain_lines_read_as_the_full_tree_does(notation, monkeypatch):
    def outcome(text):
        try:
            rules = Grammar.from_text(text, notation).rules.written
        except SemparseError as error:
            return str(error)
        return [rule._replace(place=rule.place.offset) for rule in rules]

    rng, text = random.Random(0), PLAIN[notation]
    edits = [(rng.randrange(len(text)), rng.choice([*"'\"[](){}<>|/\\,.=-+*?#$ 0aε", ""])) for _ in range(1_000)]
    texts = [text, *[text[:at] + new + text[at + rng.randrange(2) :] for at, new in edits]]
    with monkeypatch.context() as patch:  # the rules and entries of the sound text all take the fast path
        patch.setattr("semparse.grammar.cfg_reader.weight_of", None)
        patch.setattr("semparse.grammar.ccg_reader.word", None)
        assert isinstance(outcome(text), list)
    fast = list(map(outcome, texts))
    monkeypatch.setattr(PlainLines, "rules", lambda *_: None)
    assert fast == list(map(outcome, texts))


def test_meanings_of_one_shape_read_as_each_does_alone():
    """The names include all that have a meaning of their own, and the places all where a name is no constant."""
    special = ["forall", "exist", "some", "implies", "sigma", "et", "eet", "x_et", "λabcd", "ιabc", "xₑₜᵥ", "slot0name"]
    special += [each.name for each in TABLE]
    shapes = [
        r"\x.A(x)",
        r"\A.B(A)",
        "λA.B(C)",
        r"\x:A.B(x)",
        "A-B(x) & a1A",
        "A(B,C)",
        "A x.B(x)",
        "(A B C)",
        "'A' = B",
    ]
    shapes += [
        r"joined(A,B)",
        r"(\P.P(A))(B)",
        r"A(\P.all x.(B(x) -> P(x)))",
        "A:B(?C)",
        r"\x.(A ⊕ B = x)",
        "A(x) | -B",
    ]
    shapes += ["([x],[A(x), B(x,C)])", "scope(A) & island(B(C))", r"\x∈D A(x)"]
    rng, templates, used = random.Random(0), Templates(lambda term: reduce(marked(term))), 0
    for _ in range(6_000):
        names = [rng.choice(special if rng.random() < 0.15 else ["walk", "dog_12", "Käse", "собака"]) for _ in "ABC"]
        text = rng.choice(shapes).translate(dict(zip(b"ABC", names, strict=True)))
        if found := templates.formula(text):
            expected = reduce(marked(read_formula(SyntaxNode.whole(Source(text, "file")))))
            assert (found, repr(found), found.holds) == (expected, repr(expected), expected.holds), text
            used += 1
    assert used > 1_500


@pytest.mark.parametrize("line", ["N[n=sg] -> 'W' {\\x.W(x)}", "N[n=sg,SEM=<\\x.W(x)>] -> 'W'"])
def test_a_large_lexicon_has_each_words_own_meaning(line):
    grammar = Grammar.from_text("\n".join(line.replace("W", f"word{n}") for n in range(2_100)))
    assert [str(each.formula) for each in grammar.parse("word2099").readings()] == ["λx.word2099(x)"]
