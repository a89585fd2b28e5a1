"""Turn interpretation: from an utterance to its likeliest readings in the information state.

A short reply is expanded to a sentence: it answers a clarification request, or the question under discussion.
"""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from pragmatics.acts import Conventions, conventions_of, spoken
from pragmatics.acts.conventions import Rewrite
from pragmatics.conversation.answers import is_polar
from pragmatics.conversation.reasoner import GroundReasoner
from pragmatics.conversation.turns import Clarification, InformationState, OpenQuestion
from pragmatics.discourse.declarations import declarations
from pragmatics.formulas import negated
from pragmatics.relevance import CommonGround
from semparse import Context, Grammar, Layer, Parse, Reading, SemparseError
from semparse.api.grammar import NoParseError
from semparse.grammar import RuleSet
from semparse.grammar.punctuation import STOPS
from semparse.logic import Bind, Const, substitute, subterms
from semparse.logic.shapes import leading_lambdas
from semparse.semantics import LogicalForm, trigger_words

MAX_READINGS, ODDS = 3, 3
"""A reading is a rival to the best if it is among so many, and at most so many times less likely."""

_LAYERS_SHARE = 0.05  # of the timeout, for all the layers' proofs in a long conversation
_ASKED = Const("asked")
_TRAILING = 3  # how many idle words may follow the place of a missing part


class Interpretation(NamedTuple):
    """A whole sentence, and its readings, best first."""

    said: str
    readings: list[Reading]


class TurnInterpreter:
    def __init__(
        self, grammar: Grammar, layers: Sequence[Layer], knowledge: GroundReasoner, declared: Conventions
    ) -> None:
        self.grammar, self.layers, self.knowledge, self.declared = grammar, layers, knowledge, declared

    def interpret(self, said: str, state: InformationState) -> Interpretation:
        parse = self._parse(said)
        found = Interpretation(said, self._likeliest(parse, state))
        if not found.readings or (len(said.split()) == 1 and found.readings[0].force == "command"):  # or is it a noun?
            found = self._completed(said, parse.tokens, state) or self._fragment(said, state) or found
        if not found.readings and not parse:
            if self._is_fragment(said):
                raise SemparseError("this is a short answer, but no question is waiting for one")
            raise NoParseError(parse)
        if not found.readings:
            raise SemparseError(parse.missing_meaning or "the grammar gives this sentence no meaning")
        if not found.readings[0].illocution:
            raise SemparseError("a conversation needs the layer `speech_act`")
        self.knowledge.notes += filter(None, [parse.corrections])
        return self._polar(said, found.readings[0], state) or found

    def _parse(self, sentence: str | Sequence[str], root: str | None = None) -> Parse:
        return self.grammar.parse_as_prose(sentence, root=root, world=self.knowledge.world)

    def _likeliest(self, parse: Parse, state: InformationState) -> list[Reading]:
        knowledge, links = self.knowledge, self.knowledge.relevance.either
        if (bare := next(parse.readings(), None)) is None:
            return []
        knowledge.builder.register(bare)
        ground = tuple(each.formula for each in knowledge.relevance.near(state.ground, bare.eventful))
        asked = filter(is_polar, [each.form.eventful for each in state.questions])
        questions = tuple(each for each in asked if links(each).opposes(links(bare.eventful)))
        context = Context(prover=knowledge.prover, ground=ground, questions=questions, earlier=state.earlier)
        with knowledge.limited(state.ground, _LAYERS_SHARE * knowledge.prover.timeout):
            found = list(islice(parse.readings(self.layers, knowledge.world, context), MAX_READINGS))
        return [each for each in found if _rivals(each, found[0])]

    def _completed(self, said: str, reply: tuple[str, ...], state: InformationState) -> Interpretation | None:
        """The utterance that awaits clarification, completed by a reply. A noun phrase first tries a joining word."""
        request, part = state.clarification, tuple(each for each in reply if each not in STOPS)
        if not request or not part:
            return None
        lower = (part[0].lower(), *part[1:])  # the reply's capital may be only that of its place
        nominal, end = self._is_fragment(said), self._end(request.tokens)
        for each in dict.fromkeys([lower, part] if self.grammar.vocabulary.lists(lower[0]) else [part, lower]):
            for tokens in completions(request, each, end, nominal):
                readings = self._likeliest(self._parse(tokens), state)
                left = readings and missing_part(readings[0], self.grammar.rules)
                if readings and (request.words or not left or left.asks != request.asks):
                    whole = re.sub(r" (?=[^\w\s])", "", " ".join(tokens))
                    self.knowledge.notes.append(f'taken as "{whole}"')
                    return Interpretation(whole, readings)
        return None

    def _is_fragment(self, said: str) -> bool:
        return bool(self.declared.fragments and self._parse(said, self.declared.fragments))

    def _end(self, tokens: tuple[str, ...]) -> int:
        """Where the words end that add to the meaning, as a final "please" does not."""
        meanings = (next(self._parse(tokens[:at]).readings(), None) for at in range(len(tokens), 0, -1))
        whole, end = next(meanings), len(tokens)
        for at, each in enumerate(islice(meanings, _TRAILING), 1):
            end = len(tokens) - at if whole and each and each.formula == whole.formula else end
        return end

    def _fragment(self, said: str, state: InformationState) -> Interpretation | None:
        """A phrase as the answer to a wh-question that has just been left open."""
        for asked in state.questions if self.declared.fragments else ():
            if asked.immediate and leading_lambdas(asked.form.eventful) == 1:
                for reading in self._likeliest(self._parse(said, self.declared.fragments), state):
                    plain = substitute(reading.formula, {_ASKED: asked.form.plain})
                    eventful = substitute(reading.eventful, {_ASKED: asked.form.eventful})
                    return _answering(asked, said, reading, LogicalForm.of(plain, eventful))
        return None

    def _polar(self, said: str, reading: Reading, state: InformationState) -> Interpretation | None:
        """Agreement or denial as the answer to a question that has just been left open."""
        for asked in state.questions[-1:] if reading.act in ("agreement", "denial") and not state.clarification else ():
            if asked.immediate and is_polar(asked.form.eventful):
                form = LogicalForm(negated(asked.form.full)) if reading.act == "denial" else asked.form
                return _answering(asked, said, reading, form)
        return None


