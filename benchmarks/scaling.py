"""Times each command on an input of a usual size, and on ten times that. Arguments pick cases by how they begin."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import scaling_data, scaling_models, scaling_sentences
from benchmarks.common import cost

CASES = scaling_sentences.CASES | scaling_data.CASES | scaling_models.CASES
MOST_GROWTH = 12  # for ten times the input; exact parsing is allowed its cube


def chosen():
    return {name: case for name, case in CASES.items() if name.startswith(tuple(sys.argv[1:]) or "")}


def run(case, size):
    with TemporaryDirectory() as folder:
        return cost(case(Path(folder), size), folder)


if __name__ == "__main__":
    for name, case in chosen().items():
        small, large = run(case, 1), run(case, 10)
        growth = max(large.seconds / small.seconds, large.megabytes / small.megabytes)
        met = growth <= (1000 if "a long sentence" in name else MOST_GROWTH)
        fault = next((each for each in (small, large) if each.status not in (0, 1) or "Traceback" in each.said), None)
        verdict = f"FAILED, status {fault.status}: {fault.said[-300:]}" if fault else "met" if met else "MISSED"
        sizes = [f"{each.seconds:.2f} s, {each.megabytes:.0f} MB" for each in (small, large)]
        print(f"{name}: {' → '.join(sizes)} ({verdict})", flush=True)
