"""A lexicon written as CCGbank writes them: `conj`, punctuation, `S[X]` and featureless modifiers."""

from itertools import product

import pytest

from semparse import Grammar, read_formula
from semparse.authoring.check import check
from semparse.authoring.generate import sentences

LEXICON = r"""
:- S, NP, N, conj, LRB, RRB
%start S[dcl]
ida => NP {ida}
max => NP {max}
tom => NP {tom}
the => NP[nb]/N {\P.iota x.P(x)}
every => (S[X]/(S[X]\NP))/N {\P Q.all x.(P(x) -> Q(x))}
dog => N {\x.dog(x)}
big => N/N {\P x.(big(x) & P(x))}
hums => S[dcl]\NP {\x.hum(x)}
sings => S[dcl]\NP {\x.sing(x)}
sees => (S[dcl]\NP)/NP {\y x.see(x,y)}
hum => S[b]\NP {\x.hum(x)}
sing => S[b]\NP {\x.sing(x)}
see => (S[b]\NP)/NP {\y x.see(x,y)}
humming => S[ng]\NP {\x.hum(x)}
seen => S[pss]\NP {\x.exists y.see(y,x)}
will => (S[dcl]\NP)/(S[b]\NP) {\V x.will(V(x))}
is => (S[dcl]\NP)/(S[ng]\NP) {\V.V}
was => (S[dcl]\NP)/(S[pss]\NP) {\V.V}
not => (S\NP)/(S\NP) {\V x.-V(x)}
softly => (S[X]\NP)\(S[X]\NP) {\V x.soft(V(x))}
very => ((S\NP)\(S\NP))/((S\NP)\(S\NP)) {\M.M}
near => ((S\NP)\(S\NP))/NP {\y V x.(V(x) & near(x,y))}
today => S/S {\p.today(p)}
that => (N\N)/(S[dcl]/NP) {\V P x.(P(x) & V(x))}
and => conj {\q p.(p & q)}
or => conj {\q p.(p | q)}
either => conj/conj {\C.C}
, => ,
. => .
( => LRB
) => RRB
"""

GRAMMAR = Grammar.from_text(LEXICON, "ccg")


@pytest.mark.parametrize(
    ("sentence", "formulas"),
    [
        ("ida hums and sings", "hum(ida) & sing(ida)"),
        ("ida hums or max sings .", "hum(ida) | sing(max)"),
        ("ida and the dog hums", "hum(ida) & hum(iota x.dog(x))"),
        ("the dog and ida hums", "hum(iota x.dog(x)) & hum(ida)"),
        ("ida and max and tom hums", "hum(ida) & hum(max) & hum(tom)"),
        ("ida , max or tom hums", "hum(ida) | hum(max) | hum(tom)"),
        ("ida , max , or tom hums .", "hum(ida) | hum(max) | hum(tom)"),
        ("ida hums , sings", "hum(ida) & sing(ida)"),
        ("ida or max and tom hums", "hum(ida) | (hum(max) & hum(tom)); (hum(ida) | hum(max)) & hum(tom)"),
        ("ida sees and max will see tom", "see(ida,tom) & will(see(max,tom))"),
        ("ida and every dog hums", "hum(ida) & all x.(dog(x) -> hum(x))"),
        ("every big dog hums", "all x.(big(x) & dog(x) -> hum(x))"),
        ("ida will not hum", "will(-hum(ida))"),
        ("ida will not and max will hum", "will(-hum(ida)) & will(hum(max))"),
        ("ida is not not humming", "--hum(ida)"),
        ("ida was not seen", "-exists y.see(y,ida)"),
        ("ida will hum very softly", "will(soft(hum(ida))); soft(will(hum(ida)))"),
        ("ida hums near max", "hum(ida) & near(ida,max)"),
        ("today , ida ( hums ) .", "today(hum(ida))"),
        ("the dog that ida will not see hums", "hum(iota x.(dog(x) & will(-see(ida,x))))"),
    ],
)
def test_one_derivation_for_each_meaning(sentence, formulas):
    parse, expected = GRAMMAR.parse(sentence.split()), set(map(read_formula, formulas.split(";")))
    assert ({reading.formula for reading in parse.readings()}, parse.count) == (expected, len(expected))


def test_what_does_not_combine():
    features = "ida will not hums; ida not hum; ida hum softly; ida is not seen; every dog hum; today ida humming"
    unlike = "ida hums and sing; ida and hums; and ida hums; ida and and max hums; ida hums and; ida . hums; , ida hums"
    assert not [each for each in f"{features}; {unlike}".split(";") if GRAMMAR.parse(each.split())]


def test_trees_show_ccgbanks_categories():
    labels = {tree.label for tree in GRAMMAR.parse("ida hums softly and sings").best.tree.subtrees()}
    assert {"conj", "S[dcl]\\NP[conj]", "(S[X]\\NP)\\(S[X]\\NP)"} <= labels


def test_check_has_no_false_alarm():
    assert check(GRAMMAR) == []


SMALL = ":- S, NP, conj\n%combinators application\na => NP\nb => S[dcl]\\NP\nand => conj\n, => conj\n"


def test_a_comma_may_be_a_conjunction():
    counts = [Grammar.from_text(SMALL, "ccg").parse(each.split()).count for each in ("a , a , and a b", "a , b")]
    assert counts == [1, 0]


def test_generating_agrees_with_parsing():
    grammar = Grammar.from_text(SMALL, "ccg")
    strings = (words for size in range(1, 6) for words in product(["a", "b", "and", ","], repeat=size))
    assert set(sentences(grammar, max_length=5)) == set(filter(grammar.parse, strings))


@pytest.mark.parametrize(
    ("lines", "sentence", "count"),
    [
        ("c => (NP\\NP)/conj", "a and a b", 0),  # a grammar that takes `conj` has its own use for it
        ("c => S[X]\\NP\nd => S/S[X]", "d a c", 1),  # a lone X is a tag
        ("c => S[X]\\NP\nd => S/S[X]", "d a b", 0),
        ("c => S/,S\nd => S/S[dcl]", "d c a b", 0),  # a restricted slash passes no tags
        ("c => S\\NP\nd => S/S\nor => var\\.,var/.,var", "a c or d a b", 1),  # `var` asks for no passed tag
        ("c => S\\NP[pl]", "a c and b", 0),
        ("%feature f = p | q\nc => S[p]\\NP\nd => S[X]/S[X]\ne => S/S[q]", "e d a c", 0),
        ("%feature f = p | q\nc => S[p]\\NP\nd => S[X]/S[X]\ne => S/S[p]", "e d a c", 1),
    ],
)
def test_the_conventions_leave_other_uses_alone(lines, sentence, count):
    assert Grammar.from_text(SMALL + lines, "ccg").parse(sentence.split()).count == count
