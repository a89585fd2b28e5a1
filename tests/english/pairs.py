"""Reads the minimal pairs."""

import re
from pathlib import Path

from semparse import UnknownWordError

_CHOICE = re.compile(r"\[(.*)\|(.*)\]")


def minimal_pairs():
    """Each pair's kind, its good sentence and its bad one."""
    for line in Path(__file__).with_name("minimal_pairs.txt").read_text().splitlines():
        if line and not line.startswith("#"):
            kind, _, text = line.partition(": ")
            yield kind, _CHOICE.sub(r"\1", text), _CHOICE.sub(r"\2", text)


def accepted(grammar, sentence):
    try:
        return bool(grammar.parse(sentence))
    except UnknownWordError:  # a wrong form, such as "goed"
        return False
