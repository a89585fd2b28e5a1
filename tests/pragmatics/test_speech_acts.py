import json
import subprocess
import sys
from pathlib import Path

import pytest

import pragmatics
from pragmatics.acts.patterns import Matcher
from semparse import Context, Grammar, Reasoner, SourceError, load_grammar, load_world, read_formula
from semparse.semantics import asserted

ENGLISH, HOUSE = load_grammar(), load_world("house")

ACTS = {
    "statement": "I promised to come|He promises to come|I don't promise to come|I often promise to come|I want a dog"
    "|I am not sorry|Ann thanks Bill|I apologized|A good morning is rare|I will come",
    "question": "Can you swim?|Can you juggle?|Can you speak French?|Can you ride a bike?|Can you see the tower?"
    "|Will you win the race?|Can Rex open the door?|Are you able to open the door?|What would you like?"
    "|Do you know where Rex is?",
    "command": "Open the door|Don't open the door|Mary, open the door|I order you to leave|You must leave",
    "request": "Can you open the door?|Could you pass me the salt?|can you open the door please|Can you help?"
    "|Will you close the window?|Would you mind opening the door?|I wonder if you could help me|May I come in?"
    "|I'd like you to leave|I would like a coffee|Please sit|I beg you to stay|Can you be quiet?",
    "offer": "Would you like some tea?|Shall I open the door?|Can I help you?|Let me help you|I'll help you"
    "|Do you want me to help?|Have a biscuit",
    "suggestion": "Let's go|Shall we dance?|Why don't we go home?|How about a walk?|You'd better leave"
    "|I suggest that we leave|Maybe we should leave",
    "promise": "I promise to come|I promise not to smoke|I hereby promise to pay you|I promise I'll come|I promise",
    "thanks": "Thanks!|Thank you very much for your help|I thank you for the gift|I am grateful for your help",
    "apology": "Sorry|I'm so sorry|I apologize for being late|Sorry I'm late|Excuse me",
    "greeting": "Hello|Good morning, Mary!|How are you?|hi",
    "farewell": "Goodbye.|See you soon",
    "declaration": "I resign|I name this ship Victory",
}


def best(sentence, grammar=ENGLISH, world=None, context=None):
    return next(grammar.parse(sentence).readings(pragmatics.LAYERS, world, context))


@pytest.mark.parametrize("act", ACTS)
def test_acts(act):
    sentences = ACTS[act].split("|")
    assert {each: best(each).act for each in sentences} == dict.fromkeys(sentences, act)


@pytest.mark.parametrize(
    ("sentence", "literal", "kind", "content"),
    [
        ("Can you feed Rex?", "question", "directive", "feed(hearer,rex)"),
        ("Would you feed every dog?", "question", "directive", "all x.(dog(x) -> feed(hearer,x))"),
        ("Why don't you buy a dog?", "question", "directive", "exists x.(dog(x) & buy(hearer,x))"),
        ("Would you like a biscuit?", "question", "commissive", "exists x.(biscuit(x) & have(hearer,x))"),
        ("If Rex barks, I promise to come", "statement", "commissive", "bark(rex) -> come(speaker)"),
        ("I forbid you to smoke", "statement", "directive", "-smoke(hearer)"),
        ("Thanks for feeding Rex", "thanks", "expressive", "feed(hearer,rex)"),
        ("Rex barks", "statement", "assertive", "bark(rex)"),
    ],
)
def test_class_and_content(sentence, literal, kind, content):
    act = best(sentence).illocution
    assert (act.literal, act.kind, asserted(act.content)) == (literal, kind, read_formula(content))


@pytest.mark.parametrize(
    ("sentence", "holds"),
    [
        ("Can you open the door?", False),
        ("Can you close the door?", True),
        ("Open the small window", True),
        ("Open every window", True),
        ("Put the lamp on the table", False),
        ("Put the key on the table", True),
        ("Open the oven", None),
    ],
)
def test_felicity_in_a_world(sentence, holds):
    felicity = best(sentence, world=HOUSE).illocution.felicity
    assert [each.holds for each in felicity if each.gloss == "it is not so already"] == [holds]


def test_a_known_skill_is_asked_for():
    known = Context(prover=Reasoner(ENGLISH).prover, ground=(best("You can swim").eventful,))
    assert best("Can you swim?", context=known).act == "request"
    assert best("Can you dance?", context=known).act == "question"


GERMAN = """
S -> 'kannst' 'du' V {speech_act(question, possibly($3(du)))} | 'ich' 'verspreche' 'zu' V {versprechen(ich, $4(ich))}
V -> 'warten' {\\x.warten(x)} | 'schwimmen' {\\x.schwimmen(x)}
%convention class directive: bitte
%convention class commissive: zusage
%convention words Kunst: schwimmen
%convention question => bitte
  means possibly(P) => P
  unless Kunst(x)
%convention statement => zusage
  means versprechen(ich,P) => P
"""


def test_another_grammar_declares_its_own():
    german = Grammar.from_text(GERMAN)
    found = [best(each, german) for each in ("kannst du warten", "kannst du schwimmen", "ich verspreche zu warten")]
    assert [each.act for each in found] == ["bitte", "question", "zusage"]
    assert found[2].illocution.content == read_formula("warten(ich)")


def test_an_importing_grammar_goes_first(tmp_path):
    (tmp_path / "base.cfg").write_text(GERMAN)
    (tmp_path / "mine.cfg").write_text('%import base.cfg\n%convention question => question\n  says "warten"')
    assert best("kannst du warten", load_grammar(tmp_path / "mine.cfg")).act == "question"


@pytest.mark.parametrize(
    ("declared", "complaint"),
    [
        ("%convention question => plea", "no '%convention class' lists the act 'plea'"),
        ("%convention class polite: plea", "unknown 'polite'"),
        ("%convention resuls", "did you mean 'results'"),
        ("%convention statement => command\n  mean p", "did you mean 'means'"),
        ('%convention statement => command\n  says "(a"', "not a regular expression"),
        ("%convention statement => command\n  means P => Q", "'Q' is on the right"),
        ('%convention felicity statement\n  sincerity "so": want(x,P)', "found 'x'"),
    ],
)
def test_faults_are_placed(declared, complaint):
    with pytest.raises(SourceError, match=complaint) as fault:
        best("a", Grammar.from_text("S -> 'a' {rain}\n" + declared))
    assert fault.value.line == 2 + declared.count("\n")


def test_json_without_the_prover():
    code = (
        "import sys, cli; cli.main(); assert 'z3' not in sys.modules and 'pragmatics.conversation' not in sys.modules"
    )
    command = [sys.executable, "-c", code, "parse", "--json", "-w", "house", "Can you open the door?"]
    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True, check=True)
    (reading,) = json.loads(done.stdout)["readings"]
    assert [reading[key] for key in ("act", "force", "class")] == ["request", "question", "directive"]
    assert [each["formula"] for each in reading["felicity"] if each["holds"] is False] == ["-open(iota x.door(x))"]


def test_a_hole_takes_no_variable_that_the_match_went_under():
    pattern, template = read_formula(r"\x.like(x,y)"), read_formula("liked(y)")
    assert Matcher({}).rewritten(read_formula(r"\x.like(x,rex)"), pattern, template) == read_formula("liked(rex)")
    assert Matcher({}).rewritten(read_formula(r"\x.like(x,x)"), pattern, template) is None
