"""What the turns of a long `talk` cost, and a `KnowledgeBase`'s questions, and the act layer. Times are CPU times."""

import random
import statistics
from contextlib import suppress
from functools import partial

import pragmatics
import semparse
from benchmarks.common import cpu, main
from pragmatics.commands.talk import shorten_pauses
from semparse.commands.program import prepare_process

NAMES = ["Ann", "Bill", "Mary", "John", "Kim", "Sue", "Tom", "Paul", "Lucy", "Mark", "Rex", "Fido"]
NOUNS = ["dog", "cat", "horse", "car", "book", "house", "student", "farmer", "teacher", "doctor", "boat", "garden"]
ADJECTIVES = ["happy", "hungry", "brown", "clever", "tired", "rich", "famous", "lazy"]
INTRANSITIVE = ["bark", "sleep", "laugh", "smile", "swim", "snore", "work", "travel"]
TRANSITIVE = ["like", "own", "chase", "admire", "visit", "feed", "see", "help"]
STATEMENTS = [
    "{a} {v}s.", "{a} doesn't {v}.", "{a} {t}s {b}.", "{a} {t}s a {n}.", "{a} is {j}.", "{a} isn't {j}.",
    "{a} is a {n}.", "Every {n} {v}s.", "A {n} {t}s {a}.", "Some {n}s are {j}.", "If {a} {v}s, {b} is {j}.",
    "No {n} {t}s {a}.", "She is {j}.", "{a} {t}s two {n}s.", "The {n} is {j}.", "Every {n} who {t}s a {m} {u}s it.",
]  # fmt: skip
OTHERS = [
    "Does {a} {v}?", "Is {a} {j}?", "Who {v}s?", "Who does {a} {t}?", "Does {a} {t} a {n}?", "Is every {n} {j}?",
    "How many {n}s does {a} {t}?", "Can you {t} the {n}?", "Has {a} stopped working?", "Thank you.",
]  # fmt: skip
CAST = [
    "Alice", "Bob", "Carol", "Dave", "Eve", "Frank", "Grace", "Henry", "Irene", "Jack", "Kate", "Leo", "Mia", "Nick",
    "Olga", "Peter", "Rose", "Sam", "Tina", "Victor",
]  # fmt: skip
KINDS = [
    "lawyer", "nurse", "pilot", "singer", "poodle", "rabbit", "bicycle", "letter", "violin", "cake", "dog", "cat",
]  # fmt: skip
DEEDS = [("dance", "danced"), ("sing", "sang"), ("arrive", "arrived"), ("cry", "cried"), ("run", "ran")]
DEALINGS = [("meet", "met"), ("buy", "bought"), ("find", "found"), ("love", "loved"), ("call", "called")]
EVENTS = [
    "{a} {v[1]}.", "{a} {t[1]} {b} yesterday.", "{a} {t[1]} a {j} {n}.", "{a} didn't {t[0]} {b}.", "{a}'s {n} is {j}.",
    "{a} and {b} {v[1]}.", "{a} or {b} {v[1]}.", "Most {n}s {v[0]}.", "{a} knows that {b} {v[1]}.", "{a} might {v[0]}.",
    "{a} believes that {b} is {j}.", "{a} used to {v[0]}.", "He {t[1]} {b}.", "It is {j}.", "Three {n}s {v[1]}.",
    "All {j} {n}s {v[0]}.", "Not all {n}s are {j}.", "{a} is taller than {b}.", "{a} wants to {v[0]}.",
    "Nobody {t[1]} {a}.", "{a} {t[1]} the {n}.", "A {n} {v[1]} in the garden.", "Only {a} {t[1]} {b}.",
]  # fmt: skip
INQUIRIES = [
    "Who {v[1]}?", "Did {a} {t[0]} {b}?", "What did {a} {t[0]}?", "Which {n} {v[1]}?", "How many {n}s {v[1]}?",
    "Is {a} a {n}?", "Did anyone {t[0]} {a}?", "Who is {j}?", "Is {a} taller than {b}?", "Does {a} have a {n}?",
    "Please {t[0]} {b}.", "Do all {n}s {v[0]}?", "Who {t[1]} a {n}?",
]  # fmt: skip
STAFF = [
    "Adam", "Beth", "Carl", "Diana", "Ed", "Fiona", "George", "Helen", "Ian", "Julia", "Kevin", "Laura", "Martin",
    "Nina", "Oscar", "Paula", "Robert", "Sarah", "Ted", "Vera", "Walter", "Zoe", "Brian", "Clara", "Derek", "Emma",
]  # fmt: skip
ROLES = ["manager", "engineer", "clerk", "customer", "chemist", "driver", "cook", "painter", "tourist", "neighbour"]
HABITS = ["smoke", "cycle", "complain", "whistle", "gamble", "paint"]
RELATIONS = ["trust", "fear", "pay", "advise", "employ", "respect"]
RULES = [
    "{n}s {v}.", "{n}s don't {v}.", "{a} is a {n}.", "{a} is a {j} {n}.", "{a} is not a {n}.", "{a} never {v}s.",
    "Everyone who {v}s is {j}.", "If someone is {j}, they {v}.", "Either {a} {v}s or {b} {v}s.", "{a} is {j} and {v}s.",
    "{a} does not {t} any {n}.", "{a} can {v}.", "Each {n} that {a} {t}s is {j}.", "At least three {n}s {v}.",
    "Neither {a} nor {b} is {j}.", "{a} must {t} {b}.", "{a} has stopped working.", "{a} lives in Paris.",
    "{a} and {b} {t} each other.", "Few {n}s are {j}.", "They {t} {a}.", "{a} works with a {n}.",
]  # fmt: skip
QUERIES = [
    "Who {v}s?", "Does {a} {v}?", "Which {n}s are {j}?", "Who is a {n}?", "Do {n}s {v}?", "Where does {a} live?",
    "Does any {n} {t} {a}?", "How many {n}s {v}?", "Who doesn't {v}?", "Tell me who is {j}.", "Can {a} {v}?",
]  # fmt: skip
STYLES = {
    "facts": (NAMES, NOUNS, TRANSITIVE, INTRANSITIVE, STATEMENTS, OTHERS),
    "story": (CAST, KINDS, DEALINGS, DEEDS, EVENTS, INQUIRIES),
    "rules": (STAFF, ROLES, RELATIONS, HABITS, RULES, QUERIES),
}
TARGET, TURNS = 0.3, 300


