"""The readers of learnt models and of what they are learnt from, for `benchmarks.fuzz`. What loads is then used."""

import gzip
import json
from functools import cache

import numpy as np

from semparse import Grammar, load_grammar
from semparse.chart.beam import Beam
from semparse.chart.scoring.confidence import confidence
from semparse.chart.scoring.constituents import SpanScorer
from semparse.chart.scoring.model import ScorerModel, learnt_scorer
from semparse.chart.scoring.network import LAYERS
from semparse.commands.texts import read_parallel, read_words
from semparse.generate.realisation.costs import Costs
from semparse.generate.realisation.usage import Usage
from semparse.learn.dependencies import read_dependencies, read_tagged
from semparse.learn.overlap import bleu, word_errors
from semparse.learn.tables import no_tables
from semparse.learn.tagger import learn_tagger
from semparse.learn.usage import learn_usage
from semparse.ngrams import learn_ngrams, read_arpa
from semparse.tagging import WordTagger
from tests.ngrams.test_arpa import FOREIGN

TOY = (
    "S -> D N V {$3($2)}\nD -> 'a' | 'an'\nN -> 'owl' {owl}\nV -> 'hoots' {\\x.hoot(x)} | 'calls' 'out' {\\x.hoot(x)}\n"
)
ORTHOGRAPHY = [
    TOY + "%marked hoots, \"calls out\"\n%sandhi a: an before a o, a before 'eu' # c\n%sandhi out: a after s\n"
]
PIECES = "# semparse: the words are BPE pieces\n# merge ▁ a\n# merge ▁a b\n" + FOREIGN[FOREIGN.index("\\") :]
TEXTS = ['An owl hoots.\n\n<s> Zoë\'s "owl", <unk> </s>\n', '{"sentence": "a owl calls out"}\n']
CONLLU = [
    "# c\n1-2\tan-owl\t_\t_\t_\t_\t_\t_\t_\t_\n1\tan\ta\tDET\tDT\t_\t3\tdet\t_\tSpaceAfter=No|NE=B-X\n"
    "2\t-\t-\tPUNCT\t_\t_\t3\tpunct\t_\tSpaceAfter=No\n3\towl\towl\tNOUN\tNN\tA=b\t0\troot\t_\t_\n"
    "3.1\tx\t_\t_\t_\t_\t_\t_\t_\t_\n\n",
    "# global.columns = ID FORM UPOS HEAD DEPREL NE\n1  a  X  2  dep  B\n2  b  Y  0  root  _\n",
]
TAGGER = {"format": "semparse-tagger", "version": 1, "method": "hmm", "labels": ["a", "b"], "bias": [0.5, -1]}
TAGGER |= {"transitions": [[0, 1], [2, 0]], "usual": [0, 0], "weights": {"form owl": [[1], [2.5]], "form 's": [[], []]}}
SENTENCE = ("a", "owl", "hoots")

toy = cache(lambda: Grammar.from_text(TOY))


def tiny_network(*layers):
    """The weights of a BiLSTM with one unit each way, and of some dense layers on top."""
    shapes = {"embedding": (1, 2)}
    for layer in range(LAYERS):
        shapes |= {f"input{layer}": (2, 2, 4), f"input{layer}_bias": (2, 1, 4), f"recurrent{layer}": (2, 1, 4)}
    for name in ("supertag_hidden", *layers):
        shapes |= {name: (2, 2), f"{name}_bias": (2,)}
    return {name: np.ones(shape, np.float32) for name, shape in shapes.items()}


def tiny_scorer():
    heads = [f"{kind}{part}" for kind in ("arc", "relation") for part in ("", "_dependent", "_head")]
    tables = no_tables((), ["NN root", "DT det"], ["det"])
    tables = tables._replace(changes=[" N"], rates=np.ones((1, 2)), joins=["D N"], links=np.ones((1, 4)))
    return ScorerModel(tiny_network("supertag", *heads), ["word owl"], tables).to_bytes()


def tiny_span_scorer():
    weights = tiny_network("tag", "phrase", "start", "end", "before_start", "before_end")
    return SpanScorer(weights, ["word owl"], ["D", "N"], ["S", "V"]).to_bytes()


def arpa(path):
    model = read_arpa(path)
    model.score([["a", "ab", "zebra"], []])
    model.surprisals(["b", "a"])
    model.following(["a"], ["b", None])


def text(path):
    sentences = read_words([str(path)], tokens=False)
    learn_ngrams(sentences, bpe=20).score(sentences)
    learn_ngrams(read_words([str(path)], tokens=True), smoothing="backoff")
    learn_usage(toy(), sentences[:2]).to_json().encode()


def parallel(path):
    references, sentences = read_parallel([str(path)] * 2)
    bleu([references], sentences[::-1])
    word_errors(references, sentences[::-1])


def conllu(path):
    [tree.supertags for tree in read_dependencies(path)]
    learn_tagger(read_tagged(path), "hmm").tag(SENTENCE)
    read_tagged(path, "NE")


def tagger(path):
    model = WordTagger.load(path)
    model.tag(model.tokens("An owl's, 5%"))


def scorer(path):
    parser = toy().parser
    scores = learnt_scorer(path, parser.combiner)(SENTENCE)
    forest = parser.parse_in_beam(SENTENCE, None, [3], "S", Beam(span=99, margin=99, size=9), scores)
    assert not forest.root or 0 <= confidence(scores, forest) <= 1


def span_scorer(path):
    list(SpanScorer.read(path).proposals(SENTENCE, {0: {"D"}}))


def usage(path):
    costs = Costs(Usage.read(path), {}, ())
    [costs.of(node.step) for node in next(toy().parse(SENTENCE).readings()).derivation.nodes()]


READERS = {
    "arpa": (arpa, "m.arpa", [FOREIGN, PIECES]),
    "arpa-gz": (arpa, "m.arpa.gz", [gzip.compress(FOREIGN.encode(), mtime=0)]),
    "text": (text, "t.txt", TEXTS),
    "parallel": (parallel, "t.txt", TEXTS),
    "conllu": (conllu, "t.conllu", CONLLU),
    "word-tagger": (tagger, "m.json", [json.dumps(TAGGER)]),
    "scorer": (scorer, "s.npz", [tiny_scorer()]),
    "span-scorer": (span_scorer, "s.npz", [tiny_span_scorer()]),
    "usage": (usage, "u.json", [learn_usage(toy(), [SENTENCE] * 2).to_json()]),
    "orthography": (lambda path: load_grammar(path).realise("hoot(owl)", 2), "g.cfg", ORTHOGRAPHY),
}
