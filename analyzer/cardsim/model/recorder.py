"""A measure as a game declares it: how to record it, and what it is under each set of rules."""

from collections.abc import Callable
from typing import Any, Protocol

from cardsim.compiler.decorators import Namespace
from cardsim.compiler.primitives.faults import fault, is_checked, is_whole
from cardsim.model.measure import Measure
from cardsim.model.table import FIRST_CELL, LARGEST, NOBODY, ROWS, SCALE, Table, add_to_cell, in_parts


class Record(Protocol):
    """One observation. With `seat`, it counts only when the strategy under study sits there."""

    def __call__(
        self, table: Table, value: float, row: int = 0, seat: int = NOBODY, weight: int = 1
    ) -> None: ...


def _recorder(number: int) -> Record:
    def record(table: Table, value: float, row: int = 0, seat: int = NOBODY, weight: int = 1) -> None:
        first, rows = table.measures[number, FIRST_CELL], table.measures[number, ROWS]
        if rows and (seat == NOBODY or seat == table.you):
            if is_checked() and not 0 <= row < rows:
                fault("there is no row {}: this measure has rows 0 to {}", row, rows - 1)
            if is_checked() and not (is_whole(weight) and -LARGEST < weight < LARGEST):
                fault("a weight must be a whole number below 2**31, and not {}", weight)
            add_to_cell(table, first + int(row), in_parts(value, table.measures[number, SCALE]), weight)

    return record


class Recorder(Namespace):
    """Made by `Game.measure`. `record(table, value)` adds to its average, if it applies under the rules."""

    def __init__(
        self, number: int, name: str, under: Callable[[Any], Measure], when: Callable[[Any], object]
    ) -> None:
        self.name, self.under, self.when = name, under, when
        self.record = _recorder(number)
