"""Reading the files that people save, and writing ours whole or not at all."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from cardsim.core.errors import CardsimError

MOST_BYTES = 1_000_000


def read_text(path: Path) -> str:
    """The text of an input file, with `\\n` line ends."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise CardsimError(f"Cannot read {path}: {error.strerror}.") from None


def read_toml(path: Path) -> dict[str, Any]:
    """A rules file or a study."""
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise CardsimError(f"{path}: {error}.") from None


def check_writable(path: Path) -> None:
    """Refuse an output path before any long work is done for it."""
    if not path.parent.is_dir():
        raise CardsimError(f"Cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A temporary path to write to, which takes the place of `path` only if the block succeeds."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        raise CardsimError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        draft.unlink(missing_ok=True)
