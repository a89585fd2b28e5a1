"""Ctrl-C stops a proof at once, and leaves the prover fit for the next question. No countermodel stalls it."""

import os
import signal
import subprocess
import sys
import time
from itertools import combinations
from pathlib import Path

import pytest

from semparse import Reasoner
from semparse.inference import expressions as fol
from semparse.inference.chase import Chase
from semparse.inference.export import smt_assertions
from semparse.inference.grounding import elements
from semparse.inference.solver import SolverOptions, read_model, solve
from semparse.inference.structure import Undecided

ROOT = Path(__file__).parents[2]
ENDLESS = "(all x.exists y.R(x,y)) & (all x.-R(x,x)) & all x y z.(R(x,y) & R(y,z) -> R(x,z))"  # has no finite model
ENTAIL = [str(ROOT / "cli.py"), "entail", "--logic", "--timeout", "100", "--json", "-i", "in.jsonl"]
TALK = [str(ROOT / "cli.py"), "talk", "-g", "textbook.ccg", "--timeout", "100", "--axioms", "a.ax", "-i", "in.txt"]
API = f"import semparse; r = semparse.Reasoner(timeout=100); print(r.entails('p', 'p')); r.entail({ENDLESS!r}, 'p')"


@pytest.mark.skipif(os.name != "posix", reason="needs Unix signals")
@pytest.mark.parametrize(
    ("arguments", "status"), [(ENTAIL, 130), ([*ENTAIL, "-j", "2"], 130), (TALK, 130), (["-c", API], -signal.SIGINT)]
)
def test_a_signal_ends_a_long_proof(arguments, status, tmp_path):
    (tmp_path / "in.jsonl").write_text(f'{{"hypothesis": "p | -p"}}\n{{"hypothesis": "{ENDLESS}"}}\n')
    (tmp_path / "in.txt").write_text(":help\nRex barks\n")
    (tmp_path / "a.ax").write_text(ENDLESS)
    options = {"stdout": subprocess.PIPE, "cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(ROOT)}}
    with subprocess.Popen([sys.executable, "-u", *arguments], start_new_session=True, **options) as process:
        try:
            process.stdout.readline()  # the quick question is answered
            time.sleep(0.5)
            os.killpg(process.pid, signal.SIGINT)
            assert process.wait(10) == status
        finally:
            process.kill()


def test_an_interrupted_model_is_not_reused(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    reasoner = Reasoner()
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr(Chase, "build", interrupt)
        reasoner.consistent(["p & -p"])
    assert reasoner.consistent(["p & -p"]) is False


def test_reading_a_model_stops_at_its_deadline():
    relation, things = fol.FolSymbol("R", (fol.THING,) * 5, fol.BOOL), elements(fol.THING, 25)
    apart = [fol.negation(fol.relate("=", *pair)) for pair in combinations(things, 2)]
    formulas = [*apart, fol.quantified("forall", args := fol.variables("x", relation.args), relation(*args))]
    _, model = solve(smt_assertions(formulas), SolverOptions(10**8, 100))
    with pytest.raises(Undecided):  # it has ten million facts
        read_model(model, formulas, time.monotonic() + 0.1)


def test_a_world_with_a_huge_function_is_left_out():
    judgement = Reasoner().entail("P(f(a, b, c, d, e, g, h, i))", "q")
    assert (judgement.verdict, judgement.countermodels) == ("neutral", {})
