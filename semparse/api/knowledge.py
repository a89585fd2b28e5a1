"""`KnowledgeBase`: a text that is read once, and then asked many questions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semparse.api.entailment import Reasoner
from semparse.api.interpretation import Expression
from semparse.errors import SemparseError, suggest
from semparse.logic import TRUE

if TYPE_CHECKING:
    from semparse.inference import Judgement


class KnowledgeBase:
    """Its `statements` are the premises of each question. The reasoner keeps their readings and their model."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self.statements = reasoner, tuple[Expression, ...]()

    def tell(self, text: Expression) -> list[Expression]:
        """Adds a text's sentences, and returns those that could not be read, which are left out.

        If it clashes with what is known, an error names the statements at fault, and nothing is added.
        """
        given = [*self.statements, *self.reasoner.split_premises(text)]
        unread = [each.given for each in self.reasoner.read(given, TRUE) if each.fault]
        kept = tuple(each for each in given if each not in unread)
        self.reasoner.decide(kept, TRUE)
        self.statements = kept
        return unread

    def retract(self, statement: Expression) -> None:
        """Takes back the latest statement that was told in these words."""
        if statement not in self.statements:
            raise SemparseError(f'"{statement}" was not told{suggest(str(statement), list(map(str, self.statements)))}')
        at = max(at for at, each in enumerate(self.statements) if each == statement)
        self.statements = self.statements[:at] + self.statements[at + 1 :]

    def ask(self, hypothesis: Expression) -> Judgement:
        """The verdict on a statement or a yes/no question."""
        return self.reasoner.decide(self.statements, hypothesis)[1]

    def why(self, hypothesis: Expression) -> str:
        """The verdict, and under it the lines of its proof, or what is missing."""
        argument, judgement = self.reasoner.decide(self.statements, hypothesis)
        lines = [*self.reasoner.explain(argument, judgement).lines, *filter(None, [judgement.note])]
        return "\n    ".join([judgement.verdict, *lines])
