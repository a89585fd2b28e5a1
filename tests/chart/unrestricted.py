"""CCG with no normal form and no packing. A category is a name or (result, slash, argument)."""

from functools import cache
from itertools import count

from semparse.logic import Const, Free, apply, bind, eta_reduce

_fresh = count()


def spelt(category):
    return category if isinstance(category, str) else f"({spelt(category[0])}{category[1]}{spelt(category[2])})"


def random_sentence(random, category, words, modes):
    """Categories that make `category` by some rules or other, so that a fair share of sentences parse."""
    if words == 1:
        return [category]
    cut, direction, passed = random.randint(1, words - 1), random.choice("/\\"), []
    while isinstance(category, tuple) and len(passed) < 2 and random.random() < 0.5:
        passed.append(category[1:])
        category = category[0]
    atom = random.choice("SAB")
    slot = random.choice([atom, atom, category, ("S", random.choice("/\\"), random.choice("AB"))])
    primary, secondary = (category, direction + random.choice(modes), slot), slot
    for slash, argument in reversed(passed):
        secondary = (secondary, slash, argument)
    if len(passed) == 1 and random.random() < 0.25:
        primary = (primary, *passed[0])
    left, right = (primary, secondary) if direction == "/" else (secondary, primary)
    return random_sentence(random, left, cut, modes) + random_sentence(random, right, words - cut, modes)


def fits(slot, filler):
    if isinstance(slot, str) or isinstance(filler, str):
        return slot == filler
    slashes = slot[1][0] == filler[1][0] and ("," in slot[1] or "," not in filler[1])
    return slashes and fits(slot[0], filler[0]) and fits(slot[2], filler[2])


def allowed(combinators, letter, slash, passed):
    crossed = any(each[0] != slash[0] for each in passed)
    name = {"/": ">", "\\": "<"}[slash[0]] + letter * bool(passed) + "x" * crossed
    marks = slash + "".join(passed)
    return len(passed) <= combinators.get(name, -1) and not (passed and ("," in marks or (crossed and "." in marks)))


def combine(primary, secondary, direction, combinators):
    (function, f), (other, g) = primary, secondary
    if isinstance(function, str):
        return
    inner, passed, variables = other, [], []
    while function[1][0] == direction:
        if fits(function[2], inner) and allowed(combinators, "B", function[1], [slash for slash, _ in passed]):
            category, meaning = function[0], apply(f, apply(g, *variables))
            for (slash, argument), variable in zip(reversed(passed), reversed(variables), strict=True):
                category, meaning = (category, slash, argument), bind("lambda", variable, meaning)
            yield category, meaning
        if isinstance(inner, str):
            break
        inner, passed, variables = inner[0], [*passed, inner[1:]], [*variables, Free(f"v{next(_fresh)}")]
    result = function[0]
    if isinstance(result, tuple) and isinstance(other, tuple) and isinstance(other[2], str):
        shared = result[1][0] == direction and function[1:] == other[1:] and fits(result[2], other[0])
        if shared and allowed(combinators, "S", result[1], [function[1]]):
            z = Free(f"v{next(_fresh)}")
            yield (result[0], *other[1:]), bind("lambda", z, apply(f, z, apply(g, z)))


def meanings(categories, combinators, raising):
    """Every meaning of an S, where word number n means `wordn`."""

    @cache
    def items(start, end):
        found = {(categories[start], Const(f"word{start}"))} if end - start == 1 else set()
        for split in range(start + 1, end):
            for left in items(start, split):
                for right in items(split, end):
                    found |= {*combine(left, right, "/", combinators), *combine(right, left, "\\", combinators)}
        for category, meaning in list(found):
            for result, slash, argument in raising:
                if argument == category:
                    lifted = bind("lambda", Free("F"), apply(Free("F"), meaning))
                    found.add(((result, "/." if slash == "\\" else "\\.", (result, slash, argument)), lifted))
        return found

    return {eta_reduce(meaning) for category, meaning in items(0, len(categories)) if category == "S"}
