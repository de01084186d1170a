"""Read a chart from a file, or from a folder of hard, soft and pairs."""

from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

from cardsim.engine.planning.players import charts_in
from cardsim.errors import CardsimError, notes, suggestion
from cardsim.games.twenty_one.casino_words import in_casino_words
from cardsim.games.twenty_one.charts.assumptions import (
    about_rows,
    about_surrender,
    in_likely_order,
    instead_of_surrender,
    is_about_surrender,
)
from cardsim.games.twenty_one.charts.chart import (
    CARDS,
    DOUBLED_ROWS,
    HARD,
    HIDDEN,
    PAIR,
    ROWS,
    SOFT,
    Cell,
    Column,
    Move,
    Row,
    StrategyChart,
    card_label,
)
from cardsim.games.twenty_one.charts.labels import (
    READINGS,
    Reading,
    Rows,
    family,
    is_label,
    is_stake,
    kind_named,
    surrendered,
)
from cardsim.games.twenty_one.charts.layout import Line, read_lines
from cardsim.games.twenty_one.charts.spellings import (
    SPELLINGS,
    is_bare_surrender,
    is_for_pairs,
    is_surrender,
    read_cell,
)

_MOST_READINGS = 200
_MUST_REACH = {HARD: (8, 17), SOFT: (13, 19)}  # for its end rows to stand for all beyond them
_OFTEN_LEFT_OUT = (4, 5, 10)  # pairs that some charts never split, and so do not list
_ONLY_PAIRS: dict[Rows, int] = {(Row(SOFT, 12),): 1, (Row(HARD, 4),): 2}
_Reading = list[Rows]  # the hands of each line


def _lines(path: Path) -> list[Line]:
    if not path.is_dir():
        return list(read_lines(path))
    lines: list[Line] = []
    for kind in HARD, SOFT, PAIR:
        named = [file for file in charts_in(path) if kind_named(file.name) == kind]
        if len(named) != 1:
            found = " and ".join(file.name for file in named) or "none"
            raise CardsimError(
                f"A folder of charts needs one file with '{kind}' in its name, and {path} has {found}."
            )
        lines += read_lines(named[0], kind)
    return lines


def _check_spelling(line: Line) -> None:
    if not is_label(line.label):
        near = suggestion(line.label, [row.label for row in ROWS])
        raise CardsimError(
            f"{line.place()}: that is not a hand.{near or ' Write hard 16, soft 18 or pair 8.'}"
        )
    for column, text in zip(line.header.columns, line.cells, strict=True):
        if text and read_cell(text) is None and not is_stake(line.label):
            advice = suggestion(text, SPELLINGS) or " Write stick, twist, buy or split (or S, H, D, P)."
            is_number = text.lstrip("+-").replace(".", "").isdigit()
            cause = (
                "is a number, and programs number their moves differently" if is_number else "is not a move"
            )
            raise CardsimError(f"{line.place(column)}: '{text[:20]}' {cause}.{advice}")


def _stakes(lines: Sequence[Line]) -> dict[int, int]:
    stakes: dict[int, int] = {}
    for line in lines:
        for column, text in zip(line.header.columns, line.cells, strict=True):
            if column.banker == HIDDEN:
                raise CardsimError(f"{line.place()}: stakes need a header of first cards, 2 to 10 and A.")
            whole = text.replace(",", ".").partition(".")
            if not (whole[0].isdecimal() and len(text) < 9 and int(whole[0]) and not whole[2].strip("0")):
                raise CardsimError(
                    f"{line.place(column)}: '{text[:20]}' is not a stake. Write a whole number from 1."
                )
            if stakes.setdefault(column.banker, int(whole[0])) != int(whole[0]):
                raise CardsimError(
                    f"{line.place(column)}: that card already has a stake of {stakes[column.banker]}."
                )
    return stakes


def _hands(line: Line, reading: Reading) -> Rows:
    """A row that says whether to split is a pair, if one pair and no other hand has its label."""
    rows = reading(line.label)
    card = 1 if rows and line.label == "11" else _ONLY_PAIRS.get(rows)
    return (Row(PAIR, card),) if card and any(map(is_for_pairs, line.cells)) else rows


