"""Waiting for another thread in a way that Ctrl-C can interrupt."""

from concurrent.futures import Future, wait
from typing import TypeVar

Result = TypeVar("Result")
_SECONDS = 0.1


def awaited(future: Future[Result]) -> Result:
    """A future's result. On Windows, a wait without a time limit is deaf to Ctrl-C."""
    while not future.done():
        wait([future], _SECONDS)
    return future.result()
