"""A learnt scorer: a network that reads a sentence, and the tables that turn what it finds into scores of steps."""
