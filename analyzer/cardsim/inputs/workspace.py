"""The files of the command in hand: where their names are counted from, and which it must not write over.

It belongs to one call, and not to the process, so calls on several threads keep apart.
"""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from pathlib import Path

from cardsim.errors import CardsimError
from cardsim.inputs.termination import tidy_termination


@dataclass(frozen=True)
class Workspace:
    """`read` has each file that was really opened, whatever named it, and each that a parameter may name."""

    folder: Path = Path()
    read: set[Path] = field(default_factory=set)
    written: dict[Path, Path] = field(default_factory=dict)  # each whole path, and its name as it was typed
    jobs: list[int] = field(default_factory=list)  # the command's --jobs, for work that a strategy begins

    def located(self, name: str | Path) -> Path:
        """Where the input file is that a user named."""
        return self.folder / os.path.expanduser(name)  # noqa: PTH111 (pathlib's raises for an unknown user)

    def note_read(self, path: Path) -> None:
        """Refuse an input that is also an output."""
        self.read.add(path.absolute())
        self.check()

    def will_write(self, path: Path) -> None:
        """Refuse an output that has been read. From now on, reading it is refused too."""
        self.written[path.absolute()] = path
        self.check()

    def check(self) -> None:
        """Refuse to go on if any output is an input."""
        for place, name in list(self.written.items()):
            if any(_is_same_file(place, each) for each in list(self.read)):
                raise CardsimError(f"Cannot write {name}: this command reads that file. Name another.")


def _is_same_file(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError):
        return one.is_file() and one.samefile(other)
    return False


_current = ContextVar[Workspace]("workspace")
_clean_ups = ContextVar[ExitStack | None]("clean-ups", default=None)


def current() -> Workspace:
    """That of the command in hand. Outside any, a fresh one."""
    return _current.get(Workspace())


@contextmanager
def working_in(workspace: Workspace) -> Iterator[None]:
    """Make a workspace the current one, on this thread."""
    token = _current.set(workspace)
    try:
        yield
    finally:
        _current.reset(token)


@contextmanager
def found_from(folder: Path) -> Iterator[None]:
    """Count the names of input files from this folder, as `chdir` would for the whole process."""
    with working_in(replace(current(), folder=folder)):
        yield


def located(name: str | Path) -> Path:
    """Where the input file is that a user named to the command in hand."""
    return current().located(name)


def clean_ups() -> ExitStack | None:
    """What is undone when the command in hand ends, if there is one."""
    return _clean_ups.get()


@contextmanager
def one_command() -> Iterator[None]:
    """A command, from its planning to its last file. One within another is a part of it."""
    if clean_ups() is not None:
        yield
        return
    with tidy_termination(), working_in(current()), ExitStack() as stack:
        stack.callback(_clean_ups.reset, _clean_ups.set(stack))
        yield
