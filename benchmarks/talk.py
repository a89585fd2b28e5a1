"""What a turn of `talk` costs after 200 others, and what the act layer adds to `parse`. Times are CPU times."""

import random
import statistics
import time

import pragmatics
import semparse
from benchmarks.common import main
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
TARGET = 0.2


def sentences(seed, share):
    """About the same few people and things throughout, so that most of the ground is linked."""
    draw = random.Random(seed)
    while True:
        (a, b), (n, m), (t, u) = (draw.sample(each, 2) for each in (NAMES, NOUNS, TRANSITIVE))
        form = draw.choice(STATEMENTS if draw.random() < share else OTHERS)
        yield form.format(a=a, b=b, n=n, m=m, t=t, u=u, j=draw.choice(ADJECTIVES), v=draw.choice(INTRANSITIVE))


def cpu(work, *args):
    start = time.process_time()
    work(*args)
    return time.process_time() - start


def later_turns(world, seed):
    conversation = pragmatics.Conversation(semparse.load_grammar(), world)
    said = sentences(seed, 0.75)
    while len(conversation.turns) < 200:
        conversation.say(next(said))
    said = sentences(-seed, 0.5)
    for _ in range(60):
        yield cpu(conversation.say, sentence := next(said)), sentence
        conversation.undo()


def turn():
    for name in None, "pets":
        times = sorted(each for seed in (1, 2) for each in later_turns(name and semparse.load_world(name), seed))
        over = sum(seconds > TARGET for seconds, _ in times)
        median, (tail, _), (most, slowest) = (
            statistics.median(t for t, _ in times),
            times[len(times) * 95 // 100],
            times[-1],
        )
        figures = f'median {median * 1000:.0f} ms, 95% {tail * 1000:.0f} ms, most {most * 1000:.0f} ms ("{slowest}")'
        verdict = f"{over} of {len(times)} over 200 ms ({'MISSED' if over else 'met'})"
        print(f"turn 201 in {name or 'no world'}: {figures}; {verdict}", flush=True)


def layer():
    english, said = semparse.load_grammar(), sentences(3, 0.5)
    texts = [next(said) for _ in range(300)]

    def read(layers):
        for text in texts:
            next(english.parse(text).readings(layers))

    bare, acts = (min(cpu(read, layers) for _ in range(3)) for layers in ((), (pragmatics.speech_act,)))
    print(f"parse: {bare / len(texts) * 1000:.2f} ms a sentence, and the act layer adds {acts / bare - 1:.1%}")


if __name__ == "__main__":
    prepare_process()
    main(turn, layer)
