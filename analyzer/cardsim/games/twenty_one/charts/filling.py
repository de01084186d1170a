"""A chart's cells under one reading of its labels, with what it leaves unsaid and what is wrong."""

from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from cardsim.games.twenty_one.charts import grammar
from cardsim.games.twenty_one.charts.chart import (
    CARDS,
    HARD,
    HIDDEN,
    PAIR,
    PLAYED,
    ROWS,
    SOFT,
    Cell,
    Column,
    Move,
    Row,
)
from cardsim.games.twenty_one.charts.grammar import UNSPLIT_ACES, Label, Rows, read_cell
from cardsim.games.twenty_one.charts.shapes import Entry
from cardsim.games.twenty_one.vocabulary import CASINO_WORDS, Vocabulary

_ENDS = {HARD: (8, 17), SOFT: (13, 19)}  # a chart must reach these, for its end rows to stand for all beyond
_OFTEN_LEFT_OUT = (4, 5, 10)  # pairs that some charts never split, and so do not list
_STICKS_FROM = {HARD: 17, SOFT: 18}


class Line(NamedTuple):
    """One row of a chart as it was written."""

    label: str
    entries: list[tuple[Column, Entry]]

    @property
    def meaning(self) -> Label:
        """The hands that its label may stand for."""
        return grammar.read_label(self.label) or Label("", {})

    def place(self, column: Column | None = None, entry: Entry | None = None) -> str:
        """Where it or one of its cells is, for a message."""
        row = f"{(entry or self.entries[0][1]).place}, row '{self.label[:30]}'"
        return f"{row}, column {column.label}" if column else row


def _instead_of_surrender(row: Row) -> Cell:
    """What every published chart plays where a hand may not be surrendered."""
    if row.kind == PAIR:
        return (Move.SPLIT,) if row.number in (1, 8) else ()
    return (Move.STICK,) if row.number >= _STICKS_FROM.get(row.kind, 0) else (Move.TWIST,)


def _end_of(rows: Rows, row: Row) -> Row:
    """The hand for which a row such as 17+ or '8 or less' was written, or else the hand itself."""
    low, high = _ENDS.get(row.kind, (0, 0))
    return min(rows) if min(rows).number == high else max(rows) if max(rows).number == low else row


