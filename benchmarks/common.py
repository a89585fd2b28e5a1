"""What the benchmarks share: finding the data, timing, and reporting against a target."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

PROGRAM = [sys.executable, Path(__file__).parents[1] / "cli.py"]
BASELINES = Path(__file__).with_name("baselines")


def corpora():
    """The folder of the data sets."""
    if not os.environ.get("SEMPARSE_CORPORA"):
        sys.exit("skipped: SEMPARSE_CORPORA is not set")
    return Path(os.environ["SEMPARSE_CORPORA"]).resolve()


def json_lines(name):
    return [json.loads(line) for line in (corpora() / name).read_text("utf-8").splitlines()]


def counted_sentences(name):
    text = (corpora() / f"nltk/large_grammars/{name}_sentences.txt").read_text("latin-1")
    return [(int(count), words.split()) for count, words in re.findall(r"^(\d+) *: *(.*)", text, re.MULTILINE)]


def timed(work, runs=1, clock=time.perf_counter):
    """The shortest time of some runs, and the last result."""
    times = []
    for _ in range(runs):
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def cpu(work, runs=1):
    """As `timed`, in CPU time, with that of any processes that the work runs."""
    return timed(work, runs, lambda: time.process_time() + sum(os.times()[2:4]))


def output(*command, **options):
    """A process's standard output. Python may keep its bytecode, as it does once installed."""
    environment = {k: v for k, v in os.environ.items() if k not in ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")}
    options.setdefault("check", True)
    return subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", env=environment, **options).stdout


class Cost(NamedTuple):
    seconds: float  # of the CPU
    megabytes: float
    status: int
    said: str  # the end of standard output and error together


def cost(arguments, folder, seconds=300, gigabytes=8):
    """Of one run of the program, under caps on time and address space. Needs Unix."""
    import resource

    def cap():
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
        resource.setrlimit(resource.RLIMIT_AS, (gigabytes << 30, gigabytes << 30))

    with TemporaryFile() as said:
        streams = {"stdin": subprocess.DEVNULL, "stdout": said, "stderr": said}
        process = subprocess.Popen([*PROGRAM, *map(str, arguments)], cwd=folder, preexec_fn=cap, **streams)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        said.seek(max(0, said.tell() - 2000))
        end = said.read().decode(errors="replace")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, process.returncode, end)


def against(target, met):
    return f"(target {target}, {'met' if met else 'MISSED'})"


def report(work, ours, theirs, peer, target):
    verdict = against(f"{target}×", theirs / ours >= target)
    print(f"{work}: {ours:.4g} s, {peer} {theirs:.4g} s, {theirs / ours:.3g}× {verdict}", flush=True)


def main(*benchmarks):
    """Run those named on the command line, or all."""
    for benchmark in benchmarks:
        if benchmark.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            benchmark()
