"""`semparse acts`: train a tagger of dialogue acts, tag turns with it, or score it."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from pragmatics.tagging import METHODS, Tagger, TaggingScores, Turn, hold_out, load_tagger, read_turns, score, train
from pragmatics.tagging.training import DEFAULT, HELD_OUT
from semparse import Layer, SemparseError
from semparse.commands.options import share
from semparse.commands.program import complain
from semparse.files import check_output
from semparse.render import json_line
from semparse.render.terminal import columns, printable

_ACTIONS = ("train", "tag", "score")


def add_options(parser: ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s train FILE.tsv... -o MODEL [options]\n"
        "       %(prog)s tag MODEL FILE.tsv... [--json]\n"
        "       %(prog)s score MODEL FILE.tsv... [--json]"
    )
    parser.add_argument("action", choices=_ACTIONS, help="tag does not read the label column")
    parser.add_argument("files", nargs="+", metavar="FILE", help="with columns conversation, speaker, text and label")
    parser.add_argument("--json", action="store_true", help="one JSON object for each row tagged, or one of scores")
    add = parser.add_argument_group("to train").add_argument
    add("-o", "--output", metavar="MODEL", help="the model file to write")
    add("--method", choices=METHODS, help=f"the learner (default {DEFAULT})")
    add("--held-out", type=share, metavar="SHARE", help=f"of the conversations, kept to score on (default {HELD_OUT})")


def main(options: Namespace, layers: Sequence[Layer]) -> int:
    if options.action == "train":
        return _train(options)
    for name in ("output", "method", "held_out"):
        if getattr(options, name) is not None:
            raise SemparseError(f"--{name.replace('_', '-')} is an option of 'acts train'")
    model, *tables = options.files
    if not tables:
        raise SemparseError(f"give a model and a table: acts {options.action} MODEL FILE.tsv")
    tagger = load_tagger(model)
    if options.action == "score":
        _report(_score(tagger, _labelled(tables)), options.json)
    else:
        _tag(tagger, [read_turns(table, labelled=False) for table in tables], options.json)
    return 0


def _labelled(tables: Sequence[str]) -> list[Turn]:
    """Each file has its own conversations, whatever it calls them."""
    turns = [
        turn._replace(conversation=f"{number} {turn.conversation}")
        for number, table in enumerate(tables)
        for turn in read_turns(table)
    ]
    if not turns:
        raise SemparseError(f"'{tables[0]}' has no rows")
    return turns


def _train(options: Namespace) -> int:
    output = options.output
    if output is None:
        raise SemparseError("name the model file to write with -o")
    check_output(output, options.files)
    kept, held = hold_out(_labelled(options.files), HELD_OUT if options.held_out is None else options.held_out)
    tagger = train(kept, options.method or DEFAULT)
    tagger.save(output)
    complain(f"wrote {output} from {len(kept):,} turns with {len(tagger.labels):,} labels")
    if held:
        complain(f"scores on the other {len(held):,} turns, from conversations that were held out:")
        _report(_score(tagger, held), options.json)
    else:
        complain("no conversation was held out, so there are no scores; see --held-out and 'acts score'")
        if options.json:
            print(json_line({"status": "ok", **dict.fromkeys(TaggingScores._fields), "turns": 0, "labels": {}}))
    return 0


def _tag(tagger: Tagger, tables: list[list[Turn]], as_json: bool) -> None:
    if not as_json:
        print(*Turn._fields, sep="\t")
    for turns in tables:
        for turn, tag in zip(turns, tagger.tag(turns), strict=True):
            tagged = turn._replace(label=tag.label)
            if as_json:
                record = {"status": "ok", **tagged._asdict(), "probability": round(tag.probability, 4)}
                print(json_line(record))
            else:
                print("\t".join(printable(str(cell)) for cell in tagged))


def _score(tagger: Tagger, turns: list[Turn]) -> TaggingScores:
    return score([str(turn.label) for turn in turns], [tag.label for tag in tagger.tag(turns)])


def _report(scores: TaggingScores, as_json: bool) -> None:
    if as_json:
        labels = {label: each._asdict() for label, each in scores.labels.items()}
        print(json_line({"status": "ok", **scores._asdict(), "labels": labels}))
        return
    kappa = "undefined" if scores.kappa is None else f"{scores.kappa:.3f}"
    print(f"accuracy {scores.accuracy:.1%}, kappa {kappa}, macro F1 {scores.macro_f1:.3f} on {scores.turns:,} turns")
    width = max(columns(printable(label)) for label in ("label", *scores.labels))
    print(f"{'label':{width}}  precision  recall     F1    turns")
    for label, (precision, recall, f1, turns) in scores.labels.items():
        name = printable(label)
        print(f"{name}{' ' * (width - columns(name))}  {precision:9.3f}  {recall:6.3f}  {f1:5.3f}  {turns:7,}")
