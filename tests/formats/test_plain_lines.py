"""Plain lines, and damaged copies of them, read the same by the fast path and by the full syntax tree."""

import random

import pytest

from semparse import Grammar, SemparseError
from semparse.grammar.plain_lines import PlainLines

PLAIN = {
    "cfg": "S -> NP/x -LRB- @a 'b' \"c's\" {$1($2)} [0.5]\n"
    "  | A[n=?n, +w, g=B[p=3, ], s=<\\x.(x -> ?y)>] [1e-05] # so\n",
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
