import pytest

from semparse import load_world
from semparse.authoring.check.facts import MOST_FAULTS, faults_from
from semparse.errors import SourceError
from semparse.inference import read_axioms


@pytest.mark.parametrize(
    ("name", "text", "lines"),
    [
        ("w.val", "dog = {rex}\nok => {a}\n\nlike => {(a b)}\n%knds x", [1, 4, 5]),
        ("w.val", "dog => {\nrex fido,\ntom,\n}\ncat => {tom}\n", [2]),
        ("w.val", "dog => {rex\ncat => {tom}\nage => {a, (b, 1)}\n", [1, 3]),
        ("w.val", "dog => {rex} x\r\n# a = b\r\n%import gone.val\r\ncat {tom}\r\n", [1, 4]),
        ("w.val", "a = b\n" * 99, list(range(1, MOST_FAULTS + 1))),
        ("w.json", '{"a": [1,\nb = 2', [2]),
        ("a.ax", "all x.(dog(x) -> -> \n  animal(x))\n%import gone.ax\nall x.cat(x)\ndog(x)\n", [1, 5]),
        ("a.ax", "%same a\n%opposite a, b, c", [1, 2]),
    ],
)
def test_each_broken_statement_is_one_fault(tmp_path, name, text, lines):
    (path := tmp_path / name).write_text(text, newline="")
    with pytest.raises(SourceError) as first:
        read_axioms([path]) if name.endswith(".ax") else load_world(path)
    assert [fault.line for fault in faults_from(first.value)] == lines
