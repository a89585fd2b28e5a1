"""Spider's questions: how many are answered rightly, and how fast. `learn` makes the linker's weights."""

import json
import sys
import time
from contextlib import suppress
from functools import cache, lru_cache

import semparse
from benchmarks.common import PROGRAM, against, corpora, cpu, json_lines, main, output
from benchmarks.score_tables import score, verdict
from semparse.files import write_whole
from semparse.learn.linking import judged, learnt_weights
from semparse.query.weights import written_weights

CREDIT = "Learnt from Spider's training questions (Yu et al. 2018), which are under CC BY-SA 4.0, as these weights are."


def accuracy():
    path = corpora() / "spider/dev.jsonl"
    seconds, printed = cpu(lambda: output(*PROGRAM, "ask", "--json", "-i", path, check=False))
    records = list(map(json.loads, printed.splitlines()))
    figures = score(path, records)
    print(f"right: {figures['right']:.1f}% {against('75%', figures['right'] >= 75)}")
    print(f"right, of those answered: {figures['precision']:.1f}% {against('92%', figures['precision'] >= 92)}")
    print(f"questions a second: {len(records) / seconds:.1f} {against(25, len(records) / seconds >= 25)}")


def slowest():
    english, times = semparse.load_grammar("english"), []
    load = lru_cache(1)(lambda name: semparse.load_world(corpora() / "spider" / name))
    for question in json_lines("spider/dev.jsonl"):
        start = time.process_time()
        with suppress(semparse.SemparseError):
            english.ask(question["sentence"], load(question["world"]))
        times.append(time.process_time() - start)
    print(f"the slowest question: {max(times):.2f} s {against('2 s', max(times) <= 2)}")


def learn():
    """The search is guided by the weights that there are, so a second run may improve on a first."""
    grammar, folder = semparse.load_grammar("english").questions, corpora() / "spider"
    load = lru_cache(1)(lambda name: semparse.load_world(folder / name))

    def candidates(question):
        @cache
        def is_right(rows):
            """A count for each row has those with 0, which the gold queries lose in their joins."""
            forms = rows, [row for row in rows if len(row) == 1 or 0 not in row] or rows
            results = ({"status": "ok", "answer": list(map(list, each))} for each in forms)
            return any(verdict(question, each, folder) == "right" for each in results)

        return judged(grammar, question["sentence"], load(question["world"]), lambda rows: is_right(tuple(rows)))

    weights = learnt_weights(map(candidates, json_lines("spider/train.jsonl")), written_weights(grammar.rules.path))
    text = json.dumps({"credit": CREDIT, **weights}, indent=0)
    write_whole(grammar.rules.path.with_suffix(".json"), text + "\n")


if __name__ == "__main__":
    learn() if sys.argv[1:] == ["learn"] else main(accuracy, slowest)
