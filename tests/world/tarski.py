"""The oracle for intensions, plurals, generics and sets: truth at a point, straight from the definitions.

An entity is a set of atoms. Random formulas come with random structures, which are also written as world files.
"""

from itertools import chain, combinations, product

from semparse.logic import App, Bind, Const, Op, Var, read_formula

ATOMS, WORLDS = "abc", ("w0", "w1", "w2")


def subsets(things):
    return [frozenset(each) for size in range(len(things) + 1) for each in combinations(things, size)]


class Structure:
    """Its frame obeys the laws of the modal `logic`. If `plural`, its facts and variables may be about sums."""

    def __init__(self, random, plural=False, logic="K"):
        def some(things, share=0.5):
            return {each for each in things if random.random() < share}

        self.plural, self.worlds = plural, WORLDS[:1] if plural else WORLDS
        self.domain = subsets(ATOMS)[1:] if plural else [frozenset(each) for each in ATOMS]
        self.facts = {
            world: {"F": some(product(self.domain)), "G": some(product(self.domain)), "p": some([()]), "q": some([()])}
            | {"R": some(product(self.domain, repeat=2), 0.3)}
            for world in self.worlds
        }
        self.access = {world: some(self.worlds) | ({world} if logic != "K" else set()) for world in self.worlds}
        self.distance = {pair: random.randint(1, 2) for pair in product(self.worlds, repeat=2)}
        self.beliefs = {pair: some(self.worlds) for pair in product(self.worlds, self.domain)}
        self.ranks = {pair: random.randint(0, 2) for pair in product(self.worlds, self.domain)}
        self.history = random.sample(self.worlds, len(self.worlds))

    def text(self):
        def name(entity):
            return "⊕".join(sorted(entity))

        def tiers(ranks):
            return [", ".join(it for it in ranks if ranks[it] == rank) for rank in sorted(set(ranks.values()))]

        lines = [f"entity => {{{', '.join(ATOMS)}}}", f"%worlds {', '.join(self.worlds)}"]
        lines += [] if self.plural else [f"%history {' < '.join(self.history)}"]
        for world in self.worlds:
            lines += [f"%access {world}: {', '.join(sorted(self.access[world]))}"]
            lines += [f"%closest {world}: {' < '.join(tiers({it: self.distance[world, it] for it in self.worlds}))}"]
        for world, facts in self.facts.items():
            lines += [f"%at {world}", f"p => {bool(facts['p'])}", f"q => {bool(facts['q'])}"]
            rows = {f"{symbol.lower()}_": [map(name, row) for row in facts[symbol]] for symbol in "FGR"}
            rows["believe"] = [(name(it), there) for it in self.domain for there in self.beliefs[world, it]]
            tuples = {symbol: sorted(f"({', '.join(row)})" for row in some) for symbol, some in rows.items()}
            lines += [f"{symbol} => {{{', '.join(some)}}}" for symbol, some in tuples.items()]
            ranks = {name(it): self.ranks[world, it] for it in self.domain if self.ranks[world, it]}
            lines += [f"%abnormal {' < '.join(tiers(ranks))}"] if ranks else []
        return "\n".join(lines)

    def value(self, term, world="w0", bound=()):
        def at(part, there=world):
            return self.value(part, there, bound)

        def cases(binder):
            things = subsets(self.domain) if binder.hint in "PQ" else self.domain
            return {each: self.value(binder.body, world, (*bound, each)) for each in things}

        def best(candidates, rank):
            return [each for each in candidates if rank(each) == min(map(rank, candidates))]

        match term:
            case Var(index):
                return bound[~index]
            case Op("not", (body,)):
                return not at(body)
            case Op("and" | "or" as name, operands):
                return (all if name == "and" else any)(map(at, operands))
            case Op("implies", (left, right)):
                return not at(left) or at(right)
            case Op("=" | "iff", (left, right)):
                return at(left) == at(right)
            case Bind(kind):
                return (all if kind == "all" else any)(cases(term).values())
            case App(Var() as members, (thing,)):
                return at(thing) in at(members)
            case App(Const("necessarily" | "possibly" as name), (body,)):
                return (all if name == "necessarily" else any)(at(body, each) for each in self.access[world])
            case App(Const("PAST" | "FUT" as name), (body,)):
                now = self.history.index(world)
                return any(
                    at(body, each) for each in (self.history[:now] if name == "PAST" else self.history[now + 1 :])
                )
            case App(Const("counterfactual"), (supposed, body)):
                candidates = [each for each in {world, *self.access[world]} if at(supposed, each)]
                return all(
                    at(body, each) for each in best(candidates, lambda it: it != world and self.distance[world, it])
                )
            case App(Const("believe"), (holder, body)):
                return bool(worlds := self.beliefs[world, at(holder)]) and all(at(body, each) for each in worlds)
            case App(Const("GEN"), (kind, habit)):
                members = [each for each, true in cases(kind).items() if true]
                return all(cases(habit)[each] for each in best(members, lambda it: self.ranks[world, it]))
            case App(Const("⊕"), (left, right)):
                return at(left) | at(right)
            case App(Const("⊑"), (left, right)):
                return at(left) <= at(right)
            case App(Const("*"), (Const(name), *args)):
                wholes = list(map(at, args))
                within = [
                    row for row in self.facts[world][name[0].upper()] if all(map(frozenset.issubset, row, wholes))
                ]
                return [frozenset(chain(*column)) for column in zip(*within, strict=True)] == wholes
            case App(Const(name), args):
                return tuple(map(at, args)) in self.facts[world][name[0].upper()]
        return frozenset(term.name) if term.name in ATOMS else bool(self.facts[world][term.name])


def formula(random, kind, depth):
    """A closed formula of one `kind`: modal, plural or sets. Each has generics too."""

    def entity(variables):
        simple = random.choice([*ATOMS[:2], *variables, *variables])
        return f"({simple} (+) {entity(variables)})" if kind == "plural" and random.random() < 0.3 else simple

    def text(depth, variables, sets):
        one, other = entity(variables), entity(variables)
        if not depth:
            atoms = [f"f_({one})", f"g_({one})", f"r_({one},{other})", f"({one} = {other})"]
            atoms += {
                "modal": ["p", "q"] * 2,
                "plural": [f"*f_({one})", f"**r_({one},{other})", f"({one} <: {other})"],
            }.get(kind, [])
            return random.choice([*atoms, *[f"{each}({one})" for each in sets] * 4])
        new = "xyz"[len(variables)]
        a, b, inner, more = (text(random.randrange(depth), variables + each, sets) for each in ("", "", new, new))
        choices = [
            f"-{a}",
            f"({a} & {b})",
            f"({a} | {b})",
            f"({a} -> {b})",
            f"(all {new}.{inner})",
            f"(exists {new}.{inner})",
        ]
        choices += [f"GEN(\\{new}.{inner}, \\{new}.{more})", f"(exists {new}.(*g_({new}) & {inner}))"][
            : 1 + (kind == "plural")
        ]
        if kind == "modal":
            choices += [f"{each}({a})" for each in ("necessarily", "possibly", "PAST", "FUT")]
            choices += [f"counterfactual({a},{b})", f"believe({one},({a} & {b}))"]
        if kind == "sets" and len(sets) < 2:
            own = "PQ"[len(sets)]
            choices += [f"({each} {own}_et.{text(depth - 1, variables, sets + own)})" for each in ("all", "exists") * 2]
        return random.choice(choices)

    return read_formula(text(depth, "", ""))
