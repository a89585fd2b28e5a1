from semparse.commands.values import row_lines, show_value
from semparse.world import TableRecord


def test_a_long_answer_is_cut_short_and_says_so():
    assert show_value(list(range(1_000)))[0].endswith(", 999")
    assert show_value(list(range(3_000)))[0].endswith(", 999, and 2,000 more, which --json lists")
    lines = row_lines([TableRecord("t", 1, {"a": 2})] * 1_001, lambda text, role: text)
    assert lines[999:] == ["    t 1: a=2", "    and 1 more, which --json lists"]
