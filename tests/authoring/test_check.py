"""Each kind of finding: a grammar that has it, and a near neighbour that must not."""

import math
from itertools import product
from random import Random

import pytest

import semparse
from semparse import Grammar, World
from semparse.authoring.check import check


def found(text, notation="cfg", world=None):
    return check(Grammar.from_text(text, notation), world and World.from_dict(world))


def ccg(*lines, head=":- S, NP, N"):
    return "\n".join([head, *lines])


AGREE = "S -> N[NUM=?n] V[NUM=?n]\nN[NUM=sg] -> 'ida'\nV[NUM=sg] -> 'sings'\n"
MEANS = "S -> NP VP {$2($1)}\nNP -> 'ida' {ida}\nVP -> 'sings' {\\x.sing(x)} | 'runs' {\\x.run(x)}\n"
IDA, SINGS = "ida => NP {ida}", "sings => S\\NP {\\x.sing(x)}"
TYPED = ":- S, NP, N\n%type S = t, NP = e, N = <e,t>"
SEM = "S[SEM=<?v(?n)>] -> NP[SEM=?n] VP[SEM=?v]\nNP[SEM=<ida>] -> 'ida'\nVP[SEM=<\\x.sing(x)>] -> 'sings'\n"
NEVER = "\nNeg[SEM=<\\P x.-P(x)>] -> 'never'"

