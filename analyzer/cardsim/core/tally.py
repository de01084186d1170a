"""What a game measures, and the integer sums that a run of trials adds up to."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

# The sums kept for each cell. Over one trial a cell gathers a value and a weight, and its estimate is
# the ratio of their totals; the products give that ratio's error.
VALUE, WEIGHT, VALUE_SQUARED, VALUE_BY_WEIGHT, WEIGHT_SQUARED = range(5)
SUMS = 5
RESULT = 0  # the cell of the game's Result, whose weight is the same in every trial


@dataclass(frozen=True)
class Measure:
    """An average that a kernel records, in whole `1 / scale`s.

    Without `rows` it is one figure, and a column of the results. With them it is a breakdown, whose rows
    are headed `rows_are`; `how_often` also shows each row's weight for every result scored.
    """

    name: str
    title: str
    scale: int = 1
    percent: bool = False
    signed: bool = False
    rows_are: str = ""
    rows: tuple[str, ...] = ()
    how_often: bool = False
    detail: bool = False  # shown only in reports and data files
    units: str = ""  # for the axis of a plot
    unbounded: bool = False  # a percentage that may fall outside 0 to 100, though it is shown unsigned

    def by(self, name: str, rows_are: str, rows: tuple[str, ...], how_often: bool = False) -> Self:
        """A breakdown of this measure."""
        return replace(self, name=name, rows_are=rows_are, rows=rows, how_often=how_often)

    @property
    def axis(self) -> str:
        """Its title, with its units."""
        return f"{self.title}, in {self.units}" if self.units else self.title

    @property
    def is_chance(self) -> bool:
        """Whether it is how often something happens."""
        return self.percent and not (self.signed or self.unbounded)


def seat_names(players: int, with_dealer: bool = False) -> tuple[str, ...]:
    """The rows of a breakdown by seat, as users number them."""
    return (*map(str, range(1, players)), f"{players}{' (dealer)' * with_dealer}")


def first_cells(measures: Sequence[Measure]) -> list[int]:
    """Where each measure's cells start, after the Result's. The last entry is the number of cells."""
    return list(accumulate((len(measure.rows) or 1 for measure in measures), initial=RESULT + 1))


@dataclass
class Tally:
    """Sums over trials, as Python integers, so that no order of merging changes a digit."""

    sums: NDArray[Any]  # [cell, SUMS], of dtype object
    trials: int = 0
    squares: int = 0  # of each result on its own, for the standard deviation
    nonzero: int = 0  # trials whose result was not 0
    cross: int = 0  # each trial's result times the first scenario's
    differing: int = 0  # trials whose average result was not the first scenario's
    results: NDArray[np.int64] | None = field(default=None, compare=False)  # each trial's, if asked for

    @classmethod
    def empty(cls, measures: Sequence[Measure]) -> Self:
        """The tally of no trials."""
        return cls(np.zeros((first_cells(measures)[-1], SUMS), dtype=object))

    @classmethod
    def from_plain(cls, plain: Sequence[Any]) -> Self:
        """The tally that `plain` wrote."""
        return cls(np.array(plain[0], dtype=object), *plain[1:])

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.sums + other.sums,
            self.trials + other.trials,
            self.squares + other.squares,
            self.nonzero + other.nonzero,
            self.cross + other.cross,
            self.differing + other.differing,
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tally) and self.plain() == other.plain()

    def plain(self) -> list[Any]:
        """As lists and integers."""
        return [self.sums.tolist(), self.trials, self.squares, self.nonzero, self.cross, self.differing]


def exact_dot(left: NDArray[np.int64], right: NDArray[np.int64]) -> int:
    """The sum of products, without overflow."""
    bound = int(np.abs(left).max(initial=0)) * int(np.abs(right).max(initial=0)) * len(left)
    return int(left @ right if bound < 2**63 else left.astype(object) @ right.astype(object))
