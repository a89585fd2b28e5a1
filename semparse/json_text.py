"""Decodes the JSON that people write and that of model files, and says in plain terms what is wrong with it."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from semparse.errors import SemparseError
from semparse.files import text_lines
from semparse.limits import MODEL, nesting_limit
from semparse.source import NOT_UTF8, UNDECODED, Source

_MISTAKES = {
    r"['‘’“”]": 'it has only straight double quotes (")',
    r"//|/\*|#": "it has no comments",
    r"True|False|TRUE|FALSE": "it spells true and false in lower case",
    r"```": "delete the line of backticks",
}


class Rounded(float):
    """The float nearest to a number that has too many digits for one. `exact` spells that number: "1/3"."""

    exact: str

    def __new__(cls, nearest: float, exact: str = "") -> Self:
        number = super().__new__(cls, nearest)
        number.exact = exact
        return number

    def __repr__(self) -> str:
        return super().__repr__() if "/" in self.exact else self.exact


class NotJson(SemparseError):
    def __init__(self, reason: str, offset: int | None = None) -> None:
        super().__init__(reason)
        self.offset = offset


@nesting_limit("the JSON")
def decode_json(text: str) -> Any:
    if stray := UNDECODED.search(text):
        raise NotJson(NOT_UTF8, stray.start())
    try:
        return json.loads(text, object_pairs_hook=_object, parse_float=_float)
    except json.JSONDecodeError as error:
        raise NotJson(f"this is not JSON: {_cause(text, error)}", error.pos) from None
    except ValueError:
        raise NotJson("a number has too many digits") from None


def read_json(source: Source) -> Any:
    """As `decode_json`, with the place of a fault."""
    try:
        return decode_json(source.text)
    except NotJson as error:
        if error.offset is None:
            raise SemparseError(f"{source.name}: {error}") from None
        raise source.error(error.offset, str(error)) from None


@contextmanager
def model_fields(path: Path, format_name: str, version: int, command: str) -> Iterator[dict[str, Any]]:
    """The fields of a model file that a `command` wrote. A `ValueError` in the block says what is wrong with one."""
    text = "".join(text_lines(path, MODEL))
    foreign = f"'{path}' is not a whole model file, as '{command}' writes one"
    try:
        fields = json.loads(text)
    except json.JSONDecodeError as error:
        cause = NOT_UTF8 if UNDECODED.search(text) else _cause(text, error)
        raise SemparseError(f"{foreign} (line {error.lineno}, column {error.colno}: {cause})") from None
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or fields.get("format") != format_name:
        raise SemparseError(f'{foreign}: its "format" is not "{format_name}"')
    if (found := fields.get("version")) != version:
        raise SemparseError(f"'{path}' is in format {found!r}, and this is {version}: train it again")
    try:
        yield fields
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)
        raise SemparseError(f"the model in '{path}' is damaged ({cause}): train it again") from None


def _float(text: str) -> float:
    number = float(text)
    return number if repr(number) == text else Rounded(number, text)


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(members := dict(pairs)) < len(pairs):
        raise NotJson(f"the key '{Counter(key for key, _ in pairs).most_common(1)[0][0]}' is given twice")
    return members


def _cause(text: str, error: json.JSONDecodeError) -> str:
    if not text.strip():
        return "it is empty"
    before, after = text[: error.pos].rstrip(), text[error.pos :]
    if (before.endswith(",") and after.startswith(("]", "}"))) or re.match(r",\s*[\]}]", after):
        return "the last item takes no comma after it"
    if "escape" in error.msg:
        return "a backslash is written twice, and a path may have / in its place"
    complaint = error.msg.replace("Expecting", "expected").removesuffix(" at").removesuffix(" starting")
    causes = (cause for pattern, cause in _MISTAKES.items() if re.match(pattern, after))
    return next(causes, complaint[0].lower() + complaint[1:])
