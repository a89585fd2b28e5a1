"""The page in a browser, as a user goes through it. There are few tests, since each loads the editor anew."""

import json
import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from xml.etree import ElementTree

from playwright.sync_api import expect

from semparse.files import BUNDLED
from tests.playground.browser import (
    FILES,
    GRAMMAR,
    MARKUP,
    WORDS,
    WORLD,
    Server,
    downloaded,
    editor,
    eventually,
    expect_text,
    expect_values,
    new_page,
    open_file,
    paste,
    press,
    replace_text,
    write,
)


def test_writing_a_grammar_and_then_teaching(page, server):
    page.goto(server.root)
    expect(page.locator("#alert")).to_contain_text("with its key")
    page.goto(server.address)
    typing_by_keys(page)
    assert page.url == server.root
    findings(page)
    assistance(page)
    other_files_are_out_of_reach(page, write(server.folder, {"secret.cfg": ""}))
    assert all((server.folder / name).read_text() == text for name, text in FILES.items())
    teaching_with_the_examples(page)


def typing_by_keys(page):
    expect_values(page, "true")  # of the grammar's own test sentence
    press(page, "Control+a", "Delete")
    expect(page.locator("#words li")).to_have_text(["rex", MARKUP])
    press(page, "ArrowDown", "ArrowDown", "Enter")
    expect(page.locator("#words li")).to_have_text(["barks"])
    expect(page.locator(".problem:visible")).to_contain_text("No parse")
    press(page, "ArrowDown", "Enter")
    expect_values(page, "false")
    expect(page.locator("#figure")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)


def findings(page):
    open_file(page, "words.cfg", WORDS)
    replace_text(page, WORDS + "\n" * 60 + "V -> [")
    expect(page.locator(".problem:visible")).to_contain_text("words.cfg:63")
    expect(page.locator("#findings li")).to_have_count(1)
    caret_shows = "editor.getScrolledVisiblePosition(editor.getPosition()).top + 10 < editor.getLayoutInfo().height"
    eventually(page, lambda: editor(page, caret_shows), True)
    press(page, "Alt+w")
    expect_text(page, WORLD)
    press(page, "Escape", "F8")
    expect(page.locator("#editor .squiggly-error")).to_have_count(1)
    assert editor(page, "[editor.hasTextFocus(), editor.getPosition().lineNumber]") == [True, 63]
    page.click("#revert")
    expect_text(page, WORDS)
    expect(page.locator("#tally")).to_have_text("✓ No findings")


def assistance(page):
    press(page, "Control+End")
    page.keyboard.type("V -> 'x' {\\lambda x.\\forall y.p")
    expect_text(page, WORDS + (line := "V -> 'x' {λx.∀y.p}"))
    press(page, "Control+Slash")
    expect_text(page, f"{WORDS}# {line}")
    press(page, "End", "Enter")
    page.keyboard.type("%sta")
    expect(page.locator(".suggest-widget .focused")).to_contain_text("start")
    press(page, "Tab")
    expect_text(page, f"{WORDS}# {line}\n%start")
    press(page, "Control+Home")
    editor(page, "editor.trigger('test', 'editor.action.showHover')")
    expect(page.locator(".monaco-hover:visible")).to_contain_text(f"N -> '{MARKUP}'")
    expect(page.locator("main img")).to_have_count(0)
    indent_and_brackets(page)
    press(page, "Control+h")
    expect(page.locator(".find-widget.replaceToggled")).to_be_visible()


def indent_and_brackets(page):
    replace_text(page, '%test "x"')
    for key in "Enter", "(", "1":
        # Monaco neither indents nor closes brackets on a line that it has not yet coloured.
        editor(page, "monaco.editor.colorizeModelLine(editor.getModel(), editor.getPosition().lineNumber)")
        press(page, key)
    expect_text(page, '%test "x"\n  (1)')
    expect(page.locator("#editor .bracket-match")).to_have_count(2)
    press(page, "Home", "Tab")
    expect_text(page, '%test "x"\n    (1)')


