"""How names are spelt in formulas. The reader and the printer both go by these patterns."""

import re

from semparse.source import straight

# Any letter of any script, with its marks: everything outside ASCII that is not a space, a symbol or a quote.
LETTER = r"[\w\u0300-\u036f\u0900-\u167f]"
NAME = rf"[?@$]?{LETTER}(?:{LETTER}|['’]|(?<=\d)\.(?=\d)|(?<=[^\W\d]{{2}})-(?=[^\W\d]))*"
NUMBER = rf"[-−]?[0-9]+(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?(?!{LETTER}|['’]|\.\d)"
QUOTES = ("''", '""', "“”", "‘’")
QUOTED = "|".join(rf"{pair[0]}(?:[^{pair}\\\n]|\\.)*+{pair[1]}" for pair in QUOTES)
QUOTATION = rf"(?<![\w'’])(?:{QUOTED})"  # amid other text, where a quote that follows a letter is an apostrophe
TO_COMMENT = re.compile(rf"(?:{QUOTATION}|[^#])++")
END = rf"(?!{LETTER}|['’])"

BINDERS = {
    "\\": "lambda",
    "λ": "lambda",
    "∀": "all",
    "all": "all",
    "forall": "all",
    "∃": "exists",
    "exists": "exists",
    "exist": "exists",
    "some": "exists",
    "ι": "iota",
    "iota": "iota",
}
KEYWORD = rf"(?:{'|'.join(filter(str.isalpha, filter(str.isascii, BINDERS)))}|not|and|or|implies|iff){END}"

VARIABLE = re.compile(r"[A-Za-z][0-9]*'*|[?@$].+")
_BARE = re.compile(rf"(?!{KEYWORD}|{NUMBER}|[λι][A-Za-z]|presup$){NAME}")


def read_name(spelt: str) -> str:
    """The name that a `NAME` or a `QUOTED` spells. Only straight quotes keep the curly ones inside them."""
    name = re.sub(r"\\(.)", r"\1", spelt[1:-1]) if spelt[0] in "'\"‘“" else spelt
    return name if spelt[0] in "'\"" else straight(name)


def needs_quotes(name: str) -> bool:
    """Whether a constant of this name would read as something else if written bare."""
    return not _BARE.fullmatch(name) or bool(VARIABLE.fullmatch(name)) or straight(name) != name
