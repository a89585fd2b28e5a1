"""From a formula to the sentences that mean it."""

from semparse.generate.realisation.realiser import NoSentenceError, Realiser

__all__ = ["NoSentenceError", "Realiser"]
