"""Schema linking: from a sentence's meaning, with its "of", "has" and "cheap", to a formula over a world's columns."""

from semparse.world.tables.questions.linking import SchemaLinker

__all__ = ["SchemaLinker"]