class Filling:
    """A chart's cells, from its lines and the hands that each is taken to stand for."""

    def __init__(self, path: Path, hands: Sequence[tuple[Line, Rows]], words: Vocabulary) -> None:
        columns = {column for line, _ in hands for column, _ in line.entries}
        self.path, self.hands, self._words = path, hands, words
        self.sees_banker = any(column.banker != HIDDEN for column in columns)
        self.counts = range(2, max(2, *(column.cards for column in columns)) + 1)
        self.cells: dict[tuple[Row, Column], Cell] = {}
        self.faults: dict[object, str] = {}  # the first for each hand
        self._written: dict[tuple[Row, Column], tuple[Line, Entry]] = {}
        self._unsaid: list[str] = []
        for line, rows in hands:
            if not rows:
                self.faults[line.label] = (
                    f"{line.place()}: that is not a hand, if it is read like the rows around it."
                )
            for row, (column, entry) in product(rows, line.entries):
                if fault := self._enter(row, _end_of(rows, row), line, column, entry):
                    self.faults.setdefault(row, f"{line.place(column, entry)}: {fault}.")
        for cards, kind in product(self.counts, (HARD, SOFT)):
            self._complete(kind, cards)
        self._check_pairs()

    def _columns(self, cards: int) -> list[Column]:
        return [Column(cards, banker) for banker in (CARDS if self.sees_banker else (HIDDEN,))]

    def _beyond(self, end: Row, row: Row, cell: Cell) -> Cell:
        """An end row's cell for a hand beyond it. Nobody who surrenders 17 means 20 too."""
        is_blackjack = self.sees_banker and len(self.counts) == 1  # Pontoon does buy on soft 21
        if row in (end, UNSPLIT_ACES) or not (Move.SURRENDER in cell or (Move.BUY in cell and is_blackjack)):
            return cell
        move = Move.STICK if row > end else Move.TWIST
        made, written = move.spelt(self._words), cell[0].spelt(self._words)
        self._unsaid.append(f"the hands beyond {end.label} {made} where it says {written}")
        return (move,)

    def _enter(self, row: Row, end: Row, line: Line, column: Column, entry: Entry) -> str:
        """Fill the cells of one entry, and say what is wrong with it, if anything."""
        cell = read_cell(entry.text)
        if grammar.is_for_pairs(entry.text) and (row.kind != PAIR or column.cards > 2):
            hand = f"{row.label} of {column.cards} cards" if row.kind == PAIR else row.label
            return f"'{entry.text}' is about splitting, and {hand} is not a pair"
        if cell == (Move.SURRENDER,):
            cell = (Move.SURRENDER, *_instead_of_surrender(row))
        for cards in (column.cards,) if column.cards else self.counts:
            if row not in PLAYED or not row.can_have(cards):
                continue
            if cell is None:
                return "the cell is empty. Give it a move"
            cell = self._beyond(end, row, cell)
            for place in self._columns(cards) if column.banker == HIDDEN else (Column(cards, column.banker),):
                other, said = self._written.setdefault((row, place), (line, entry))
                if self.cells.setdefault((row, place), cell) != cell:
                    where = f"row '{other.label}' on {said.place.rpartition(', ')[2]}"
                    if other is line:
                        where = "another column for " + ("ten-cards" if column.banker == 10 else "that card")
                    return f"{row.label} is '{entry.text}' here, but '{said.text}' in {where}"
        return ""

    def _has(self, row: Row, cards: int) -> bool:
        """Whether a hand has a row. One that lacks some of its cells is a fault."""
        missing = [column for column in self._columns(cards) if (row, column) not in self.cells]
        if 0 < len(missing) < len(self._columns(cards)):
            self.faults.setdefault(
                row, f"{self.path} has no move for {row.label} against {missing[0].label}."
            )
        return not missing

    def _complete(self, kind: str, cards: int) -> None:
        """Let the end rows stand for those beyond them. Any other gap is a fault."""
        low, high = _ENDS[kind]
        needed = [row for row in ROWS if row.kind == kind and row.can_have(cards)]
        given = [row for row in needed if self._has(row, cards)]
        first, last = min([*given, max(Row(kind, low), needed[0])]), max([*given, Row(kind, high)])
        for row in needed:
            end = min(max(row, first), last)
            if end not in given:
                among = f" of {cards} cards" if len(self.counts) > 1 else ""
                self.faults.setdefault(end, f"{self.path} has no row for {end.label}{among}.")
            elif row != end:
                if row not in (UNSPLIT_ACES, Row(HARD, 4)) and row.number < 21:
                    self._unsaid.append(
                        f"{'lower' if row < end else 'higher'} {kind} totals are played as {end.label}"
                    )
                for column in self._columns(cards):
                    self.cells[row, column] = self._beyond(end, row, self.cells[end, column])

    def _check_pairs(self) -> None:
        missing = [row for row in ROWS if row.kind == PAIR and not self._has(row, 2)]
        if len(missing) == len(CARDS):
            self._unsaid.append("it has no rows for pairs, so it never splits")
            return
        for row in missing:
            if row.number not in _OFTEN_LEFT_OUT:
                self.faults.setdefault(
                    row, f"{self.path} has no row for {row.label}. To play it by its total, write N."
                )
        if missing:
            cards = ", ".join(str(row.number) for row in missing)
            self._unsaid.append(f"pairs of {cards} have no row, and are played by their totals")
        splits = {
            (row.number, column.banker) for (row, column), cell in self.cells.items() if Move.SPLIT in cell
        }
        splits_eights_and_aces = {(8, 7), (1, 10)} <= splits
        if set(product(CARDS, (1, 8))) <= splits and not splits_eights_and_aces:
            self.faults[PAIR] = (
                f"{self.path} splits every pair against an 8 or an ace, so its pairs seem to lie the other"
                " way round from its other tables. Label them in full, as in 'pair 8'."
            )

    def add_surrenders(self, lines: Sequence[Line]) -> None:
        """Lay the lines that say only when to surrender over the cells for two cards."""
        for line in lines:
            rows = next(iter(line.meaning.readings.values()))
            for row, (column, entry) in product(rows, line.entries):
                is_wanted = entry.text.lower() in grammar.YES or Move.SURRENDER in (
                    read_cell(entry.text) or ()
                )
                if is_wanted and row in PLAYED and _end_of(rows, row) == row:
                    place = row, Column(2, column.banker)
                    self.cells[place] = tuple(dict.fromkeys((Move.SURRENDER, *self.cells.get(place, ()))))

    def drop_surrenders(self) -> None:
        """For a game that has none."""
        for place, cell in list(self.cells.items()):
            if Move.SURRENDER in cell:
                self.cells[place] = cell[1:]
                self._unsaid.append(
                    "these rules have no surrender, so its rows about surrender are passed over, Rh is"
                    " played as H, and a plain R sticks on 17 or more, splits eights, and otherwise twists"
                )

    def _glossed(self, move: Move) -> str:
        """A move's name, and a casino's name for it if that differs."""
        own, casinos = move.spelt(self._words), move.spelt(CASINO_WORDS)
        return own if own == casinos else f"{own} ({casinos})"

    def notes(self) -> Iterator[str]:
        """How the chart is played where it does not say."""
        guessed = [
            f"'{line.label}' as {rows[0].label}"
            for line, rows in self.hands
            if rows != next(iter(line.meaning.readings.values()))
        ]
        if guessed:
            examples = " and ".join(dict.fromkeys((guessed[0], guessed[-1])))
            yield f"{self.path}: reading {examples}, and the rows like that in the same way."
        plain = [row for (row, _), (_, entry) in self._written.items() if grammar.is_bare_buy(entry.text)]
        doubled = dict.fromkeys(row.label for row in plain if row.kind == SOFT and row.number >= 18)
        if doubled:
            twist, stick = self._glossed(Move.TWIST), self._glossed(Move.STICK)
            yield (
                f"{self.path} says plain double on {', '.join(doubled)}. Where doubling is not allowed,"
                f" as with three cards, that is played as a {twist}. Write Ds to {stick} instead."
            )
        if self._unsaid:
            yield f"{self.path}: {'; '.join(dict.fromkeys(self._unsaid))}."
