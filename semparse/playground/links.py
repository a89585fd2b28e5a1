"""What a link holds of an example, and the example that another server makes of it.

A link names a bundled file as `bundled/NAME`, and holds its text only if it is edited. Each of the sender's own files
is there in full, as `own/NAME`, and becomes a virtual file. So no name in a link leads to a file of the receiver's.
"""

from __future__ import annotations

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path, PurePosixPath

from semparse.errors import SemparseError
from semparse.files import BUNDLED, is_bundled, real
from semparse.playground.documents import Documents, is_tables
from semparse.playground.examples import EMPTY_WORLD, VIRTUAL, Preset, digest, is_virtual
from semparse.playground.requests import Json, PageRequest, Shape

SHAPES: dict[str, Shape] = {"title": str, "grammar": str, "world": str, "files": {str: str}}

_FOLDERS = {"bundled": real(BUNDLED), "own": VIRTUAL}


def link_to(question: PageRequest, documents: Documents) -> Json:
    """The request's `lines` are the paths of the files that are now in use. Those that are no text are `omitted`."""
    example, texts, omitted = question.example, dict[Path, str](), list[str]()
    for name in question.lines:
        text = question.texts.get(name, documents.read(name).get("text"))
        if text is None and not is_bundled(name):
            omitted.append(Path(name).name)
        elif text is not None and (name in question.texts or not is_bundled(name)):
            texts[Path(name)] = text.replace("\r\n", "\n").replace("\r", "\n")
    grammar, world = real(example.grammar), real(example.world)
    if not is_bundled(grammar) and grammar not in texts:
        raise SemparseError(f"'{grammar.name}' is not edited here, so no link can hold it")
    world = world if world in texts or is_bundled(world) else real(EMPTY_WORLD)
    folders = [path.parent for path in texts if not is_bundled(path) and not is_virtual(path)]

    def named(path: Path) -> str:
        if is_bundled(path):
            return f"bundled/{path.relative_to(_FOLDERS['bundled']).as_posix()}"
        return f"own/{path.relative_to(VIRTUAL if is_virtual(path) else os.path.commonpath(folders)).as_posix()}"

    files = {named(path): text for path, text in texts.items()}
    link = {"title": example.title, "grammar": named(grammar), "world": named(world), "files": files}
    return {"link": link, "omitted": omitted}


def linked_example(link: Json, others: Sequence[Preset]) -> Preset:
    files: Mapping[str, str] = link["files"]
    if any(is_tables(_path(name)) for name in files):
        raise SemparseError("this link holds a table, and a link can hold only grammars and valuations")
    grammar, world = _path(link["grammar"]), _path(link["world"])
    texts = {str(_path(name)): text for name, text in files.items()}
    if any(is_virtual(path) and str(path) not in texts for path in (grammar, world)):
        raise SemparseError("this link lacks its grammar or its world")
    like = (each for each in others if (real(each.grammar), real(each.world)) == (grammar, world))
    sentences = next((each.sentences for each in like), None)
    scope = f"link {digest(json.dumps(link, sort_keys=True))} "
    return Preset(link["title"], grammar, world, sentences, {}, texts, scope)


def _path(name: str) -> Path:
    folder, *rest = PurePosixPath(name).parts or [""]
    if folder in _FOLDERS and rest and name.isprintable() and len(name) < 200 and ".." not in rest:
        path = _FOLDERS[folder].joinpath(*rest)
        if path.is_relative_to(_FOLDERS[folder]) and (is_virtual(path) or (is_bundled(path) and path.exists())):
            return real(path)
    raise SemparseError(f"this link names {name[:80]!r}, which is no bundled file of this version")
