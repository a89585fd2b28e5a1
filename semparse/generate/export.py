"""A grammar as a plain CFG, with its features and CCG categories compiled out, in the notations of other tools."""

from __future__ import annotations

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from decimal import Decimal
from typing import NamedTuple

from semparse.errors import SemparseError, suggest
from semparse.generate import transforms
from semparse.generate.binary import TOP, BinaryGrammar
from semparse.generate.language import Language
from semparse.generate.transforms import Productions
from semparse.grammar import show_category
from semparse.grammar.rules import written_word

FORMATS = ("lark", "gbnf", "cnf")
_SPACE = " "
_LONGEST_NAME, _LINE = 48, 100


class Export(NamedTuple):
    text: str
    losses: list[str]  # how its sentences differ from the grammar's
    notes: list[str]  # what else it does not keep


def exported(language: Language, notation: str) -> Export:
    """`lark` and `gbnf` are over words joined by single spaces. `cnf` is a `.cfg` file, with the grammar's weights."""
    if notation not in FORMATS:
        raise SemparseError(f"unknown format '{notation}'{suggest(notation, FORMATS)}; use {', '.join(FORMATS)}")
    rules, losses = language.rules, list(language.shortfalls)
    if not language.binary.ways:
        raise SemparseError(": ".join(["there is no sentence to export", *losses]))
    if rules.guesses and (notation != "cnf" or rules.tagger):
        losses.append("unknown words are not guessed, and stand-ins such as <unk> are words like any other")
    has_meanings = rules.meaning_feature or any(rule.meaning for rule in rules.rules)
    notes = ["meanings are left out"] if has_meanings else []
    if notation == "cnf":
        lines = list(_cnf(language, notes))
    else:
        notes += ["weights are left out"] if rules.weighted else []
        lines = list((_lark if notation == "lark" else _gbnf)(language.binary))
    comments = [f"{'//' if notation == 'lark' else '#'} {_one_line(each)}" for each in (*losses, *notes)]
    return Export("\n".join([*comments, *lines, ""]), losses, notes)


def _one_line(remark: str) -> str:
    return "".join(each if each.isprintable() else "?" for each in remark[0].upper() + remark[1:]) + "."


def _spaced(grammar: BinaryGrammar) -> Productions:
    rules = transforms.without_unit_cycles(transforms.without_empty_rules(grammar))
    return transforms.separated(transforms.inlined(rules, grammar.categories), _SPACE)


def _lark(grammar: BinaryGrammar) -> Iterator[str]:
    rules = _spaced(grammar)
    names = _names(grammar, rules, "start", lambda label: _ascii_name(label, "_"))
    for parent, sides in _spelt(grammar, rules, names, lark_word).items():
        yield _wrapped(f"{parent}: ", sides, "\n    | ")


def lark_word(word: str) -> str:
    """Lark and llguidance read a backslash in a string differently, but alike in a pattern."""
    if "\\" not in word:
        return json.dumps(word, ensure_ascii=False).replace("\x7f", "\\u007f")
    return "/" + re.sub(r"[\\/.^$*+?{}\[\]|()]", r"\\\g<0>", word).replace('"', '["]') + "/"


def _gbnf(grammar: BinaryGrammar) -> Iterator[str]:
    """llama.cpp refuses left recursion, and ends a rule at a line break unless a `|` comes before it."""
    rules = transforms.inlined(transforms.without_left_recursion(_spaced(grammar)), grammar.categories)
    names = _names(grammar, rules, "root", lambda label: _ascii_name(label, "-"))
    for parent, sides in _spelt(grammar, rules, names | {_SPACE: "sp"}, _gbnf_word).items():
        yield _wrapped(f"{parent} ::= ", [side or '""' for side in sides], " |\n    ")
    yield "# One space. The second choice matches nothing, but keeps llguidance from reading whole phrases greedily."
    yield 'sp ::= " " | [^\\x00-\U0010ffff] sp'  # its converter misreads an escape for the last character


def _gbnf_word(word: str) -> str:
    return '"' + re.sub("[\0-\x1f]", lambda found: f"\\x{ord(found[0]):02X}", re.sub(r'["\\]', r"\\\g<0>", word)) + '"'


def _cnf(language: Language, notes: list[str]) -> Iterator[str]:
    from semparse.generate.chomsky import chomsky_form  # scipy is slow to import

    grammar, weighted = language.binary, language.rules.weighted
    form = chomsky_form(grammar, weighted)
    if weighted and form.per_word < 1:
        notes.append(f"the weights have no finite sum, so each word multiplies them by {form.per_word:.12g}")
    if weighted and abs(form.total - 1) > 1e-6:
        notes.append(f"each sentence's weight is divided by {form.total:.12g}, which makes them probabilities")
    names = _names(grammar, form.rules, "START", _cfg_name)
    yield from ["%start START", *(["%guess"] if language.rules.guesses and not language.rules.tagger else [])]
    spelt = _spelt(grammar, form.rules, names, written_word)
    for parent, some in form.rules.items():
        for rhs, side in zip(some, spelt[names[parent]], strict=True):
            # NLTK reads no exponents.
            weight = f"[{Decimal(f'{form.probabilities[parent, rhs]:.14g}'):f}]" if weighted else ""
            yield " ".join(filter(None, [names[parent], "->", side, weight]))


def _spelt(
    grammar: BinaryGrammar, rules: Productions, names: dict[Hashable, str], quote: Callable[[str], str]
) -> dict[str, list[str]]:
    words: dict[Hashable, str] = {_SPACE: '" "', **{symbol: quote(word) for symbol, word in grammar.words.items()}}
    spellings = words | names
    return {names[parent]: [" ".join(map(spellings.__getitem__, rhs)) for rhs in rules[parent]] for parent in rules}


def _wrapped(head: str, sides: list[str], joint: str) -> str:
    line = head + " | ".join(sides)
    return (line if len(line) <= _LINE else head + joint.join(sides)).rstrip()


def _names(grammar: BinaryGrammar, rules: Productions, start: str, spell: Callable[[str], str]) -> dict[Hashable, str]:
    """A name of its own for each symbol, made of its category: `np_num_sg` for `NP[num=sg]`."""

    def label(symbol: Hashable) -> str:
        if isinstance(symbol, tuple):
            return " ".join(map(label, symbol))
        if not isinstance(symbol, int):
            return str(symbol)
        category = grammar.categories.get(symbol)
        return grammar.words.get(symbol, "X") if category is None else show_category(category)

    names: dict[Hashable, str] = {TOP: start}
    taken, uses = {start, "start", "root", "sp"}, Counter[str]()
    for symbol in filter(lambda each: each != TOP, rules):
        name = stem = spell(label(symbol)[:_LONGEST_NAME])
        while name in taken:
            uses[stem] += 1
            name = f"{stem}{uses[stem] + 1}"
        names[symbol] = name
        taken.add(name)
    return names


def _ascii_name(label: str, joint: str) -> str:
    plain = unicodedata.normalize("NFKD", label).encode("ascii", "ignore").decode().lower()
    name = joint.join(re.findall("[a-z0-9]+", plain))
    return name if name[:1].isalpha() else "x" + name


def _cfg_name(label: str) -> str:
    name = "_".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label)))
    return name if name[:1].isalpha() and name.isascii() else "X_" + name
