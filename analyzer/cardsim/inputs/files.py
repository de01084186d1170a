"""Reading the files that people save, and writing ours whole or not at all."""

import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from cardsim.errors import CardsimError
from cardsim.inputs import workspace
from cardsim.inputs.loose_toml import TitleCheck, parse
from cardsim.inputs.termination import temporary

MOST_BYTES = 1_000_000
MOST_CHART_BYTES = 100_000_000  # a chart of views may have a line for each move of a learnt equilibrium
WORKBOOKS = (".xlsx", ".xlsm")
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
_DOCUMENTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF", b"{\\rtf")


def _cause(error: OSError | ValueError) -> str:
    return getattr(error, "strerror", None) or str(error)


def _nearest_file(path: Path) -> str:
    with suppress(OSError):
        names = {each.name.lower(): each.name for each in path.parent.iterdir()}
        if near := get_close_matches(path.name.lower(), names, n=1, cutoff=0.8):
            return f" Did you mean '{path.with_name(names[near[0]])}'?"
    return ""


def path_of(name: str, value: object) -> Path:
    """The value of an option that names a file."""
    if not isinstance(value, str | bytes | os.PathLike) or not os.fspath(value):
        raise CardsimError(f"{name} cannot be {value!r:.40}: it takes the name of a file.")
    return Path(os.fsdecode(value))


def read_bytes(path: Path, most: int = MOST_BYTES) -> bytes:
    """The content of an input file, which may be a pipe. The command will not write over it."""
    workspace.current().note_read(path)
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except FileNotFoundError:
        raise CardsimError(f"Cannot read {path}: there is no such file.{_nearest_file(path)}") from None
    except (OSError, ValueError) as error:
        raise CardsimError(f"Cannot read {path}: {_cause(error)}.") from None
    if len(data) > most:
        raise CardsimError(f"Cannot read {path}: it is larger than the limit of {most / 1e6:g} MB.")
    return data


def read_text(path: Path, most: int = MOST_BYTES) -> str:
    """The text of an input file in UTF-8, UTF-16 or Windows-1252, with `\\n` line ends."""
    import chardet

    data = read_bytes(path, most)
    if data.startswith(_DOCUMENTS):
        raise CardsimError(
            f"Cannot read {path}: it is a workbook or a document. Save it as CSV or plain text."
        )
    found = chardet.detect(data, max_bytes=most, include_encodings=_ENCODINGS, no_match_encoding=None)
    with suppress(UnicodeDecodeError):
        if found["encoding"] and "\0" not in (text := data.decode(found["encoding"])):
            return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    raise CardsimError(f"Cannot read {path}: it is not text in UTF-8, UTF-16 or Windows-1252.")


def read_toml(
    path: Path, keys: Collection[str] | None = None, check_title: TitleCheck | None = None
) -> dict[str, Any]:
    """A rules file or a study, with every key in lower case and dashed.

    If the top-level `keys` are given, any other is refused with its line.
    """
    return parse(read_text(path), str(path), keys, check_title)


def _is_stream(path: Path) -> bool:
    """Whether this is a device or a pipe, which is written to and must never be replaced."""
    return path.is_char_device() or path.is_fifo()


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".{path.name[:40]}.{os.urandom(4).hex()}.tmp")


def check_writable(path: Path) -> None:
    """Refuse an output path before any long work is done for it."""
    try:
        if _is_stream(path):
            return
        target = Path(os.path.realpath(path))
        if target.is_dir():
            problem = "it is a folder"
        elif not target.parent.is_dir():
            problem = f"there is no folder {path.parent}"
        elif target.exists() and not os.access(target, os.W_OK):
            problem = "it is read-only"
        else:
            with temporary(_draft_beside(target)) as draft:
                draft.touch()
            return
    except (OSError, ValueError) as error:
        problem = _cause(error)
    raise CardsimError(f"Cannot write {path}: {problem}.")


@contextmanager
def _drafting(target: Path) -> Iterator[Path]:
    with temporary(_draft_beside(target)) as draft:
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())  # a full disk may only show here, and a power cut must not empty the file
        with suppress(OSError):
            shutil.copymode(target, draft)
        draft.replace(target)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` only if the block succeeds."""
    try:
        if _is_stream(path):
            yield path
        else:
            with _drafting(Path(os.path.realpath(path))) as draft:
                yield draft
    except OSError as error:
        raise CardsimError(f"Cannot write {path}: {_cause(error)}.") from None
