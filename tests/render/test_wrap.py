import pytest

from semparse.render.wrap import wrap


@pytest.mark.parametrize(
    ("text", "room", "lines"),
    [
        ("dog(x) ∧ bite(x,y) ∧ cat(y)", 12, ["dog(x) ∧", "bite(x,y) ∧", "cat(y)"]),
        ("λP Q.∀x.(P(x) → Q(x))", 17, ["λP Q.∀x.", "(P(x) → Q(x))"]),
        ("NP[num=sg,case=nom]", 12, ["NP[num=sg,", "case=nom]"]),
        (r"(S\NP)/(S\NP)", 8, [r"(S\NP)", r"/(S\NP)"]),
        ("3.14159", 4, ["3.14159"]),
        ("", 4, []),
    ],
)
def test_breaks_at_joints(text, room, lines):
    assert wrap(text, room, len) == lines


def test_names_are_cut_only_on_request():
    assert wrap("abcdef", 4, len) == ["abcdef"]
    assert wrap("abcdef", 4, len, cut=True) == ["abc", "def"]
