import pytest

from semparse import World

WORLD = World.from_text("dog => {rex, fido}\ncat => {tom, kit}\nchase => {(rex, kit), (fido, tom)}\nbig => {rex}")


@pytest.mark.parametrize(
    ("formula", "facts"),
    [
        (
            "all x.(dog(x) -> exists y.(cat(y) & chase(x,y)))",
            "dog(rex) cat(kit) chase(rex,kit) dog(fido) cat(tom) chase(fido,tom)",
        ),
        (
            "exists y.(cat(y) & all x.(dog(x) -> chase(x,y)))",
            "cat(tom) dog(rex) ¬chase(rex,tom) cat(kit) dog(fido) ¬chase(fido,kit)",
        ),
        ("most(\\x.dog(x), \\x.big(x))", "dog(rex) big(rex) dog(fido) ¬big(fido)"),
        ("cat(rex) | -chase(iota x.big(x), tom)", "¬chase(rex,tom)"),
        ("\\x.(dog(x) & -big(x))", "dog(fido) ¬big(fido)"),
        ("big(iota x.dog(x))", ""),
    ],
)
def test_a_value_rests_on_facts_that_the_world_bears_out(formula, facts):
    evidence = WORLD.explain(formula).evidence
    assert " ".join(map(str, evidence)) == facts
    assert all(WORLD.evaluate(str(each)) is True for each in evidence)
