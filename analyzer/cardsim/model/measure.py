"""What a game measures, and where each measure's sums are kept."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Self

RESULT = 0  # the cell of the game's Result, whose weight is the trial's length: how many results it scored
OUTCOME = "outcome"  # the name of the breakdown that shares out the whole Result, by what was paid
USUAL_SCALE = 12_600  # holds halves to tenths, twelfths and hundredths exactly


@dataclass(frozen=True)
class Measure:
    """An average that a kernel records, in whole `1 / scale`s.

    Without `rows` it is one figure, and a column of the results. With them it is a breakdown, whose rows
    are headed `rows_are`; `how_often` also shows each row's weight for every result scored.

    >>> Measure("win", "Games won", percent=True).is_chance
    True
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
    return (*map(str, range(1, players)), f"{players} (dealer)" if with_dealer else str(players))


def first_cells(measures: Sequence[Measure]) -> list[int]:
    """Where each measure's cells start, after the Result's. The last entry is the number of cells."""
    return list(accumulate((len(measure.rows) or 1 for measure in measures), initial=RESULT + 1))


def cells_of(measures: Sequence[Measure], name: str) -> dict[str, int]:
    """The cell of each row of one breakdown."""
    place = [measure.name for measure in measures].index(name)
    return {row: cell for cell, row in enumerate(measures[place].rows, first_cells(measures)[place])}