def sentences(seed, share, style="facts"):
    """About the same few people and things throughout, so that most of the ground is linked."""
    draw, (*paired, intransitive, statements, others) = random.Random(seed), STYLES[style]
    while True:
        (a, b), (n, m), (t, u) = (draw.sample(each, 2) for each in paired)
        form = draw.choice(statements if draw.random() < share else others)
        text = form.format(a=a, b=b, n=n, m=m, t=t, u=u, j=draw.choice(ADJECTIVES), v=draw.choice(intransitive))
        yield text[0].upper() + text[1:]


def summary(times):
    times = sorted(times)
    over, median = sum(seconds > TARGET for seconds, _ in times), statistics.median(t for t, _ in times)
    (tail, _), (most, slowest) = times[len(times) * 95 // 100], times[-1]
    figures = f'median {median * 1000:.0f} ms, 95% {tail * 1000:.0f} ms, most {most * 1000:.0f} ms ("{slowest}")'
    return f"{figures}; {over} of {len(times)} over 300 ms"


def measure(style, world=None, turns=TURNS, seed=3):
    """Every turn but the first few, which load the solver and the dictionary."""
    conversation = pragmatics.Conversation(semparse.load_grammar(), world and semparse.load_world(world))
    said, times = sentences(seed, 0.7, style), []
    shorten_pauses()
    while len(conversation.turns) < turns:
        with suppress(semparse.SemparseError):
            times.append((cpu(partial(conversation.say, sentence := next(said)))[0], sentence))
    cut = sum(any("time" in note for note in turn.notes) for turn in conversation.turns)
    print(f"{style} in {world or 'no world'}: {summary(times[10:])}; {cut} ran out of time", flush=True)


def facts():
    for world in None, "pets":
        measure("facts", world)


def story():
    """With tense, reports, modals, comparisons, disjunctions and proportions."""
    for world in None, "pets":
        measure("story", world)


def rules():
    """With generics, rules and their exceptions, about more people."""
    measure("rules")


def long():
    measure("facts", turns=2 * TURNS)


def base():
    """A `KnowledgeBase` is told statements one by one. A quarter of the questions repeat one."""
    known = semparse.KnowledgeBase(semparse.Reasoner(semparse.load_grammar(), layers=pragmatics.LAYERS))
    said, told = sentences(1, 1), []
    while len(known.statements) < TURNS:
        with suppress(semparse.SemparseError):
            told.append((cpu(partial(known.tell, sentence := next(said)))[0], sentence))
    asked = [next(said) if at % 4 else known.statements[7 * at] for at in range(40)]
    print(f"tell: {summary(told)}\nask: {summary((cpu(partial(known.ask, each))[0], each) for each in asked)}")


def layer():
    english, said = semparse.load_grammar(), sentences(3, 0.5)
    texts = [next(said) for _ in range(300)]

    def read(layers):
        for text in texts:
            next(english.parse(text).readings(layers))

    bare, acts = (cpu(partial(read, layers), runs=3)[0] for layers in ((), (pragmatics.speech_act,)))
    print(f"parse: {bare / len(texts) * 1000:.2f} ms a sentence, and the act layer adds {acts / bare - 1:.1%}")


if __name__ == "__main__":
    prepare_process()
    main(facts, story, rules, long, base, layer)
