"""What only a real process shows: its imports, pipes, signals, terminals and workers."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = [sys.executable, str(ROOT / "cli.py")]
SENTENCES = ["Every dog chased a cat", "Rex barkz", "Who bit John?", "The king is bald", "Rex bark"]
unix_only = pytest.mark.skipif(os.name != "posix", reason="needs Unix signals and terminals")


def run(*arguments, **options):
    return subprocess.run([*PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=100, **options)


@pytest.fixture
def batch(tmp_path):
    (tmp_path / "in.txt").write_text("\n".join(SENTENCES * 100))
    return "ask", "-w", "pets", "--json", "-i", str(tmp_path / "in.txt")


def test_a_small_job_imports_no_compiler():
    ran = run("parse", "Rex barks", "-g", "textbook.cfg", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    assert "bark(rex)" in ran.stdout
    assert "numba" not in ran.stderr and "numpy" not in ran.stderr


def test_output_depends_on_neither_cores_nor_hash_seed(batch):
    Path(batch[-1]).write_text("\n".join(SENTENCES * 20))
    one = run(*batch, env=os.environ | {"PYTHONHASHSEED": "1"})
    two = run(*batch, "-j", 2, env=os.environ | {"PYTHONHASHSEED": "2"})
    assert [json.loads(line)["sentence"] for line in one.stdout.splitlines()] == SENTENCES * 20
    assert (two.stdout, two.returncode) == (one.stdout, 1)


@unix_only
@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize("stop", ["pipe", "interrupt"])
def test_it_ends_quietly(batch, stop, jobs):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(
        [*PROGRAM, *batch, "-g", "textbook.cfg", "-j", jobs], start_new_session=True, **pipes
    ) as process:
        process.stdout.readline()
        if stop == "pipe":
            process.stdout.close()
        else:
            os.killpg(process.pid, signal.SIGINT)
            process.stdout.read()
        assert (process.stderr.read(), process.wait(30)) == (b"", 141 if stop == "pipe" else 130)


@unix_only
def test_a_terminal_gets_colour_and_a_progress_bar(tmp_path):
    import pty
    import termios

    (tmp_path / "in.txt").write_text("Rex barks\nTom barks\n")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    command = [*PROGRAM, "ask", "-g", "textbook.cfg", "-w", "pets", "-i", tmp_path / "in.txt"]
    subprocess.run(
        command, stdout=theirs, stderr=theirs, env=os.environ | {"TERM": "xterm", "NO_COLOR": ""}, check=True
    )
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert "\x1b[" in shown and "0/2" in shown and "bark(tom)" in shown


@unix_only
def test_a_cluster_loses_no_line_when_a_worker_is_killed(batch):
    from distributed import Client, LocalCluster

    batch = ("ask", "-g", "textbook.cfg", *batch[1:])  # which each new worker loads quickly
    Path(batch[-1]).write_text("\n".join(SENTENCES * 160))
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**settings) as cluster, Client(cluster) as client:
        workers = client.run(os.getpid)
        command = [*PROGRAM, *batch, "--scheduler", cluster.scheduler_address]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            lines = [process.stdout.readline() for _ in range(100)]
            os.kill(next(iter(workers.values())), signal.SIGKILL)
            lines += process.stdout
    assert "".join(lines) == run(*batch[:-2], *SENTENCES).stdout * 160


def test_the_kernel_compiles_once_and_says_so(tmp_path):
    (tmp_path / "g.cfg").write_text("S -> S S | 'a'")
    arguments = "parse", "a " * 200, "-g", tmp_path / "g.cfg", "--format", "brackets"
    first, second = (run(*arguments, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}) for _ in range(2))
    assert (first.stderr.count("compiling"), second.stderr.count("compiling")) == (1, 0)
    assert first.stdout == second.stdout != ""
    for file in tmp_path.rglob("*.nb?"):
        file.write_bytes(file.read_bytes()[:100])
    assert run(*arguments, env=os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}).stdout == first.stdout