def _readings(lines: Sequence[Line]) -> Iterator[_Reading]:
    """The ways to read all the labels, likeliest first. Bare numbers are read a section at a time."""
    families: dict[object, list[int]] = {}
    for index, line in enumerate(lines):
        name = family(line.label)
        families.setdefault((line.path, line.header.line) if name == "bare" else name, []).append(index)
    options = []
    for members in families.values():
        first = lines[members[0]]
        ways = [
            (kind, {i: _hands(lines[i], way) for i in members}) for kind, way in READINGS[family(first.label)]
        ]
        whole = [(kind, hands) for kind, hands in ways if all(hands.values())] or ways[:1]
        headed = [
            hands for kind, hands in whole if kind == first.header.kind and family(first.label) == "bare"
        ]
        # A heading above the whole of a file says nothing about its bare numbers.
        alone = sum(isinstance(key, tuple) for key in families) == 1
        options.append(headed if headed and not alone else [hands for _, hands in whole])
    for choice in islice(product(*options), _MOST_READINGS):
        hands = {index: rows for part in choice for index, rows in part.items()}
        yield [hands[index] for index in range(len(lines))]


class _Filling:
    """The cells of a chart under one reading of its labels."""

    def __init__(self, path: Path, lines: Sequence[Line], reading: _Reading, surrenders: bool) -> None:
        self._surrenders = surrenders
        columns = {column for line in lines for column in line.header.columns}
        self.path, self.sees_banker = path, any(column.banker != HIDDEN for column in columns)
        self.counts = range(2, max(2, *(column.cards for column in columns)) + 1)
        self.cells: dict[tuple[Row, Column], Cell] = {}
        self.unlisted: list[str] = []  # how the hands that have no row are played
        self.written: dict[tuple[Row, Column], tuple[Line, Column, str]] = {}
        for line, rows in zip(lines, reading, strict=True):
            if not rows:
                raise CardsimError(
                    f"{line.place()}: that is not a hand, if it is read like the rows around it."
                )
            for row, (column, text) in product(rows, zip(line.header.columns, line.cells, strict=True)):
                self._enter(row, line, column, text)
        for cards in self.counts:
            for kind in HARD, SOFT:
                self._complete(kind, cards)
        self._check_pairs()

    def _columns(self, cards: int) -> list[Column]:
        return [Column(cards, banker) for banker in (CARDS if self.sees_banker else (HIDDEN,))]

    def _enter(self, row: Row, line: Line, column: Column, text: str) -> None:
        if is_for_pairs(text) and (row.kind != PAIR or column.cards > 2):
            hand = f"{row.label} of {column.cards} cards" if row.kind == PAIR else row.label
            raise CardsimError(
                f"{line.place(column)}: '{text}' is about splitting, and {hand} is not a pair."
            )
        cell = instead_of_surrender(row) if is_bare_surrender(text) else read_cell(text)
        if cell is not None:
            cell = (Move.SURRENDER,) * (self._surrenders and is_surrender(text)) + _plain(cell)
        for cards in (column.cards,) if column.cards else self.counts:
            for place in self._columns(cards) if column.banker == HIDDEN else (Column(cards, column.banker),):
                if row not in (*ROWS, *DOUBLED_ROWS) or not row.can_have(cards):
                    continue
                if cell is None:
                    raise CardsimError(f"{line.place(column)}: the cell is empty. Give it a move.")
                other, _, said = self.written.setdefault((row, place), (line, column, text))
                if self.cells.setdefault((row, place), cell) != cell:
                    where = (
                        "another column for ten-cards"
                        if other is line
                        else f"row '{other.label}' on line {other.number}"
                    )
                    raise CardsimError(
                        f"{line.place(column)}: {row.label} is '{text}' here, but '{said}' in {where}."
                    )

    def _complete(self, kind: str, cards: int) -> None:
        """Let the end rows stand for those beyond them, and refuse any other gap."""
        columns, (low, high) = self._columns(cards), _MUST_REACH[kind]
        needed = [row for row in ROWS if row.kind == kind and row.can_have(cards)]
        given = [row for row in needed if (row, columns[0]) in self.cells]
        first = min([row for row in given if row.number <= low] + [max(Row(kind, low), needed[0])])
        last = max([*given, Row(kind, high)])
        for row in needed:
            end = min(max(row, first), last)
            if end not in given:
                among = f" of {cards} cards" if len(self.counts) > 1 else ""
                raise CardsimError(f"{self.path} has no row for {end.label}{among}.")
            if row != end and (row,) not in _ONLY_PAIRS and row.number < 21:
                self.unlisted.append(
                    f"{'lower' if row < end else 'higher'} {kind} totals are played as {end.label}"
                )
            self.cells |= {(row, column): self.cells[end, column] for column in columns}

    def _check_pairs(self) -> None:
        listed = {row.number for row, _ in self.cells if row.kind == PAIR}
        for card in CARDS:
            if listed and card not in (*listed, *_OFTEN_LEFT_OUT):
                raise CardsimError(
                    f"{self.path} has no row for pair {card_label(card)}. To play it by its total, write N."
                )
        if listed and (missing := [str(card) for card in _OFTEN_LEFT_OUT if card not in listed]):
            self.unlisted.append(f"pairs of {', '.join(missing)} have no row, and are played by their totals")


