"""Put a chart's columns in the usual order: the hand, and then a move for each of the banker's cards.

People also write one move to a line, keep the kind of hand in a column of its own, put the hand last, and add
remarks. Rows keep their places, so that a message can still name the line.
"""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from cardsim.errors import CardsimError, notes
from cardsim.games.twenty_one.charts.chart import CARDS
from cardsim.games.twenty_one.charts.grid import Grid, is_code
from cardsim.games.twenty_one.charts.labels import CARDS_HELD, card_value, is_label, kind_word
from cardsim.games.twenty_one.charts.spellings import is_move

_DEALER = re.compile(r"dealer|banker|up|shown|against|house|^vs", re.I)
_INDEX = re.compile(r"count|index|indices|^tc$", re.I)
_KIND = re.compile(r"kind|type|categor|table", re.I)
_REMARKS = re.compile(r"note|remark|comment", re.I)
_YES, _NO = ("yes", "y", "true", "1"), ("no", "n", "false", "0", "")
_FEWEST_LINES = 20  # of a chart that has one move to a line


def _cell(row: Sequence[str], place: int) -> str:
    return row[place] if place < len(row) else ""


def _column(rows: Grid, place: int) -> list[str]:
    return [_cell(row, place) for row in rows]


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)


def _kinds(heading: str, cells: Sequence[str], is_leading: bool = False) -> list[str] | None:
    """Each row's kind of hand, if this column gives it. An empty cell is as the one above, as when merged."""
    if kind_word(heading) and all(cell.lower() in (*_YES, *_NO) for cell in cells):
        return [kind_word(heading) * (cell.lower() in _YES) for cell in cells]
    if not any(cells) or not all(kind_word(cell) for cell in cells if cell):
        return None
    if _mostly(is_move, cells) and not (is_leading or _KIND.search(heading)):
        return None  # H, S and P are moves too
    kinds = [""]
    for cell in cells:
        kinds.append(kind_word(cell) or kinds[-1])
    return kinds[1:]


def _labels(where: str, header: Sequence[str], rows: Grid, places: list[int]) -> list[str] | None:
    """Each row's label, from those of these columns that make it. The others are passed over as remarks."""
    columns = {place: _column(rows, place) for place in places if any(_column(rows, place))}
    kinds = {
        place: found
        for place in columns
        if (found := _kinds(_cell(header, place), columns[place], place < 2 and places[:2] == [0, 1]))
    }
    hands = [
        place
        for place, cells in columns.items()
        if place not in kinds and _mostly(is_label, cells) and not _REMARKS.search(_cell(header, place))
    ]
    hands.sort(key=lambda place: -sum(map(bool, columns[place])))
    remarks = [place for place in columns if place not in (*kinds, *hands[:1])]
    if not hands or any(_mostly(is_move, columns[place]) for place in remarks):
        return None
    if len(hands) > 1 and all(columns[hands[1]]) and all(map(is_label, columns[hands[1]])):
        return None  # two columns could be the hand, or each holds one of its cards
    for place in remarks:
        name = f"'{_cell(header, place)[:20]}'" if _cell(header, place) else place + 1
        notes.warning(f"{where}: taking column {name} as remarks, and passing over it.")
    parts = zip(*kinds.values(), columns[hands[0]], strict=True)
    return [" ".join(filter(None, part)) if part[-1] else "" for part in parts]


def _refuse_indices(where: str, grid: Grid) -> None:
    """An index table has a line for each hand and banker's card, with a count and a move."""
    rows = [row for row in grid if 3 <= len(row) <= 7 and any(map(is_label, row))]
    named = any(
        len(row) <= 7 and any(map(_INDEX.search, row)) and any(map(_DEALER.search, row)) and len(row) > 2
        for row in grid
    )
    counted = [row for row in rows if sum(map(is_move, row)) == 1 and sum(map(is_code, row)) >= 3]
    signed = any(re.fullmatch(r"[-+]\d+|0", cell) for row in counted for cell in row)
    if (named and rows) or (signed and len(rows) == len(counted) < len(CARDS) ** 2):
        raise CardsimError(
            f"{where} is an index table: it says at what count to leave a chart, and is not a whole chart"
            " itself. To play by the count, give it to the strategy count, as in --strategy"
            " count:indices=FILE."
        )


