import pytest

from semparse.logic import read_formula
from semparse.logic.drs import drs_of
from semparse.render.boxes import draw_boxes


@pytest.mark.parametrize(
    ("connective", "sign", "latex"),
    [("->", "⇒", r"\Rightarrow"), ("<->", "⇔", r"\Leftrightarrow"), ("|", "∨", r"\lor")],
)
def test_a_connective_stands_between_its_boxes(connective, sign, latex):
    box = drs_of(read_formula(f"bark(rex) {connective} purr(tom)"))
    assert f"┤ {sign} ├" in draw_boxes(box) and f">{sign}<" in draw_boxes(box, "svg")
    assert f"${latex}$" in draw_boxes(box, "latex")
