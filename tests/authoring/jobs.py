"""What `test_processes` has a process do."""

import os
import re

from semparse import SemparseError, limits


def jobs():
    return job


def job(name, tell):
    tell("begun")
    print("a stray line", flush=True)
    match name:
        case "who":
            return os.getpid(), limits.WORDS.most
        case "refuse":
            raise SemparseError("no")
        case "spin":
            re.match(r"(a*)*b", "a" * 100)
        case "crash":
            os._exit(1)
    raise KeyError(name)
