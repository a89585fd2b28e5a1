"""Who did what to whom: score logical forms against links read off a treebank.

usage: semparse parse --json -i GOLD.jsonl | python -m benchmarks.score_links GOLD.jsonl [--misses]

A gold line has `links`, each [head, kind, dependent], and `things`, the nouns that can be dependents. A head or a
dependent is a list of spellings (lemma and word form). The kinds:

  subject     the verb's first argument after its event, passives undone
  complement  any later argument, or the second argument of an atom whose first is the verb's event
  attribute   an adjective said of a thing, as adjective(x) or degree(adjective,x)

An argument stands for a noun if it is a constant with that word in it, or if a one-place atom with that word is said
of it. `member(x,y)` or `x = y` makes two arguments one, as do the lambdas of one quantifier, and
`amount(3,hour)` stands for its unit. Events are the variables
e, e1, e2 and so on. Only the first reading's `formula` is read, whatever the status.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?\w*|\w+(?:['-]\w+)*|<->|->|[<>!]=|\S""")
BINDERS = {"\\", "all", "exists", "iota"}
PERSONS = {"speakers": "speaker", "hearers": "hearer"}


class Formula:
    """The atoms of a formula, with bound variables renamed apart."""

    def __init__(self, text):
        self.tokens, self.at, self.atoms, self.parent = [*TOKEN.findall(text), ""], 0, [], {}
        while self.tokens[self.at]:
            self.chain({})
            self.at += bool(self.tokens[self.at])

    def find(self, x):
        while x in self.parent:
            x = self.parent[x]
        return x

    def join(self, a, b):
        if a and b and self.find(a) != self.find(b):
            self.parent[self.find(a)] = self.find(b)

    def chain(self, scope):
        parts, equal = [], False
        while self.tokens[self.at] not in ("", ")", ","):
            token = self.tokens[self.at]
            if token in BINDERS or token == "(" or re.match(r"[\w'\"]", token):
                parts.append(self.unit(scope))
                if equal and len(parts) > 1:
                    self.join(parts[-2][1], parts[-1][1])
                equal = False
            else:
                equal, self.at = token == "=", self.at + 1
        return parts[0] if len(parts) == 1 else ("formula", None)

    def unit(self, scope):
        while self.tokens[self.at] == "-":
            self.at += 1
        token = self.tokens[self.at]
        self.at += bool(token)
        if token in BINDERS and re.fullmatch(r"\w+", self.tokens[self.at]):
            bound = []
            while self.tokens[self.at] not in (".", ""):
                bound.append((self.tokens[self.at], self.at))
                self.at += 1
            self.at += 1
            self.unit({**scope, **{v[0]: v for v in bound}})
            return {"\\": ("lambda", bound[0]), "iota": ("thing", bound[0])}.get(token, ("formula", None))
        if token == "(":
            inner = self.chain(scope)
            self.at += bool(self.tokens[self.at])
            return inner
        name = scope.get(token) or token.strip("'\"").lower()
        if self.tokens[self.at] != "(":
            return "thing", name
        args = []
        while self.tokens[self.at] in ("(", ","):
            self.at += 1
            args.append(self.chain(scope))
        self.at += bool(self.tokens[self.at])
        sets = [v for kind, v in args if kind == "lambda"]
        if name in ("argmax", "argmin", "member"):
            sets = [v for _, v in args]
        for other in sets[1:]:
            self.join(sets[0], other)
        self.atoms.append((name, [v if kind == "thing" else None for kind, v in args]))
        return args[-1] if name == "amount" else ("formula", None)


def words(name):
    return {PERSONS.get(w, w) for w in [name, *re.split(r"[_ -]", name)]} if isinstance(name, str) else set()


def is_event(term):
    return isinstance(term, tuple) and bool(re.fullmatch(r"e\d*", term[0]))


def claims(text):
    """(head's words, kind, dependent's words) for each link that a formula makes."""
    formula, about, found = Formula(text), defaultdict(set), set()
    atoms = [(name, args) for name, args in formula.atoms if isinstance(name, str)]
    for name, args in atoms:
        for arg in args:
            about[formula.find(arg)] |= words(arg)
        if len(args) == 1 and args[0]:
            about[formula.find(args[0])] |= words(name)
    for term in list(formula.parent):
        about[formula.find(term)] |= words(term)

    def claim(head, kind, arg):
        if arg and isinstance(head, str):
            found.add((frozenset({head, re.split("[_ ]", head)[0]}), kind, frozenset(about[formula.find(arg)])))

    for name, args in atoms:
        event, rest = (args[0], args[1:]) if is_event(args[0]) else (None, args)
        for place, arg in enumerate(rest):
            claim(name, "complement" if place else "subject", arg)
        for other, more in atoms:
            if event and other != name and len(more) == 2 and more[0] == event:
                claim(name, "complement", more[1])
        if rest:
            claim(*((rest[0], "attribute", rest[-1]) if name == "degree" else (name, "attribute", rest[0])))
    return found


def compare(gold, found):
    """The gold links that are missed, the claims that are borne out, and those that are wrong."""

    def fits(link, claim):
        return link[1] == claim[1] and claim[0] & set(link[0]) and claim[2] & set(link[2])

    heads = {"attribute": set(gold["adjectives"]), "subject": set(gold["verbs"]), "complement": set(gold["verbs"])}
    judged = [c for c in found if c[0] & heads[c[1]] and (c[2] - c[0]) & set(gold["things"])]
    missed = [link for link in gold["links"] if not any(fits(link, c) for c in found)]
    return missed, [c for c in judged if not any(fits(link, c) for link in gold["links"])]


def score(golds, results, show=False):
    total = Counter()
    for gold, result in zip(golds, results, strict=True):
        text = (result.get("readings") or [{}])[0].get("formula") or ""
        missed, wrong = compare(gold, result["claims"] if "claims" in result else claims(text))
        ok = result["status"] == "ok"
        total.update(
            sentences=1,
            ok=ok,
            exact=ok and not missed and not wrong,
            links=len(gold["links"]),
            found=len(gold["links"]) - len(missed),
            wrong=len(wrong),
            ok_links=ok * len(gold["links"]),
            ok_missed=ok * len(missed),
            ok_wrong=ok * len(wrong),
        )
        if show and (missed or wrong):
            print(
                gold["sentence"],
                f"  {result['status']}: {text}",
                *(f"  missed {h[0]} {k} {d[0]}" for h, k, d in missed),
                *(f"  wrong {min(h)} {k} {' '.join(sorted(d))}" for h, k, d in wrong),
                sep="\n",
            )

    def f1(links, found, wrong):
        return 200 * found / max(links + found + wrong, 1)

    return {
        "ok": 100 * total["ok"] / total["sentences"],
        "f1": f1(total["links"], total["found"], total["wrong"]),
        "f1_of_ok": f1(total["ok_links"], total["ok_links"] - total["ok_missed"], total["ok_wrong"]),
        "exact_of_ok": 100 * total["exact"] / max(total["ok"], 1),
    }


if __name__ == "__main__":
    golds = list(map(json.loads, Path(sys.argv[1]).read_bytes().splitlines()))
    figures = score(golds, map(json.loads, sys.stdin), "--misses" in sys.argv)
    print("  ".join(f"{name} {value:.1f}" for name, value in figures.items()))
