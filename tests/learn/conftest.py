import subprocess
import sys
from pathlib import Path

import pytest

TREEBANK = """\
*x* A header, as the Penn Treebank has. *x*
( (S (NP-SBJ-1 (DT The) (NN dog))
     (VP (VBD barked)
         (S (NP-SBJ (-NONE- *-1))))
     (. .)) )

((S (NP-SBJ=2 (PRP$ its) (NN owner)) (, ,) (VP (VBD chased) (NP (DT a) (JJ big) (NN cat))) (. .)))
((NP (DT a) (NN cat) (PRN (-LRB- -LRB-) (NN 6'2") (-RRB- -RRB-)) ('' '')))
"""


@pytest.fixture
def treebank():
    return TREEBANK


@pytest.fixture
def cli(tmp_path):
    """Runs the command line in a scratch folder, after writing some files there."""

    def run(command, files=(), env=None):
        for name, text in dict(files).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        program = [sys.executable, Path(__file__).parents[2] / "cli.py", *command.split()]
        return subprocess.run(program, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8", check=False)

    return run
