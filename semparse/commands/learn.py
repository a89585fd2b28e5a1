"""`semparse learn`: a grammar from a treebank, or a grammar's weights from sentences."""

from __future__ import annotations

import os
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence

from semparse.api import load_grammar
from semparse.commands.options import positive
from semparse.commands.program import complain
from semparse.commands.score import figures, read_sentences, report_unparsed
from semparse.errors import SemparseError
from semparse.learn import grammar_text, learn_sentences, learn_treebank, read_treebank, write_whole
from semparse.semantics import Layer

_OWN_OPTIONS = {
    "treebank": ("vertical", "horizontal", "plain"),
    "sentences": ("grammar", "tokens", "iterations", "seed"),
}


def _whole(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, found '{text.strip()}'")
    return int(text)


def add_options(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s treebank FILE... -o OUT.pcfg [options]\n"
        "       %(prog)s sentences FILE... -g GRAMMAR -o OUT.pcfg [options]"
    )
    parser.add_argument("source", choices=_OWN_OPTIONS, help="what to learn from")
    parser.add_argument("files", nargs="+", metavar="FILE", help="trees in Penn brackets, or one sentence a line")
    parser.add_argument("-o", "--output", required=True, metavar="OUT.pcfg", help="the grammar file to write")
    add = parser.add_argument_group("from a treebank").add_argument
    add("--vertical", type=positive, metavar="N", help="labels in a category: its own, then those above (default 2)")
    add("--horizontal", type=_whole, metavar="N", help="how many earlier sisters a child depends on (default 1)")
    add("--plain", action="store_true", default=None, help="no other marks: smaller, faster and less accurate")
    add = parser.add_argument_group("from sentences").add_argument
    add("-g", "--grammar", help="the context-free grammar to weigh, by path or bundled name")
    add("--tokens", action="store_true", default=None, help="split at spaces and change nothing")
    add("--iterations", type=positive, metavar="N", help="how many (default 10)")
    add("--seed", type=_whole, metavar="N", help="disturb the starting weights, to break ties between rules")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    for source, names in _OWN_OPTIONS.items():
        if source != options.source and (stray := _given(options, *names)):
            raise SemparseError(f"--{next(iter(stray))} is an option of 'learn {source}'")
    _check_output(options.output, options.files)
    return _from_treebank(options) if options.source == "treebank" else _from_sentences(options)


def _given(options: Namespace, *names: str) -> dict[str, int]:
    return {name: value for name in names if (value := getattr(options, name)) is not None}


def _check_output(output: str, inputs: Sequence[str]) -> None:
    """Before the work, which may be long."""
    if os.path.realpath(output) in map(os.path.realpath, inputs):
        raise SemparseError(f"'{output}' is one of the files to learn from: give -o another name")
    if not os.path.isdir(os.path.dirname(output) or "."):
        raise SemparseError(f"cannot write '{output}': there is no such folder")
    if output.endswith((".gr", ".ccg")):
        raise SemparseError(f"'{output}' would be read in another notation: end its name in .pcfg")


def _from_treebank(options: Namespace) -> int:
    trees = [tree for name in options.files for tree in read_treebank(name)]
    text = learn_treebank(trees, plain=bool(options.plain), **_given(options, "vertical", "horizontal"))
    write_whole(options.output, text)
    complain(f"wrote {options.output} from {len(trees):,} tree{'s' * (len(trees) != 1)}")
    return 0


def _from_sentences(options: Namespace) -> int:
    if options.grammar is None:
        raise SemparseError("give the grammar to weigh with -g")
    grammar = load_grammar(options.grammar)
    places, sentences = read_sentences(options.files, options.tokens)
    for number, estimate in enumerate(learn_sentences(grammar, sentences, **_given(options, "iterations", "seed"))):
        if not number:
            report_unparsed(estimate.likelihood, places)
        if not estimate.likelihood.parsed:
            raise SemparseError("no sentence has a parse, so there is nothing to learn from")
        complain(f"iteration {number}: {figures(estimate.likelihood)}")
    header = f"# Weights from {number} iterations of inside-outside estimation: {figures(estimate.likelihood)}.\n\n"
    write_whole(options.output, header + grammar_text(estimate.grammar))
    unused = sum(not rule.weight for rule in estimate.grammar.rules.rules)
    complain(f"wrote {options.output}" + f"; rules that no sentence uses, now of weight 0: {unused:,}" * bool(unused))
    return int(bool(estimate.likelihood.unparsed))
