"""Find the tables in a grid: a label for each row, a heading for each column, and the moves between them."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise
from typing import NamedTuple

from cardsim.errors import CardsimError, caution
from cardsim.games.twenty_one.charts import grammar
from cardsim.games.twenty_one.charts.chart import CARDS, HARD, PAIR, SOFT
from cardsim.games.twenty_one.charts.grammar import cards_held, cards_named, is_move, kind_named, read_label
from cardsim.inputs.grids import Grid, cell_at, is_comment

DEALER_HEADING = re.compile(r"dealer|banker|up[-_ ]?card|show|against|house|^(up|vs?\.?|versus)$", re.I)
MOVE_HEADING = re.compile(r"move|action|decision|deviation|play$|^do$", re.I)
INDEX_HEADING = re.compile(r"true.?count|^count$|^index$|indices|^tc\b", re.I)
_FLAGS = {"pair|split": PAIR, "soft|ace": SOFT, "hard": HARD}  # by the heading of their column
_ON = (*grammar.YES, "t", "1", "x")
_OFF = (*grammar.NO, "f", "0", "-1", "", "-", "none", "n/a")
_MOST_LABEL_CELLS = 5  # 'hard 8 or less' or A,2-A,6, parted by the file's separator
_FEWEST_LONG_LINES = 30

Cells = list[str]


class Entry(NamedTuple):
    """One move as it was written."""

    text: str
    place: str  # its file and line


@dataclass
class Table:
    """Rows that lie together."""

    kind: str  # of hand, if a heading names one
    labels: Cells
    heads: Cells  # of the columns of moves, if it has a header
    rows: list[list[Entry]]
    cards: int = 0  # in the hand, if its corner says

    def turned(self) -> "Table":
        """With its rows as columns."""
        return Table(self.kind, self.heads, self.labels, list(map(list, zip(*self.rows, strict=True))))


@dataclass
class Section:
    """Lines that lie together under one header, as they were written."""

    kind: str
    header: Cells
    rows: dict[int, Cells] = field(default_factory=dict)  # by line

    def column(self, place: int) -> Cells:
        return [cell_at(row, place) for row in self.rows.values()]

    def places(self) -> range:
        return range(max(map(len, [self.header, *self.rows.values()])))


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Whether most of the cells that are not empty pass a test."""
    filled = [cell for cell in cells if cell]
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)


def has_every_card(cells: Sequence[str]) -> bool:
    """Whether these name all ten values between them."""
    return len({card for cell in cells for card in cards_named(cell)}) == len(CARDS)


def is_numbering(cells: Cells) -> bool:
    """Whether a column only counts its rows."""
    return any(cells == [str(first + n) for n in range(len(cells))] for first in (0, 1))


def kinds_in(heading: str, cells: Cells) -> Cells | None:
    """Each row's kind of hand, if this column gives it: as a flag, a pair's card, or a word."""
    words = list(map(grammar.tidy, cells))
    flagged = next((kind for name, kind in _FLAGS.items() if re.search(name, heading, re.I)), "")
    if flagged and set(words) <= {*_ON, *_OFF}:
        return [flagged if word in _ON else "" for word in words]
    cards = [word for word in words if word not in _OFF]
    if flagged == PAIR and len(cards) < len(words) and all(map(cards_named, cards)):
        return ["" if word in _OFF else f"pair {word}" for word in words]
    # H, S and P are moves too, but kinds come in one run each.
    has_runs = not heading and len(set(words)) == len(list(groupby(words))) == 3 and all(words)
    letters = (
        {"h": HARD, "s": SOFT, "p": PAIR} if has_runs or re.search("(?i)kind|type|categ", heading) else {}
    )
    kinds = [""]
    for word in words:  # an empty cell is as the one above
        kinds.append(letters.get(word) or grammar.kind_word(word) if word else kinds[-1])
        if word and not kinds[-1]:
            return None
    return kinds[1:] if letters or not mostly(is_move, cells) else None


