"""What a chart leaves unsaid: the order of its columns, and the move to make where its own is not allowed."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from cardsim.errors import CardsimError, notes
from cardsim.games.twenty_one.charts.chart import CARDS, HARD, PAIR, SOFT, Cell, Column, Move, Row
from cardsim.games.twenty_one.charts.labels import SURRENDER, Rows, family, is_surrender_row
from cardsim.games.twenty_one.charts.layout import Line
from cardsim.games.twenty_one.charts.spellings import (
    is_bare_buy,
    is_bare_surrender,
    is_surrender,
    only_says_whether,
    read_cell,
)

_STICKS_FROM = {HARD: 17, SOFT: 18}
_ACE_FIRST = tuple(Column(0, card) for card in range(1, 11))


def is_about_surrender(line: Line) -> bool:
    """Whether a row belongs to a table of surrenders, apart from the chart itself."""
    return is_surrender_row(line.label) or (
        line.header.kind == SURRENDER and all(map(only_says_whether, line.cells))
    )


def in_likely_order(path: Path, lines: Sequence[Line]) -> list[Line]:
    """The rows, with any that have no header in the order that their cells show.

    Any chart plays against an ace much as against a ten, and twists more against those than against a 2 to 6.
    """
    rows = [list(map(read_cell, line.cells)) for line in lines if line.header.assumed]
    if not rows:
        return list(lines)
    twists = [sum(row[place] == (Move.TWIST,) for row in rows) for place in range(len(CARDS))]
    if min(twists[1:4]) > max(twists[6:9]):
        raise CardsimError(
            f"{path} has no header, and its columns do not seem to run from low cards to high."
            " Add a first line that gives the banker's card for each."
        )
    like_last, like_second = (sum(row[0] == row[place] for row in rows) for place in (-1, 1))
    ace_first = like_last > like_second
    order = "the ace and then 2 to 10, as its cells suggest" if ace_first else "2 to 10 and then the ace"
    notes.warning(f"{path} has no header, so its columns are taken as {order}. Add one to be sure.")
    return [
        replace(line, header=replace(line.header, columns=_ACE_FIRST))
        if ace_first and line.header.assumed
        else line
        for line in lines
    ]


def instead_of_surrender(row: Row) -> Cell:
    """What every published chart plays where a hand may not be surrendered."""
    if row.kind == PAIR:
        return (Move.SPLIT,) if row.number in (1, 8) else ()
    return (Move.STICK,) if row.number >= _STICKS_FROM[row.kind] else (Move.TWIST,)


def about_surrender(path: Path, lines: Sequence[Line]) -> Iterator[str]:
    """What is played in place of a chart's surrenders."""
    cells = [text for line in lines if not is_about_surrender(line) for text in line.cells]
    played = {
        "its rows about surrender are passed over": any(map(is_about_surrender, lines)),
        "the second move of a cell such as Rh is played": any(
            is_surrender(c) and not is_bare_surrender(c) for c in cells
        ),
        "a plain R sticks on 17 or more, splits eights, and otherwise twists": any(
            map(is_bare_surrender, cells)
        ),
    }
    if said := [what for what, applies in played.items() if applies]:
        yield f"{path} surrenders, and these rules have no surrender, so {', and '.join(said)}."


def about_rows(path: Path, lines: Sequence[Line], reading: Sequence[Rows]) -> Iterator[str]:
    """How the labels and cells that could mean something else were read."""
    guessed: dict[str, str] = {}
    doubled: list[str] = []
    for line, rows in zip(lines, reading, strict=True):
        row, kind = rows[0], family(line.label)
        is_unheaded = kind == "bare" and row.kind not in (HARD, line.header.kind)
        is_by_total = row.kind == PAIR and row.number > 5 and str(2 * row.number) in line.label
        if is_unheaded or is_by_total or kind == "s card":
            guessed.setdefault(row.kind, f"'{line.label}' as {row.label}")
        if any(map(is_bare_buy, line.cells)):
            doubled += [
                each.label for each in rows if each.kind == SOFT and each.number >= _STICKS_FROM[SOFT]
            ]
    if guessed:
        yield f"{path}: reading {' and '.join(guessed.values())}, and the rows like that in the same way."
    if doubled:
        yield (
            f"{path} says plain double on {', '.join(dict.fromkeys(doubled))}. Where doubling is not allowed,"
            " as with three cards, that is played as a twist (hit). Write Ds to stick (stand) instead."
        )
