import pytest

from semparse import SemparseError, load_grammar, load_world
from semparse.authoring.testing import Suite
from semparse.files import BUNDLED, confined, files_read, last_change, read_text, unsaved, write_whole
from semparse.inference import read_axioms

RULE = "S -> 'a' {p}\n"


def axioms(path):
    return read_axioms([path])


# Each way in which a file names another: the file, its text, the other's suffix and text, and how to load it.
NAMINGS = [
    ("main.cfg", RULE + "%import {}", ".cfg", "S -> 'b'", load_grammar),
    ("main.cfg", RULE + "%axioms {}", ".ax", "", load_grammar),
    ("main.cfg", RULE + '%test "a"\n  in {}: true', ".val", "p => true", Suite),
    ("main.ax", "%import {}", ".ax", "# none", axioms),
    ("main.val", "%import {}", ".val", "dog => {rex}", load_world),
    ("main.val", "%import {}", ".json", '{"dog": ["rex"]}', load_world),
    ("main.val", "%import {}", ".csv", "name,age\nrex,3\n", load_world),
]


def refusal(load, path):
    with confined([path]), pytest.raises(SemparseError) as caught:
        load(path)
    return str(caught.value)


@pytest.mark.parametrize(("name", "text", "suffix", "other", "load"), NAMINGS)
def test_a_file_out_of_bounds_is_refused_alike_whether_or_not_it_is_there(tmp_path, name, text, suffix, other, load):
    main, secret = tmp_path / name, tmp_path / f"secret{suffix}"
    main.write_text(text.replace("{}", secret.name))
    absent = refusal(load, main)
    secret.write_text(other)
    assert refusal(load, main) == absent and "started with" in absent
    with files_read() as files:
        load(main)
    with confined(files):
        load(main)


@pytest.mark.parametrize(
    "name", ["secret", "secret.db", "secret/../other.val", f"secret/{'../' * 40}{BUNDLED}/pets.val"]
)
def test_no_path_tells_whether_a_folder_is_there(tmp_path, name):
    main, other = tmp_path / "main.val", tmp_path / "other.val"
    main.write_text(f"%import {name}")
    other.write_text("dog => {rex}")

    def message():
        with confined([main, other]), pytest.raises(SemparseError, match="started with") as caught:
            load_world(main)
        return str(caught.value)

    absent = message()
    (folder := tmp_path / name.partition("/")[0]).mkdir()
    (folder / "people.csv").write_text("name\nAda\n")
    assert message() == absent


def test_links_lead_only_where_they_led_at_the_start(tmp_path):
    (tmp_path / "real").mkdir()
    (tmp_path / "link").symlink_to(tmp_path / "real")
    main, alias, secret = tmp_path / "link/main.cfg", tmp_path / "alias.cfg", tmp_path / "secret.cfg"
    main.write_text(RULE)
    secret.write_text("secret")
    alias.symlink_to(main)
    with confined([main]):
        assert read_text(main) == read_text(tmp_path / "real/../real/main.cfg") == RULE
        main.unlink()
        main.symlink_to(secret)
        for path in (main, alias, BUNDLED / "../pyproject.toml", BUNDLED / "a\0b"):
            with pytest.raises(SemparseError, match="started with"):
                read_text(path)


def test_bundled_names_work_and_hints_name_no_other_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets").write_text("secret => {x}")
    (tmp_path / "mains.cfg").write_text(RULE)
    with confined([tmp_path / "main.cfg"]):
        assert load_world("pets").evaluate("dog(rex)")
        with pytest.raises(SemparseError, match=r"no grammar 'main\.cfg'") as caught:
            load_grammar("main.cfg")
    assert "mains" not in str(caught.value)


def test_unsaved_texts_stand_in_for_files_and_open_no_others(tmp_path):
    main, other = tmp_path / "main.cfg", tmp_path / "other.cfg"
    main.write_text(RULE)
    with unsaved({main: "S -> 'b'", other: RULE}), confined([main]):
        assert load_grammar(main).parse("b")
        with pytest.raises(SemparseError, match="started with"):
            read_text(other)
    assert load_grammar(main).parse("a")


def test_a_missing_import_is_noted_so_that_its_coming_is_seen(tmp_path):
    (main := tmp_path / "main.cfg").write_text("%import later.cfg")
    with files_read() as files, pytest.raises(SemparseError):
        load_grammar(main)
    assert files[tmp_path / "later.cfg"] is None and files[main]


def test_a_write_that_fails_leaves_the_file_as_it_was(tmp_path):
    write_whole(path := tmp_path / "out.txt", "old")
    with pytest.raises(UnicodeEncodeError):
        write_whole(path, "new\ud800")
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


@pytest.mark.parametrize("name", ["a\0.cfg", "\ud800.cfg"])
def test_a_name_that_no_file_can_have_has_no_last_change(tmp_path, name):
    assert last_change(tmp_path / name) is None
    with files_read() as files, pytest.raises(SemparseError, match="cannot open"):
        load_grammar(tmp_path / name)
    assert not files
