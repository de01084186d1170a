"""SIGTERM and SIGHUP end a process where it stands. Here they let it tidy up first."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

SIGNALS = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]  # Windows has only one

_temporary: set[Path] = set()


class Terminated(BaseException):
    """Raised by a signal, so that every `finally` runs."""


@contextmanager
def tidy_termination() -> Iterator[None]:
    """Unwind the block, and then end as the signal would have. A host's own handlers are left alone."""
    is_main = threading.current_thread() is threading.main_thread()
    ours = [each for each in SIGNALS if is_main and signal.getsignal(each) == signal.SIG_DFL]
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        signal.signal(number, signal.SIG_DFL)  # a second one does not wait
        raise Terminated

    try:
        for each in ours:
            signal.signal(each, unwind)
        yield
    finally:
        for each in ours:
            if signal.getsignal(each) is unwind:
                signal.signal(each, signal.SIG_DFL)
        if received:
            for path in list(_temporary):  # other threads are not unwound
                _remove(path)
            signal.raise_signal(received[0])


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
    _temporary.discard(path)


@contextmanager
def temporary(path: Path) -> Iterator[Path]:
    """A file that is removed when the block ends, even if a signal ends it."""
    with tidy_termination():
        _temporary.add(path)
        try:
            yield path
        finally:
            _remove(path)
