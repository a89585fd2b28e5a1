"""Accuracy and speed of the domain grammars, through the command line: python -m benchmarks.answers [NAME...]

A sentence is held out if its checksum says so. Grammars are written without reading those, so they have a column of
their own, and their misses are never listed.
"""

import json
import sys
import zlib
from typing import NamedTuple

from benchmarks.common import PROGRAM, against, corpora, cpu, json_lines, output

SENTENCES_A_SECOND = 50


class Set(NamedTuple):
    """Paths are from the corpora. Without a `world`, each line has its own."""

    grammar: str
    sentences: str
    world: str | None
    target: float
    unseen_target: float


SETS = {
    "geoquery": Set("geography", "geoquery/questions.jsonl", "geoquery/world", 0.97, 0.92),
    "nlvr": Set("shapes", "nlvr/sentences.jsonl", None, 0.95, 0.85),
}


def is_held_out(sentence):
    return zlib.crc32(sentence.lower().encode()) % 5 == 0


def comparable(answer):
    """A set of truth values, lower-case names or numbers to five digits. A single value is a set of one."""

    def plain(value):
        if isinstance(value, str):
            return value.lower()
        return f"{value:.5g}" if type(value) in (int, float) else repr(value)

    return set(map(plain, answer if isinstance(answer, list) else [answer]))


def is_right(line, result):
    return result["status"] == "ok" and comparable(result["answer"]) == comparable(line["answer"])


def answered(each):
    """Each line with its result, and the CPU time of the whole command, which fails if any line gets no answer."""
    world = ["-w", corpora() / each.world] if each.world else []
    command = [*PROGRAM, "ask", "-g", each.grammar, *world, "-i", corpora() / each.sentences, "--json", "-j", "1"]
    seconds, text = cpu(lambda: output(*command, check=False))
    return list(zip(json_lines(each.sentences), map(json.loads, text.splitlines()), strict=True)), seconds


def share(pairs):
    return sum(is_right(*pair) for pair in pairs) / len(pairs)


def compared(figure, target, style):
    return f"{figure:{style}} {against(format(target, style), figure >= target)}"


def main(names):
    print("| set | lines | right | right, studied | right, held out | no answer | sentences a second |")
    print("|---" * 7 + "|")
    for name in names:
        each = SETS[name]
        pairs, seconds = answered(each)
        held_out = [pair for pair in pairs if is_held_out(pair[0]["sentence"])]
        studied = [pair for pair in pairs if not is_held_out(pair[0]["sentence"])]
        cells = [
            name,
            f"{len(studied):,} + {len(held_out):,}",
            compared(share(pairs), each.target, ".1%"),
            f"{share(studied):.1%}",
            compared(share(held_out), each.unseen_target, ".1%"),
            f"{sum(result['status'] != 'ok' for _, result in pairs) / len(pairs):.1%}",
            compared(len(pairs) / seconds, SENTENCES_A_SECOND, ".0f"),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or SETS)
