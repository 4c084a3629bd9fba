"""Where a result's files go: checked before any work is done, and written whole or not at all."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from wattcast.data.sources import each_of
from wattcast.errors import InputError

PathName: TypeAlias = str | os.PathLike[str]

_drafts: set[Path] = set()


@dataclass(frozen=True)
class Destinations:
    output: Path | None
    report: Path | None

    @classmethod
    def checked(cls, output: PathName | None, report: PathName | None, *sources: object) -> "Destinations":
        """`sources` are what the job reads: paths, lists of them, or frames."""
        return cls(
            None if output is None else checked_path(output, "-o", *sources, suffixes=(".csv", ".parquet", ".xlsx")),
            None if report is None else checked_path(report, "--report", *sources, suffixes=(".html", ".htm")),
        )


def save(path: Path, content: bytes) -> None:
    real = Path(os.path.realpath(path))
    draft = real.with_name(f".wattcast-{os.urandom(6).hex()}.part")
    _drafts.add(draft)
    try:
        with writing(path):
            with draft.open("xb") as stream:
                if real.exists():
                    shutil.copymode(real, draft)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(real)
    finally:
        _discard(draft)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private temporary folder, which is discarded as a draft is."""
    _drafts.add(folder := Path(tempfile.mkdtemp(prefix="wattcast-")))
    try:
        yield folder
    finally:
        _discard(folder)


def discard_drafts() -> None:
    """For a process that is about to end without unwinding."""
    for draft in list(_drafts):
        _discard(draft)


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}. Give another path.") from None


def _discard(draft: Path) -> None:
    with suppress(OSError):
        (shutil.rmtree if draft.is_dir() else os.unlink)(draft)
    _drafts.discard(draft)


def checked_path(name: PathName, option: str, *sources: object, suffixes: tuple[str, ...] = ()) -> Path:
    """Creates nothing. The folder must be writable too, for a draft or a journal."""
    path = Path(name).expanduser()
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(
            f"{option} {os.fspath(name)!r} is not a kind of file that can be written. "
            f"End its name with {' or '.join(suffixes)}."
        )
    with writing(path):
        folder = Path(os.path.realpath(path)).parent
        if not folder.is_dir():
            raise InputError(f"{option} {path}: there is no folder {folder}. Create it, or give another path.")
        if any(_is_same(path, source) for source in each_of(*sources)):
            raise InputError(f"{option} {path} would overwrite an input file or another output. Give another name.")
        with suppress(FileNotFoundError):  # from Python 3.14, `exists` hides that a name is too long
            path.stat()
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(f"{option} {path} is not a file that may be replaced. Give another name.")
        tempfile.TemporaryFile(dir=folder).close()
    return path


def _is_same(path: Path, source: object) -> bool:
    if not isinstance(source, str | os.PathLike):
        return False
    with suppress(OSError, ValueError, AttributeError):  # the reader reports a source that cannot be opened
        if os.path.realpath(path) == os.path.realpath(Path(source).expanduser()):
            return True
        found = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).expanduser().stat()
        return os.path.samestat(path.stat(), found)
    return False
