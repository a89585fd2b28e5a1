"""What WordNet says of the words of one problem, as a taxonomy whose lines are pairs of senses.

Two words are linked in the senses that are likeliest together, if each of those is a usual sense of its word. So a
poodle is a dog, but a dog is no woman, though a rare sense of "dog" is. Rare senses count only where embeddings put the
two words close: "coke" and "soda".

Cost: linear in the synsets above the problem's words.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple, TypeVar

from semparse.inference.axioms import Axiom, Axioms, TaxonomyLink
from semparse.inference.events import verbs as verbs_of
from semparse.inference.signature import PredicateKey, Signature
from semparse.inference.wordnet import Sense, Synset, WordNet
from semparse.logic import EVENT, App, Bind, Const, Op, Term, Var, subterms
from semparse.logic.operators import CONSTANTS
from semparse.source import Place, Source

_USUAL, _POSSIBLE = 0.2, 0.03  # shares of a word's uses: for the narrower word's sense, and for the broader's
_CLOSE = 0.55  # the cosine of two words' embeddings
_FEW = 4  # adjectives in a synset. More than so many are shades of the first, and no synonyms
_SYMBOLS = {"same": "=", "implied": "⊑", "entailed": "⊑", "opposite": "↔", "disjoint": "|", "agent": "→"}

_WITHOUT_OBJECT = frozenset([1, 2, 3, 4, 6, 7, 12, 13, 22, 23, 27])  # WordNet's frames, such as "Somebody runs"

_IN = Const("in")

_Entry = TypeVar("_Entry")
_Word = tuple[str, str, int]  # a lemma, the parts of speech that it may have, and how many things it is said of


class _SenseLink(NamedTuple):
    likelihood: float
    relation: str
    words: tuple[str, str]
    senses: tuple[str, str]
    source: str

    @property
    def place(self) -> Place:
        return _citation(f"{self.source}: {self.senses[0]} {_SYMBOLS[self.relation]} {self.senses[1]}")


def with_wordnet(axioms: Axioms, own: Sequence[Signature], formulas: Sequence[Term]) -> tuple[Axioms, list[Axiom]]:
    """The axioms with WordNet's links between the words in use, and its laws for a noun that is made from a verb."""
    if not axioms.wordnet:
        return axioms, []
    implied, same, opposite = map(dict, (axioms.implied, axioms.same, axioms.opposite))
    disjoint = dict(axioms.disjoint)
    used, verbs, laws = Signature(), verbs_of(*formulas), []
    together = [{name for name, _ in each.predicates} for each in own]
    for each in own:
        used.update(each)
    for link in _links(axioms.wordnet, tuple(_words(used, verbs, axioms)), axioms.encoder):
        (one, other), place = link.words, link.place
        if link.relation in ("opposite", "disjoint") and any({one, other} <= each for each in together):
            continue  # a black and white dog
        if ".n." in link.senses[0] and one in axioms.implied and other in axioms.implied:
            continue  # the axioms have the last word on two nouns that they class: a girl is no woman
        if link.relation == "entailed" and (one, 3) in verbs:
            continue  # to buy a thing is to pay, but not to pay it
        if link.relation == "agent":
            laws += [_agent_law(one, other, place)] if (other, 2) in verbs else []
        elif link.relation in ("implied", "entailed"):
            _add(implied, one, TaxonomyLink(other, place))
        for word, partner in [(one, other), (other, one)]:
            for table in {"same": [same, implied], "opposite": [opposite]}.get(link.relation, ()):
                _add(table, word, TaxonomyLink(partner, place))
            if link.relation in ("opposite", "disjoint"):
                _add(disjoint, word, place)
    laws += _whereabouts(axioms.wordnet, formulas) if ("in", 2) in used.predicates else []
    return replace(axioms, implied=implied, same=same, opposite=opposite, disjoint=disjoint), laws


def _whereabouts(wordnet: WordNet, formulas: Sequence[Term]) -> Iterator[Axiom]:
    """Berlin is in Germany. A name has its first sense, unless it is placed elsewhere: "Athens, Ohio"."""
    said = [each for formula in formulas for each in subterms(formula) if type(each) is App]
    atoms = [each for each in said if each.function == _IN]
    elsewhere = {it for each in said if each.function != _IN for it in each.args}  # "Florence sings"
    names = dict.fromkeys(it.name for each in atoms for it in each.args if type(it) is Const and it not in elsewhere)
    senses = {name: sense for name in names for sense in wordnet.senses(name, "n")[:1]}
    places = {sense.synset: name for name, sense in senses.items() if wordnet.related(sense.synset, "@i")}
    for synset, name in places.items():
        for each in (wholes := [synset]):
            wholes += [whole for whole in wordnet.related(each, "#p") if whole not in wholes]
        within = [places[each] for each in wholes[1:] if each in places]
        stated = {str(each.args[-1]) for each in atoms if each.args[0] == Const(name) and type(each.args[-1]) is Const}
        for whole in within if stated.issubset(within) else ():
            citation = _citation(f"WordNet: {senses[name].name} is part of {senses[whole].name}")
            yield Axiom(App(_IN, (Const(name), Const(whole))), (citation,))


