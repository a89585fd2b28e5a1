"""What a grammar makes of one test's sentence, worked out as far as the test asks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice

from semparse.api import Answer, Grammar, Parse, Reasoner, World
from semparse.errors import SemparseError, UnknownWordError
from semparse.limits import READINGS
from semparse.semantics import Layer, Reading


@lru_cache(maxsize=1)
def _reasoner(grammar: Grammar, layers: tuple[Layer, ...]) -> Reasoner:
    return Reasoner(grammar, layers=layers)


@dataclass
class Trial:
    grammar: Grammar
    sentence: str | Sequence[str]  # as typed, or its tokens
    root: str | None
    layers: Sequence[Layer]
    world: World | None
    hypotheses: list[Parse] = field(default_factory=list)  # those that it has been judged against

    @cached_property
    def _outcome(self) -> Parse | SemparseError:
        try:
            return self.grammar.parse(self.sentence, root=self.root, world=self.world)
        except SemparseError as error:
            return error

    @property
    def parse(self) -> Parse:
        if isinstance(self._outcome, SemparseError):
            raise self._outcome
        return self._outcome

    @property
    def status(self) -> str:
        """As in the JSON of `parse`."""
        if isinstance(self._outcome, SemparseError):
            return self._outcome.status
        return "ok" if self._outcome else "no-parse"

    @property
    def is_partial(self) -> bool:
        """Whether `parse` would set a phrase aside, or doubt its best reading."""
        parse = self.grammar.parse(self.sentence, root=self.root, world=self.world, partial=True)
        return parse.partial or any(each.objections for each in islice(parse.readings(self.layers, self.world), 1))

    @property
    def problem(self) -> str | None:
        """Why there is no parse."""
        return str(self._outcome) if isinstance(self._outcome, SemparseError) else self._outcome.problem

    @property
    def count(self) -> int | float:
        """As in the JSON of `parse`, a sentence with an unknown word has no derivations."""
        return 0 if isinstance(self._outcome, UnknownWordError) else self.parse.count

    @cached_property
    def best(self) -> Reading:
        for reading in self.parse.readings(self.layers, self.world):
            return reading
        raise SemparseError(self.problem or "the grammar gives this sentence no meaning")

    @property
    def annotated(self) -> Reading:
        """The best reading, for a test that would pass or fail for no reason if nothing annotated it."""
        if not self.layers:
            raise SemparseError("this needs pragmatic layers, and none were given")
        return self.best

    @cached_property
    def readings(self) -> list[Reading]:
        return list(self._capped(self.world))

    def answer(self, world: World | None) -> Answer:
        """What `ask` answers, in this world or else the default one."""
        if (world := world or self.world) is None:
            raise SemparseError("a world is needed: give one with -w, such as -w pets")
        trial = self if world is self.world else replace(self, world=world)  # it has words of its own
        return next(world.answers(trial._capped(world)))

    def judge(self, hypothesis: str) -> str:
        reasoner = _reasoner(self.grammar, tuple(self.layers))
        premise = self.sentence if isinstance(self.sentence, str) else " ".join(self.sentence)
        argument = reasoner.argument(premise, hypothesis)
        self.hypotheses += [each.parse for each in argument.utterances if each.parse][1:]
        return reasoner.judge(argument).verdict

    def _capped(self, world: World | None) -> Iterator[Reading]:
        readings = self.parse.readings(self.layers, world)
        yield from islice(readings, READINGS.most)
        if next(readings, None):
            raise READINGS.error("the sentence has too many readings to compare")
