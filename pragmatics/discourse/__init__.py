"""Pronouns, definites and ellipsis, within a sentence and across a discourse. docs/pragmatics.md has the theory."""

from pragmatics.discourse.layer import anaphora
from pragmatics.discourse.licensing import licensing
from pragmatics.discourse.records import standalone

__all__ = ["anaphora", "licensing", "standalone"]
