"""A server on a project of its own, and a page of it in a browser.

The browser is Chromium, or the Firefox that SEMPARSE_FIREFOX names.
"""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

PROGRAM = [sys.executable, Path(__file__).parents[2] / "cli.py"]
FLAGS = [
    *["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"],
    *["--disable-software-rasterizer", "--js-flags=--no-maglev --no-turbofan"],  # a page is too brief to repay these
]
PATIENCE = 120  # seconds

MARKUP = "<img/src=x>"
GRAMMAR = 'S -> N V {$2($1)}\n%import words.cfg\n%test "rex barks"\n'
WORDS = f"N -> 'rex' {{rex}} | '{MARKUP}' {{tom}}\nV -> 'barks' {{\\x.bark(x)}}\n"
WORLD = "bark => {rex}\ncat => {tom}\n"
FILES = {"main.cfg": GRAMMAR, "words.cfg": WORDS, "main.val": WORLD}


@contextmanager
def launched():
    firefox, chromium = os.environ.get("SEMPARSE_FIREFOX"), shutil.which("chromium")
    if not firefox and not chromium:
        (pytest.fail if os.environ.get("SEMPARSE_NEEDS_BROWSER") else pytest.skip)("chromium is not installed")
    expect.set_options(timeout=1000 * PATIENCE)
    with sync_playwright() as playwright:
        if firefox:
            yield playwright.firefox.launch(channel="moz-firefox", executable_path=firefox)
        else:
            yield playwright.chromium.launch(executable_path=chromium, args=FLAGS)


def write(folder, files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


class Server:
    """Its drafts are in `state`."""

    def __init__(self, folder, state, *options):
        options = options or ("-g", "main.cfg", "-w", "main.val")
        command = [*PROGRAM, "serve", *options, "--port", "0", "--no-browser", "--timeout", "300"]
        environment = os.environ | {"XDG_STATE_HOME": str(state), "HOME": str(state)}
        self.folder, self.state = folder, state
        self._process = subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True)
        self.address = self._process.stdout.readline().strip()
        self.root = self.address.partition("#")[0]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with self._process:
            self._process.terminate()

    def interrupt(self):
        self._process.send_signal(signal.SIGINT)
        return self._process.wait(PATIENCE)


@contextmanager
def new_page(browser):
    """It must raise no error, break no policy, and ask no other machine."""
    faults, context = [], browser.new_context(viewport={"width": 1280, "height": 720})
    page = context.new_page()
    page.set_default_timeout(1000 * PATIENCE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda it: "Content Security" in it.text.replace("-", " ") and faults.append(it.text))
    page.on("request", lambda it: "//127.0.0.1:" in it.url or it.url.startswith("data:") or faults.append(it.url))
    page.on("dialog", lambda dialog: dialog.accept())
    try:
        yield page
    finally:
        context.close()
    assert faults == [], faults


def eventually(page, look, expected):
    end = time.monotonic() + PATIENCE
    while (found := look()) != expected and time.monotonic() < end:
        page.wait_for_timeout(50)
    assert found == expected, found


def editor(page, expression):
    return page.evaluate(f"((editor) => {expression})(globalThis.monaco?.editor.getEditors()[0])")


def expect_text(page, text):
    eventually(page, lambda: editor(page, "editor?.getValue()"), text)


def expect_values(page, *values):
    expect(page.locator("#sentence-view:not([aria-busy=true]) .value")).to_have_text(list(values))


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def open_file(page, label, text):
    """With the caret in it."""
    page.click(f"#sides [value={'world' if label.endswith('.val') else 'grammar'}]")
    page.select_option("#file", label=label)
    expect_text(page, text)
    editor(page, "editor.focus()")


def paste(page, text):
    editor(page, f"editor.trigger('keyboard', 'paste', {{text: {text!r}}})")


def replace_text(page, text):
    press(page, "Control+a")
    paste(page, text)


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.suggested_filename, download.value.path().read_bytes()
