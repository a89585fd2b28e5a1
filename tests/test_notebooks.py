from xml.etree import ElementTree

import nltk

import semparse

PARSE = semparse.load_grammar("textbook.cfg").parse("Rex chased a cat")


def test_trees_draw_themselves():
    for shown in (PARSE, PARSE.best, PARSE.best.tree):
        assert "chased" in "".join(ElementTree.fromstring(shown._repr_svg_()).itertext())


def test_formulas_draw_themselves():
    reading = next(PARSE.readings())
    assert reading._repr_latex_() == reading.formula._repr_latex_()
    assert reading._repr_latex_().startswith(r"$\exists x.")


def test_a_world_draws_itself_and_its_names_stay_text():
    world = semparse.World.from_dict({"tag": ["<b>"], "age": [[f"n{i}", i] for i in range(30)], "rain": True})
    cells = [cell.text for cell in ElementTree.fromstring(world._repr_html_()).iter("td")]
    assert (cells[0], cells[1][-12:], cells[2]) == ("{<b>}", "… 30 in all}", "True")


def test_trees_convert_to_and_from_nltk():
    theirs = PARSE.best.to_nltk()
    assert theirs == nltk.Tree.fromstring(str(PARSE.best))
    back = semparse.Tree.from_nltk(theirs)
    assert [(t.label, t.start, t.end) for t in back.subtrees()] == [
        (t.label, t.start, t.end) for t in PARSE.best.tree.subtrees()
    ]
