"""Hearing which files Python code opens, for a while. An audit hook could never be taken out again."""

import builtins
import io
import os
import pkgutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType, MethodType
from typing import Any

from numpy.lib.npyio import DataSource

# Given a file's name, its mode and the frame that opens it, it gives the name to open.
Listener = Callable[[str, str, FrameType], str]


class _Heard:
    """Stands in for `open`. It is no function, because a class that keeps `open` would bind one."""

    def __init__(self, real: Callable[..., Any], listener: Listener) -> None:
        self.__wrapped__, self._listener = real, listener

    def __call__(self, file: Any, mode: str = "r", *args: Any, **options: Any) -> Any:
        if isinstance(file, str | bytes | os.PathLike):
            name = os.fsdecode(file)
            place = self._listener(name, mode, sys._getframe(1))
            file = file if place == name else place
        return self.__wrapped__(file, mode, *args, **options)

    def __reduce__(self) -> tuple[Any, ...]:
        return pkgutil.resolve_name, ("builtins:open",)


class Openings:
    """Tells a listener of what is opened by `open`, and so by pathlib and pandas, or by numpy."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._lock = threading.Lock()
        self._depth = 0
        self._replaced: list[tuple[Any, Any, Any]] = []

    def _replace(self) -> None:
        real = DataSource.open  # `loadtxt` and `genfromtxt` keep an `open` of their own, behind this

        def for_numpy(source: DataSource, path: Any, *args: Any, **options: Any) -> Any:
            return _Heard(MethodType(real, source), self._listener)(path, *args, **options)

        self._replaced = [(each, each.open, _Heard(each.open, self._listener)) for each in (builtins, io)]
        self._replaced.append((DataSource, real, for_numpy))
        for owner, _, ours in self._replaced:
            owner.open = ours

    def _restore(self) -> None:
        for owner, real, ours in self._replaced:
            if owner.open is ours:
                owner.open = real

    @contextmanager
    def heard(self) -> Iterator[None]:
        """Everything is put back when the last such block ends, on whichever thread."""
        with self._lock:
            if not self._depth:
                self._replace()
            self._depth += 1
        try:
            yield
        finally:
            with self._lock:
                self._depth -= 1
                if not self._depth:
                    self._restore()
