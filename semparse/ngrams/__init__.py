"""N-gram language models: learning them, scoring text with them, and the ARPA files that hold them."""

from semparse.ngrams.arpa import read_arpa, write_arpa
from semparse.ngrams.model import NgramModel, TextScore
from semparse.ngrams.smoothing import learn_ngrams

__all__ = ["NgramModel", "TextScore", "learn_ngrams", "read_arpa", "write_arpa"]