# The grammar, then its only finding: severity, kind, line, and a part of its message or fix.
FAULTY = [
    ("S -> 'ida' V\nV -> sleeps | 'sings'", "error undefined 2 quote it: 'sleeps'"),
    ("S -> Noun | Nuon\nNoun -> 'a'", "error undefined 1 write Noun"),
    ("%start T\nS -> 'a'", "error undefined 1 start category T"),
    ("S -> 'a' | A\nA -> B 'a'\nB -> 'b' B", "error unproductive 3 from B:"),
    ("S -> 'a'\nA -> B\nB -> 'b'", "warning unreachable 2 neither can B"),
    ("Atom -> 'tea' | 'milk'\nS -> Atom | S 'or' S", "warning start 1 start category is Atom"),
    ("S -> A | 'a'\nA -> S", "warning cycle 1 S -> A, A -> S"),
    ("S -> S Opt | 'a'\nOpt -> 'b' |", "warning cycle 1 can be empty"),
    ("S -> A[f=a]\nA[f=a] -> A[f=b] | 'x'\nA[f=b] -> A[f=a]", "warning cycle 2 A[f=b] -> A[f=a]"),
    ("S -> A\nA[n=[s=?x]] -> A[n=?x]\nA[n=[s=z]] -> 'a'", "warning cycle 2 infinitely many"),
    (ccg("a => NP", "b => S\\N", "%rule up: NP => N", "%rule down: N => NP"), "warning cycle 4 NP => N, N => NP"),
    (AGREE + "V[NMU=pl] -> 'sing'", "warning feature 4 NMU looks like a typo for NUM"),
    (AGREE + "V[PLURAL=yes] -> 'sing'", "warning feature 4 PLURAL is used only here"),
    ("S -> N[NUM=?n] V[NUM=?n]\nN[NUM=sg] -> 'ida'\nV -> 'sing'", "warning feature 1 no rule gives V the feature NUM"),
    (AGREE + "N -> 'you'\nV[NUM=SG] -> 'runs'", "warning value 5 write sg"),
    (AGREE + "V[NUM=singular] -> 'runs'", "warning unused 4 V[NUM=singular]"),
    (AGREE + "S -> V[NUM=dual]", "warning unmatched 4 NUM=dual to one of sg"),
    (
        ccg("%feature num = sg | pl", "ida => NP[sgg]", "sings => S\\NP"),
        "warning value 3 tag sgg looks like a typo for sg",
    ),
    (AGREE + "S[NUM=?m] -> N", "warning variable 4 ?m occurs once"),
    ("S[SEM=<?v(?x)>] -> V[SEM=?v]\nV[SEM=<\\x.go(x)>] -> 'v'", "error variable 1 nothing gives ?x"),
    (MEANS + "VP -> 'eats' {\\x.eat(x,y)}", "warning free-variable 4 y is free"),
    (MEANS + "VP -> 'eats'", "warning no-meaning 4 'eats'"),
    (MEANS + "VP -> 'eats' {\\x y.eat(x,y)}", "warning type 4 there is no argument for y"),
    (
        MEANS + "S -> NP Neg VP {$3($1)}\nNeg -> Never\nNever -> 'never' {\\P x.-P(x)}",
        "warning unused-meaning 4 of Neg",
    ),
    (
        MEANS + "VP -> A[f=b] VP {$2}\nA[f=b] -> 'b' {\\P x.-P(x)}",
        "warning unused-meaning 4 never uses the meaning of A",
    ),
    (MEANS.replace("$2($1)", "$1($2)"), "warning type 2 apply NP to a function"),
    ("%type NP = e, VP = <e,t>\n" + MEANS.replace("$2($1)", "$1($2)"), "error type 2 NP is e"),
    ("%type Np = e\n" + MEANS, "warning type 1 write NP"),
    (ccg(IDA, "sings => S\\NP {\\x y.sing(x,y)}"), "warning type 3 sings"),
    (ccg(IDA, SINGS, "odd => S\\NP {\\x.x(ida)}", head=TYPED), "error type 5 x is used as <?,?>, but is given e"),
    (ccg(IDA, SINGS, "odd => S\\NP {\\x.exists y.y(x)}", head=TYPED), "error type 5 as y is e"),
    (ccg(IDA, "%family V", "  S\\NP {\\x y.$lemma(x,y)}", "%words V: a, b", head=TYPED), "error type 5 so too for b"),
    ("S -> 'a' | 'b'\nS -> 'a'", "warning duplicate 2 repeats line 1"),
    (AGREE + "S -> N[NUM=?x] V[NUM=?x]", "warning duplicate 4 repeats line 1"),
    ("S -> 'a' [0.5] | 'b' [0.3]", "warning weight 1 sum to 0.8"),
    ("S -> 'a' [1] | 'b' [0]", "warning weight 1 derives nothing"),
    ("S -> S S [0.9] | 'a' [0.1]", "warning mass 1 88.89%"),
    ("S -> A A [0.6] | 'a' [0.4]\nA -> 'b' S [1]", "warning mass 1 33.33%"),
    ("S -> A A [1]\nA -> A A [0.6] | 'a' [0.4]", "warning mass 2 the grammar's mass is 4/9"),
    ("S -> S S S [0.5] | 'a' [0.5]", "warning mass 1 -1/2 + sqrt(5)/2 ≈ 0.618"),
    ("S -> S S S S [0.5] | 'a' [0.5]", "warning mass 1 CRootOf(x**3 + x**2 + x - 1, 0) ≈ 0.5437"),
    (ccg("ida => NP", "sings => S\\NP", "the => NP/N"), "warning combination 4 nothing else gives N"),
    (ccg("ida => NP", "sings => S\\NP", "dog => N", "cat => N"), "warning combination 4 nothing else takes N"),
    (ccg("ida => NP", "sings => S\\NP", "if => S/S[q]"), "warning combination 4 gives S[q]"),
    (ccg("ida => NP", "sings => S\\NP", "so => S/S", "if => S/S[q]"), "warning combination 5 gives S[q]"),
    (
        ccg("%combinators application", "a => NP", "b => S\\NP", "c => S/(S/NP)"),
        "warning combination 5 never makes S/NP",
    ),
    (ccg("dog => N", "the => NP/N", "of => N/NP"), "error start 2 the goal S"),
]

SOUND = [
    AGREE,
    MEANS,
    "S -> S S [0.5] | 'a' [0.5]",
    "S -> 'a' [0.33] | 'b' [0.33] | 'c' [0.33]",
    "S[f=a] -> 'a' [3] | S[f=a] S[f=a] [2]",
    "S -> A[bar=2]\nA[bar=2] -> A[bar=1]\nA[bar=1] -> 'a'",
    "S -> S E[f=a] | 'a' E[f=b]\nE[f=a] -> 'e'\nE[f=b] ->",
    "S -> ?x 'and' ?x\nA -> 'a'",
    AGREE + "N[NUM=?any] -> 'sheep'",
    MEANS + "S -> S C S {$2($1,$3)}\nVP -> VP C VP {$2($1,$3)}\nC -> 'and' {\\p q.(p & q)}",
    MEANS + "S -> 'who' VP {$2}",
    MEANS + "VP -> Do VP {$2} | To VP {$2}\nDo -> 'does' {\\P x.P(x)}\nTo -> 'to'",
    MEANS + "VP -> A[f=a] VP {$2} | A[f=b] VP {$1($2)}\nA[f=a] -> 'a' {\\P.P}\nA[f=b] -> 'b' {\\P x.-P(x)}",
    MEANS + "VP -> V[n=1] | V[n=2] NP {$1($2)}\nV[n=1] -> 'a' {\\x.go(x)}\nV[n=2] -> 'b' {\\y x.see(x,y)}",
    ccg(IDA, SINGS, "who => S/(S\\NP) {\\V x.V(x)}", "likes => (S\\NP)/NP {\\y.like(y)}"),
    ccg(IDA, "sings => S\\NP {\\x e.sing(e,x)}", "runs => S\\NP {\\x e.run(e,x)}"),
    ccg(IDA, SINGS, "and => var\\.,var/.,var {\\q p.(p & q)}", "or => (NP\\NP)/NP {\\y x.(x | y)}", head=TYPED),
    ccg("ida => NP", "likes => (S\\NP)/NP", "whom => S/(S/NP)"),
]


