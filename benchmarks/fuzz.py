"""Coverage-guided fuzzing of a reader, with atheris: python -m benchmarks.fuzz READER --seconds N

A reader may refuse its input with a `SemparseError`. Any other exception is a find, and so is a long run. Each distinct
find is printed with its input, and sets the exit status.

`fuzz_grammars`, `fuzz_data` and `fuzz_models` each have `READERS`, which maps a name to a function, a file name and
some seed inputs (text or bytes). The function gets a file of that name, and can read no other but bundled ones.
"""

import argparse
import os
import re
import signal
import sys
import tempfile
import time
import traceback
from pathlib import Path

HANG = 10  # seconds of CPU time, in instrumented code that is several times slower
LIMITS = {"nesting": 1_000, "steps": 20_000, "edges": 20_000, "categories": 500, "derivations": 300, "features": 200}
ODD = [*"\r\t\0\u00a0\u200b\u2028\ufeff’“²٣İß", "\\\n", "1e308", "1e-320"]
ODD += ["0", "9" * 400, "9" * 5_000, " " * 2_000, "(" * 200, "''", '""']


class Hang(BaseException):
    pass


def hang(*_):
    raise Hang


def encoded(seed):
    return seed if isinstance(seed, bytes) else seed.encode()


def libfuzzer_options(seeds, folder):
    """Regular expressions give no coverage to steer by, so the seeds' own tokens make a dictionary."""
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate([*seeds, *[seeds[0] + encoded(each) for each in ODD]]):
        (corpus / str(number)).write_bytes(seed)
    tokens = {token for seed in seeds for token in re.findall(rb"%?\w+|[^\w\s]+", seed)} | set(map(encoded, ODD))
    lines = ['"' + "".join(f"\\x{byte:02x}" for byte in token[:64]) + '"' for token in sorted(tokens)]
    (folder / "tokens").write_text("\n".join(lines))
    return [str(corpus), f"-dict={folder}/tokens", f"-artifact_prefix={folder}/", "-verbosity=0", "-rss_limit_mb=4096"]


def fault(read, path):
    """The exception that should not have been, if there is one."""
    from semparse.errors import SemparseError
    from semparse.files import confined
    from semparse.limits import with_limits

    signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
    try:
        with confined([path]), with_limits(**LIMITS):
            read(path)
    except SemparseError as error:
        str(error)
    except (Exception, Hang) as error:
        return error
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
    return None


def fuzz(atheris, name, reader, seconds):
    read, file_name, seeds = reader
    folder, finds, runs = tempfile.TemporaryDirectory(), set(), 0
    path, deadline = Path(folder.name, file_name), time.monotonic() + seconds

    def run(data):
        nonlocal runs
        runs += 1
        path.write_bytes(data)
        if error := fault(read, path):
            frames = traceback.extract_tb(error.__traceback__)
            if (key := (type(error), frames[-1].filename, frames[-1].lineno)) not in finds:
                finds.add(key)
                print(f"{name}: {error!r:.200} on {data!r}\n{''.join(traceback.format_list(frames[-4:]))}", flush=True)
        if time.monotonic() > deadline:
            print(f"{name}: {runs:,} inputs, {len(finds)} finds", flush=True)
            folder.cleanup()
            os._exit(bool(finds))  # libFuzzer never returns

    signal.signal(signal.SIGVTALRM, hang)
    atheris.Setup([sys.argv[0], *libfuzzer_options(list(map(encoded, seeds)), Path(folder.name))], run)
    atheris.Fuzz()


def main():
    import atheris

    folder = Path(__file__).parents[1] / "semparse/chart/kernel"
    kernel = [f"semparse.chart.kernel.{path.stem}" for path in folder.glob("*.py")]
    # Numba cannot compile instrumented code. Modules that are imported late need the hook too, so it stays on.
    with atheris.instrument_imports(include=["semparse", "pragmatics"], exclude=kernel):
        from benchmarks import fuzz_data, fuzz_grammars, fuzz_models

        readers = fuzz_grammars.READERS | fuzz_data.READERS | fuzz_models.READERS
        parser = argparse.ArgumentParser("python -m benchmarks.fuzz")
        parser.add_argument("reader", choices=readers)
        parser.add_argument("--seconds", type=float, default=60)
        options = parser.parse_args()
        fuzz(atheris, options.reader, readers[options.reader], options.seconds)


if __name__ == "__main__":
    main()
