import pytest

from semparse import SemparseError
from semparse.commands.inputs import read_lines


def sentences(path, text):
    path.write_bytes(text.encode())
    return [given.fields("sentence")["sentence"] for given in read_lines(str(path))]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("joined.txt", "\ufeffone\t\t\r\n\r\n\ufefftwo\r\n\x1a"),
        ("lines.json", '{"sentence": "one"}\n{"sentence": "two"}'),
        ("from_a_pipe", '{ "sentence": "one" }\r{ "sentence": "two" }'),
    ],
)
def test_one_batch_saved_in_many_ways(tmp_path, name, text):
    assert sentences(tmp_path / name, text) == ["one", "two"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"sentence": "one"}\n]', "one object on each line"),
        ("{“sentence”: “one”}", "straight double quotes"),
        (r'{"sentence": "one", "world": "C:\data"}', "a backslash is written twice"),
        ('{"sentence": "one", "world": {"dog": [], "dog": []}}', "'dog' is given twice"),
        ('{"id": ' + "9" * 5000 + "}", "too many digits"),
        ('{"id": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(6),
)
def test_faults(tmp_path, text, message):
    with pytest.raises(SemparseError, match=message):
        sentences(tmp_path / "batch.jsonl", text)
