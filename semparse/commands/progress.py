"""The progress bar of a batch, which only a terminal gets."""

from __future__ import annotations

import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from semparse.commands.inputs import read_inputs


@contextmanager
def progress(options: Namespace) -> Iterator[Callable[[bool], AbstractContextManager[None]]]:
    """Gives a context to print each result in. Its argument says whether that printing reaches the terminal."""
    typed = options.input == "-" and sys.stdin.isatty()
    if options.input is None or typed or not sys.stderr.isatty():
        yield lambda _: nullcontext()
        return
    from tqdm import tqdm

    total = sum(1 for _ in read_inputs(options)) if os.path.isfile(options.input) else None  # a pipe reads once
    with tqdm(total=total, unit=" inputs", leave=False, dynamic_ncols=True) as bar:

        def step(shows: bool) -> AbstractContextManager[None]:
            bar.update()
            return bar.external_write_mode() if shows else nullcontext()

        yield step
