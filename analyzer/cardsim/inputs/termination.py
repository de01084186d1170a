"""SIGTERM and SIGHUP end a process where it stands. Here its temporary files are removed first."""

import shutil
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]  # Windows has only one

_temporary: set[Path] = set()


def _remove(path: Path) -> None:
    with suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    _temporary.discard(path)


def _tidy_and_end(number: int, frame: object) -> None:
    """An exception would unwind more, but a library that catches everything could swallow it."""
    for path in list(_temporary):
        _remove(path)
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


@contextmanager
def tidy_termination() -> Iterator[None]:
    """For every thread, while the main one is in this block. A host's own handlers are left alone."""
    is_main = threading.current_thread() is threading.main_thread()
    ours = [each for each in SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    try:
        for each in ours:
            signal.signal(each, _tidy_and_end)
        yield
    finally:
        for each in ours:
            if signal.getsignal(each) is _tidy_and_end:
                signal.signal(each, signal.SIG_DFL)


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """A file or folder that is removed when the block ends, even if a signal ends it."""
    with tidy_termination():
        _temporary.add(path)
        try:
            yield path
        finally:
            _remove(path)
