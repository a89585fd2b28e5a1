import asyncio
import os
import pickle
import re
from contextlib import closing

import pytest

from semparse import SemparseError, limits
from semparse.authoring.processes import Allowance, Process
from tests.authoring.jobs import jobs


def test_a_process_is_kept_through_faults_and_replaced_after_a_runaway_or_a_crash(tmp_path, monkeypatch, capfd):
    (tmp_path / "pickle.py").write_text("raise SystemExit('not the module')")
    monkeypatch.chdir(tmp_path)
    with limits.with_limits(words=7):
        process, news = Process(jobs, Allowance(300)), []

    def ask(job, seconds=300):
        process.allowance = Allowance(seconds)
        return asyncio.run(process.ask(job, news.append))

    with closing(process):
        first, words = ask("who")
        assert (first != os.getpid(), words, news) == (True, 7, ["begun"])
        for job, message in ("refuse", "^no$"), ("bug", "has a bug: KeyError"):
            with pytest.raises(SemparseError, match=message):
                ask(job)
        assert ask("who")[0] == first and "KeyError" in capfd.readouterr().err
        with pytest.raises(SemparseError, match=re.escape("stopped after 0.05 s")):
            ask("spin", 0.05)
        assert ask("who")[0] != first
        with pytest.raises(SemparseError, match="ended early"):
            ask("crash")


def test_a_process_ends_quietly_once_its_asker_has_gone(capfd):
    with closing(Process(jobs, Allowance(300))) as process:
        child = process.start()
        process._thread.submit(child.stdout.close).result()  # after the setting is sent
        child.stdin.write(pickle.dumps(("who", 300)))
        child.stdin.flush()
        assert (child.wait(300), capfd.readouterr().err) == (0, "")
