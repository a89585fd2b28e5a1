import pytest

from semparse.errors import LimitError, SemparseError, SourceError
from semparse.logic import read_formula
from semparse.world import evaluate, model_from_json, read_valuation, read_world


def value(model, formula):
    return evaluate(model, read_formula(formula)).value


@pytest.mark.parametrize(
    ("text", "formula", "expected"),
    [
        ("ann==>a\ndog=>{a,b}", "dog(ann)", True),
        ("\ufeffann => a  # she's {here\r\ndog => { a, b }\r\n", "dog(ann) & dog(b)", True),
        ("see => {\n  (a, b),  # don't } stop\n\n  ( b , c ),\n}", "see", [("a", "b"), ("b", "c")]),
        ("ida => i\nunicorn => {}", "exists x.unicorn(x)", False),
        ("dog => {a,}", "dog", ["a"]),
        ("dog => {(a), (b,), a}", "count(dog)", 2),
        ("rain => False\nsnow => True", "-rain & snow", True),
        ("nyc => New York\ncity => {'New York'}", "city(nyc)", True),
        (r"odd => {'a, {b} #c', 'it\'s', o'neil, x-1}", "odd", ["a, {b} #c", "it's", "o'neil", "x-1"]),
        ("size => {3, 3.0, -2.5, 1e3, '3', 3rd}", "size", [-2.5, 3, 1000, "3", "3rd"]),
        ("odd ⇒ {“Big Ben”, o’neil, –3}\nrain => TRUE", "rain & odd('Big Ben') & odd(o'neil) & odd(-3)", True),
        ("odd => {'o’neil'}", "odd(o'neil)", True),
        ("see => {(a,1), (b, 2.0), ('c d', 2020-01-31), (e,-1)}", r"\y.exists x.see(x,y)", [-1, 1, 2, "2020-01-31"]),
        ("x => a\ndog => {b}", "exists x.dog(x) & -dog(x)", False),
        ("x => a\ndog => {b}", "-dog(x) & exists x.dog(x)", True),
        ("cafe\u0301 => {é}", "café", ["é"]),
        ("%define old = \\x.(years(x) > 3)  # why\n%define years = age\nage => {(a, 5), (b, 1)}", "old", ["a"]),
        ("dog => {a}\n%define both = dog(a) & \\\n  dog(a)", "both", True),
    ],
)
def test_valuations(text, formula, expected):
    assert value(read_valuation(text), formula) == expected


@pytest.mark.parametrize(
    ("text", "line", "column", "reason"),
    [
        ("dog => {a, b\ncat => {c}", 1, 13, "expected ',' or '}'"),
        ("dog => {a,\n b\ncat => {c}", 1, 11, "'}'"),
        ("dog => {a b}", 1, 11, "a name with spaces needs quotes"),
        ("dog => {a,,b}", 1, 11, "expected a name"),
        ("dog => {'a}", 1, 9, "expected a name"),
        ("dog => a, b", 1, 9, "a set needs braces"),
        ("dog =>\ncat => {c}", 1, 7, "but the line ends"),
        ("dog -> {a}", 1, 5, "expected '=>'"),
        ("see => {(a,b),\n  c}", 2, 3, "expected a tuple of 2"),
        ("see => {(a,b}", 1, 13, "expected ',' or ')'"),
        ("see => {()}", 1, 10, "expected a name"),
        ("dog => {a}\n\ndog => {b}", 3, 1, "'dog' is given twice"),
        ("dog => {a;b}", 1, 10, "expected ','"),
        ("dog => [a]", 1, 8, "or '{'"),
        ("size => {1,000}", 1, 12, "a comma parts members"),
        ("size => {1, -1e999}", 1, 13, "too large"),
        ("big => 1e999", 1, 8, "too large"),
        ("dog => {caf\udce9}", 1, 9, "UTF-8"),
        ("x => (1/0)", 1, 6, "by zero"),
        ("price => {$1,000}", 1, 14, "a comma parts members"),
        ("r => {(a, 'b c'), # so\n (d, e), (f)}", 2, 10, "a tuple of 2"),
        ("%start S", 1, 1, "expected %define or %import"),
        ("%define p = dog(a", 1, 18, "')'"),
        ("%define one = two\n%define two = one", 1, 9, "in terms of itself"),
        ("dog => {a}\n%define pup = dog(x)", 2, 9, "nothing binds 'x'"),
        ("%import pest", 1, 9, "did you mean 'pets'"),
    ],
)
def test_faults_in_valuations(text, line, column, reason):
    with pytest.raises(SourceError) as raised:
        read_valuation(text, "my.val")
    error = raised.value
    assert (error.file, error.line, error.column) == ("my.val", line, column) and reason in error.reason


