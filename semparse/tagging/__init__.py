"""Sequence labelling: linear-chain models, and the taggers of words that are made of them."""

from semparse.tagging.words import WordTagger

__all__ = ["WordTagger"]
