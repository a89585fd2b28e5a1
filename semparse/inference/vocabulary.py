"""The old names, until their users have switched."""

from semparse.inference.signature import PredicateKey, Signature, scale_of, signature

Word, Vocabulary, graded, vocabulary = PredicateKey, Signature, scale_of, signature