def _from_lines(where: str, grid: Grid) -> Grid | None:
    """A table from a chart that has a line for each hand and banker's card."""
    numbers = [
        number
        for number, row in enumerate(grid)
        if len(row) >= 3 and any(map(is_move, row)) and any(map(card_value, row))
    ]
    rows = [grid[number] for number in numbers]
    if len(rows) < _FEWEST_LINES:
        return None
    header = next((row for row in reversed(grid[: numbers[0]]) if len(row) >= 3), [])
    places = range(max(map(len, rows)))
    moves = [
        place
        for place in places
        if all(map(is_move, _column(rows, place))) and not _kinds(_cell(header, place), _column(rows, place))
    ]
    bankers = [place for place in places if set(map(card_value, _column(rows, place))) == set(CARDS)]
    bankers = [place for place in bankers if _DEALER.search(_cell(header, place))] or bankers
    if len(moves) != 1 or len(bankers) != 1:
        return None
    labels = _labels(where, header, rows, [place for place in places if place not in (*moves, *bankers)])
    if labels is None:
        return None
    table: Grid = [[] for _ in grid]
    first_lines: dict[str, int] = {}
    for number, label, row in zip(numbers, labels, rows, strict=True):
        line = table[first_lines.setdefault(label, number)]
        line[:] = line or [label, *[""] * len(CARDS)]
        place, move = 1 + CARDS.index(card_value(row[bankers[0]]) or 0), row[moves[0]]
        if line[place] not in ("", move):
            raise CardsimError(
                f"{where}, line {number + 1}: '{label[:30]}' against {row[bankers[0]]} is '{move}' here,"
                f" but '{line[place]}' on an earlier line."
            )
        line[place] = move
    return table


def _move_columns(header: Sequence[str]) -> list[int]:
    """Where a header has the banker's cards, or the numbers of cards held. Nothing if it is no header."""
    if sum(map(is_move, header)) > 2:
        return []
    cards = [place for place, cell in enumerate(header) if card_value(cell)]
    times = Counter(card_value(header[place]) for place in cards)
    if set(times) == set(CARDS) and all(times[card] == 1 for card in range(1, 10)):
        return cards
    return (
        [place for place, cell in enumerate(header) if CARDS_HELD.fullmatch(cell)] if len(cards) < 3 else []
    )


def _rejoined(row: list[str], columns: Sequence[int]) -> list[str]:
    """A label such as A,7 that was not quoted has pushed the moves along by one."""
    first = columns[0]
    if first and card_value(_cell(row, first)):
        label = f"{_cell(row, first - 1)},{_cell(row, first)}"
        if is_label(label) and all(is_move(_cell(row, place + 1)) for place in columns):
            return [*row[: first - 1], label, *row[first + 1 :]]
    return row


def _reorder(where: str, grid: Grid, top: int, end: int) -> None:
    """Reorder the section that a header starts, if it has any column but a first one beside its moves."""
    header, columns = grid[top], _move_columns(grid[top])
    numbers = [
        n
        for n in range(top + 1, end)
        if _mostly(is_code, [_cell(grid[n], place) for place in columns[:10]])
        and not grid[n][0].startswith("#")
    ]
    rows = [_rejoined(grid[number], columns) for number in numbers]
    others = [place for place in range(max(map(len, [header, *rows]))) if place not in columns]
    if others != [0] and (labels := _labels(where, header, rows, others)):
        corner = " ".join(
            _cell(header, place) for place in others if not _is_kinds_heading(header, rows, place)
        )
        grid[top] = [corner.strip(), *(header[place] for place in columns)]
        for number, label, row in zip(numbers, labels, rows, strict=True):
            grid[number] = [label, *(_cell(row, place) for place in columns)]


def _is_kinds_heading(header: Sequence[str], rows: Grid, place: int) -> bool:
    return _kinds(_cell(header, place), _column(rows, place), is_leading=True) is not None


def _reorder_without_header(where: str, grid: Grid) -> None:
    """With no header, the moves are the ten columns that hold nothing else."""
    numbers = [number for number, row in enumerate(grid) if sum(map(is_move, row)) >= len(CARDS)]
    rows = [grid[number] for number in numbers]
    places = range(max(map(len, rows), default=0))
    columns = [place for place in places if all(map(is_move, _column(rows, place)))]
    others = [place for place in places if place not in columns]
    if len(columns) == len(CARDS) and others != [0] and (labels := _labels(where, [], rows, others)):
        for number, label, row in zip(numbers, labels, rows, strict=True):
            grid[number] = [label, *(row[place] for place in columns)]


def reshaped(where: str, grid: Grid) -> tuple[Grid, bool]:
    """The grid in the usual order, and whether that is known to be 2 to ace even where it has no header."""
    _refuse_indices(where, grid)
    if table := _from_lines(where, grid):
        return table, True
    tops = [number for number, row in enumerate(grid) if _move_columns(row)]
    for top, end in pairwise([*tops, len(grid)]):
        _reorder(where, grid, top, end)
    if not tops:
        _reorder_without_header(where, grid)
    return grid, False
