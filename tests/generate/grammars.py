"""Small random grammars of each kind, and their sentences by brute force."""

from itertools import product

import pytest

from semparse import Grammar
from tests.chart.enumerator import grammar_text, random_rules
from tests.chart.unrestricted import random_sentence, spelt

FEATURE_VALUES = ["x", "y", "?v", "?v"]
CONJUNCTION = r"""
:- S, NP
ida => NP
sang => S\NP
saw => (S\NP)/NP
and => var\.,var/.,var
"""
COUNTING = """
S -> A[n=?n] B[n=?n] C[n=?n]
A[n=one] -> 'a'
B[n=one] -> 'b'
C[n=one] -> 'c'
A[n=[more=?n]] -> 'a' A[n=?n]
B[n=[more=?n]] -> 'b' B[n=?n]
C[n=[more=?n]] -> 'c' C[n=?n]
"""


def random_cfg(random):
    text = grammar_text(random_rules(random, empty=random.choice([0, 2])))
    return Grammar.from_text(text + random.choice(["", "\nS -> 'a b' [0.5] | 'b b a' S [0.5]"]))


def spelt_rules(random, values):
    def item(name):
        return repr(name) if name.islower() else f"{name}[f={random.choice(values)}]" if values else name

    return [(item(lhs), list(map(item, rhs))) for lhs, rhs, _ in random_rules(random, empty=random.choice([0, 2]))]


def from_rules(start, rules):
    return Grammar.from_text("\n".join([f"%start {start}", *[" ".join([lhs, "->", *rhs]) for lhs, rhs in rules]]))


def random_feature_grammar(random):
    return from_rules("S", spelt_rules(random, FEATURE_VALUES))


def random_ccg(random):
    choices = ["", "%combinators application", "%combinators application, composition, raising\n%raise S\\A"]
    entries = [f"{random.choice('abc')} => {spelt(each)}" for each in random_sentence(random, "S", 3, ["", "", ","])]
    return Grammar.from_text("\n".join([":- S, A, B", random.choice(choices), *entries]), "ccg")


def brute_force(grammar, longest):
    strings = (each for size in range(longest + 1) for each in product(sorted(grammar.vocabulary.words), repeat=size))
    return [words for words in strings if grammar.parse(words)]


class Pieces:
    def __init__(self, tokens):
        self.tokens, self.eos_token_id, self.bos_token_id = [*tokens, b"<end>"], len(tokens), None
        self.special_token_ids = [self.eos_token_id]

    def __call__(self, text):
        return [self.tokens.index(bytes([byte])) for byte in text if bytes([byte]) in self.tokens]


def llguidance_tokenizer(tokens):
    llguidance = pytest.importorskip("llguidance", reason="needs llguidance")
    return llguidance.LLTokenizer(llguidance.TokenizerWrapper(Pieces(tokens)), slices=[])