def _plain(cell: Cell) -> Cell:
    """Without a last twist, which every cell falls back to, so that D and Dh agree."""
    return (
        cell[:-1]
        if len(cell) == 2 and cell[0] in (Move.BUY, Move.BUY_TWO) and cell[1] == Move.TWIST
        else cell
    )


def _ambiguity(lines: Sequence[Line], one: _Reading, other: _Reading) -> CardsimError:
    line, rows, others = next(each for each in zip(lines, one, other, strict=True) if each[1] != each[2])
    return CardsimError(
        f"{line.place()}: this could be {rows[0].label} or {others[0].label}, and the other rows fit both"
        f" readings. Label its rows in full, as in '{rows[0].label}'."
    )


def _add_surrenders(cells: dict[tuple[Row, Column], Cell], lines: Sequence[Line]) -> None:
    """Lay a separate table of surrenders over a chart's cells for two cards."""
    for line in filter(is_about_surrender, lines):
        if not (rows := surrendered(line.label)):
            raise CardsimError(f"{line.place()}: that is not a hand. Write 16, or pair 8.")
        for row, (column, text) in product(rows, zip(line.header.columns, line.cells, strict=True)):
            place = row, Column(2, column.banker)
            if (is_surrender(text) or text.lower() in ("y", "yes")) and Move.SURRENDER not in cells.get(
                place, ()
            ):
                cells[place] = (Move.SURRENDER, *cells.get(place, ()))


def load_chart(path: Path, surrenders: bool = False) -> StrategyChart:
    """The chart in a file or folder, or an error that names the row and column at fault.

    It keeps its `surrenders` only for a game that can have them.
    """
    written = _lines(path)
    lines = [line for line in written if not is_about_surrender(line)]
    for line in lines:
        _check_spelling(line)
    stakes = _stakes([line for line in lines if is_stake(line.label)])
    lines = [line for line in lines if not is_stake(line.label)]
    if not lines:
        raise CardsimError(
            f"{path} holds no chart: no line has a hand, such as 'hard 16', followed by its moves."
        )
    lines = in_likely_order(path, lines)
    found: list[tuple[_Reading, _Filling]] = []
    errors = []
    for reading in _readings(lines):
        try:
            found.append((reading, _Filling(path, lines, reading, surrenders)))
        except CardsimError as error:
            errors.append(error)
    if not found:
        raise errors[0]
    reading, filling = found[0]
    for other, rival in found[1:]:
        if rival.cells != filling.cells:
            raise _ambiguity(lines, reading, other)
    if surrenders:
        _add_surrenders(filling.cells, written)
    for note in (*about_surrender(path, [] if surrenders else written), *about_rows(path, lines, reading)):
        notes.warning(in_casino_words(note, str(path)) if surrenders else note)
    if filling.unlisted:
        notes.info(f"{path}: {'; '.join(dict.fromkeys(filling.unlisted))}.")
    return StrategyChart(filling.cells, filling.counts[-1], filling.sees_banker, stakes)
