"""Runs each case of `benchmarks.scaling` under two hash seeds, and a batch also with `-j 2`. All must be the same."""

import os
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import PROGRAM
from benchmarks.scaling import chosen


def results(arguments, folder, seed):
    """All that a run prints and writes."""
    given = set(folder.iterdir())
    environment = os.environ | {"PYTHONHASHSEED": str(seed)}
    ran = subprocess.run([*PROGRAM, *arguments], cwd=folder, env=environment, capture_output=True)
    written = {path: path.read_bytes() for path in set(folder.iterdir()) - given}
    for path in written:
        path.unlink()
    return ran.returncode, ran.stdout, written


if __name__ == "__main__":
    for name, case in chosen().items():
        with TemporaryDirectory() as folder:
            arguments = case(Path(folder), 1)
            cores = ["-j", "2"] * ("-i" in arguments and arguments[0] != "talk")
            same = results(arguments, Path(folder), 1) == results([*arguments, *cores], Path(folder), 2)
        print(f"{name}: {'the same' if same else 'DIFFERENT'}", flush=True)
