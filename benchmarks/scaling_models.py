"""Inputs of a usual size and of ten times that, for the commands that learn from text, score it, or turn formulas."""

from random import Random

from benchmarks.common import PROGRAM, output
from benchmarks.scaling_data import saved, table, text_and_grammar, word
from benchmarks.scaling_sentences import english, feature_grammar


def zipfian(number, seed=0):
    """Sentences of 3 to 22 words."""
    random = Random(seed)
    return [[word(int((10 * number) ** random.random())) for _ in range(3 + n % 20)] for n in range(number)]


def text(folder, number, seed=0):
    return saved(folder / f"text{seed}.txt", map(" ".join, zipfian(number, seed)))


def learn_ngrams(*options):
    return lambda folder, size: ["learn", "ngrams", text(folder, 5_000 * size), "-o", str(folder / "lm.arpa"), *options]


def score_ngrams(folder, size):
    output(*PROGRAM, *learn_ngrams()(folder, size))
    return ["score", "--lm", str(folder / "lm.arpa"), text(folder, 1_000 * size, seed=1)]


def learn_tagger(model):
    def case(folder, size):
        rows = []
        for words in zipfian(300 * size):
            rows += [f"{n}\t{each}\t_\t{each[0].upper()}\t_\t_\t0\troot\t_\t_" for n, each in enumerate(words, 1)]
            rows.append("")
        tagged = saved(folder / "tagged.conllu", rows)
        return ["learn", "tagger", tagged, "--model", model, "-o", str(folder / "tagger.json")]

    return case


def learn_usage(folder, size):
    said = (f"the {word(n % 400)} {word(n % 400 + 2)}es" for n in range(1_000 * size))
    return ["learn", "usage", saved(folder / "said.txt", said), "-g", feature_grammar(folder, 1), "-o", "usage.json"]


def tag(folder, size):
    output(*PROGRAM, *learn_tagger("crf")(folder, 1))
    return ["tag", str(folder / "tagger.json"), "-i", text(folder, 1_000 * size, seed=1)]


def compare(option):
    return lambda folder, size: ["score", option, text(folder, 1_000 * size), text(folder, 1_000 * size, seed=1)]


def nested(depth):
    return "".join(rf"(\P x.(p{n}(x) & P(x)))(" for n in range(depth)) + r"\x.q(x)" + ")" * depth


def reduce(folder, size):
    return ["reduce", "--json", "-i", saved(folder / "terms.txt", (nested(1 + n % 6) for n in range(1_000 * size)))]


def normal_form(_, size):
    return ["reduce", "--to", "prenex", " & ".join(f"all x.(p{n}(x) -> exists y.r(x,y))" for n in range(10 * size))]


def mark(folder, size):
    """Each answer differs from all the others, and a third are wrong."""
    exercises = [f"{n}. Say it.\n   all x.(p{n}(x) -> q(x))" for n in range(1, 6)]
    answers = [
        [
            word(student),
            *[f"-exists x.(p{n}(x) & {'-' * (student % 3 > 0)}q(x) & (s{student} | -s{student}))" for n in range(1, 6)],
        ]
        for student in range(20 * size)
    ]
    return ["mark", saved(folder / "set.txt", exercises), table(folder / "answers.csv", [["name", *"12345"], *answers])]


def realise(folder, size):
    random = Random(0)
    nouns, verbs = ["dog", "cat", "farmer", "lamp", "river", "nurse"], ["see", "follow", "paint", "find", "like"]
    formulas = (
        f"all x.({random.choice(nouns)}(x) -> exists y.({random.choice(nouns)}(y) & {random.choice(verbs)}(x,y)))"
        for _ in range(20 * size)
    )
    return ["realise", "-i", saved(folder / "formulas.txt", formulas)]


def realise_with_many_rules(folder, size):
    formulas = [f"{word(n + 2)}es(iota x.{word(n)}(x))" for n in range(20)]
    return ["realise", "-g", feature_grammar(folder, size), *formulas]


def export(notation):
    return lambda folder, size: ["export", feature_grammar(folder, size), "--to", notation]


CASES = {
    "learn ngrams": learn_ngrams(),
    "learn ngrams, of pieces": learn_ngrams("--bpe", "500"),
    "learn tagger, hmm": learn_tagger("hmm"),
    "learn tagger, crf": learn_tagger("crf"),
    "learn usage": learn_usage,
    "tag": tag,
    "score, n-grams": score_ngrams,
    "score, surprisal": lambda folder, size: ["score", "--surprisal", *text_and_grammar(folder, size)],
    "score, BLEU": compare("--bleu"),
    "score, WER": compare("--wer"),
    "reduce, a batch": reduce,
    "reduce, steps": lambda _, size: ["reduce", "--steps", nested(4 * size)],
    "reduce, a normal form": normal_form,
    "mark": mark,
    "realise, a batch": realise,
    "realise, many rules": realise_with_many_rules,
    **{f"export, {notation}": export(notation) for notation in ("lark", "gbnf", "cnf")},
    "talk, a text": lambda folder, size: ["talk", "--text", english(folder, 20 * size, 1), "Does a dog bark?"],
    "talk, simulated": lambda _, size: ["talk", "-w", "farm", "--simulate", str(10 * size)],
}
