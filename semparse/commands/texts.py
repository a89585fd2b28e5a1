"""The texts that `learn` and `score` read: sentences, lists of words, or lines that go in pairs."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from semparse.commands.inputs import read_all
from semparse.errors import SemparseError, counted
from semparse.files import text_lines
from semparse.grammar import Vocabulary
from semparse.learn import Sentence
from semparse.source import NOT_UTF8, UNDECODED, plain

_NO_WORDS = Vocabulary([], guesses=True)  # which only takes the punctuation off words


def read_sentences(files: Sequence[str], tokens: bool) -> tuple[list[str], list[Sentence]]:
    """Where each sentence is, and what it says."""
    places, texts = read_all(files, "sentences", lambda given: given.fields("sentence")["sentence"])
    return places, [text.split() if tokens else text for text in texts]


def read_words(files: Sequence[str], tokens: bool) -> list[list[str]]:
    """Each sentence's words, from its line or from a treebank in CoNLL-U."""
    sentences = []
    for name in files:
        if ".conllu" in Path(name.lower()).suffixes:
            from semparse.learn.dependencies import read_conllu

            found = [[word for row in rows for word in row.form.split()] for rows in read_conllu(Path(name))]
        else:
            found = [_words(str(text), tokens) for text in read_sentences([name], tokens=False)[1]]
        if not found:
            raise SemparseError(f"there are no sentences in '{name}'")
        sentences += found
    return sentences


def _words(text: str, tokens: bool) -> list[str]:
    """Without the `<s>` and `</s>` that a line may already have around it."""
    words = (text if tokens else plain(text)).split()
    words = words[1:-1] if words[:1] + words[-1:] == ["<s>", "</s>"] else words
    if tokens:
        return words
    return [
        token
        for word in words
        for token in ([word] if word.isalnum() and word.isascii() else _NO_WORDS.choices(word)[0][0])
    ]


def read_parallel(files: Sequence[str]) -> list[list[str]]:
    """The lines of files that have one for each sentence, blank or not."""
    texts = [[line.strip() for line in text_lines(Path(name))] for name in files]
    for name, lines in zip(files, texts, strict=True):
        for number, line in enumerate(lines, 1):
            if UNDECODED.search(line):
                raise SemparseError(f"{name}:{number}: {NOT_UTF8}")
    # Blank lines at the end may be empty sentences, or only an editor's.
    count = max((at for lines in texts for at, line in enumerate(lines, 1) if line), default=0)
    if not count:
        raise SemparseError(f"there are no sentences in {', '.join(map(repr, files))}")
    for name, lines in zip(files, texts, strict=True):
        if len(lines) < count:
            raise SemparseError(f"'{name}' has {counted(len(lines), 'line')}, but another file has {count} sentences")
    return [[plain(line) for line in lines[:count]] for lines in texts]
