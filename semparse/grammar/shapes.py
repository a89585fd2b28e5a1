"""The terminals that may stand in for a word that a grammar lacks, if it says `%guess`."""

from __future__ import annotations


def stand_ins(word: str, first: bool) -> list[str]:
    """Most specific first; the parser takes the first that the grammar has. `first` is for a sentence's first word."""
    return ["<unk>"]
