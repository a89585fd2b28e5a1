"""Users' files and the bundled ones: every finding, reading and writing of one goes through here."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import IO, TypeVar
from unicodedata import normalize

from semparse.errors import SemparseError, suggest
from semparse.limits import MEGABYTE, TEXT, Limit

T = TypeVar("T")

# A wheel carries the bundled files inside the package; a checkout has them beside it.
_PACKAGE = Path(__file__).parent
BUNDLED = _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"

NOT_ALLOWED = "is neither bundled nor one of the files that this program was started with"

_files_read: ContextVar[dict[Path, int | None] | None] = ContextVar("files_read", default=None)
_unsaved: ContextVar[dict[Path, str] | None] = ContextVar("unsaved", default=None)
_bounds: ContextVar[_AllowList | None] = ContextVar("bounds", default=None)


def find(
    name: str | Path, kind: str, suffixes: Sequence[str], folder: Path = Path(), members: Sequence[str] = ()
) -> Path:
    """The file at a path (from `folder`), or else the bundled one of that name.

    A folder will do if it has files with the suffixes `members`.
    """
    path = folder / name
    try:
        if b"\0" in os.fsencode(path):  # such a name must not be noted, as nothing else can handle it
            raise ValueError("a file's name cannot have a NUL")
        apart = folder / normalize("NFD", str(name))  # a Mac stores accents so, and `Source` has joined them
        if apart != path and _may_read(apart) and apart.exists() and not path.exists():
            path = apart
        allowed = _may_read(path)  # or else nothing may be told of it, such as whether it exists
        if allowed and path.exists() and (not path.is_dir() or (members and files_in(path, members))):
            return _noted(path)
        if allowed and _bounds.get() and real(path) in (_unsaved.get() or ()):
            return _noted(path)
    except (OSError, ValueError) as error:
        raise SemparseError(f"cannot open the {kind} '{name}': {error}") from None
    if str(name) in (bundled := _bundled(suffixes, members)):
        return _noted(bundled[str(name)])
    if not allowed:
        raise _out_of_bounds(name)
    if _noted(path).is_dir():
        lack = f" with no {' or '.join(members)} files" if members else f", not a {kind} file"
        raise SemparseError(f"'{name}' is a folder{lack}")
    nearby = [str(Path(name).with_name(p.name)) for s in suffixes for p in path.parent.glob(f"*{s}") if _may_read(p)]
    names = ", ".join(sorted({p.stem for p in bundled.values()}))
    hint = suggest(str(name), [*bundled, *nearby])
    why = f"it is neither a file nor a bundled name ({names})" if names else "there is no such file"
    raise SemparseError(f"no {kind} '{name}'{hint}: {why}")


def _bundled(suffixes: Sequence[str], members: Sequence[str]) -> dict[str, Path]:
    """Files by name and by stem, and the folders that hold nothing but members."""
    folders = {path.parent for suffix in members for path in BUNDLED.glob(f"*/*{suffix}")}
    found = {each.name: each for each in folders if len(files_in(each, members)) == len(list(each.glob("[!.]*")))}
    files = [path for suffix in reversed(suffixes) for path in BUNDLED.glob(f"*{suffix}")]
    return found | {key: path for path in files for key in (path.name, path.stem)}


def files_in(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    """In order of name, without hidden files and editors' locks."""
    with reading(folder):
        return sorted(p for p in folder.iterdir() if p.suffix.lower() in suffixes and p.name[0] not in ".~")


def files_read() -> AbstractContextManager[dict[Path, int | None]]:
    """Collects each file that is read or looked for meanwhile, with its `last_change` at the time."""
    return _setting(_files_read, {})


def unsaved(texts: Mapping[Path, str]) -> AbstractContextManager[object]:
    """Meanwhile, `read_text` gives an editor's texts in place of these files'."""
    return _setting(_unsaved, {real(path): text for path, text in texts.items()})


def confined(paths: Iterable[Path]) -> AbstractContextManager[object]:
    """Meanwhile, only these files and the bundled ones can be found or read. An `unsaved` one need not be on disk."""
    return _setting(_bounds, _AllowList(paths))


