"""From a grammar to its sentences: listing, sampling, prefixes and their probabilities, and export for decoders."""
