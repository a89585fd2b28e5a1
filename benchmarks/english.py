"""The `english` grammar on long sentences and on minimal pairs: python -m benchmarks.english"""

from collections import Counter

import pragmatics
import semparse
from benchmarks.common import against, main, timed
from tests.english.pairs import accepted, minimal_pairs

LONG = [
    "The old man who lives in the small house near the river and the young woman who works at the bank in the city "
    "believe that every child in the village has seen a large brown dog with a collar",
    "A tall woman in a blue coat and a short man with a beard are walking slowly along a narrow path through the "
    "forest while two small children in yellow hats are throwing stones into a deep lake near them",
    "If every student who has read three books on logic passes the exam in June, the teacher will give each of them "
    "a prize and will tell the parents that most of the children in the class are very clever",
    "Dogs and cats and birds and fish and horses and cows and sheep and goats and pigs and ducks and geese and hens "
    "and mice and rats and frogs and snakes and bees and ants and owls and foxes sleep",
    "Ann saw a man with a dog in a park on a hill near a river by a bridge with a telescope on a stand in a box "
    "under a tree behind a wall near a house on a Monday",
]


def long_sentences():
    """Each with a fresh grammar, so that nothing is remembered from the one before."""
    for sentence in LONG:
        english = semparse.load_grammar("english")
        seconds, _ = timed(lambda: next(english.parse(sentence).readings(pragmatics.LAYERS)))  # noqa: B023
        print(f"{len(sentence.split())} words: {seconds:.2f} s {against('1 s', seconds <= 1)}")


def pairs():
    english, right, total = semparse.load_grammar("english"), Counter(), Counter()
    for kind, good, bad in minimal_pairs():
        total.update([kind, "all"])
        right.update([kind, "all"] * (accepted(english, good) and not accepted(english, bad)))
    for kind in total:
        print(f"{kind}: {right[kind]}/{total[kind]}, {right[kind] / total[kind]:.1%} (target for all 90%)")


if __name__ == "__main__":
    main(long_sentences, pairs)
