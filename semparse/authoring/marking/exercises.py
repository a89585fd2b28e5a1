"""Reads a file of exercises (`formats/exercises.lark`), each with its model answers."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from semparse.files import find, read_text
from semparse.formats import FileLanguage, SyntaxNode
from semparse.grammar.rules import unquoted
from semparse.inference import MODAL_LOGICS
from semparse.inference.axioms import AXIOM_SUFFIXES
from semparse.inference.normal_form import check_types
from semparse.logic import Term, read_formula
from semparse.source import Source

_EXERCISES = FileLanguage("exercises", "line")


@dataclass
class Exercises:
    answers: dict[str, list[Term]] = field(default_factory=dict)  # by label. Any one of them is right
    modal: str = "D"
    axioms: list[Path] = field(default_factory=list)


def label_of(text: str) -> str:
    """`2a` for `(2A)` and `2a.`"""
    return text.strip().strip("().:").casefold()


def read_exercises(path: Path) -> Exercises:
    source, found, labels = Source(read_text(path), str(path)), Exercises(), list[SyntaxNode]()
    for line in _EXERCISES.split(source, "LINE"):
        if line.text[0].isspace() and labels:
            answer = read_formula(line)
            with line.place.blamed():
                check_types(answer)
            found.answers[label_of(labels[-1].text)].append(answer)
            continue
        match _EXERCISES.parse(line):
            case SyntaxNode("exercise", [label, *_]):
                if label_of(label.text) in found.answers:
                    raise label.error(f"there is already an exercise {label_of(label.text)}")
                found.answers[label_of(label.text)] = []
                labels.append(label)
            case SyntaxNode("modal", [logic]):
                if (name := logic.text.upper()) not in MODAL_LOGICS:
                    raise logic.error(f"expected one of {', '.join(MODAL_LOGICS)}, found '{logic.text}'")
                found.modal = name
            case SyntaxNode("axioms", [file]):
                with file.place.blamed():
                    found.axioms.append(find(unquoted(file.text), "axiom file", AXIOM_SUFFIXES, path.parent))
    for label in [each for each in labels if not found.answers[label_of(each.text)]]:
        raise label.error("expected a model answer, indented on the next line")
    if not labels:
        raise source.error(0, 'expected an exercise, such as "1. Every dog barks"')
    return found
