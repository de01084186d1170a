"""Find the table in a chart file: its headers and rows. Titles and notes are passed over."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.charts.chart import CARDS, FORMAT, HIDDEN, Column, card_label
from cardsim.games.twenty_one.charts.grid import Grid, is_code, read_grids
from cardsim.games.twenty_one.charts.labels import CARDS_HELD, card_value, is_label, is_stake, kind_named
from cardsim.games.twenty_one.charts.reshape import reshaped
from cardsim.games.twenty_one.charts.spellings import is_move

_VERSION = re.compile(r"#? *cardsim chart\W*(?:version\W*)?(\d{1,9})\W*", re.I)
_FEWEST_RANKS = 7  # a line with this many numbers is meant as a header
_MOST_LABEL_CELLS = 5  # 'hard 8 or less' or A,2-A,6, parted by the file's separator


@dataclass(frozen=True)
class Header:
    """The columns of one section of a file, and the kind of hand that its heading names, if it does."""

    columns: tuple[Column, ...]
    line: int = 0
    kind: str = ""
    assumed: bool = False  # the file has no header here, so the order of the columns is a guess


@dataclass(frozen=True)
class Line:
    """One row of a chart as it was written, with a cell for each column."""

    path: str  # with the sheet, if there are several
    number: int
    header: Header
    label: str
    cells: tuple[str, ...]

    def place(self, column: Column | None = None) -> str:
        """Where this is, for a message."""
        row = f"{self.path}, line {self.number}, row '{self.label}'"
        return row if column is None else f"{row}, column {column.label}"


def _last_cards(cells: Sequence[str]) -> list[int]:
    """The cards that a line ends with. Only a ten-card may come again, which keeps the corner out."""
    cards: list[int] = []
    for card in map(card_value, reversed(cells)):
        if card is None or cards.count(card) == (4 if card == 10 else 1):
            break
        cards.insert(0, card)
    return cards


def _columns(cells: Sequence[str]) -> tuple[Column, ...]:
    """The columns that a line heads, or none if it is no header."""
    counts = [CARDS_HELD.fullmatch(cell) for cell in cells[1:]]
    if counts and all(counts):
        return tuple(Column(int(count[1]), HIDDEN) for count in counts if count)
    cards = _last_cards(cells)
    if set(cards) != set(CARDS) or is_stake(cells[0]):
        return ()
    count = CARDS_HELD.search(" ".join(cells[: -len(cards)]))
    return tuple(Column(int(count[1]) if count else 0, card) for card in cards)


def _header_fault(cells: Sequence[str]) -> str:
    """What is wrong with a line that is shaped like a header, and so cannot be passed over as a title."""
    if any(map(CARDS_HELD.fullmatch, cells[1:])):
        stray = next(cell for cell in cells[1:] if not CARDS_HELD.fullmatch(cell))
        return f"column '{stray[:20]}' is not a number of cards, such as '3 cards'"
    numbered = sum(bool(card_value(cell) or re.search(r"\d", cell)) for cell in cells)
    if numbered < _FEWEST_RANKS and sum(map(bool, cells)) - len(CARDS) not in (0, 1):
        return ""
    cards = _last_cards(cells)
    if len(cards) >= len(cells) - 1:
        missing = next(card for card in CARDS if card not in cards)
        return f"the header has no column for the {card_label(missing)}"
    return f"column '{cells[-len(cards) - 1][:20]}' is not a card, or is there twice"


def _label_and_cells(cells: Sequence[str], width: int) -> tuple[str, list[str]]:
    """A label such as A,7 or 'hard 16' may have been parted along with the cells."""
    for size in range(min(_MOST_LABEL_CELLS, len(cells)), 1, -1):
        label = " ".join(cells[:size])
        # T is a ten as well as a twist, and the number of cells tells which.
        takes_a_move = any(map(is_move, cells[1:size])) and (
            label.lower(),
            len(cells),
        ) != ("t t", width + 2)
        if all(cells[:size]) and not takes_a_move and is_label(label):
            return label, list(cells[size:])
    return cells[0], list(cells[1:])


def _is_row(label: str, cells: Sequence[str], width: int) -> bool:
    """Whether a line is meant as a row, however badly. A note may start with a hand or mention a move."""
    filled = [cell for cell in cells if cell]
    codes = sum(map(is_code, filled))
    if is_label(label):
        has_the_shape = len(filled) in (0, width) and all(len(cell) < 5 for cell in filled)
        return has_the_shape or 2 * codes > len(filled)
    if len({card_value(cell) for cell in filled}) >= _FEWEST_RANKS:
        return False
    return 2 * codes > width if is_move(label) or width >= len(CARDS) else codes > 0


def _line(path: str, number: int, header: Header, label: str, cells: list[str]) -> Line:
    width = len(header.columns)
    if not label or (is_move(label) and not is_label(label)):
        raise CardsimError(f"{path}, line {number}: this row has no label. Start it with its hand.")
    if len(cells) == width + 1 and not cells[0]:
        del cells[0]  # it pads a label to the two cells that A,7 takes
    line = Line(path, number, header, label[:30], (*cells, *[""] * (width - len(cells))))
    if len(cells) > width:
        raise CardsimError(f"{line.place()}: there are {len(cells)} cells, for {width} columns.")
    return line


def _check_version(cells: Sequence[str], path: str) -> None:
    version = _VERSION.fullmatch(" ".join(cells))
    if version and int(version[1]) > FORMAT:
        raise CardsimError(
            f"{path} is a chart of version {version[1]}, and this cardsim reads up to version {FORMAT}."
            " Upgrade cardsim to play it."
        )


def read_lines(path: Path, kind: str = "") -> Iterator[Line]:
    """The rows of a file, from all its sheets."""
    grids = read_grids(path)
    for name, grid in grids.items():
        where = f"{path}, sheet '{name}'" if len(grids) > 1 else str(path)
        yield from _lines_of(where, *reshaped(where, grid), kind or kind_named(name))


def _lines_of(path: str, grid: Grid, is_in_order: bool, kind: str) -> Iterator[Line]:
    """Until a header says otherwise, the columns are 2 to 10 and the ace."""
    header = Header(tuple(Column(0, card) for card in CARDS), kind=kind, assumed=not is_in_order)
    heading, fault = kind, ""
    for number, cells in enumerate(grid, start=1):
        if not any(cells):
            continue
        _check_version(cells, path)
        if cells[0].startswith("#") and (cells[0] != "#" or not _columns(cells)):
            continue
        label, rest = _label_and_cells(cells, len(header.columns))
        named = kind_named(" ".join(cells))
        if columns := _columns(cells):
            header, heading, fault = Header(columns, number, named or heading), kind, ""
        elif _is_row(label, rest, len(header.columns)):
            if fault:
                raise CardsimError(fault)
            yield _line(path, number, header, label, rest)
            heading = kind
        else:
            if cause := _header_fault(cells):
                fault = f"{path}, line {number}: {cause}. If that line is not a header, start it with #."
            if named:
                header, heading = replace(header, line=number, kind=named), named
