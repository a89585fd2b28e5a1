import re
from itertools import product
from random import Random

import pytest

from semparse import Grammar, LimitError
from semparse.grammar.features import TUPLE, Compound, unify

VALUES = ["p", "q"]


def random_category(random, name):
    """A feature `f`, and `g` inside `h`. Each is missing, a value or a variable."""
    return name, tuple(random.choice([None, None, *VALUES, "?x", "?x", "?y"]) for _ in "fg")


def spelt(item):
    if isinstance(item, str):
        return repr(item)
    name, (f, g) = item
    return f"{name}[{f'f={f},' if f else ''}{f'h=[g={g}]' if g else ''}]"


def brute_force(rules, category, words):
    """The trees of a fully specified category, trying every value of every variable and missing feature."""

    def instances(item, given):
        if isinstance(item, str):
            return [item]
        return [(item[0], pair) for pair in product(*[[given.get(v, v)] if v else VALUES for v in item[1]])]

    def sequences(items, given, words):
        if not items:
            return [] if words else [()]
        return [
            (first, *rest)
            for cut in range(1, len(words) - len(items) + 2)
            for first in {tree for each in instances(items[0], given) for tree in trees(each, words[:cut])}
            for rest in sequences(items[1:], given, words[cut:])
        ]

    def trees(category, words):
        if isinstance(category, str):
            return {category} if words == (category,) else set()
        if (category, words) not in known:
            known[category, words] = {
                f"({category[0]} {' '.join(children)})"
                for lhs, rhs in rules
                for given in (dict(zip(["?x", "?y"], pair, strict=True)) for pair in product(VALUES, VALUES))
                if category in instances(lhs, given)
                for children in sequences(rhs, given, words)
            }
        return known[category, words]

    known = {}
    return {tree for each in instances(category, {}) for tree in trees(each, words)}


def test_unification_matches_trying_every_value():
    random, parsed = Random(5), 0
    for _ in range(150):
        rules = [(random_category(random, name), [word]) for name, word in zip("AABS", "abab", strict=True)]
        for _ in range(4):
            rhs = [random_category(random, random.choice("SAB")) for _ in range(random.choice([2, 2, 3]))]
            rules.append((random_category(random, random.choice("SSAB")), rhs))
        rules.append((random_category(random, "S"), [random_category(random, "A")]))
        lines = [f"{spelt(lhs)} -> {' '.join(map(spelt, rhs))}" for lhs, rhs in rules]
        grammar = Grammar.from_text("\n".join(["%start S", *lines]))
        words = tuple(random.choices("ab", k=random.randint(2, 4)))
        found = {re.sub(r"\[\S*\]", "", str(tree)) for tree in grammar.parse(words).trees()}
        assert found == brute_force(rules, ("S", (None, None)), words)
        parsed += bool(found)
    assert parsed > 40


def count(text, sentence):
    return Grammar.from_text(text).parse(sentence).count


def test_a_shared_structure_collects_from_every_child():
    text = """S -> A[agr=?a] B[agr=?a] C[agr=?a]
    A[agr=[num=sg]] -> 'a'
    B[agr=[per=3]] -> 'b'
    C[agr=[per=1]] -> 'first'
    C[agr=[num=sg, per=3]] -> 'third'"""
    assert (count(text, "a b first"), count(text, "a b third")) == (0, 1)


def test_a_label_makes_two_paths_one():
    text = "S -> A[x=[f=1], y=[f=?v]] B[f=?v]\nA[x=(1)[g=0], y->(1)] -> 'a'\nB[f=1] -> 'one'\nB[f=2] -> 'two'"
    assert (count(text, "a one"), count(text, "a two")) == (1, 0)


def test_a_gap_must_be_filled_and_nothing_else_may():
    text = "S -> NP VP | 'who' S/NP\nS/?x -> NP VP/?x\nVP -> 'saw' NP\nVP/?x -> 'saw' NP/?x\nNP -> 'ida'\nNP/NP ->"
    assert [count(text, s) for s in ("who ida saw", "ida saw", "who ida saw ida", "ida saw ida")] == [1, 0, 0, 1]


def test_a_category_can_be_a_variable():
    text = "S -> ?x 'and' ?x\nA -> 'a'\nB -> 'b'"
    assert (count(text, "a and a"), count(text, "a and b")) == (1, 0)


def test_joins_and_stored_quantifiers_are_worked_out():
    text = """S[SEM=[CORE=<see(?a,?b)>, STORE=(?s+?t+end)]] -> NP[SEM=[CORE=?a, STORE=?s]] NP[SEM=[CORE=?b, STORE=?t]]
    NP[SEM=[CORE=<@x>, STORE=(<cat(@x)>)]] -> 'cat'"""
    label = Grammar.from_text(text).parse("cat cat").best.tree.label
    assert label == "S[SEM=[CORE=<see(z1,z2)>,STORE=(<cat(z1)>,<cat(z2)>,end)]]"


def test_two_rules_that_make_one_tree_count_once():
    assert count("S -> A[n=?n] A[n=?n] | A[n=pl] A[n=pl]\nA[n=pl] -> 'a'", "a a") == 1


@pytest.mark.parametrize("rule", ["A[f=[g=?x]] -> A[f=?x]", "A[f=[g=?x, h=?x]] -> A[f=?x]", "A[f=(?x+a)] -> A[f=?x]"])
def test_features_that_grow_without_end_are_a_limit(rule):
    with pytest.raises(LimitError):
        count(f"{rule}\nA[f=a] -> 'a'", "a")


def test_of_a_scored_rule_that_is_written_twice_the_higher_score_counts():
    (rule,) = Grammar.from_text("S[f=p] -> 'a' [0.2] | 'a' [0.5]").rules.rules
    assert rule.weight == 0.5


def test_a_variable_cannot_be_a_part_of_its_own_value():
    assert unify(0, Compound(TUPLE, (1, "p")), {}) is not None
    assert unify(0, Compound(TUPLE, (0, "p")), {}) is None
