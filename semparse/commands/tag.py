"""`semparse tag`: each word's tag, by a tagger that `learn tagger` wrote."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from semparse.api import World
from semparse.commands.batch import Job, Record, run_batch
from semparse.commands.options import add_batch_options
from semparse.render import printable
from semparse.semantics import Layer
from semparse.source import plain
from semparse.tagging import WordTagger


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a file that 'learn tagger' wrote")
    add_batch_options(parser, "sentence", world=False)
    parser.add_argument("--tokens", action="store_true", help="split at spaces and change nothing")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    return run_batch(TagJob, options, layers)


class TagJob(Job):
    key = "sentence"

    def __init__(self, options: Namespace, layers: Sequence[Layer]) -> None:
        super().__init__(options, layers)
        self.tagger = WordTagger.load(options.model)
        self.several = False  # the tagged line shows its sentence, and so needs no heading

    def blank(self) -> Record:
        return {"tokens": [], "tags": []}

    def work(self, text: str, world: World | None, record: Record) -> list[str]:
        tokens = text.split() if self.options.tokens else self.tagger.tokens(plain(text))
        tags = self.tagger.tag(tokens)
        record |= {"tokens": tokens, "tags": tags}
        return [printable(" ".join(f"{token}/{tag}" for token, tag in zip(tokens, tags, strict=True)))]
