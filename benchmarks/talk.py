"""What a turn of `talk` costs after 200 others, and what the act layer adds to `parse`. Times are CPU times."""

import random
import statistics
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
STYLES = {
    "facts": (NAMES, NOUNS, TRANSITIVE, INTRANSITIVE, STATEMENTS, OTHERS),
    "story": (CAST, KINDS, DEALINGS, DEEDS, EVENTS, INQUIRIES),
}
TARGET, SEEDS = 0.2, (1, 2)


def sentences(seed, share, style="facts"):
    """About the same few people and things throughout, so that most of the ground is linked."""
    draw, (*paired, intransitive, statements, others) = random.Random(seed), STYLES[style]
    while True:
        (a, b), (n, m), (t, u) = (draw.sample(each, 2) for each in paired)
        form = draw.choice(statements if draw.random() < share else others)
        yield form.format(a=a, b=b, n=n, m=m, t=t, u=u, j=draw.choice(ADJECTIVES), v=draw.choice(intransitive))


def later_turns(world, style, seed, earlier):
    conversation = pragmatics.Conversation(semparse.load_grammar(), world and semparse.load_world(world))
    said = sentences(seed, 0.75, style)
    shorten_pauses()
    while len(conversation.turns) < earlier:
        conversation.say(next(said))
    said = sentences(-seed, 0.5, style)
    for _ in range(60):
        yield cpu(partial(conversation.say, sentence := next(said)))[0], sentence
        conversation.undo()


def measure(style, world, earlier, seeds):
    times = sorted(each for seed in seeds for each in later_turns(world, style, seed, earlier))
    over, median = sum(seconds > TARGET for seconds, _ in times), statistics.median(t for t, _ in times)
    (tail, _), (most, slowest) = times[len(times) * 95 // 100], times[-1]
    figures = f'median {median * 1000:.0f} ms, 95% {tail * 1000:.0f} ms, most {most * 1000:.0f} ms ("{slowest}")'
    verdict = f" ({'MISSED' if over else 'met'})" * (earlier == 200)
    heading = f"{style}, turn {earlier + 1} in {world or 'no world'}"
    print(f"{heading}: {figures}; {over} of {len(times)} over 200 ms{verdict}", flush=True)


def facts():
    for world in None, "pets":
        measure("facts", world, 200, SEEDS)


def story():
    """With tense, reports, modals, comparisons, disjunctions and proportions."""
    for world in None, "pets":
        measure("story", world, 200, SEEDS)


def long():
    measure("facts", None, 600, (1,))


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
    main(facts, story, long, layer)
