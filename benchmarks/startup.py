"""Whole processes that do next to nothing, beside NLTK: python -m benchmarks.startup

Run it where SciPy is not installed. NLTK imports SciPy if it can, which would flatter semparse.
"""

import sys

from benchmarks.common import PROGRAM, corpora, output, report, timed

LOAD = "import nltk; g = nltk.{kind}.fromstring(open({path!r}, encoding='latin-1' if {old} else 'utf-8').read())"
PARSE = "; print(next(iter(nltk.ChartParser(g).parse({words!r}.split()))).pformat(margin=999))"


def compare(name, kind, words, peer_parses):
    path = str(corpora() / name)
    script = LOAD.format(kind=kind, path=path, old=kind == "CFG") + PARSE.format(words=words) * peer_parses
    ours, tree = timed(lambda: output(*PROGRAM, "parse", words, "-g", path, "--format", "brackets", "-n", "1"), runs=7)
    theirs, expected = timed(lambda: output(sys.executable, "-c", script), runs=7)
    assert tree == expected if peer_parses else tree
    report(f"{name} and one sentence", ours, theirs, "NLTK" if peer_parses else "NLTK's load alone", 1)


def english():
    """With its dictionary, against NLTK with a toy grammar. The target is to take at most twice as long."""
    script = LOAD.format(kind="CFG", path=str(corpora() / "nltk/sample_grammars/toy.cfg"), old=True)
    ours, _ = timed(lambda: output(*PROGRAM, "parse", "Every dog barks"), runs=7)
    theirs, _ = timed(lambda: output(sys.executable, "-c", script + PARSE.format(words="the dog chased a cat")), runs=7)
    report("english and one sentence", ours, theirs, "NLTK with a toy grammar", 0.5)


if __name__ == "__main__":
    english()
    compare("nltk/sample_grammars/toy.cfg", "CFG", "the dog chased a cat", peer_parses=True)
    compare("nltk/large_grammars/commandtalk.cfg", "CFG", "withdraw to objective bravo", peer_parses=False)
    compare("gum/pcfg/gum.pcfg", "PCFG", "It is not enough .", peer_parses=False)
    compare("gum/pcfg/gum.pcfg", "PCFG", "It is not enough to have such levels .", peer_parses=False)
