import subprocess
import sys
from pathlib import Path

import pytest

from semparse.errors import SemparseError
from semparse.render import FORMATS, draw
from semparse.tree import Tree


def test_unknown_format(cfg):
    with pytest.raises(SemparseError, match="did you mean 'latex'"):
        draw(cfg, "latx")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("combinator", [None, ">"])
def test_depth_is_no_limit(format, combinator):
    tree = "word"
    for _ in range(1100):
        tree = Tree("Z", (tree,), None, combinator)
    assert draw(tree, format).count("Z") == 1100


def test_a_deep_outline_numbers_its_levels():
    tree = "end"
    for _ in range(50):
        tree = Tree("S", ("a", tree))
    lines = draw(tree, width=40).splitlines()
    assert max(map(len, lines)) <= 40
    assert lines[-1].startswith("49…")
    assert lines[-1].endswith('└─ S  "a"  "end"')


def test_formats_are_imported_on_use():
    code = "import sys, semparse.render; print(*(m for m in sys.modules if 'semparse.render.' in m))"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=Path(__file__).parents[2], text=True)
    assert sorted(loaded.split()) == ["semparse.render.bracketed", "semparse.render.terminal"]
