"""Find the table in a chart file: its separator, headers and rows. Titles and notes are passed over."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cardsim.core.errors import CardsimError
from cardsim.core.files import read_text
from cardsim.games.pontoon.charts.chart import CARDS, FORMAT, HIDDEN, Column, card_label
from cardsim.games.pontoon.charts.labels import STAKE, card_value, is_label, kind_named
from cardsim.games.pontoon.charts.spellings import is_move

_SEPARATORS = "\t;,| "
_VERSION = re.compile(r"#? *cardsim chart\W*(?:version\W*)?(\d{1,9})\W*", re.I)
_COUNT = re.compile(r"([2-9]) *(?:\+|or more)? *cards?(?: *\+| or more)?", re.I)
_FEWEST_RANKS = 7  # a line that ends in this many different cards is a header
_MOST_LABEL_CELLS = 4  # 'hard 8 or less', in a file that is separated by spaces


@dataclass(frozen=True)
class Header:
    """The columns of one section of a file, and the kind of hand that its heading names, if it does."""

    columns: tuple[Column, ...]
    line: int = 0
    kind: str = ""


@dataclass(frozen=True)
class Line:
    """One row of a chart as it was written, with a cell for each column."""

    path: Path
    number: int
    header: Header
    label: str
    cells: tuple[str, ...]

    def place(self, column: Column | None = None) -> str:
        """Where this is, for a message."""
        row = f"{self.path}, line {self.number}, row '{self.label}'"
        return row if column is None else f"{row}, column {column.label}"


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line, up to any comment, without the empty ones at its end."""
    text = re.sub(r"(?i)(double) (down)", r"\1\2", " ".join(line.split())) if separator == " " else line
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = text.split(separator)
    cells = [" ".join(cell.split()) for cell in cells]
    for index, cell in enumerate(cells):
        if "#" in cell and not cells[0].startswith("#"):
            cells[index:] = [cell.partition("#")[0].strip()]
            break
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _grid(text: str) -> list[list[str]]:
    """The text as cells, by whichever separator lays bare the most moves."""
    grids = [[_split(line, separator) for line in text.split("\n")] for separator in _SEPARATORS]
    scores = [sum(map(_is_code, (cell for cells in grid for cell in cells[1:]))) for grid in grids]
    # Spaces also part the words inside cells, so they win only where nothing else comes near.
    scores[-1] //= 3
    grid = grids[scores.index(max(scores))]
    margin = min((_empty_before(cells) for cells in grid if sum(map(is_move, cells)) > 1), default=0)
    return [cells[min(margin, _empty_before(cells)) :] for cells in grid]


def _empty_before(cells: Sequence[str]) -> int:
    return next((index for index, cell in enumerate(cells) if cell), len(cells))


def _is_code(cell: str) -> bool:
    return is_move(cell) or bool(re.fullmatch(r"[-+]?[\d.]+", cell))


def _card_columns(cells: Sequence[str]) -> tuple[str, list[int]]:
    """The corner of a header and its cards, or no cards if the line is not one."""
    cards: list[int] = []
    for cell in reversed(cells):
        card = card_value(cell)
        if card is None or (card in cards and card != 10) or (card == 10 and cards.count(10) == 4):
            break
        cards.insert(0, card)
    return " ".join(cells[: len(cells) - len(cards)]).strip(), cards


def _columns(cells: Sequence[str], where: str) -> tuple[Column, ...]:
    """The columns that a line heads, or none if it is no header."""
    counts = [_COUNT.fullmatch(cell) for cell in cells[1:]]
    if counts and all(counts):
        return tuple(Column(int(count[1]), HIDDEN) for count in counts if count)
    named = {card_value(cell) for cell in cells} - {None}
    if len(named) < _FEWEST_RANKS or " ".join(cells[:2]).lower().startswith(STAKE):
        return ()
    corner, cards = _card_columns(cells)
    if missing := [card for card in CARDS if card not in cards]:
        if missing[0] not in named:
            raise CardsimError(f"{where}: the header has no column for the {card_label(missing[0])}.")
        stray = cells[len(cells) - len(cards) - 1]
        raise CardsimError(f"{where}: column '{stray[:20]}' is not a card, or is there twice.")
    count = _COUNT.search(corner)
    return tuple(Column(int(count[1]) if count else 0, card) for card in cards)


def _label_and_cells(cells: Sequence[str], width: int) -> tuple[str, list[str]]:
    """A label such as A,7 or 'hard 16' may have been parted along with the cells."""
    for size in range(min(_MOST_LABEL_CELLS, len(cells)), 1, -1):
        label = " ".join(cells[:size])
        # T is a ten as well as a twist, and the number of cells tells which.
        takes_a_move = any(map(is_move, cells[1:size])) and (label.lower(), len(cells)) != ("t t", width + 2)
        if all(cells[:size]) and not takes_a_move and is_label(label):
            return label, list(cells[size:])
    return cells[0], list(cells[1:])


def _is_row(label: str, cells: Sequence[str], width: int) -> bool:
    """Whether a line is meant as a row, however badly. A note may start with a hand or mention a move."""
    filled = [cell for cell in cells if cell]
    codes = sum(map(_is_code, filled))
    if is_label(label):
        has_the_shape = len(filled) in (0, width) and all(len(cell) < 5 for cell in filled)
        return has_the_shape or 2 * codes > len(filled)
    return 2 * codes > width if is_move(label) or width >= len(CARDS) else codes > 0


def _line(path: Path, number: int, header: Header, label: str, cells: list[str]) -> Line:
    width = len(header.columns)
    if not label or (is_move(label) and not is_label(label)):
        raise CardsimError(f"{path}, line {number}: this row has no label. Start it with its hand.")
    if len(cells) == width + 1 and not cells[0]:
        del cells[0]  # it pads a label to the two cells that A,7 takes
    line = Line(path, number, header, label[:30], (*cells, *[""] * (width - len(cells))))
    if len(cells) > width:
        raise CardsimError(f"{line.place()}: there are {len(cells)} cells, for {width} columns.")
    return line


def _check_version(cells: Sequence[str], path: Path) -> None:
    version = _VERSION.fullmatch(" ".join(cells))
    if version and int(version[1]) > FORMAT:
        raise CardsimError(
            f"{path} is a chart of version {version[1]}, and this cardsim reads up to version {FORMAT}."
            " Upgrade cardsim to play it."
        )


def read_lines(path: Path, kind: str = "") -> Iterator[Line]:
    """The rows of a file. Until a header says otherwise, the columns are 2 to 10 and the ace."""
    header = Header(tuple(Column(0, card) for card in CARDS), kind=kind)
    heading = kind
    for number, cells in enumerate(_grid(read_text(path)), start=1):
        if not any(cells):
            continue
        _check_version(cells, path)
        text = " ".join(cells)
        if cells[0].startswith("#") and (cells[0] != "#" or not all(map(card_value, cells[1:]))):
            continue
        label, rest = _label_and_cells(cells, len(header.columns))
        if columns := _columns(cells, f"{path}, line {number}"):
            header, heading = Header(columns, number, kind_named(text) or heading), kind
        elif _is_row(label, rest, len(header.columns)):
            yield _line(path, number, header, label, rest)
            heading = kind
        elif kind_named(text):
            heading = kind_named(text)
            header = replace(header, line=number, kind=heading)
