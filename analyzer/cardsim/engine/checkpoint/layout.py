"""Which measure each of a tally's cells belongs to, so that saved sums outlive a change of measures."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.model.estimate import Row
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

Layout = list[tuple[str, int]]  # each measure's name and how many rows it has, which is 0 for a figure

_RESULT = "the Result"  # which comes first in all sums


def layout_of(scenario: Scenario) -> Layout:
    """The measures that are recorded today, in order."""
    return [(each.name, len(each.rows)) for each in scenario.game.measures(scenario.rules)]


def _cells(layout: Layout) -> list[object]:
    return [_RESULT, *((name, rows, row) for name, rows in layout for row in range(rows or 1))]


def _figures(layout: Layout) -> list[object]:
    return [_RESULT, *(name for name, rows in layout if not rows)]


def _moved(sums: NDArray[Any], old: Sequence[object], new: Sequence[object]) -> NDArray[Any]:
    by_name, zeros = dict(zip(old, sums, strict=True)), np.zeros_like(sums[0])
    return np.array([by_name.get(name, zeros) for name in new], dtype=object)


def rearranged(tally: Tally, old: Layout, new: Layout) -> Tally:
    """The same sums in another layout. A measure that was not there has zeros."""
    if old == new:
        return tally
    return replace(
        tally,
        sums=_moved(tally.sums, _cells(old), _cells(new)),
        by_length=None if tally.by_length is None else _moved(tally.by_length, _cells(old), _cells(new)),
        groups={name: _moved(sums, _figures(old), _figures(new)) for name, sums in tally.groups.items()},
    )


def without(row: Row, measures: Collection[str]) -> Row:
    """A row's estimates, less those of some measures."""

    def kept(by_name: Any) -> dict[str, Any]:
        return {name: value for name, value in by_name.items() if name not in measures}

    breakdowns = {
        name: [cell._replace(figures=kept(cell.figures)) for cell in cells]
        for name, cells in kept(row.breakdowns).items()
    }
    return replace(row, figures=kept(row.figures), breakdowns=breakdowns)
