"""What `learn answers` gains on GeoQuery, by cross-validation: python -m benchmarks.learn_answers [uniform] [written]

Each fold's factors go through a file that a grammar imports. A question that occurs twice stays in one fold.
"""

import re
import shutil
import tempfile
import time
import zlib
from pathlib import Path

import semparse
from benchmarks.answers import comparable
from benchmarks.common import corpora, json_lines, main
from semparse.files import BUNDLED
from semparse.learn import Example, factors_text, learn_answers

FOLDS = 5
WEIGHT = re.compile(r" \[(?!0\])[0-9.]+\]")


def is_right(grammar, example):
    sentence, answer, world = example
    try:
        best = next(world.answers(grammar.parse(sentence, world=world).readings()))
    except semparse.SemparseError:
        return False
    return comparable(best.verdict.value) == comparable(answer)


def cross_validate(name, edit):
    world = semparse.load_world(corpora() / "geoquery/world")
    lines = json_lines("geoquery/questions.jsonl")
    examples = [Example(line["sentence"], line["answer"], world) for line in lines]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(BUNDLED, Path(scratch) / "grammars"))
        for path in folder.rglob("*.ccg"):
            path.write_text(edit(path.read_text()).replace("%import english\n", "%import english.ccg\n"))
        (folder / "learnt.ccg").write_text("%import geography.ccg\n%import fold.weights\n")
        grammar = semparse.load_grammar(folder / "geography.ccg")
        before, after, start = sum(is_right(grammar, each) for each in examples), 0, time.process_time()
        for fold in range(FOLDS):
            tested = [each for each in examples if zlib.crc32(each.sentence.lower().encode()) % FOLDS == fold]
            *_, fit = learn_answers(grammar, [each for each in examples if each not in tested])
            (folder / "fold.weights").write_text(factors_text(fit.factors))
            learnt = semparse.load_grammar(folder / "learnt.ccg")
            after += sum(is_right(learnt, each) for each in tested)
    size, seconds = len(examples), (time.process_time() - start) / FOLDS
    print(f"{name} weights: {before / size:.1%} right; learnt from them: {after / size:.1%}; {seconds:.0f} s a fold")


def uniform():
    cross_validate("uniform", lambda text: WEIGHT.sub("", text))


def written():
    cross_validate("written", lambda text: text)


if __name__ == "__main__":
    main(uniform, written)