def _add(table: dict[str, list[_Entry]], word: str, entry: _Entry) -> None:
    """The list is replaced, since the axioms share it."""
    table[word] = [*table.get(word, ()), entry]


@lru_cache(4096)
def _citation(text: str) -> Place:
    return Place(Source("", text), 0)


def _words(used: Signature, verbs: Collection[PredicateKey], axioms: Axioms) -> Iterator[_Word]:
    """What takes an event is a verb, or alone an adverb. Without a grammar, only the arity tells."""
    for name, arity in used.predicates:
        if (name, arity) in CONSTANTS or not arity:
            continue
        if (name, arity) in verbs:
            yield name, "v" if arity > 1 else "r", arity - 1
        elif arity == 1 or axioms.grammar_files is None:
            yield name, "na" if arity == 1 else "v", arity
    yield from ((name, "a", 1) for name in used.scales)


def _links(wordnet: WordNet, words: tuple[_Word, ...], encoder: str | None) -> Iterator[_SenseLink]:
    """The likeliest link of each pair of words."""
    naming: dict[Synset, list[tuple[str, Sense]]] = defaultdict(list)
    for word in dict.fromkeys(words):
        for sense in _shares(wordnet, word):
            naming[sense.synset] += [(word[0], sense)] if encoder or sense.weight >= _POSSIBLE else []
    best: dict[frozenset[str], _SenseLink] = {}
    for word in dict.fromkeys(words):
        for sense in [each for each in _shares(wordnet, word) if encoder or each.weight >= _USUAL]:
            for synset, relation in _relatives(wordnet, sense.synset).items():
                for other, its in naming.get(synset, ()):
                    if other == word[0] or (relation == "agent" and not word[0].startswith(other[:-1])):
                        continue
                    is_usual = sense.weight >= _USUAL and its.weight >= _POSSIBLE
                    is_kind = relation in ("same", "implied")
                    if not (is_usual or (encoder and is_kind and _are_close(encoder, word[0], other))):
                        continue
                    is_shade = relation == "same" and synset.is_satellite and len(synset.words) > _FEW
                    if is_shade and other != synset.words[0]:  # what is scarlet is red, and not the reverse
                        continue
                    link = _SenseLink(
                        sense.weight * its.weight,
                        "implied" if is_shade else relation,
                        (word[0], other),
                        (sense.name, its.name),
                        "WordNet" if is_usual else "WordNet and embeddings",
                    )
                    pair = frozenset(link.words)
                    best[pair] = max(link, best.get(pair, link), key=lambda it: (it.source == "WordNet", it))
    return iter(best.values())


@lru_cache(50_000)
def _are_close(encoder: str, *words: str) -> bool:
    from semparse.chart.scoring.encoder import pretrained

    one, other = (pretrained(encoder)(each.split("_"))[:-1].mean(0) for each in words)
    return bool(one @ other >= _CLOSE * (one @ one * (other @ other)) ** 0.5)


@lru_cache(50_000)
def _shares(wordnet: WordNet, word: _Word) -> list[Sense]:
    """Its senses that fit, each weighted by its share of their uses. The commonest is always usual."""
    lemma, parts, valency = word
    senses = [each for pos in parts for each in wordnet.senses(lemma, pos) if _takes(each.synset, valency)]
    total = sum(each.weight for each in senses)
    commonest = max(senses, key=lambda each: each.weight, default=None)
    return [it._replace(weight=max(it.weight / total, _USUAL * (it is commonest))) for it in senses]


def _takes(synset: Synset, valency: int) -> bool:
    return not synset.frames or any((each in _WITHOUT_OBJECT) == (valency == 1) for each in synset.frames)


@lru_cache(50_000)
def _relatives(wordnet: WordNet, synset: Synset) -> Mapping[Synset, str]:
    """The synsets that it is, implies or excludes. Antonyms of nouns and verbs are often converses, so are left out."""
    found = {synset: "same"}
    for each in (queue := [synset]):
        for symbol in "&" if each.is_satellite else "@*":
            queue += (above := [it for it in wordnet.related(each, symbol) if it not in found])
            found |= dict.fromkeys(above, "entailed" if symbol == "*" or found[each] == "entailed" else "implied")
    for head in queue if synset.pos in "ar" else ():
        for antonym in wordnet.related(head, "!"):
            found |= dict.fromkeys(wordnet.related(antonym, "&"), "disjoint")
            found[antonym] = "opposite" if head == synset else "disjoint"
    if synset.pos == "n" and any(each.words[0] == "person" for each in queue):
        found |= {each: "agent" for each in wordnet.related(synset, "+") if each.pos == "v"}
    return found


def _agent_law(noun: str, verb: str, place: Place) -> Axiom:
    """A dancer dances."""
    event = [App(Const(verb), (Var(0), Var(1))), *[App(Const(each), (Var(0),)) for each in ("present", "complete")]]
    does = Bind("exists", Op("and", tuple(event)), "e", sort=EVENT)
    return Axiom(Bind("all", Op("implies", (App(Const(noun), (Var(0),)), does))), (place,))
