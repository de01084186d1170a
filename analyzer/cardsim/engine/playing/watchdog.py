"""Stop a user's Python code that never ends, at the line that it has reached."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType
from typing import Any

from cardsim.compiler.primitives.faults import FaultError
from cardsim.inputs.user_files import is_ours

MOST_LINES = 5_000_000  # of the user's own, run in one trial
_SETTING = threading.Lock()


def _set_trace(function: Any) -> None:
    with _SETTING:  # Python 3.11 refuses two threads that do this at once
        sys.settrace(function)


def _may_be_users(frame: FrameType) -> bool:
    """A user's code may be installed as a package, so only the libraries that we call are ruled out."""
    package = str(frame.f_globals.get("__name__")).partition(".")[0]
    return not (is_ours(frame.f_code.co_filename) or package in sys.stdlib_module_names or package == "numpy")


@contextmanager
def watchdog(trial: Callable[[], int], only: str | None = None) -> Iterator[None]:
    """Raise a `FaultError` if the `trial` stays the same for too long. `only` names one file."""
    lines, latest = 0, -1

    def count(frame: FrameType, event: str, arg: Any) -> Any:
        nonlocal lines, latest
        lines += 1
        if lines > MOST_LINES // 2:
            if latest == trial():
                raise FaultError("this never ends: one deal has run millions of lines")
            lines, latest = 0, trial()
        return count

    watched: dict[str, bool] = {}

    def enter(frame: FrameType, event: str, arg: Any) -> Any:
        file = frame.f_code.co_filename
        if file not in watched:
            watched[file] = file == only if only else _may_be_users(frame)
        return count if watched[file] else None

    before = sys.gettrace()
    _set_trace(enter)
    try:
        yield
    finally:
        _set_trace(before)
