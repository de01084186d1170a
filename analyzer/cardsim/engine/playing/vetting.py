"""The net under users' code: its first trials are played in Python too, and in another order."""

import io
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext, redirect_stdout
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler import cache as disk
from cardsim.compiler.dependencies import fingerprint
from cardsim.compiler.primitives.rng import Ints
from cardsim.model.tally import Tally

Play = Callable[[Ints], Tally]

FEWEST_TRIALS = 4
USUAL_TRIALS = 256
MOST_TRIALS = 1 << 18  # what is carried over may show only in a rare deal, such as a jackpot
SECONDS = 0.1  # no further batch of trials is begun after this long
SECONDS_IF_CHANGING = 1.5  # for code that has been seen to change something outside itself

_AGREES, _DIFFERS = b"agrees", b"differs"
_lock = threading.RLock()
_verdicts: dict[object, bytes] = {}


class CarriedOverError(Exception):
    """The same trials gave other results in another order."""


class Candidate(NamedTuple):
    """Users' code that is about to be played."""

    owners: tuple[object, ...]  # its game and strategies
    functions: Sequence[Any]
    play: Play  # compiled, as far as it can be
    in_python: Play
    is_slow: bool  # whether some of it could not be compiled
    has_working_space: bool  # which lasts from one trial to the next


def _batches(most: int, seconds: float) -> Iterator[Ints]:
    """Ever more of the first trials, while there is time. Compiling, on another thread, is not counted."""
    size, began = FEWEST_TRIALS, time.thread_time()
    while size <= most and time.thread_time() - began < seconds:
        yield np.arange(size, dtype=np.int64)
        size *= 4


def _try_orders(play: Play, most: int, seconds: float) -> None:
    for trials in _batches(most, seconds):
        forwards, backwards = play(trials), play(trials[::-1].copy())
        assert forwards.results is not None and backwards.results is not None
        if forwards != backwards or (forwards.results != backwards.results[::-1]).any():
            raise CarriedOverError


def _verdict(code: Candidate) -> bytes:
    before = fingerprint(*code.functions)
    _try_orders(code.play, MOST_TRIALS if code.has_working_space else USUAL_TRIALS, SECONDS)
    if code.is_slow and fingerprint(*code.functions) != before:
        _try_orders(code.play, MOST_TRIALS, SECONDS_IF_CHANGING)
    agrees = all(code.play(each) == code.in_python(each) for each in _batches(USUAL_TRIALS, SECONDS))
    return _AGREES if agrees else _DIFFERS


def _kept_verdict(code: Candidate, name: str) -> bytes:
    if not (verdict := disk.fetch(name)):
        disk.store(name, verdict := _verdict(code))
    return verdict


def agrees_with_python(code: Candidate) -> bool:
    """Whether its machine code gives what Python does. It may instead raise a `CarriedOverError`."""
    # A verdict is kept with the machine code. Code that has none may change its own fingerprint as it runs.
    name = "" if code.is_slow else f"verdict_{fingerprint(*code.functions, disk.toolchain())}"
    key = name or code.owners
    with _lock:
        if key not in _verdicts:
            # What it prints would be about deals that nobody asked for.
            with redirect_stdout(io.StringIO()) if code.is_slow else nullcontext():
                _verdicts[key] = _kept_verdict(code, name) if name else _verdict(code)
        return _verdicts[key] == _AGREES
