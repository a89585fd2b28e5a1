"""The old names, until their users have switched."""

from semparse.inference.signature import PredicateKey, Signature, scale_of, signature

Word = PredicateKey
Vocabulary = Signature
graded, vocabulary = scale_of, signature
