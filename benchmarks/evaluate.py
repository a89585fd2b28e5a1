"""Times four shapes of formula: at 100 entities beside NLTK, and at a million facts.

Run from the root of a checkout: python -m benchmarks.evaluate
"""

from collections.abc import Callable
from functools import partial
from time import perf_counter

import nltk
import numpy as np

from semparse.logic import read_formula
from semparse.world import evaluate, model_from_json

# In the world below, the universals are true and the existential is false, so nothing can stop early.
FORMULAS = {
    "∀∃": "all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))",
    "∀∃∃": "all x.(dog(x) -> exists y.exists z.(chase(x,y) & see(y,z) & dog(z)))",
    "∃∀": "exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))",
    "∀∀∀": "all x.all y.all z.((chase(x,y) & see(y,z)) -> -chase(x,z))",
}


def make_world(entities: int, degree: int) -> dict[str, list]:
    """Half are dogs and half cats. Each dog chases `degree` cats, and each cat sees as many dogs."""
    random, half = np.random.default_rng(0), entities // 2
    dogs, cats = ([f"{kind}{n}" for n in range(half)] for kind in ("dog", "cat"))

    def links(sources: list[str], targets: list[str]) -> list[tuple[str, str]]:
        return [(one, targets[n]) for one in sources for n in random.choice(half, degree, replace=False)]

    return {"dog": dogs, "cat": cats, "chase": links(dogs, cats), "see": links(cats, dogs)}


def timed(work: Callable[[], object], runs: int = 1) -> tuple[object, float]:
    """The result, and the best time in milliseconds."""
    times = []
    for _ in range(runs):
        start = perf_counter()
        result = work()
        times.append(perf_counter() - start)
    return result, 1000 * min(times)


def beside_nltk() -> None:
    world = make_world(100, 5)
    valuation = nltk.Valuation([(name, set(rows)) for name, rows in world.items()])
    peer, model = nltk.Model(valuation.domain, valuation), model_from_json(world)
    print("100 entities, 600 facts")
    for shape, text in FORMULAS.items():
        verdict, ours = timed(partial(evaluate, model, read_formula(text)), 20)
        formula = nltk.sem.Expression.fromstring(text)
        value, theirs = timed(partial(peer.satisfy, formula, nltk.Assignment(valuation.domain)))
        if verdict.value is not value:
            raise SystemExit(f"{text}: {verdict.value}, but NLTK says {value}")
        print(f"  {shape:4}{value!s:6}{ours:8.2f} ms   NLTK {theirs:8.1f} ms   {theirs / ours:7.0f}×")


def at_scale() -> None:
    model, loading = timed(partial(model_from_json, make_world(100_000, 9)))
    print(f"100,000 entities, 1,000,000 facts, built from decoded JSON in {loading:.0f} ms")
    for shape, text in FORMULAS.items():
        run = partial(evaluate, model, read_formula(text))
        (verdict, first), (_, again) = timed(run), timed(run, 3)
        print(f"  {shape:4}{verdict.value!s:6}{again:8.1f} ms   first run {first:6.1f} ms")


if __name__ == "__main__":
    beside_nltk()
    at_scale()
