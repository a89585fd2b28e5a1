"""`check` beside loading, on the largest grammars: python -m benchmarks.check

The time of `check` includes its own load, and is to be at most twice that of a load alone.
"""

from benchmarks.common import corpora, report, timed
from semparse import load_grammar
from semparse.authoring.check import check
from semparse.commands.program import prepare_process


def compare(name):
    path = corpora() / "nltk/large_grammars" / name
    load, _ = timed(lambda: load_grammar(path), runs=5)
    whole, findings = timed(lambda: check(path), runs=5)
    report(f"check {name} ({len(findings)} findings)", whole, load, "loading", 0.5)


if __name__ == "__main__":
    prepare_process()
    compare("commandtalk.cfg")
    compare("alvey.fcfg")