def label_of(kinds: Sequence[str], hands: Sequence[str]) -> str:
    """One label, from a row's cells in the columns of kinds and of hands."""
    if pair := next((kind for kind in kinds if kind.startswith("pair ")), ""):
        return pair
    parts = [hand for hand in hands if hand]
    hand = " ".join(parts)  # its two cards, or else its cards and their total
    if len(parts) == 2 and not read_label(hand):
        hand = f"{parts[0]} ({parts[1]})"
    return " ".join([*filter(None, kinds), hand]) if hand else ""


def _labels(grid: Grid, section: Section, taken: Sequence[int]) -> Cells:
    """Each row's label, from the columns that are not taken. The rest are remarks."""
    columns = {
        at: section.column(at) for at in section.places() if at not in taken and any(section.column(at))
    }
    kinds = {at: found for at in columns if (found := kinds_in(cell_at(section.header, at), columns[at]))}
    others = [at for at in columns if at not in kinds]
    hands = [at for at in others if mostly(read_label, columns[at]) or grammar.is_stake(columns[at][0])]
    hands = [at for at in hands if not re.search("(?i)note|remark|comment", cell_at(section.header, at))]
    hands = [at for at in hands if not is_numbering(columns[at])] or hands or others[:1]
    for at in sorted({*others} - {*hands}):
        name = f"'{section.header[at][:20]}'" if cell_at(section.header, at) else at + 1
        caution(f"{grid.where}: taking column {name} as remarks, and passing over it.")
    different = dict.fromkeys(tuple(columns[at]) for at in hands)  # the hand may be at both ends
    return [
        label_of([each[row] for each in kinds.values()], [each[row] for each in different])
        for row in range(len(section.rows))
    ]


def _move_places(section: Section) -> list[int]:
    """The columns that hold moves, or that are headed as if they did."""
    places = []
    for at in section.places():
        heading, cells = cell_at(section.header, at), section.column(at)
        is_headed = at and (cards_named(heading) or cards_held(heading))
        if is_headed or (mostly(is_move, cells) and not kinds_in(heading, cells)):
            places.append(at)
    return places


def _rejoined(row: Cells, at: int) -> Cells:
    """With a label such as A,7 or 'hard 16' whole again, if it was parted along with the cells."""
    for end in range(min(at + _MOST_LABEL_CELLS, len(row)), at + 1, -1):
        label, extra = " ".join(row[at:end]).strip(), row[at + 1 : end]
        # T is a ten as well as a twist, and an empty cell may pad a label. The moves that follow tell.
        is_doubtful = not all(row[at:end]) or any(map(is_move, extra))
        is_before_ten = len(row) - end == len(CARDS) and all(map(is_move, row[end:]))
        if read_label(label) and (not is_doubtful or (is_before_ten and extra in ([""], ["T"], ["t"]))):
            return [*row[:at], label, *row[end:]]
    return row


def _with_stakes_first(section: Section) -> Section:
    """Stakes look like hands, so their label must come before them."""
    at = max(at * grammar.is_stake(cell) for row in section.rows.values() for at, cell in enumerate(row))

    def moved(cells: Cells) -> Cells:
        return [cell_at(cells, at), *cells[:at], *cells[at + 1 :]] if cells else []

    return Section(section.kind, moved(section.header), {n: moved(row) for n, row in section.rows.items()})


def _aligned(section: Section) -> Section:
    """With each move under its heading, though the corner is missing or a label or the corner was parted."""
    header, rows = section.header, section.rows.values()
    if not header:
        first = 1 + min(next(at for at, cell in enumerate(row) if cell) for row in rows)
    else:
        if (
            all(map(read_label, header))
            and min(map(len, rows)) > len(header)
            and not is_move(section.column(0)[0])
        ):
            header = ["", *header]
        first = next((at for at, cell in enumerate(header) if at and cards_named(cell)), 1)
        if first > 1 and any(
            len(row) == len(header) - first + 1 and all(map(is_move, row[1:])) for row in rows
        ):
            header, first = [" ".join(header[:first]), *header[first:]], 1
    return Section(section.kind, header, {n: _rejoined(row, first - 1) for n, row in section.rows.items()})


