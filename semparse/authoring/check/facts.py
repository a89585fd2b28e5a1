"""Error recovery in valuations and axiom files: every statement that cannot be read, where loading stops at the first.

After a fault, reading resumes at the next statement that has a sure `OPENING`, so a broken one gives only one fault.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path

from semparse.errors import SourceError
from semparse.files import read_text
from semparse.formats import FileLanguage, SyntaxNode
from semparse.source import Source

AXIOMS, WORLD = ".ax", ".val"
MOST_FAULTS = 50


def fact_statements(
    source: Source, suffix: str
) -> tuple[FileLanguage, Iterator[SyntaxNode], Callable[[SyntaxNode], None]]:
    """A file's language, its statements unparsed, and what takes in each one's tree. That passes over imports."""
    if suffix == WORLD:
        from semparse.world.valuation import VALUATIONS, Valuation

        return VALUATIONS, VALUATIONS.split(source), Valuation().add
    from semparse.inference.axioms import AXIOM_FILES, Axioms, axiom_statements

    return AXIOM_FILES, axiom_statements(source), Axioms().add


def faults_from(first: SourceError, suffix: str = "") -> list[SourceError]:
    """A reader's fault, and the later ones in that file. `suffix` gives the notation, if the file's name does not."""
    faults, suffix = [first], suffix or Path(first.file).suffix.lower()
    if suffix not in (AXIOMS, WORLD):
        return faults
    language, statements, add = fact_statements(Source(read_text(Path(first.file)), first.file), suffix)
    resumed = False
    for statement in statements:
        if len(faults) == MOST_FAULTS:
            break
        if resumed or (statement.place.line > faults[-1].line and language.pattern("OPENING").match(statement.text)):
            try:
                add(language.parse(statement))
                resumed = True
            except SourceError as fault:
                faults.append(fault)
                resumed = False
    return faults
