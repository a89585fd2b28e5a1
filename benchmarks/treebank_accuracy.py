"""Learns a grammar from GUM's training trees, and scores its best trees for sentences of up to 40 words.

Run from the root of a checkout, with SEMPARSE_CORPORA set: python -m benchmarks.treebank_accuracy
"""

from argparse import ArgumentParser

from benchmarks.common import corpora, cpu
from semparse import Grammar
from semparse.commands.program import prepare_process
from semparse.learn import Parameters, learn_treebank, parseval, read_treebank

BLOCK = 128  # neighbouring sentences share their words, so they are held out together


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--held-out", action="store_true", help="for tuning: test on an eighth of the training trees")
    options = parser.parse_args()
    prepare_process()
    folder = corpora() / "gum"
    train = read_treebank(folder / "train.mrg")
    if options.held_out:
        test = [tree for i, tree in enumerate(train) if i // BLOCK % 8 == 3]
        train = [tree for i, tree in enumerate(train) if i // BLOCK % 8 != 3]
    else:
        test = read_treebank(folder / "dev.mrg")
    test = [tree for tree in test if len(tree.words()) <= Parameters.cutoff]

    learning, text = cpu(lambda: learn_treebank(train))
    loading, grammar = cpu(lambda: Grammar.from_text(text))
    parsing, trees = cpu(lambda: [best.tree if (best := grammar.parse(tree.words()).best) else None for tree in test])
    scores = parseval(test, trees).all
    print(f"{len(train):,} trees gave {len(grammar.rules.rules):,} rules in {learning:.1f} s")
    print(f"loaded in {loading:.1f} s; {len(test):,} sentences at {len(test) / parsing:.0f} a second")
    print(f"F1 {scores.f1:.2f}, precision {scores.precision:.2f}, recall {scores.recall:.2f}")
    print(f"tags {scores.tagging_accuracy:.2f}; no parse {scores.failed}, errors {scores.errors}")


if __name__ == "__main__":
    main()