def _wide(grid: Grid, section: Section) -> Table:
    """A table with many moves to a line."""
    places = _move_places(section)
    headed = [at for at in places if cell_at(section.header, at)] if section.header else places[: len(CARDS)]
    width = len(headed) if section.header else len(CARDS)
    labels = _labels(grid, section, places)
    rows = []
    for label, (number, row) in zip(labels, section.rows.items(), strict=True):
        if not label or (is_move(label) and not read_label(label)):
            raise CardsimError(f"{grid.place(number)}: this row has no label. Start it with its hand.")
        size = len(headed) + sum(bool(cell_at(row, at)) for at in places if at not in headed)
        if size != width:
            raise CardsimError(
                f"{grid.place(number)}, row '{label[:30]}': there are {size} cells, for {width} columns."
            )
        rows.append([Entry(cell_at(row, at), grid.place(number)) for at in headed])
    corner = " ".join(cell for at, cell in enumerate(section.header) if at not in places)
    return Table(
        section.kind,
        labels,
        [section.header[at] for at in headed if section.header],
        rows,
        cards_held(corner),
    )


def _long(grid: Grid, section: Section, dealers: list[int]) -> Table:
    """A table with a line for each hand and card. With no header, the hand is taken to come first."""
    dealer = max(dealers, key=lambda at: (bool(DEALER_HEADING.search(cell_at(section.header, at))), at))
    named = [at for at, cell in enumerate(section.header) if MOVE_HEADING.search(cell)]
    places = [at for at in _move_places(section) if at != dealer]
    places = [at for at in places if at in named] or places or named[-1:] or [section.places()[-1]]
    labels, cards = _labels(grid, section, [dealer, *places]), section.column(dealer)
    entries: dict[tuple[str, str], Entry] = {}
    for label, card, (number, row) in zip(labels, cards, section.rows.items(), strict=True):
        for entry in (Entry(cell_at(row, at), grid.place(number)) for at in places):
            if (other := entries.setdefault((label, card), entry)).text.lower() != entry.text.lower():
                raise CardsimError(
                    f"{entry.place}: '{label[:30]}' against {card[:20]} is '{entry.text[:20]}' here, but"
                    f" '{other.text[:20]}' before."
                )
    labels, cards = list(dict.fromkeys(labels)), list(dict.fromkeys(cards))
    rows = [[entries.get((label, card), Entry("", grid.where)) for card in cards] for label in labels]
    table = Table(section.kind, labels, cards, rows)
    return table.turned() if dealer == 0 and not section.header else table  # as it lies in the file


def _dealer_places(lines: Sequence[Cells]) -> list[int]:
    """The columns that could be the dealer's card, if these are the lines of a long table."""
    rows = [
        row for row in lines if len(row) >= 3 and any(map(cards_named, row)) and sum(map(is_move, row)) <= 4
    ]
    if len(rows) < _FEWEST_LONG_LINES or any(map(has_every_card, rows)):
        return []
    columns = [[cell_at(row, at) for row in rows] for at in range(max(map(len, rows)))]
    share = [
        sum(bool(cards_named(cell)) for cell in cells) if has_every_card(cells) else 0 for cells in columns
    ]
    return [at for at, each in enumerate(share) if each == max(share) > len(rows) / 2]


def _is_header(cells: Cells, kind: str) -> bool:
    """Whether a line is meant to head columns of moves, however badly."""
    filled = [cell for cell in cells if cell]
    if sum(map(is_move, filled)) > 2 or any(map(grammar.is_stake, filled)):
        return False
    if has_every_card(filled) or any(cards_held(cell) and len(cell) < 16 for cell in filled[1:]):
        return True
    names = [cell for cell in filled if cards_named(cell) or read_label(cell)]
    fewest = 2 if grammar.SURRENDER in (kind, kind_named(filled[0])) and cards_named(filled[-1]) else 5
    is_shaped_so = len(set(filled)) == len(filled) in (10, 11)
    return is_shaped_so or len(set(names)) == len(names) >= max(len(filled) - 1, fewest)


