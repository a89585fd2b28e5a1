"""A trained tagger of dialogue acts.

Every method ends in the same linear-chain model, though only a CRF learns its transitions. A turn gets the label
that is most probable given the whole conversation.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pragmatics.tagging.features import features
from pragmatics.tagging.table import Turn, conversations
from semparse.tagging.linear_chain import LinearChain, Matrix, marginals


class Tag(NamedTuple):
    label: str
    probability: float


class Tagger(LinearChain):
    FORMAT, VERSION, COMMAND = "semparse-acts", 1, "acts train"

    def tag(self, turns: Sequence[Turn]) -> list[Tag]:
        """One tag for each turn, in order. Their own labels play no part."""
        return [Tag(self.labels[row.argmax()], float(row.max())) for row in self.probabilities(turns)]

    def probabilities(self, turns: Sequence[Turn]) -> Matrix:
        """Turns × labels."""
        table = np.empty((len(turns), len(self.labels)))
        for positions in conversations(turns):
            table[positions] = marginals(self.scores(features([turns[at] for at in positions])), self.transitions)
        return table


load_tagger = Tagger.load
