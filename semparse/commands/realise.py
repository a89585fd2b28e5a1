"""`semparse realise`: the sentences that mean a formula, or that mean what another grammar's sentence does."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import World, load_grammar
from semparse.api.grammar import NoParseError
from semparse.commands.batch import Job, Record, run_batch
from semparse.commands.options import add_batch_options, add_grammar_option, positive
from semparse.errors import SemparseError
from semparse.logic import show
from semparse.render import printable
from semparse.semantics import Layer, Reading


def add_options(parser: ArgumentParser) -> None:
    add_batch_options(parser, "formula", world=False)
    add_grammar_option(parser)
    parser.add_argument("--root", metavar="CATEGORY", help="another start category")
    parser.add_argument("-n", type=positive, default=1, help="how many to show, best first (default 1)")
    parser.add_argument("--force", help="such as question or command (default: a question for a λ, or a statement)")
    parser.add_argument("--from", dest="source", metavar="GRAMMAR", help="the input is sentences of this grammar")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    return run_batch(TranslateJob if options.source else RealiseJob, options, layers)


class RealiseJob(Job):
    key = "formula"

    def __init__(self, options: Namespace, layers: Sequence[Layer]) -> None:
        self.grammar = load_grammar(options.grammar)
        self.grammar.category(options.root)  # a bad root is bad usage, not a fault of each formula
        super().__init__(options, layers)

    def take(self, fields: Record, record: Record) -> None:
        if not isinstance(force := fields.get("force") or self.options.force, str | None):
            raise SemparseError('expected text for "force", such as "question"')
        record |= {"force": force} if force else {}

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        found = self.sentences(text, record)
        record |= {"sentence": found[0], "sentences": found}
        return list(map(printable, found))

    def sentences(self, meaning: str | Reading, record: Record) -> list[str]:
        force, root = record.get("force"), self.options.root
        return self.grammar.realise(meaning, self.options.n, force=force, root=root, layers=self.layers)


class TranslateJob(RealiseJob):
    key = "sentence"

    def __init__(self, options: Namespace, layers: Sequence[Layer]) -> None:
        super().__init__(options, layers)
        self.source = self.grammar if options.source == options.grammar else load_grammar(options.source)

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        if not (parse := self.source.parse(text)):
            raise NoParseError(parse)
        if not (reading := next(parse.readings(self.layers), None)):
            raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")
        record["formula"] = show(reading.assertion, "ascii")
        found = record["sentences"] = self.sentences(reading, record)
        return list(map(printable, found))