def other_files_are_out_of_reach(page, folder):
    ask = """async (path) => {
        const { ask } = await import("./server.js");
        return (await ask("file", { example: document.querySelector("#example").value, path }))?.text ?? "refused";
    }"""
    assert page.evaluate(ask, str(folder / "secret.cfg")) == "refused"
    assert page.evaluate(ask, str(folder / "main.cfg")) == GRAMMAR


def teaching_with_the_examples(page):
    page.select_option("#example", label="Quantifier scope (CFG)")
    readings_and_their_witnesses(page)
    a_late_question_is_withdrawn(page)
    other_views(page)
    cards_stack_on_a_narrow_window(page)
    page.select_option("#example", label="Ambiguous attachment (PCFG)")
    trees_and_the_chart(page)


def readings_and_their_witnesses(page):
    expect_values(page, "true", "false")
    assert page.locator("#figure text[font-size='15']").first.bounding_box()["height"] >= 14
    press(page, "Alt+m")
    expect(page.locator("#figure polyline[stroke-width='4']")).to_have_count(2)
    press(page, "Escape", "Tab", "Tab", "ArrowRight")
    expect(page.locator(".card").nth(1)).to_be_checked()
    expect(page.locator("#figure polyline[stroke-dasharray]")).to_have_count(2)
    eventually(page, lambda: page.locator("#figure").evaluate("(it) => it.scrollWidth <= it.clientWidth"), True)
    expect(page.locator("#relations :checked")).to_have_value("chase")
    page.check("#relations [value=bite]")
    expect(page.locator("#figure polygon")).to_have_count(5)
    name, svg = downloaded(page, lambda: page.press("#export", "Enter"))
    assert name == "Every-dog-chased-a-cat-world.svg" and ElementTree.fromstring(svg).tag.endswith("svg")
    page.click("#views [value=steps]")
    expect(page.locator("#figure mark").first).to_contain_text("(λx.dog(x))")
    assert page.evaluate("document.body.scrollHeight <= innerHeight && document.body.scrollWidth <= innerWidth")


def a_late_question_is_withdrawn(page):
    hold_up = """() => {
        const usual = fetch;
        fetch = (url, options) => {
            if (url !== "api/read") return usual(url, options);
            [fetch, globalThis.held] = [usual, options.signal];
            return new Promise(() => {});
        };
    }"""
    page.evaluate(hold_up)
    page.fill("#sentence", "Rex barks")
    expect(page.locator("#outcome")).to_have_css("opacity", "0.45")
    page.fill("#sentence", "The king sleeps")
    assert page.evaluate("held.aborted")  # so it can have no answer
    expect_values(page, "neither true nor false")
    expect(page.locator(".card")).to_contain_text("presupposes")


def other_views(page):
    page.click("#jobs [value=entailment]")
    expect(page.locator(".proof")).to_contain_text("by premise 1, premise 2")
    page.fill("#hypothesis", "Every dog barks")
    expect(page.locator(".countermodels svg")).to_have_count(2)
    page.click("#jobs [value=conversation]")
    page.keyboard.type("Does Rex bark?\n")
    expect(page.locator(".reply > span")).to_have_text("yes", ignore_case=True)
    page.click("#take-back")
    expect(page.locator("#utterance")).to_have_value("Does Rex bark?")
    expect(page.locator(".reply")).to_have_count(0)
    page.click("#jobs [value=formula]")
    press(page, "Control+a")
    page.keyboard.type("\\exists x.(cat(x) \\land purr(x))")
    expect(page.locator("#normal-form")).to_contain_text("true ∃x.(cat(x) ∧ purr(x))")
    expect(page.locator("#realised")).to_contain_text("cat purrs")
    open_file(page, "pets.val", (BUNDLED / "pets.val").read_text())
    paste(page, "= ")
    expect(page.locator("#normal-form")).to_contain_text("no value: pets.val:1")
    page.click("#revert")
    page.click("#jobs [value=sentence]")


