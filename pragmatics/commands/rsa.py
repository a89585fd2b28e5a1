"""`semparse rsa`: a listener or speaker of Rational Speech Acts, as bars or JSON."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pragmatics.rsa import Agent, Game, load_game
from pragmatics.rsa.agent import FORMATS, as_float
from semparse import Layer, SemparseError, load_grammar, load_world
from semparse.commands.batch import set_display
from semparse.commands.program import complain
from semparse.render import json_line

_UNDEFINED = {
    "L": "this is true in no state that the prior allows",
    "S": "no utterance is true in this state, or the prior rules it out",
}


def _setting(text: str) -> tuple[str, str]:
    name, equals, number = text.rpartition("=")
    if not equals:
        raise ArgumentTypeError(f"expected NAME=NUMBER, found '{text.strip()}'")
    return name.strip(), number


def add_options(parser: ArgumentParser) -> None:
    parser.usage = "%(prog)s SENTENCE... -w WORLD -w WORLD... [options]\n       %(prog)s --game FILE.json [options]"
    add = parser.add_argument
    add("sentences", nargs="*", metavar="SENTENCE", help="all that the speaker may say")
    add("-w", "--world", action="append", default=[], help="a state, named after its file; once for each")
    add("-g", "--grammar", help="by path or bundled name (default english)")
    add("--game", metavar="FILE.json", help="the whole game, with a truth table or with sentences and worlds")
    add("--speaker", action="store_true", help="show the speaker, not the listener")
    add("--depth", type=int, default=1, metavar="N", help="levels of reasoning (default 1; 0 is the literal listener)")
    add("--rationality", metavar="NUMBER", help="how strongly the speaker prefers the best utterance (default 1)")
    add("--prior", type=_setting, action="append", metavar="STATE=WEIGHT", help="once for each state: 2, 1/3, 1-p")
    add("--cost", type=_setting, action="append", metavar="UTTERANCE=COST", help="a number, ln(N) or a variable")
    add("--no-literal-prior", action="store_true", help="the literal listener ignores the prior")
    add("--any-reading", action="store_true", help="a sentence is true if any reading is (default: if its best is)")
    add("--format", choices=FORMATS, default="text", help="how to draw the bars (default text)")
    add("--json", action="store_true", help="one JSON object for each utterance heard, or each state spoken of")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    game = _game(options)
    agent = game.speaker(options.depth) if options.speaker else game.listener(options.depth)
    for note in game.notes:
        complain(note)
    if options.json:
        for given in agent:
            print(json_line(_record(agent, given, game.notes)))
    else:
        set_display(options)
        print(agent.draw(options.format, colour=options.colour, width=options.width))
        for given in (given for given, row in agent.items() if not row):
            complain(f'"{given}": {_UNDEFINED[agent.name[0]]}')
    return int(not all(agent.values()))


def _game(options: Namespace) -> Game:
    given = {
        "grammar": options.grammar,
        "rationality": options.rationality,
        "prior": options.prior and _once(options.prior, "--prior"),
        "costs": options.cost and _once(options.cost, "--cost"),
        "literal_prior": False if options.no_literal_prior else None,
        "any_reading": options.any_reading or None,
    }
    settings = {key: value for key, value in given.items() if value is not None}
    if options.game and not options.sentences and not options.world:
        return load_game(options.game, **settings)
    if options.game or not options.sentences or not options.world:
        raise SemparseError("give sentences and a -w for each state, or else --game FILE.json")
    paths = _once([(Path(name).stem, name) for name in options.world], "a world named")
    worlds = {state: load_world(path) for state, path in paths.items()}
    grammar = load_grammar(settings.pop("grammar", "english"))
    return Game.from_grammar(grammar, [sentence.strip() for sentence in options.sentences], worlds, **settings)


def _once(pairs: list[tuple[str, str]], what: str) -> dict[str, str]:
    names = [name for name, _ in pairs]
    for name in names:
        if names.count(name) > 1:
            raise SemparseError(f"{what} '{name}' is given twice")
    return dict(pairs)


def _record(agent: Agent, given: str, notes: list[str]) -> dict[str, Any]:
    row = agent[given]
    record = {
        "status": "ok" if row else "error",
        "agent": agent.name,
        "given": given,
        "probabilities": {name: as_float(p) for name, p in row.items()},
        "fractions": {name: str(p) for name, p in row.items()} if agent.exact else None,
    }
    message = "; ".join(notes) if row else _UNDEFINED[agent.name[0]]
    return record | ({"message": message} if message else {})
