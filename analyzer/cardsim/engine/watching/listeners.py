"""Listeners stand between a game and a strategy. To the game they are answers, so no game knows of them."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

import numpy as np

from cardsim.compiler.primitives import pointers
from cardsim.compiler.primitives.rng import Ints
from cardsim.compiler.views import Shape, leaves, shape_of
from cardsim.engine.playing.answers import adapter_of, compile_adapter
from cardsim.model import log
from cardsim.model.decision import Decision
from cardsim.model.table import CODE, DATA

# A listener's data: after the `CODE` and `DATA` of the answer that it stands before.
SEAT, ADDRESS, LENGTH, WORDS = range(2, 6)
Listener = Callable[[Any, int, int], int]

_WRITER = """
def answer(view, seat, data):
    own = ints_at(data, (WORDS,))
    move = call(own[CODE], view, seat, own[DATA])
    entries = ints_at(own[ADDRESS], (own[LENGTH],))
    enter(entries, ASKED, {number}, {size})
    write(entries, move)
    {writes}
    return move
"""


def columns_of(decision: Decision) -> list[tuple[str, str, Shape]]:
    """The fields that are logged, each with the expression that reads it and its name. Lists come last."""
    omitted = tuple(f"{name.replace('.', ' ')} " for name in decision.omit)
    found = (each for each in leaves(shape_of(decision.view)) if not f"{each[1]} ".startswith(omitted))
    return sorted(found, key=lambda each: not each[2].is_number)


def word_of(expression: str, shape: Shape) -> str:
    """Source text that makes one word of a field, or of an item of it."""
    if shape.kind is str:
        return f"ord({expression})"
    is_float = float in (shape.kind, *(each.kind for each in shape.items))
    return f"key_of({expression} * 1.0)" if is_float else f"whole({expression})"


def _writes(path: str, shape: Shape) -> list[str]:
    if shape.is_number:
        return [f"write(entries, {word_of(path, shape)})"]
    return [f"write(entries, len({path}))", f"for item in {path}: write(entries, {word_of('item', shape)})"]


@cache
def writer(decision: Decision) -> Listener:
    """The listener that logs each view, and its answer."""
    columns = columns_of(decision)
    size = " + ".join(
        [str(1 + len(columns)), *(f"len({p})" for p, _, shape in columns if not shape.is_number)]
    )
    writes = "\n    ".join(line for path, _, shape in columns for line in _writes(path, shape))
    names = {name: globals()[name] for name in ("CODE", "DATA", "ADDRESS", "LENGTH", "WORDS")} | vars(log)
    source = _WRITER.format(number=decision.number, size=size, writes=writes)
    return adapter_of(source, names)  # type: ignore[no-any-return]


@cache
def address_of(listener: Listener, decision: Decision, compiled: bool) -> int:
    """What a kernel calls a listener by."""
    pointers.INTERPRETED[id(listener)] = listener
    return compile_adapter(listener, decision.view, "A listener", None)[0] if compiled else id(listener)


def can_compile(listener: Listener, decision: Decision) -> bool:
    """Whether a listener has machine code. It may call a user's function that has none."""
    code = getattr(decision.coarse.of if decision.coarse else decision.moves, "__code__", None)
    return not compile_adapter(listener, decision.view, f"Decision '{decision.name}'", code)[1]


def listening(
    answers: Ints, places: Iterable[tuple[int, int, int]], code: Callable[[int], int], words: Ints
) -> Ints:
    """Answers with a listener before each (seating, seat, decision). `code` is by decision.

    Each listener's data is a copy of `words`, which is kept in the same array so that it lives as long.
    """
    places = [place for place in places if answers[*place, CODE]]
    room = np.empty(answers.size + len(places) * len(words), np.int64)
    changed, data = room[: answers.size].reshape(answers.shape), room[answers.size :].reshape(-1, len(words))
    changed[:], data[:] = answers, words
    for place, own in zip(places, data, strict=True):
        own[:SEAT], own[SEAT] = answers[place], place[1]
        changed[*place, CODE], changed[*place, DATA] = code(place[2]), own.ctypes.data
    return changed
