"""The readers of grammars, formulas and sentences, for `benchmarks.fuzz`. What loads is then used."""

from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

from semparse import Grammar, load_grammar
from semparse.authoring.testing import Suite
from semparse.errors import SemparseError
from semparse.files import read_text
from semparse.inference.axioms import read_axioms
from semparse.limits import nesting_limit
from semparse.logic import infer_type, read_formula, reduce, show

OPEN = (Path(__file__).parents[1] / "tests/grammar/open.ccg").read_text("utf-8")

CFG = [
    "%start S\nS -> NP VP | S 'and' S\nNP -> 'a' | \"b c\" | # none\nVP -> 'b' \\\n  | VP NP\n",
    "S -> S S [0.3] | 'a' [1/3] | A [1e-5]\nA -> 'b' [0.5] | '' [0.1] | S [0.2]\n",
    "S -> A B {$2($1)}\nA -> 'a' {rex} | 'a' {scope(\\P.all x.P(x))}\nB -> 'b' {\\x.bark(x)}\n",
    "S ::= (A) V'* <b c>+ | A? ('a' | B 'b')* B\nV' -> 'a\\'s' | ε\n"
    "<b c> -> A* B {$1($2)}\nA -> 'a' {f}\nB -> 'b' {b}\n",
]
FEATURES = [
    "S -> A[n=?n, +w] B[n=?n]/A\nA[n=sg, g=[p=3]] -> 'a'\nB/?x -> 'b' ?x/?x\nA/A ->\n",
    "S[SEM=<?b(?a)>] -> A[SEM=?a] B[SEM=?b]\nA[SEM=<rex>] -> 'a'\nB[SEM=<\\x.f(x,@y)>] -> 'b'\n",
    "S[s=(?a+?b), t={?a+?b}] -> A[s=?a] A[s=?b]\nA[s=(x,'y z'), l=[1,2]] -> 'a'\nA[s=(), a=(1)[f=v], b->(1)] -> 'b'\n",
]
GR = ["1\tROOT\tS .\n2 S A b # c\n0.5\tA\ta\tnote\n1 A A A\n1 ROOT S\n"]
CCG = [
    ':- S, NP, N\nV :: S\\NP\na => NP[sg] {rex} [0.5]\nb => V {\\x.f(x)}\n"b c" => (S\\NP)/.,NP\nb => var\\.var/var\n',
    ":- S, N\n%combinators application, composition=2, >T, <Sx\n%raise S\\N\n%rule up: N => S/(S\\N) {\\x P.P(x)} [2]\n"
    "a => N[n=?n] {a}\nb => S\\N[n=pl] {\\x.presup(g(x),f(x))}\n%drop rule up\n",
]
DIRECTIVES = [
    "%feature n = sg | pl\n%type A = e, B = <e,t>\n%define d = \\x.f(x)\n%odds 20\n%guess\n%hide @\n%trim ^\n"
    "%label A \"x\"\nS -> A[sg] B {$2($1)}\nA -> '<unk>' {a}\nB -> 'b' {d} | 'c'\n%drop c\n"
    "%factors\n  2 A -> '<unk>' {a}\n",
    "%import textbook.cfg\n%override NP -> 'a' {rex}\n%test \"a b\"\n  parses 1\n%scale a < b\n",
    "S -> S S\n%paradigm v\n  one [n=sg] {\\p.p} [0.5] as VBZ +s, y>ies\n  two as VB\n%family F(v)\n"
    "  S[$form] {$lemma}\n"
    "  one: S[n=$n] {$form($lemma)}\n%family G(v)\n  include F [0.5]\n%open verb: G\n%repair 3\n%ending verb: s\n"
    '%words F: a [0.1], b(one=c), "a* b"(lemma=7)\n',
    OPEN,
]
CATEGORIES = ["S", "NP[num=sg, +wh]/NP", "(S\\NP[sg])/.NP", "?x[a=(1)[f=<\\x.x>], b->(1), c={a,b}]"]
FORMULAS = [
    "all x y.(dog(x) & -cat(y) -> exists z.see(x,z) | x = y) <-> iota x.k(x) != 'a b'",
    "∀x ∃!y (P(x) ∧ ¬Q(y) ⊕ □r) → [λP.P(a)](f) ≤ -2.5e3 × 3 − 1",
    '(\\x y.presup(x,y))(count(\\z.o\'b(z)) + 1 / 2 >= v2.5, "q\\"") and not $1(?v,@w)',
]
AXIOMS = [
    "all x.(dog(x) ->\n  animal(x)) # c\n%kinds animal: dog, 'a b'\n%same a, b\n%disjoint a, c\n%opposite hot, cold\n",
    "%define big = \\x.(size(x) > 9)\n%closed dog\n%named city: paris\n%import a.ax\n",
]
TESTS = [
    '%test "Rex barks"\n  parses 1\n  readings 1\n  means bark(rex) # c\n  in pets: {(a, 2), true}\n  root S\n'
    "  presupposes nothing\n  act statement\n  answer 2.5\n%reject 'barks \\'Rex'\n  known failure\n",
    "# c\n1 : Rex barks\ninfinite : a\n",
    '{"sentence": "Rex barks", "count": 1, "formula": "p", "status": "ok", "answer": [1], "world": {"bark": ["rex"]}}',
]
SENTENCES = ["The dogs can't see St. John's 1,000 fire-engines.", "“At least” 2nd zorbs (devuor) 50% 'the dog'!"]


