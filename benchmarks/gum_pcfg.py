"""Makes a workload for `benchmarks.viterbi` from GUM's trees: python -m benchmarks.gum_pcfg FOLDER

A PCFG is read off `gum/train.mrg`, with parents on phrases, right binarisation that remembers two sisters, and UNK for
words seen once. It is written for semparse and for `cky.c`, with 200 sentences of `gum/dev.mrg`.
"""

import sys
from collections import Counter
from pathlib import Path

from benchmarks.common import corpora
from semparse.grammar.rules import quoted
from semparse.learn import read_treebank
from semparse.learn.state_splitting import cleaned

SENTENCES, LENGTHS = 200, range(5, 41)


def rules(node, parent=""):
    """Each as a left side and a right side, which for a tag is its word."""

    def category(node, parent):
        return f"{node.name}^<{parent}>" if node.children and parent else node.name

    lhs, rest = category(node, parent), node.children
    while len(rest) > 2:
        first, *rest = rest
        state = f"{node.name}/<{rest[0].name}-{rest[1].name}>^<{parent}>"
        yield lhs, (category(first, node.name), state)
        lhs = state
    yield lhs, tuple(category(child, node.name) for child in rest) or node.word
    for child in node.children:
        yield from rules(child, node.name)


def main(folder):
    uses = [rule for root in cleaned(read_treebank(corpora() / "gum/train.mrg")) for rule in rules(root)]
    words = Counter(rhs for _, rhs in uses if isinstance(rhs, str))

    def known(word):
        return word if words[word] > 1 else "UNK"

    counts = Counter((lhs, known(rhs) if isinstance(rhs, str) else rhs) for lhs, rhs in uses)
    totals, lines = Counter(lhs for lhs, _ in uses), {"gum.pcfg": [], "rules.tsv": [], "lexicon.tsv": []}
    for (lhs, rhs), count in counts.items():
        is_word, weight = isinstance(rhs, str), repr(count / totals[lhs])
        lines["gum.pcfg"].append(f"{lhs} -> {quoted(rhs) if is_word else ' '.join(rhs)} [{weight}]")
        lines["lexicon.tsv" if is_word else "rules.tsv"].append("\t".join([lhs, *([rhs] if is_word else rhs), weight]))
    sentences = [tree.words() for tree in read_treebank(corpora() / "gum/dev.mrg")]
    lines["sentences.txt"] = [" ".join(map(known, each)) for each in sentences if len(each) in LENGTHS][:SENTENCES]
    folder.mkdir(exist_ok=True)
    for name, some in lines.items():
        (folder / name).write_text("\n".join(some) + "\n", "utf-8")
    print(f"{len(counts):,} rules")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