def _is_row(cells: Cells, header: Cells) -> bool:
    """Whether a line is meant as a row, however badly. A note may start with a hand or mention a move."""
    width = sum(
        bool(cards_named(cell) or cards_held(cell) or read_label(cell)) for cell in header[1:]
    ) or len(CARDS)
    first, *rest = _rejoined([cell for cell in cells if cell], 0)
    moves = sum(map(is_move, rest))
    if 2 * moves > max(width, 2) or any(map(grammar.is_stake, cells)):
        return True
    if any(map(cards_held, header)) and not has_every_card(header):  # such a row may have a single move
        has_hand = any(read_label(cell) and not is_move(cell) for cell in cells)
        if has_hand and any(map(is_move, cells)):
            return True
    if read_label(first) and not is_move(first):
        return not rest or 2 * moves > len(rest) or (len(rest) == width and len(set(rest)) <= 6)
    return moves > 0 and width <= 4 and not is_move(first)


def _is_long_row(cells: Cells, dealers: list[int]) -> bool:
    """It has at least two of a hand, a card and a move."""
    has_hand = any(read_label(cell) for at, cell in enumerate(cells) if at != dealers[-1])
    return has_hand + bool(cards_named(cell_at(cells, dealers[-1]))) + any(map(is_move, cells)) >= 2


def _sections(grid: Grid, kind: str, dealers: list[int]) -> Iterator[Section]:
    """The runs of rows, each with the header and the heading above it. Other lines are passed over."""
    section = Section(kind, [])
    note = 0  # the cells in the last note. Short lines like it are another table, such as a legend
    for number, cells in grid.lines.items():
        filled, heading = [cell for cell in cells if cell], kind if section.rows else section.kind
        words = " ".join(dict.fromkeys(cell for cell in filled if not cards_named(cell)))
        if dealers:
            is_row = _is_long_row(cells, dealers)
            is_header = not is_row and len(filled) >= 3 and any(map(MOVE_HEADING.search, cells))
        else:
            is_row = _is_row(cells, section.header) and not 1 < len(cells) == note <= len(section.header) / 2
            is_header = _is_header(cells, heading)
        if is_comment(filled[0]) and not (filled[0] == "#" and is_header):
            is_header, is_row, words = False, False, grammar.kind_word(words.lstrip("# "))
        if is_header:
            yield section
            section = Section(heading if dealers else kind_named(words) or heading, cells)
        elif is_row:
            section.rows[number] = cells
        elif kind_named(words):
            yield section
            section = Section(kind_named(words), section.header)
        note = 0 if is_header or is_row else len(cells)
    yield section


def _strips(grid: Grid) -> Iterator[Grid]:
    """Tables that lie side by side, as shown by a header that runs through the cards more than once."""
    cuts: list[int] = []
    for cells in grid.lines.values():
        runs = (list(run) for _, run in groupby(enumerate(cells), lambda each: bool(cards_named(each[1]))))
        cuts = cuts or [run[-1][0] + 1 for run in runs if has_every_card([cell for _, cell in run])][:-1]
    for start, end in pairwise([0, *cuts, None]):
        yield replace(grid, lines={n: row[start:end] for n, row in grid.lines.items() if any(row[start:end])})


def tables_in(grid: Grid, kind: str) -> Iterator[Table]:
    """The tables of moves in a grid. They are for this kind of hand until a heading names another."""
    dealers = _dealer_places(list(grid.lines.values()))
    for strip in _strips(grid):
        for section in _sections(strip, kind, dealers):
            if section.rows and not dealers:
                yield _wide(strip, _aligned(_with_stakes_first(section)))
            elif section.rows and not any(map(INDEX_HEADING.search, section.header[1:])):
                yield _long(strip, section, dealers)
