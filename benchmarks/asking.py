"""English questions through the command line, of a small table and of 10^6 rows, beside `eval` of their formulas."""

import json
import tempfile

from benchmarks.common import PROGRAM, cpu, main, output
from benchmarks.loading import ROWS, books, write

QUESTIONS = [
    "How many books are there?",
    "Who is the author of Book number 7?",
    "How many books have a price below 10?",
    "Which book has the most pages and the highest price?",
    "What is the average price of the books of Press 3?",
    "Which publisher has the most books?",
]


def run(*arguments):
    """The CPU seconds that a command takes at best, and its JSON."""
    return cpu(lambda: json.loads(output(*PROGRAM, *arguments, "--json")), runs=2)


def compare(rows):
    with tempfile.TemporaryDirectory() as folder:
        path = write(folder, books, rows)
        for question in QUESTIONS:
            asking, asked = run("ask", question, "-w", path)
            evaluating, evaluated = run("eval", asked["readings"][0]["formula"], "-w", path)
            assert asked["answer"] == evaluated["value"]
            print(f"{rows:,} rows, {question} ask {asking:.2f} s, eval {evaluating:.2f} s", flush=True)


def small():
    compare(1000)


def large():
    compare(ROWS)


if __name__ == "__main__":
    main(small, large)
