"""The page in Chromium, as a user goes through it. It is one test, so that it takes one browser and one server."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect, sync_playwright

PROGRAM = [sys.executable, Path(__file__).parents[2] / "cli.py"]
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
MARKUP = "<img/src=x>"
GRAMMAR = 'S -> N V {$2($1)}\n%import words.cfg\n%test "rex barks"\n'
WORDS = f"N -> 'rex' {{rex}} | '{MARKUP}' {{tom}}\nV -> 'barks' {{\\x.bark(x)}}\n"


@pytest.fixture
def server(tmp_path):
    if not shutil.which("chromium"):
        (pytest.fail if os.environ.get("SEMPARSE_NEEDS_BROWSER") else pytest.skip)("chromium is not installed")
    files = {"main.cfg": GRAMMAR, "words.cfg": WORDS, "main.val": "bark => {rex}\ncat => {tom}\n", "secret.cfg": ""}
    files["signal.py"] = "raise SystemExit('not the module')"
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    command = [*PROGRAM, "serve", "-g", "main.cfg", "-w", "main.val", "--port", "0", "--no-browser", "--timeout", "300"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as process:
        yield process
        process.terminate()
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_the_page(server, tmp_path):
    address, faults, requests = server.stdout.readline().strip(), [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        expect.set_options(timeout=120_000)
        page.set_default_timeout(120_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
        page.on("request", lambda request: requests.append(request.url))
        root = address.partition("#")[0]
        page.goto(root)
        expect(page.locator("#alert")).to_contain_text("with its key")
        page.goto(address)
        typing_by_keys(page)
        editing(page)
        assert page.url == root
        other_files_are_out_of_reach(page, tmp_path)
        an_example(page)
        a_late_question_is_withdrawn(page)
        page.select_option("#example", index=0)
        edits_last(page, server)
    assert faults == [] and all(url.startswith(root) for url in requests)


def saved(page, action):
    with page.expect_download() as download:
        action()
    return download.value.suggested_filename, download.value.path().read_text("utf-8")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def typing_by_keys(page):
    expect(page.locator(".value")).to_have_text("true")  # of the grammar's own test sentence
    press(page, "Control+a", "Delete")
    expect(page.locator("#words li")).to_have_text(["rex", MARKUP])
    press(page, "ArrowDown", "ArrowDown", "Enter")
    expect(page.locator("#words li")).to_have_text(["barks"])
    expect(page.locator("#problem")).to_contain_text("No parse")
    press(page, "ArrowDown", "Enter")
    expect(page.locator(".value")).to_have_text("false")
    expect(page.locator("#figure")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def editing(page):
    press(page, "Alt+w")
    expect(page.locator("textarea")).to_have_value("bark => {rex}\ncat => {tom}\n")
    page.fill("textarea", "bark => {rex, tom}")
    expect(page.locator(".value")).to_have_text("true")
    press(page, "Alt+g")
    expect(page.locator("textarea")).to_have_value(GRAMMAR)
    page.select_option("#file", label="words.cfg")
    expect(page.locator("textarea")).to_have_value(WORDS)
    page.fill("textarea", WORDS + "V -> [")
    expect(page.locator("#problem")).to_contain_text("words.cfg:3")
    press(page, "Alt+w", "Escape", "F8")
    expect(page.locator(".line.error .number")).to_have_text("3")
    expect(page.locator("textarea")).to_be_focused()
    press(page, "End", "Backspace")
    page.keyboard.insert_text("Missing {$1}")
    expect(page.locator("#findings li").first).to_contain_text("Missing")


def other_files_are_out_of_reach(page, folder):
    ask = """async (text) => {
        const { ask } = await import("./server.js");
        return await ask("file", { example: document.querySelector("#example").value, text }) ?? "refused";
    }"""
    assert page.evaluate(ask, str(folder / "secret.cfg")) == "refused"
    assert page.evaluate(ask, str(folder / "main.cfg")) == {"text": GRAMMAR}


def an_example(page):
    page.select_option("#example", label="Quantifier scope (CFG)")
    expect(page.locator(".value")).to_have_text(["true", "false"])
    press(page, "Escape", "Tab", "Tab", "ArrowRight")
    expect(page.locator(".card").nth(1)).to_be_checked()
    press(page, "Alt+c")
    expect(page.locator("#figure")).to_contain_text("S/NP")
    page.press("#figure", "ArrowRight")
    expect(page.locator("#caption")).to_contain_text('0–5 "every dog chased a cat"')
    press(page, "Alt+m")
    expect(page.locator("#relations :checked")).to_have_value("chase")
    page.check("#relations [value=bite]")
    expect(page.locator("#figure polygon")).to_have_count(3)
    name, svg = saved(page, lambda: page.press("#export", "Enter"))
    assert name == "Every-dog-chased-a-cat-world.svg" and ElementTree.fromstring(svg).tag.endswith("svg")
    assert page.evaluate("document.body.scrollHeight <= innerHeight && document.body.scrollWidth <= innerWidth")


def a_late_question_is_withdrawn(page):
    page.route("**/api/read", lambda route: None, times=1)  # which holds it up
    with page.expect_request("**/api/read") as asked:
        page.fill("#sentence", "Rex barks")
    with page.expect_event("requestfailed", lambda request: request == asked.value):  # so it can have no answer
        page.fill("#sentence", "The king sleeps")
    expect(page.locator(".value")).to_have_text(["neither true nor false"])
    expect(page.locator(".card")).to_contain_text("presupposes")


def edits_last(page, server):
    page.reload()
    expect(page.locator("#sentence")).to_have_value(f"{MARKUP} barks ")
    expect(page.locator(".value")).to_have_text("true")
    page.select_option("#file", label="● words.cfg")
    expect(page.locator("textarea")).to_have_value(WORDS + "V -> Missing {$1}")
    press(page, "Alt+w")
    expect(page.locator("textarea")).to_have_value("bark => {rex, tom}")
    page.once("dialog", lambda dialog: dialog.accept())
    page.click("#revert")
    expect(page.locator(".value")).to_have_text("false")
    server.send_signal(signal.SIGINT)
    assert server.wait(120) == 130
    page.fill("textarea", "# unsent")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    assert saved(page, lambda: press(page, "Control+s")) == ("main.val", "# unsent")