def cards_stack_on_a_narrow_window(page):
    page.set_viewport_size({"width": 400, "height": 720})
    page.fill("#sentence", "Every dog chased a cat")
    expect_values(page, "true", "false")
    first, second = (card.bounding_box() for card in page.locator(".card").all())
    assert second["y"] >= first["y"] + first["height"] and page.evaluate("document.body.scrollWidth <= innerWidth")
    page.set_viewport_size({"width": 1280, "height": 720})


def trees_and_the_chart(page):
    press(page, "Alt+t")
    page.check("#paired")
    expect(page.locator("figcaption")).to_have_text(["Tree 1 · p = 0.000181 (60%)", "Tree 2 · p = 0.000121 (40%)"])
    centre = "(it) => (it.scrollLeft + it.clientWidth / 2) / it.scrollWidth"
    before = page.locator("#figure").evaluate(centre)
    for _ in range(4):
        page.press("#figure", "+")
    assert abs(page.locator("#figure").evaluate(centre) - before) < 0.01
    press(page, "Alt+c")
    for span in "0–1", "1–2":
        page.click("#forward")
        expect(page.locator("#cell h2")).to_contain_text(span)
    for _ in range(3):
        page.press("#figure", "ArrowLeft")
    expect(page.locator("#cell li")).to_have_text(["← VP1–4 PP4–7 0.000907", "← V1–2 NP2–7 0.000605"])


def test_a_link_opens_on_an_analysts_own_server(browser, page, server, tmp_path):
    page.goto(server.address)
    open_file(page, "main.val", WORLD)
    replace_text(page, "bark => {tom}\ndog => {rex}")
    page.fill("#sentence", f"{MARKUP} barks")
    page.click("#show-link")
    expect(page.locator("#link")).to_be_visible()
    link = with_omitted(page.input_value("#link-address"), f"{MARKUP}.csv")
    files = {"main.cfg": "theirs", "pets.csv": f"name,kind,age\nrex,dog,3\ntom,{MARKUP},4\nfido,dog,5\n"}
    with (
        Server(write(tmp_path / "data", files), tmp_path / "state", "-w", "pets.csv") as other,
        new_page(browser) as theirs,
    ):
        theirs.goto(other.address)
        asking_tables(theirs)
        theirs.click("#show-link")
        expect(theirs.locator("#link-note")).to_contain_text("pets.csv")
        theirs.fill("#follow input", link)
        theirs.press("#follow input", "Enter")
        expect(theirs.locator("#example :checked")).to_have_text("Link: main.cfg with main.val")
        expect(theirs.locator("#sentence")).to_have_value(f"{MARKUP} barks")
        expect_values(theirs, "true")
        expect(theirs.locator("#alert")).to_contain_text(f"This link lacks {MARKUP}.csv")
        assert not (tmp_path / "state").exists()
        open_file(theirs, "main.cfg", GRAMMAR)
        paste(theirs, "# theirs\n")
        assert downloaded(theirs, lambda: press(theirs, "Control+s"))[1].decode() == "# theirs\n" + GRAMMAR
    assert {path.name: path.read_text() for path in other.folder.iterdir()} == files


def with_omitted(link, table):
    """As it would be if the sender's world had a table."""
    address, _, packed = link.partition("#link=")
    held = json.loads(zlib.decompress(urlsafe_b64decode(packed + "==")))
    assert held["omitted"] == []
    return (
        f"{address}#link={urlsafe_b64encode(zlib.compress(json.dumps(held | {'omitted': [table]}).encode())).decode()}"
    )


def asking_tables(page):
    expect(page.locator("#jobs [aria-pressed=true]")).to_have_text("Query")
    expect(page.locator("#tables")).to_contain_text("fido")
    page.fill("#sentence", "What is the average age of each kind?")
    expect(page.locator("#answer td")).to_have_text([MARKUP, "4", "dog", "4"])
    expect(page.locator("#answer svg")).to_contain_text(MARKUP)
    expect(page.locator("#sql")).to_contain_text("GROUP BY")
    expect(page.locator("#support tbody tr")).to_have_count(3)
    expect(page.locator("main img")).to_have_count(0)