def test_a_kind_may_be_under_another_by_many_ways():
    text = "".join(f"%kinds {top}{n + 1}: left{n}, right{n}\n" for n in range(40) for top in ("left", "right"))
    model = read_valuation(text + "left0 => {a}\nsleep => {a}\n%sort sleep: left40\n%kinds idea: notion")
    assert value(model, "right40(a)") is True and value(model, "exists x.(idea(x) & sleep(x))") is None


def test_an_endless_definition_is_a_limit():
    with pytest.raises(LimitError):
        read_valuation(r"%define loop = (\x.x(x))(\x.x(x))")


def test_imports(tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/birds.json").write_text('{"bird": ["tweety"]}')
    (tmp_path / "data/more.val").write_text("%import birds.json\n%import pets")
    (tmp_path / "main.val").write_text("king => {tweety}\n%import data/more.val\n%import pets")
    model = read_world(tmp_path / "main.val")
    assert model.name == "main" and value(model, "bird(iota x.king(x)) & dog(rex)") is True


def test_imports_that_clash_or_loop(tmp_path):
    (tmp_path / "loop.val").write_text("%import loop.val")
    with pytest.raises(SourceError, match="imports itself"):
        read_world(tmp_path / "loop.val")
    (tmp_path / "other.val").write_text("dog => {lassie}")
    (tmp_path / "clash.val").write_text("%import pets\n%import other.val")
    with pytest.raises(SourceError, match="another 'dog'"):
        read_world(tmp_path / "clash.val")


def test_json():
    data = {"john": "j", "rain": False, "dog": ["rex"], "age": [["rex", 5.0]], "king": [], "limit": 3}
    assert value(model_from_json(data), "-rain & dog(rex) & age(rex) > limit & -king(john)") is True


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b'{"dog": ["rex"]\n "cat": []}', "w.json:2:2: this is not JSON: expected ','"),
        (b"", "w.json:1:1"),
        (b'{"dog": [], "dog": []}', "'dog' is given twice"),
        (b'{"dog": ["rex",]}', "no comma after it"),
        ("{“dog”: []}".encode(), "straight double quotes"),
        (b"// pets\n{}", "no comments"),
        (b'["rex"]', "expected an object"),
        (b'{"dog": null}', "at the key 'dog': expected a name, a number, a truth value or a list, found null"),
        (b'{"dog": ["fido", {"name": "rex"}]}', "at the key 'dog': expected a name or a number, found an object"),
        (b'{"see": [["a", "b"], "c"]}', "at the key 'see': item 2 has length 1, but item 1 has length 2"),
        (b'{"see": [[]]}', "item 1 is empty"),
        (b'{"size": [NaN]}', "NaN"),
        (b'{"size": 1' + b"0" * 5000 + b"}", "too many digits"),
        (b'{"dog": ["caf\xe9"]}', "UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda case: case if isinstance(case, str) else "",
)
def test_faults_in_json(tmp_path, text, message):
    (tmp_path / "w.json").write_bytes(text)
    with pytest.raises(SemparseError) as raised:
        read_world(tmp_path / "w.json")
    assert message in str(raised.value)


def test_numbers_in_quotes_are_not_compared_in_silence():
    with pytest.raises(SemparseError, match=r"'age' gives no numbers .* such as '5'"):
        value(model_from_json({"age": [["rex", "5"]]}), "age(x) > 3")


def test_a_table_under_another_suffix_is_told_apart(tmp_path):
    (tmp_path / "book.txt").write_text("name\tqty\nAl\t1")
    with pytest.raises(SemparseError, match=r"ends in \.csv or \.tsv"):
        read_world(tmp_path / "book.txt")


def test_nltks_own_valuation(corpora):
    from nltk import Valuation

    path = corpora / "nltk/sample_grammars/valuation1.val"
    model = read_world(path)
    for symbol, theirs in Valuation.fromstring(path.read_text()).items():
        if not isinstance(theirs, str):
            theirs = sorted(row if len(row) > 1 else row[0] for row in theirs)
        assert value(model, symbol) == theirs


def test_a_valuation_has_exact_numbers():
    world = read_valuation("third => (1/3)\nf => {(a, (-2/3)), (b, 0.1)}\nthirds => {((1/3))}\nname => {(1/3)}")
    assert value(world, "3 * third = 1 & thirds(third) & f(a) = 0 - 2 * third & 3 * f(b) = 0.3 & name('1/3')") is True
