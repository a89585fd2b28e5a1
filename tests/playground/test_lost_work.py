"""Each way in which the page could lose an edit, or give a value from the wrong text.

Loading the editor is most of the cost, so the ways share few pages.
"""

import json

from playwright.sync_api import expect

from semparse.playground.examples import EMPTY_WORLD
from tests.playground.browser import (
    FILES,
    GRAMMAR,
    WORDS,
    WORLD,
    Server,
    downloaded,
    eventually,
    expect_text,
    expect_values,
    open_file,
    paste,
    press,
    replace_text,
    write,
)

SILENT = "bark => {}\ncat => {tom, rex}\n"


def expect_kept(page):
    """No edit waits in the browser for the server to take it."""
    eventually(page, lambda: [key for key in page.evaluate("Object.keys(localStorage)") if key.startswith("edit")], [])


def test_editing_and_saving(page, server):
    page.goto(server.address)
    each_file_has_its_own_history(page)
    a_change_on_disk_under_an_edit_is_a_conflict(page, server)
    lines_that_are_not_edited_keep_their_bytes(page, server)
    page_down_scrolls_and_only_in_the_sentence_box_takes_a_sample(page)
    an_edited_import_can_be_reached_though_it_runs_away_or_is_renamed(page, server)


def each_file_has_its_own_history(page):
    open_file(page, "main.cfg", GRAMMAR)
    press(page, "Shift+ArrowDown", "Delete")
    expect_text(page, rest := GRAMMAR.partition("\n")[2])
    open_file(page, "main.val", WORLD)
    press(page, "Control+z")
    expect_text(page, WORLD)
    open_file(page, "● main.cfg", rest)
    press(page, "Control+z")
    expect_text(page, GRAMMAR)
    expect(page.locator(".edited")).to_have_count(0)


def a_change_on_disk_under_an_edit_is_a_conflict(page, server):
    path, theirs = server.folder / "main.val", "bark => {rex, tom}\n"
    open_file(page, "main.val", WORLD)
    replace_text(page, SILENT)
    open_file(page, "main.cfg", GRAMMAR)
    path.write_text(theirs)
    expect(page.locator("#conflicts")).to_contain_text("main.val has changed on disk")
    open_file(page, "● main.val", SILENT)
    press(page, "Control+s")
    expect(page.locator("#difference")).to_contain_text("bark => {rex, tom}")
    expect(page.locator("#difference")).to_contain_text("cat => {tom, rex}")
    assert path.read_text() == theirs
    page.click("#conflict [value=take]")
    expect_values(page, "true")
    open_file(page, "main.val", theirs)
    press(page, "Control+z")  # even that choice discards nothing
    expect_values(page, "false")
    path.write_text(WORLD)
    page.click("#save")
    page.click("#conflict [value=keep]")
    expect(page.locator("#conflicts")).to_be_empty()
    page.click("#save")
    expect(page.locator(".edited")).to_have_count(0)
    assert path.read_text() == SILENT


def an_edited_import_can_be_reached_though_it_runs_away_or_is_renamed(page, server):
    runaway = WORDS + "V[f=[l=?a, r=?b]] -> V[f=?a] V[f=?b]\nV[f=x] -> 'a'\n"
    open_file(page, "words.cfg", WORDS)
    replace_text(page, runaway)
    expect_kept(page)
    page.fill("#sentence", "rex " + "a " * 40)
    page.reload()
    expect(page.locator("#file > option")).to_have_text(["main.cfg", "● words.cfg"])
    open_file(page, "● words.cfg", runaway)
    expect(page.locator("#sentence-view")).to_have_attribute("aria-busy", "true")
    page.fill("#sentence", "rex barks")
    (server.folder / "words.cfg").rename(server.folder / "lexicon.cfg")
    (server.folder / "main.cfg").write_text(GRAMMAR.replace("words", "lexicon"))
    expect(page.locator("#conflicts")).to_contain_text("words.cfg is gone from disk")
    expect(page.locator("#file > option")).to_have_text(["main.cfg", "lexicon.cfg"])
    open_file(page, f"● {server.folder.name}/words.cfg", runaway)
    assert downloaded(page, lambda: page.click("#download")) == ("words.cfg", runaway.encode())


