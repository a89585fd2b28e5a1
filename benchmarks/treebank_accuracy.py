"""Learns a grammar from GUM's training trees, and scores its best trees for sentences of up to 40 words.

Run from the root of a checkout, with SEMPARSE_CORPORA set: python -m benchmarks.treebank_accuracy [--scorer]
"""

from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import PROGRAM, against, corpora, cpu, output
from semparse.learn import Parameters, parseval, read_parses, read_treebank
from semparse.render import brackets

BLOCK = 128  # neighbouring sentences share their words, so they are held out together


def main(folder):
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="for tuning: test on an eighth of the training trees")
    parser.add_argument("--scorer", action="store_true", help="with a scorer of spans, which needs the extra `train`")
    parser.add_argument("--grammar", type=Path, help="where to keep the grammar; one that is there is not learnt again")
    options = parser.parse_args()
    train = read_treebank(corpora() / "gum/train.mrg")
    if options.held_out:
        test = [tree for i, tree in enumerate(train) if i // BLOCK % 8 == 3]
        train = [tree for i, tree in enumerate(train) if i // BLOCK % 8 != 3]
    else:
        test = read_treebank(corpora() / "gum/dev.mrg")
    test = [tree for tree in test if len(tree.words()) <= Parameters.cutoff]

    grammar, trees, parses = options.grammar or folder / "gum.pcfg", folder / "train.mrg", folder / "parses.jsonl"
    if not grammar.exists():
        trees.write_text("\n".join(map(brackets, train)), "utf-8")
        learn = [*PROGRAM, "learn", "treebank", trees, "-o", grammar, *(["--scorer"] if options.scorer else [])]
        print(f"learnt from {len(train):,} trees in {cpu(lambda: output(*learn))[0]:.0f} s")
    text = "".join(" ".join(tree.words()) + "\n" for tree in test)
    seconds, printed = cpu(
        lambda: output(*PROGRAM, "parse", "-g", grammar, "--tokens", "--json", "-i", "-", input=text)
    )
    parses.write_text(printed, "utf-8")
    scores, rate = parseval(test, read_parses(parses, len(test))).all, len(test) / seconds
    met = against("F1 88 at 150 a second", scores.f1 >= 88 and rate >= 150) if options.scorer else ""
    print(f"{len(test):,} sentences at {rate:.0f} a second, whole process")
    print(f"F1 {scores.f1:.2f}, precision {scores.precision:.2f}, recall {scores.recall:.2f} {met}")
    print(f"tags {scores.tagging_accuracy:.2f}; no parse {scores.failed}, errors {scores.errors}")


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
