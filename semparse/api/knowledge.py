"""`KnowledgeBase`: a text that is read once, and then asked many questions."""

from __future__ import annotations

from typing import TYPE_CHECKING

from semparse.api.entailment import ParsedArgument, Reasoner
from semparse.api.interpretation import Expression
from semparse.errors import SemparseError, suggest
from semparse.logic import TRUE

if TYPE_CHECKING:
    from semparse.inference import Judgement


class KnowledgeBase:
    """Its `statements` are the premises of each question. The reasoner keeps their readings and their model."""

    def __init__(self, reasoner: Reasoner) -> None:
        self.reasoner, self.statements = reasoner.persistent(), tuple[Expression, ...]()
        self._gaps: list[int] = []  # how many statements came before each sentence that was left out

    def tell(self, text: Expression) -> list[Expression]:
        """Adds a text's sentences, and returns those that could not be read, which are left out.

        If it clashes with what is known, an error names the statements at fault, and nothing is added.
        """
        read = self.reasoner.read([*self.statements, *self.reasoner.split_premises(text)], TRUE, self._gaps)
        kept = [each for each in read if not each.fault]
        self.reasoner.decide_read(kept)
        gaps = {*self._gaps, *[at for at, each in enumerate(read) if each.fault]}
        self._gaps = [sum(not each.fault for each in read[:gap]) for gap in gaps]
        self.statements = tuple(each.given for each in kept[:-1])
        return [each.given for each in read if each.fault]

    def retract(self, statement: Expression) -> None:
        """Takes back the latest statement that was told in these words."""
        if statement not in self.statements:
            raise SemparseError(f'"{statement}" was not told{suggest(str(statement), list(map(str, self.statements)))}')
        at = max(at for at, each in enumerate(self.statements) if each == statement)
        self.statements = self.statements[:at] + self.statements[at + 1 :]
        self._gaps = [gap - 1 if gap > at else gap for gap in self._gaps]

    def ask(self, hypothesis: Expression) -> Judgement:
        """The verdict on a statement or a yes/no question."""
        return self._decide(hypothesis)[1]

    def why(self, hypothesis: Expression) -> str:
        """The verdict, and under it the lines of its proof, or what is missing."""
        argument, judgement = self._decide(hypothesis)
        lines = [*self.reasoner.explain(argument, judgement).lines, *filter(None, [judgement.note])]
        return "\n    ".join([judgement.verdict, *lines])

    def _decide(self, hypothesis: Expression) -> tuple[ParsedArgument, Judgement]:
        return self.reasoner.decide_read(self.reasoner.read(self.statements, hypothesis, self._gaps))
