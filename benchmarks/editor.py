"""How long an editor waits for `semparse lsp`: python -m benchmarks.editor

Questions are asked all the while that a check runs, and are to be answered within 0.1 s.
"""

import subprocess
import time
from statistics import median

from benchmarks.common import PROGRAM, corpora, timed
from semparse.files import BUNDLED
from tests.authoring.editor_client import Editor


def measure(top, path, marked, broken):
    text, uri, editor = path.read_text("utf-8", "replace"), path.as_uri(), Editor(path.parent)

    def checked(changed):
        editor.write(uri, changed)
        return editor.findings(uri)

    editor.write(uri, text)
    first, _ = timed(lambda: editor.ask("hover", uri, marked).contents)
    editor.findings(uri)
    syntax = median(timed(lambda n=n: checked(text + broken * n))[0] for n in range(1, 6))
    whole = median(timed(lambda n=n: checked(text + "\n" * n))[0] for n in range(1, 6))
    waits = {"hover": [], "completion": []}
    for n in range(5):
        editor.write(uri, text + "#" * n)
        while editor.published[uri].version != editor.versions[uri]:
            for method, times in waits.items():
                times.append(timed(lambda method=method: editor.ask(method, uri, marked))[0])
            time.sleep(0.02)
    editor.quit()
    command, _ = timed(lambda: subprocess.run([*PROGRAM, "check", top], capture_output=True), runs=2)
    print(f"{path.name}: first hover {first:.2f} s, a syntax fault {syntax:.2f} s, all findings {whole:.2f} s")
    print(f"  the command `check`: {command:.2f} s")
    for method, times in waits.items():
        verdict = "met" if max(times) <= 0.1 else "MISSED"
        print(f"  {method}: median {median(times) * 1000:.0f} ms, worst {max(times) * 1000:.0f} ms ({verdict})")


if __name__ == "__main__":
    measure("german", BUNDLED / "german.fcfg", "S -> N‸P", "\nS ->-> [")
    measure("english", BUNDLED / "english/verbs.ccg", "  Ve‸rb {", "\nx => (")
    large = corpora() / "nltk/large_grammars/commandtalk.cfg"
    measure(large, large, "%start S‸IGMA", "\nS ->-> [")
