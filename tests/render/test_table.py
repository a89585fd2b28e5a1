from xml.etree import ElementTree

from semparse.render.table import chart_svg, text_lines


def test_columns_line_up_on_a_terminal():
    assert text_lines(["city", "n"], [("東京", 5), ("Osaka", 120), ("Rome", None)]) == [
        "city     n",
        "東京     5",
        "Osaka  120",
        "Rome",
    ]


def shapes(rows, tag):
    return ElementTree.fromstring(chart_svg(["label", "n"], rows, 300)).findall(f"{{*}}{tag}")


def test_bars_start_from_zero():
    _, *bars = shapes([("a", 10), ("b", 20)], "rect")
    assert [float(each.get("width")) for each in bars] == [150, 300]
    _, below, above = shapes([("a", -10), ("b", 20)], "rect")
    assert float(below.get("x")) + 100 == float(above.get("x")) and float(above.get("width")) == 200


def test_only_labels_that_rise_make_a_line():
    def is_line(*labels):
        return bool(shapes([(each, 1) for each in labels], "polyline"))

    assert is_line(1, 2, 4) and is_line("2024-11", "2024-12", "2025-01")
    assert not (is_line(1, 4, 2) or is_line(1, 2, 2) or is_line(1, 2) or is_line("a", "b", "c"))