@pytest.mark.parametrize(("text", "expected"), FAULTY, ids=[expected for _, expected in FAULTY])
def test_one_fault_is_one_finding(text, expected):
    severity, kind, line, words = expected.split(" ", 3)
    (finding,) = found(text)
    assert (finding.severity, finding.kind, finding.line) == (severity, kind, int(line))
    assert words in f"{finding.message} {finding.fix}"
    assert finding.source == text.split("\n")[int(line) - 1]


@pytest.mark.parametrize("text", SOUND)
def test_a_sound_grammar_has_none(text):
    assert found(text) == []


@pytest.mark.parametrize("name", ["english", "textbook.cfg", "textbook.ccg"])
def test_the_bundled_grammars_are_clean(name):
    assert check(name) == []


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        (SEM + "S[SEM=<?v(?n)>] -> NP[SEM=?n] Neg[SEM=?not] VP[SEM=?v]" + NEVER, "put ?not in"),
        (SEM + "S[SEM=<?v(?n)>] -> NP[SEM=?n] Neg VP[SEM=?v]" + NEVER, "write Neg[SEM=?x] and put ?x in"),
        (SEM + "S[SEM=<?n(?v)>] -> VP[SEM=?v] NP[SEM=?n]", "the meaning ?n(?v) does not fit"),
        (SEM + "S -> VP VP", "a SEM feature"),
    ],
)
def test_advice_is_in_the_notation_of_the_grammar(text, advice):
    messages = " ".join(f"{each.message} {each.fix}" for each in found(text, "fcfg"))
    assert advice in messages and "$" not in messages


def test_a_misspelt_variable_is_paired_with_the_other():
    first, second = found(AGREE.replace("V[NUM=?n]", "V[NUM=?m]"))
    assert "write ?m" in first.fix and "write ?n" in second.fix


def test_whole_numbers_in_a_table_are_counts():
    assert found("3 S a\n1 S b", "gr") == []
    assert [finding.kind for finding in found("0.3 S a\n0.1 S b", "gr")] == ["weight"]


def test_a_series_of_undefined_names_is_room_for_a_lexicon():
    assert {finding.severity for finding in found("S -> 'a' | X_A | X_B | X_C")} == {"warning"}
    assert {finding.severity for finding in found("S -> X_A | X_B | X_C")} == {"error"}


def test_repeated_findings_are_grouped_and_none_is_lost():
    findings = found("\n".join(f"S -> A{i} Same" for i in range(40)))
    assert len(findings) == 5
    assert sum(1 + len(finding.others) for finding in findings) == 80


WORLD = {"ida": "i", "sing": ["i"], "run": ["i"], "like": [["i", "i"]], "father": [["i", "i"]]}


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a => S\\NP {\\x.snig(x)}", "warning has no predicate 'snig' write sing"),
        ("a => NP {bob}", "warning has no name 'bob'"),
        ("a => S\\NP {\\x.like(x)}", "error given 1 argument, but"),
        ("a => S\\NP {\\x.ida(x)}", "error is an entity"),
        ("a => S\\NP {\\x.like(x,y)}", "error y is free"),
        ("a => S\\NP {\\x.event(\\e.run(e,x,x))}", "error 2 arguments besides its event"),
        ("a => S\\NP {\\x.event(\\e.run(e,x))}", None),
        ("a => S\\NP {\\x.event(\\e.like(e,x))}", "error 1 argument besides its event"),
        ("a => S\\NP {\\x.like(x,i)}", None),
        ("a => S\\NP {\\x.sing(father(x))}", None),
        ("sings => (S\\NP)/NP {\\y x.sing(x,y)}", None),
        ("a => NP/NP {\\x.father(x)}", None),
        ("a => S/(S\\NP) {\\V.speech_act(question, count(V))}", None),
    ],
)
def test_against_a_world(line, expected):
    said = [f"{f.severity} {f.message} {f.fix}" for f in found(ccg(IDA, SINGS, line), world=WORLD)]
    assert len(said) == bool(expected)
    assert all(word in said[0].replace(",", " ,").split() for word in (expected or "").replace(",", " ,").split())


