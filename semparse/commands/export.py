"""`semparse export`: a grammar as a plain CFG, for Lark, llguidance, llama.cpp or a CKY parser."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import load_grammar
from semparse.commands.program import complain
from semparse.generate.export import FORMATS, exported
from semparse.limits import nesting_limit
from semparse.semantics import Layer


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("grammar", metavar="GRAMMAR", help="by path or bundled name")
    parser.add_argument("--to", choices=FORMATS, required=True, help="cnf is Chomsky normal form, with the weights")
    parser.add_argument("--root", metavar="CATEGORY", help="another start category")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    with nesting_limit("a category"):
        result = exported(load_grammar(options.grammar).language(options.root), options.to)
    print(result.text, end="")
    for loss in result.losses:
        complain(f"the export does not have the grammar's sentences exactly: {loss}")
    if result.notes:
        complain("; ".join(result.notes))
    return int(bool(result.losses))
