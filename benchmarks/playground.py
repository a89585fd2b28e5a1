"""How long the playground takes to answer, over HTTP, as its page asks."""

import json
import signal
import subprocess
from http.client import HTTPConnection
from statistics import median
from urllib.parse import urlsplit

from benchmarks.common import PROGRAM, timed


def main():
    with subprocess.Popen([*PROGRAM, "serve", "--port", "0", "--no-browser"], stdout=subprocess.PIPE, text=True) as run:
        try:
            measure(urlsplit(run.stdout.readline().strip()))
        finally:
            run.send_signal(signal.SIGINT)


def measure(address):
    connection = HTTPConnection(address.netloc)

    def ask(method, **question):
        connection.request("POST", f"/api/{method}", json.dumps(question), {"x-semparse-key": address.fragment})
        answer = json.load(connection.getresponse())
        assert "stopped" not in answer, answer
        return answer

    def ms(method, **question):
        return timed(lambda: ask(method, **question))[0] * 1000

    examples = ask("start")["examples"]
    for method in ("read", "suggest", "check"):  # until the workers have started
        ask(method, example=examples[1]["key"])
    print(f"{'ms':42}{'opening':>9}{'sentence':>9}{'key':>9}{'words':>9}{'edit':>9}{'check':>9}")
    for example in examples[0], examples[3], examples[5]:
        key, (first, *rest), path = example["key"], example["sentences"], example["files"]["grammar"][0]["path"]
        typed = [sentence[:end] for sentence in rest for end in range(1, len(sentence))]
        edits = {path: ask("file", example=key, path=path)["text"] + "\n"}
        figures = [
            ms("open", example=key) + ms("read", example=key, text=first),
            median(ms("read", example=key, text=text) for text in rest),
            median(ms("read", example=key, text=text) for text in typed),
            median(ms("suggest", example=key, text=text) for text in typed),
            ms("open", example=key, edits=edits) + ms("read", example=key, text=first, edits=edits),
            ms("check", example=key, edits=edits),
        ]
        print(f"{example['title']:42}" + "".join(f"{each:9.0f}" for each in figures))


if __name__ == "__main__":
    main()