def use(grammar, sentence, **options):
    parse = grammar.parse(sentence, **options)
    trees = [str(tree) for tree in islice(parse.trees(), 2)]
    readings = [show(reading.formula) for reading in islice(parse.readings(), 2)]
    return parse.count, parse.total_logprob, parse.problem, parse.missing_meaning, trees, readings


def grammar_file(path):
    grammar = load_grammar(path)
    for sentence in "a b", "a", "b a b c":
        with suppress(SemparseError):
            use(grammar, sentence)


@cache
def fixed_grammars():
    closed = "S -> W S | W\nW -> 'the' | 'dog' | 'can' | \"n't\" | \"'s\" | 'St.' | '.'\n"
    texts = [(OPEN + "%repair", "ccg"), (closed, "cfg"), (closed + "W -> '<unk>'\n%guess", "cfg"), (FEATURES[0], "cfg")]
    return [Grammar.from_text(*each) for each in texts]


def category(path):
    for grammar in fixed_grammars():
        with suppress(SemparseError):
            use(grammar, [], root=read_text(path))


def sentence(path):
    for grammar in fixed_grammars():
        for text in grammar.sentences(read_text(path)[:120])[:2]:
            with suppress(SemparseError):
                grammar.parse(text, engine="general")


@nesting_limit("the formula")
def formula(path):
    term = read_formula(read_text(path))
    for style in "ascii", "unicode":
        text = show(term, style)
        try:
            assert read_formula(text) == term, text
        except SemparseError as error:
            raise AssertionError(text) from error
    infer_type(reduce(term))


def tests(path):
    list(Suite("textbook.cfg", [path]).results())


READERS = {
    "cfg": (grammar_file, "g.cfg", CFG),
    "features": (grammar_file, "g.fcfg", FEATURES),
    "gr": (grammar_file, "g.gr", GR),
    "ccg": (grammar_file, "g.ccg", CCG),
    "directives": (grammar_file, "g.cfg", DIRECTIVES),
    "category": (category, "category", CATEGORIES),
    "formula": (formula, "formula", FORMULAS),
    "axioms": (lambda path: read_axioms([path]), "a.ax", AXIOMS),
    "tests": (tests, "g.test", TESTS),
    "sentence": (sentence, "sentence", SENTENCES),
}