def lines_that_are_not_edited_keep_their_bytes(page, server):
    content = b"\xef\xbb\xbf# caf\xe9\r\n\r\nbark => {rex}\r\n\n# \xc3\xa9 \xff\rcat => {tom}"
    (path := server.folder / "main.val").write_bytes(content)
    page.click("#sides [value=world]")
    expect(page.locator("#editor")).to_contain_text("caf")
    assert downloaded(page, lambda: page.click("#download")) == ("main.val", content)
    page.click("#sides [value=world]")
    press(page, "Control+Home", "End")
    paste(page, "!\n# new")
    press(page, "Control+End")
    paste(page, " # é")
    edited = content.replace(b"caf\xe9", b"caf\xe9!\r\n# new") + " # é".encode()
    assert downloaded(page, lambda: page.click("#download"))[1] == edited
    page.click("#save")
    eventually(page, path.read_bytes, edited)


def page_down_scrolls_and_only_in_the_sentence_box_takes_a_sample(page):
    page.set_viewport_size({"width": 400, "height": 500})
    page.fill("#sentence", "rex")
    page.click("h1")
    press(page, "PageDown")
    eventually(page, lambda: page.evaluate("scrollY > 0"), True)
    expect(page.locator("#sentence")).to_have_value("rex")
    expect(page.locator("#samples")).to_be_visible()
    page.press("#sentence", "PageDown")
    expect(page.locator("#sentence")).to_have_value("rex barks")
    press(page, "Control+z")
    expect(page.locator("#sentence")).to_have_value("rex")
    page.set_viewport_size({"width": 1280, "height": 720})


def test_edits_outlast_the_port_and_each_grammar_has_its_own_world(page, server, tmp_path):
    with Server(server.folder, server.state, "-g", "main.cfg") as first:
        page.goto(first.address)
        open_file(page, "main.val", EMPTY_WORLD.read_text())
        replace_text(page, SILENT)
        expect_values(page, "false")
        open_file(page, "main.cfg", GRAMMAR)
        paste(page, "# mine\n")
        expect_kept(page)
        assert first.interrupt() == 130
        paste(page, "# unsent\n")
        expect(page.locator("#alert")).to_contain_text("stay only in this browser")
        assert downloaded(page, lambda: page.click("#download"))[1].decode() == "# mine\n# unsent\n" + GRAMMAR
    with Server(write(tmp_path, FILES), server.state, "-g", "main.cfg") as second:
        page.goto(second.address)
        expect(page.locator("#summary")).to_contain_text("the world is empty")
    store_as_the_first_release_did(page, server)
    page.goto(server.address)
    expect_text(page, "# mine\n" + GRAMMAR)
    those_edits_are_taken_over(page, server)
    assert (server.folder / "main.cfg").read_text() == GRAMMAR


def store_as_the_first_release_did(page, server):
    stamp = str((server.folder / "main.val").stat().st_mtime_ns)
    edits = {server.folder / "main.val": (SILENT, stamp), server.folder / "words.cfg": (WORDS + "# old\n", "1")}
    page.goto(server.root + "icon.svg")
    for path, (text, stamp) in edits.items():
        page.evaluate(
            "(it) => localStorage.setItem(...it)", [f"edit {path}", json.dumps({"text": text, "stamp": stamp})]
        )


def those_edits_are_taken_over(page, server):
    expect_values(page, "false")
    expect(page.locator("#conflicts li")).to_contain_text(["words.cfg has changed"])
    expect_kept(page)
    open_file(page, "● main.val", SILENT)
    press(page, "Control+s")
    eventually(page, (server.folder / "main.val").read_text, SILENT)
