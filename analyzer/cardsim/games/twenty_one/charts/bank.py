"""A banker's chart: the total that he needs, by what the punter did and by his own cards."""

import re
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.errors import CardsimError, unknown
from cardsim.games.twenty_one.charts.chart import card_label
from cardsim.games.twenty_one.views import STICK, TWIST, Bank
from cardsim.inputs.grids import read_grids
from cardsim.inputs.spreadsheet import csv_text
from cardsim.model.blocks import Chart
from cardsim.model.strategy import Strategy

FORMAT = 1  # the version of our file
TITLE = "cardsim banker's chart"
CORNER = "against"
LOWEST = 4  # of the totals that he may need
NEVER = 22  # he twists whatever he has
SITUATIONS = (
    "stuck",
    *(f"twisted {card_label(card)}" for card in range(1, 11)),
    "bought",
    "trick",
    "several",
)
BOUGHT, TRICK, SEVERAL = range(11, 14)  # rows; the others are at the value of the last card twisted
COLUMNS = tuple(f"{kind} {cards} cards" for kind in ("hard", "soft") for cards in (2, 3, 4))
_HEADINGS = {0: "Stuck on two", BOUGHT: "Bought last", TRICK: "A trick", SEVERAL: "Several hands"}


def column_of(soft: Any, cards: Any) -> Any:
    """The column for the banker's own hand. Four cards stand for more too."""
    return 3 * soft + np.minimum(cards, 4) - 2


def bank_by_chart(bank: Bank, table: Floats) -> int:
    """Plays a banker's chart. One row does for a split and for a full table."""
    if bank.split or bank.hands > 1:
        row = SEVERAL
    else:
        row = TRICK if bank.trick else bank.last_twist or (BOUGHT if bank.punter_cards > 2 else 0)
    return STICK if bank.total >= table[row, column_of(int(bank.soft), bank.cards)] else TWIST


def strategy_for(needed: Ints, name: str) -> Strategy:
    """What plays the chart `needed[situation, column]`."""
    return Strategy(bank_by_chart, name, prepare=lambda rules: needed)


def bank_csv(needed: Ints) -> str:
    """The text of our file."""
    rows = (
        [name, *("twist" if each == NEVER else each for each in row)]
        for name, row in zip(SITUATIONS, needed.tolist(), strict=True)
    )
    return csv_text([[TITLE, f"version {FORMAT}"], [], [CORNER, *COLUMNS], *rows])


def bank_blocks(needed: Ints, shown: list[int]) -> list[Chart]:
    """The chart to draw, with only the situations that are `shown`.

    Twisted cards that are alike share a row.
    """
    rows = {}
    for _, group in groupby(shown, lambda row: row if row in _HEADINGS else needed[row].tolist()):
        run = list(group)
        cards = "–".join(dict.fromkeys(map(card_label, (run[0], run[-1]))))
        rows[_HEADINGS.get(run[0], f"Twisted {cards} last")] = [
            "T" if each == NEVER else str(each) for each in needed[run[0]]
        ]
    used = sorted(
        {cell for cells in rows.values() for cell in cells},
        key=lambda cell: cell.rjust(2, "Z" if cell == "T" else "0"),
    )
    legend = {cell: "Twist" if cell == "T" else f"Banker sticks from {cell}" for cell in used}
    return [
        Chart(
            f"The banker needs, if {kind}",
            "The punter",
            "His own cards",
            list(rows),
            ["2", "3", "4"],
            [cells[part] for cells in rows.values()],
            legend,
        )
        for kind, part in (("hard", slice(3)), ("soft", slice(3, 6)))
    ]


def _plain(cell: str) -> str:
    return " ".join(cell.lower().replace(",", " ").split())


def _needed(place: str, cell: str) -> int:
    if _plain(cell) in ("twist", "t"):
        return NEVER
    if not (re.fullmatch(r"\d\d?(\.0*)?", cell) and LOWEST <= float(cell) <= 21):
        raise CardsimError(f"{place} is '{cell[:20]}'. It takes a total from {LOWEST} to 21, or twist.")
    return int(float(cell))


def _by_name(path: Path, kind: str, found: list[str], wanted: tuple[str, ...]) -> list[int]:
    """The place of each wanted name among those found."""
    names = [_plain(each) for each in wanted]
    for name in names:
        if found.count(name) != 1:
            raise CardsimError(
                f"{path} has {'no' if name not in found else 'more than one'} {kind} '{name}'."
            )
    return [found.index(name) for name in names]


def read_bank_chart(path: Path) -> Strategy | None:
    """The strategy of a banker's chart, or None if the file is not one."""
    for grid in [] if path.is_dir() else read_grids(path):
        lines = [line for line in grid.lines.values() if not re.fullmatch(r"#.*|[-: ]*", "".join(line))]
        top = next((at for at, line in enumerate(lines) if set(map(_plain, line)) & set(COLUMNS)), len(lines))
        if any(_plain(cell) in (CORNER, "stuck", "trick") for line in lines[top:] for cell in line):
            grid.check_version(TITLE, FORMAT)
            return strategy_for(_table(path, lines[top], lines[top + 1 :]), path.name)
    return None


def _table(path: Path, header: list[str], rows: list[list[str]]) -> Ints:
    """[situation, column]. Any other column, such as one of remarks, is passed over."""
    names = list(map(_plain, header))
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    label = names.index(CORNER) if CORNER in names else margin
    columns = _by_name(path, "column", names, COLUMNS)
    for row in rows:
        if len(row) <= max(label, *columns) or any(row[len(header) :]):
            raise CardsimError(
                f"{path}, row '{row[0][:20]}' has {len(row)} cells, and its header {len(header)}."
            )
    labels = [_plain(row[label]) for row in rows]
    for name in set(labels) - set(map(_plain, SITUATIONS)):
        raise CardsimError(f"{path}: {unknown('row of a banker chart', name[:30], SITUATIONS)}")
    return np.array(
        [
            [
                _needed(f"{path}, row '{labels[at]}', column '{names[each]}'", rows[at][each])
                for each in columns
            ]
            for at in _by_name(path, "row", labels, SITUATIONS)
        ]
    )
