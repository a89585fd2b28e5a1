import os
import subprocess
import sys
from pathlib import Path


def test_the_wheel_works_in_a_folder_with_its_own_cli_and_grammars(tmp_path):
    site, home = tmp_path / "site", tmp_path / "home"
    install = ["pip", "install", "--no-deps", "--no-build-isolation", "--no-index", "--target", site]
    subprocess.run([sys.executable, "-m", *install, Path(__file__).parents[1]], check=True, capture_output=True)
    (home / "grammars").mkdir(parents=True)
    (home / "grammars" / "english.ccg").write_text("not a grammar")
    (home / "cli.py").write_text("raise SystemExit('the wrong program')")
    program = next(site.glob("bin/semparse*"))
    environment = os.environ | {"PYTHONPATH": str(site)}
    ran = subprocess.run(
        [program, "ask", "Who bit John?", "-w", "pets"], cwd=home, env=environment, capture_output=True
    )
    assert (ran.stdout.split()[0], ran.stderr) == (b"rex", b"")
    assert not (site / "cli.py").exists() and not (site / "grammars").exists()