@pytest.mark.parametrize("name", ["english", "textbook.cfg", "textbook.ccg"])
def test_the_bundled_grammars_agree_with_their_world(name):
    findings = check(semparse.load_grammar(name), semparse.load_world("pets"))
    assert [finding for finding in findings if finding.severity == "error"] == []


def test_real_grammars_draw_no_false_errors_and_no_flood(corpora):
    paths = [path for pattern in ("*/*/*cfg", "*/*/*.gr", "*/*/*.ccg") for path in corpora.glob(pattern)]
    with_errors = set()
    for path in filter(lambda path: path.is_file(), paths):
        findings = check(path)
        assert len(findings) <= 30, path
        with_errors |= {(path.name, f.kind) for f in findings if f.severity == "error" and f.kind != "syntax"}
    assert len(paths) > 50
    # Each of these uses a category that it never defines.
    assert with_errors == {(name, "undefined") for name in ("sql.fcfg", "spanish2.fcfg", "grammar.cfg", "drt.fcfg")}


def random_cfg(random):
    def side():
        return " ".join(random.choices(["S", "A", "B", "'a'"], k=random.randrange(3)))

    return "\n".join(f"{name} -> 'a' | {side()} | {side()}" for name in "SAB")


def test_a_cycle_is_found_exactly_where_counts_are_infinite():
    random, infinite = Random(0), 0
    for _ in range(150):
        text = random_cfg(random)
        grammar = Grammar.from_text(text)
        endless = any(grammar.parse(["a"] * length).count == math.inf for length in range(6))
        assert endless == any(finding.kind == "cycle" for finding in check(grammar)), text
        infinite += endless
    assert 20 < infinite < 130


def test_no_entry_that_can_never_combine_is_in_a_parse():
    random, condemned = Random(0), 0

    def category(depth):
        if not depth or random.random() < 0.4:
            return random.choice(["S", "S", "NP", "N", "S[q]"])
        return "(" + category(depth - 1) + random.choice("/\\") + category(depth - 1) + ")"

    for _ in range(60):
        grammar = Grammar.from_text(ccg(*[f"{word} => {category(2)}" for word in "abcd"]), "ccg")
        dead = {each.source[0] for f in check(grammar) if f.kind == "combination" for each in (f, *f.others)}
        sentences = [words for length in (1, 2, 3) for words in product("abcd", repeat=length) if dead & set(words)]
        assert not any(map(grammar.parse, sentences))
        condemned += len(dead)
    assert condemned > 20


@pytest.mark.parametrize("text", ["S -> ?x\nA/B -> S 'a'", "?x ->\nA ->\nA[f=(?x+?y)] -> A[f=?x]"])
def test_category_variables_and_endless_empty_categories(text):
    assert any(finding.kind in ("unproductive", "cycle") for finding in found(text))


def test_a_world_that_lists_events_may_give_predicates_one():
    world = {"event": ["e1"], "sing": [["e1", "ida"]], "ida": "ida"}
    assert found(ccg(IDA, "sings => S\\NP {\\x.event(\\e.sing(e,x))}"), world=world) == []


def test_a_bundled_line_that_has_lost_its_use_is_not_reported():
    text = "%import textbook.ccg\n:- Lone\n%drop every, a, some, no, the\nalone => Lone {alone}"
    assert [each.file for each in found(text, "ccg") if each.kind == "combination"] == ["grammar.ccg"]


def test_an_entity_in_another_case_is_offered():
    (finding,) = found("S -> 'a' {sing(ida)}", world={"sing": ["Ida"]})
    assert finding.fix.startswith("write Ida, or")


def test_a_slip_in_a_test_is_found():
    (finding,) = check(Grammar.from_text("S -> 'go' {go}\n%test \"go\"\n  in nowhere: true\n  meens go"))
    assert (finding.severity, finding.line) == ("error", 4) and "did you mean 'means'" in finding.message
