"""The bundled grammars, and damaged copies of their lines, read the same by lark's own parser and by the fast path."""

import random

import lark
import pytest

from semparse import Grammar, SemparseError
from semparse.files import BUNDLED
from semparse.formats import ErrorNode, Language, tables
from semparse.formats.grammar_files import WITH_PRIMES, statements
from semparse.grammar.plain_lines import PlainLines
from semparse.source import Source

PLAIN = {
    "cfg": "S -> NP/x -LRB- @a 'b' \"c's\" {$1($2)} [0.5]\n"
    "  | A[n=?n, +w, g=B[p=3, ], s=<\\x.(x -> ?y)>] [1e-05] # so\n",
    "ccg": ":- S, N\nV :: S\\N {v}\nit's => (S[a,n=?n]\\N)/.,V[+b] {\\x.x} [0.5] # so\nb => V\nc => N[sg]\n",
}


def shape(tree):
    if isinstance(tree, lark.Token):
        return tree.type, str(tree)
    if isinstance(tree, lark.Tree):
        return tree.data, [*map(shape, tree.children)]
    return tree.kind, tree.text if tree.kind.isupper() else [*map(shape, tree.children)]


@pytest.mark.parametrize("name", ["textbook.cfg", "textbook.ccg", "english/pronouns.ccg", "english/indirect_acts.ccg"])
def test_the_trees_are_larks_own(name, monkeypatch):
    parsers, attempt = {}, Language.attempt

    def compared(language, text, start):
        if language not in parsers:
            parsers[language] = tables.open_lark(language.name, language.starts)
        tree = attempt(language, text, start)
        assert type(tree) is not ErrorNode and shape(tree) == shape(parsers[language].parse(text.text, start))
        return tree

    monkeypatch.setattr(Language, "attempt", compared)
    for statement in statements(Source((BUNDLED / name).read_text("utf-8"), name)):
        statement.attempt(name[-3:], WITH_PRIMES)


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
