"""The axioms that go with a grammar's sentences."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from semparse.api.grammar import Grammar
from semparse.grammar.lexicon.vocabulary import OpenVocabulary
from semparse.logic import Const, Term, subterms
from semparse.semantics.form import eventful_view

if TYPE_CHECKING:
    from semparse.inference import Axioms

Files = Iterable[str | Path] | str | Path


def load_axioms(grammar: Grammar | None, files: Files, grammar_axioms: bool = True) -> Axioms:
    """The grammar's own files, and then the user's, whose variables take their sorts from the grammar's verbs."""
    from semparse.inference import read_axioms
    from semparse.inference.events import with_verb_sorts

    names = [files] if isinstance(files, str | Path) else files
    if grammar is None:
        return read_axioms(names)

    def entries(name: str) -> Iterator[Term]:
        words = grammar.vocabulary
        listed = words.chain.entries(name.replace("_", " "), False) if isinstance(words, OpenVocabulary) else None
        for rule in listed or grammar.rules.rules:
            if rule.meaning and Const(name) in subterms(rule.meaning):
                yield eventful_view(rule.meaning)

    axioms = read_axioms(names, grammar.rules.axioms if grammar_axioms else ())
    for at, each in enumerate(axioms.formulas):
        if not axioms.is_grammars(each):
            axioms.formulas[at] = each._replace(formula=with_verb_sorts(each.formula, entries))
    return axioms