class _AllowList:
    """The files that may be read, and the folders that lead to them.

    Where a path ends is not enough: `secret/../allowed.cfg` can be opened only if `secret` is there, and so would
    tell. No step of a path is looked at unless it is on the way to an allowed file.
    """

    def __init__(self, paths: Iterable[Path]) -> None:
        spelt = [path.absolute() for path in paths]
        self.files, self.bundled = set(map(real, spelt)), real(BUNDLED)
        ends = (*spelt, *self.files, BUNDLED.absolute(), self.bundled)
        passed = {each for end in ends for each in (end, *end.parents)}
        self.steps = {real(each.parent) / each.name for each in passed}

    def __contains__(self, path: Path) -> bool:
        at, *parts = path.absolute().parts
        here = Path(at)
        for part in parts:
            step = here.parent if part == ".." else here / part
            if "\0" in part or not (part == ".." or step in self.steps or here.is_relative_to(self.bundled)):
                return False
            here = real(step)
        return here in self.files or here.is_relative_to(self.bundled)


def is_bundled(path: str | Path) -> bool:
    return real(path).is_relative_to(real(BUNDLED))


def real(path: str | Path) -> Path:
    return Path(os.path.realpath(path))


@contextmanager
def _setting(variable: ContextVar[T | None], value: T) -> Iterator[T]:
    token = variable.set(value)
    try:
        yield value
    finally:
        variable.reset(token)


def _may_read(path: Path) -> bool:
    return (bounds := _bounds.get()) is None or path in bounds


def _noted(path: Path) -> Path:
    if (files := _files_read.get()) is not None:
        files[path] = last_change(path)
    return path


def _out_of_bounds(name: str | Path) -> SemparseError:
    return SemparseError(f"'{name}' {NOT_ALLOWED}")


def last_change(path: Path) -> int | None:
    """A number that differs after each change. A copy may keep the time of modification, but not that of the inode."""
    try:
        status = path.stat()
    except (OSError, ValueError):  # no file has a NUL or half of a surrogate pair in its name
        return None
    return status.st_mtime_ns + status.st_ctime_ns


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Notes that a file is being read, and reports it if it cannot be."""
    if not _may_read(path):
        raise _out_of_bounds(path)
    _noted(path)
    try:
        yield
    except OSError as error:
        raise SemparseError(f"cannot read '{path}': {error.strerror}") from None


def read_text(path: Path) -> str:
    """A file's text. Stray bytes survive as surrogates, so that one in a comment does no harm."""
    with reading(path):
        if (texts := _unsaved.get()) and (text := texts.get(real(path))) is not None:
            return text.removeprefix("\ufeff")
        return path.read_text(encoding="utf-8-sig", errors="surrogateescape")


def text_lines(path: Path, limit: Limit | None = TEXT) -> Iterator[str]:
    """A file's lines, or those of standard input for "-", read as they are asked for. A `.gz` file is unpacked.

    The `limit` is in megabytes, and counts what is unpacked.
    """
    left = limit.most * MEGABYTE if limit else sys.maxsize
    with reading(path), _opened(path) as file:
        if limit and os.fstat(file.fileno()).st_size > left:
            raise limit.error(f"'{path}' is too large")
        # No more is read at once than is allowed, since a small packed file may be one endless line.
        while line := file.readline(min(left + 1, sys.maxsize)):
            if (left := left - len(line)) < 0 and limit:
                raise limit.error(f"'{path}' is too large")
            yield line.lstrip("\ufeff")  # each of several joined files may have brought a byte-order mark


@contextmanager
def _opened(path: Path) -> Iterator[IO[str]]:
    if path.suffix.lower() != ".gz":
        piped = str(path) == "-"
        name = sys.stdin.fileno() if piped else path
        with open(name, encoding="utf-8-sig", errors="surrogateescape", closefd=not piped) as file:
            yield file
        return
    import gzip
    import zlib

    try:
        with gzip.open(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise SemparseError(f"cannot read '{path}': it is not a whole gzip file") from None


def check_output(path: str, inputs: Iterable[str]) -> None:
    """Refuses, before a long job, to write to one of its inputs or where no file can be made."""
    if real(path) in map(real, inputs):
        raise SemparseError(f"'{path}' is one of the files to learn from: give -o another name")
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise SemparseError(f"cannot write '{path}': expected a file's name, in a folder that exists")


def write_whole(path: str | Path, text: str | bytes) -> None:
    """The file gets all of the text, or stays as it was. It keeps its permissions."""
    target = real(path)
    draft = target.parent / f".semparse-{os.urandom(6).hex()}.part"
    try:
        if target.exists() and not target.is_file():
            raise SemparseError(f"cannot write '{path}': it is not a file")
        try:
            with draft.open("xb") as file:
                if target.exists():
                    target.open("a").close()  # or a read-only file would be replaced
                    draft.chmod(target.stat().st_mode)
                file.write(text.encode("utf-8", "surrogateescape") if isinstance(text, str) else text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SemparseError(f"cannot write '{path}': {error.strerror}") from None
