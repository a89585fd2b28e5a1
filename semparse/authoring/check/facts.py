"""Every statement of a valuation or an axiom file that cannot be read, where their readers stop at the first.

After a fault, reading begins again at the next line that surely opens a statement. So the rest of a broken statement
gives no further fault.
"""

from __future__ import annotations

import re
from pathlib import Path

from semparse.errors import SourceError
from semparse.files import read_text
from semparse.source import Source

AXIOMS, WORLD = ".ax", ".val"
MOST_FAULTS = 50  # each costs a pass over the text

_OPENING = {
    WORLD: re.compile(r"^(?<!\\\n)[ \t]*(?:%|[^\s#(){},]+[ \t]*[=⇒{])", re.MULTILINE),
    AXIOMS: re.compile(r"^(?<!\\\n)(?:[ \t]*%|[^\s#)&|])", re.MULTILINE),
}
_IMPORT = re.compile(r"^[ \t]*%[ \t]*import\b.*", re.MULTILINE)


def faults_from(first: SourceError, suffix: str = "") -> list[SourceError]:
    """A reader's fault, and the later ones in that file. `suffix` gives the notation, if the file's name does not."""
    faults, suffix = [first], suffix or Path(first.file).suffix.lower()
    if suffix not in _OPENING:
        return faults
    source = Source(read_text(Path(first.file)), first.file)
    while len(faults) < MOST_FAULTS and faults[-1].line < len(source.line_starts):
        if not (opening := _OPENING[suffix].search(source.text, source.line_starts[faults[-1].line])):
            break
        rest = "\n" * source.text.count("\n", 0, opening.start()) + source.text[opening.start() :]
        try:
            _read(rest, first.file, suffix)
            break
        except SourceError as fault:
            faults.append(fault)
    return faults


def _read(text: str, name: str, suffix: str) -> None:
    """Without its imports."""
    if suffix == WORLD:
        from semparse.world.valuation import parse_valuation

        parse_valuation(Source(text, name))
    else:
        from semparse.inference.axioms import read_axioms_text

        read_axioms_text(_IMPORT.sub("", text), name)