def _answering(asked: OpenQuestion, said: str, reading: Reading, form: LogicalForm) -> Interpretation:
    """A short answer as the statement that it comes to."""
    assert reading.illocution
    act = reading.illocution._replace(kind="assertive", form=form, felicity=())
    statement = replace(reading, form=form, implicatures=(), force="statement", act="statement", illocution=act)
    return Interpretation(f"{asked.said} {said}", [statement])


def is_nearly_as_likely(other: Reading, best: Reading) -> bool:
    return best.logprob is None or other.logprob is None or best.logprob - other.logprob <= math.log(ODDS)


def _rivals(other: Reading, best: Reading) -> bool:
    """Whether a reading is nearly as likely as the best, with the same act and no antecedent further back."""
    far, near = (max((each.back for each in reading.resolutions), default=0) for reading in (other, best))
    return is_nearly_as_likely(other, best) and far <= near and other.act == best.act


def missing_part(reading: Reading, rules: RuleSet) -> Clarification | None:
    """A request for the first part that the grammar says a directive needs, and this one lacks: where to put it."""
    act, declared = reading.illocution, conventions_of(rules)
    if act and act.kind == "directive" and reading.act != "question":

        def follows(proviso: Rewrite) -> bool:
            condition = declared.strict.rewritten(act.form.eventful, proviso.formula, proviso.template)
            return bool(condition and CommonGround(Context(grammar=rules)).entails([act.form.eventful], condition))

        for need in declared.lacks:
            suits = need.heard_in(spoken(reading.tokens)) and need.suits(act.form.eventful, declared.strict)
            if suits and all(map(follows, need.patterns["provided"])):
                return Clarification(reading.tokens, need.outcome, joins=tuple(need.joins))
    return None


def unresolved_pronoun(reading: Reading, rules: RuleSet) -> str | None:
    """The words of the first pronoun that has no antecedent."""
    anaphors = declarations(rules).anaphors
    pronouns = (each for each in subterms(reading.formula) if type(each) is Bind and each in anaphors)
    return next((trigger_words(reading, each.origin) for each in pronouns if each.origin), None)


def completions(clarification: Clarification, part: Sequence[str], end: int, joined: bool) -> Iterator[tuple[str, ...]]:
    """The utterance with a part in it: in place of the unclear words, or else at `end`."""
    tokens = clarification.tokens
    if size := len(clarification.words):
        at = next(at for at in range(len(tokens)) if tokens[at : at + size] == clarification.words)
        yield (*tokens[:at], *part, *tokens[at + size :])
        return
    for join in (*clarification.joins, "") if joined else ("", *clarification.joins):
        yield (*tokens[:end], *join.split(), *part, *tokens[end:])
