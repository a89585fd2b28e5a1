"""Trains each method on Switchboard's dialogue acts, as `acts train` does by default, and scores it.

Run from the root of a checkout, with SEMPARSE_CORPORA set and the `acts` extra: python -m benchmarks.acts [METHOD...]
Tune by the held-out figure. `plain` is the peer: a logistic regression on the words of each turn alone.
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import PROGRAM, corpora, cpu, output
from pragmatics.tagging import METHODS, read_turns
from pragmatics.tagging.training import DEFAULT
from semparse.commands.program import prepare_process

ACCURACY, SECONDS = 0.76, 300


def acts(*arguments):
    return output(*PROGRAM, "acts", *arguments, "--json")


def ours(method, train, test):
    with TemporaryDirectory() as folder:
        model = Path(folder, "model.json")
        training, held = cpu(lambda: json.loads(acts("train", train, "-o", model, "--method", method)))
        tagging, _ = cpu(lambda: acts("tag", model, test))
        scores, size = json.loads(acts("score", model, test)), model.stat().st_size
    print(
        f"{method}: accuracy {scores['accuracy']:.1%} (held out {held['accuracy']:.1%}), kappa {scores['kappa']:.3f},"
        f" macro F1 {scores['macro_f1']:.3f}; trains in {training:.0f} s, tags in {tagging:.1f} s; {size / 1e6:.0f} MB"
    )
    if method == DEFAULT:
        met = scores["accuracy"] >= ACCURACY and training <= SECONDS
        print(f"target {ACCURACY:.0%} within {SECONDS} s: {'met' if met else 'MISSED'}")


def plain(train, test):
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    def columns(path):
        return zip(*[(turn.text, turn.label) for turn in read_turns(path)], strict=True)

    words = CountVectorizer(token_pattern=r"\w+|\S", ngram_range=(1, 2), min_df=2, binary=True)
    model = make_pipeline(words, LogisticRegression(solver="saga", tol=0.001, random_state=0))
    seconds, _ = cpu(lambda: model.fit(*columns(train)))
    print(f"plain: accuracy {model.score(*columns(test)):.1%}; trains in {seconds:.0f} s")


if __name__ == "__main__":
    prepare_process()
    tables = corpora() / "swda/train.tsv", corpora() / "swda/test.tsv"
    for name in sys.argv[1:] or [*METHODS, "plain"]:
        plain(*tables) if name == "plain" else ours(name, *tables)
