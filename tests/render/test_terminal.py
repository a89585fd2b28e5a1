import pytest

from semparse.render import paint, printable
from semparse.render.terminal import columns


@pytest.mark.parametrize("role", ["label", "word", "meaning", "faint", "true", "false", "undefined", "error"])
def test_paint_only_in_colour(role):
    assert paint("x", role, False) == "x"
    assert paint("x", role, True).startswith("\x1b[")
    assert paint("x", role, True).endswith("mx\x1b[0m")


def test_printable_drops_controls_and_keeps_joiners():
    assert printable("a\x1b[2J\x9b\u202e\udc80\nb") == "a?[2J??? b"
    assert printable("a\u200cb") == "a\u200cb"


@pytest.mark.parametrize(
    ("text", "width"), [("dog", 3), ("λx.∀", 4), ("犬", 2), ("e\u0301", 1), ("\u1112\u1161\u11ab", 2)]
)
def test_columns(text, width):
    assert columns(text) == width
