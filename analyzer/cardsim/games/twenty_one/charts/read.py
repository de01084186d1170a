"""Assemble a chart from the tables in a file, or in a folder of hard, soft and pairs.

Labels that are alike are read in one way throughout. Each way is tried, and must make a whole chart.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, product
from pathlib import Path

from cardsim.engine.planning.players import charts_in
from cardsim.errors import CardsimError, caution, suggestion
from cardsim.games.twenty_one.charts import grammar
from cardsim.games.twenty_one.charts.chart import (
    CARDS,
    FORMAT,
    HARD,
    HIDDEN,
    PAIR,
    ROWS,
    SOFT,
    Column,
    Move,
    Row,
    StrategyChart,
)
from cardsim.games.twenty_one.charts.filling import Filling, Line
from cardsim.games.twenty_one.charts.grammar import SURRENDER, Rows, Way, cards_named, read_cell, read_label
from cardsim.games.twenty_one.charts.shapes import INDEX_HEADING, Table, has_every_card, tables_in
from cardsim.games.twenty_one.vocabulary import Vocabulary, vocabulary
from cardsim.inputs.grids import Grid, read_grids

MOST_LINES = 1000
_MOST_READINGS = 200
_FEWEST_IN_A_RUN = 4  # fewer numbers are strays, and no table of their own
_PONTOONS_MOVES = "stick, twist, buy or split (or S, H, D, P)"
_CASINOS_MOVES = "stand, hit, double, split or surrender (or S, H, D, P, R)"
_PAIR_IF_SPLIT = {Row(SOFT, 12): 1, Row(SOFT, 11): 1, Row(HARD, 4): 2}


def _grids(path: Path) -> Iterator[tuple[Grid, str]]:
    """Each with the kind of hand that it is named for."""
    if not path.is_dir():
        yield from ((grid, grammar.kind_named(grid.name)) for grid in read_grids(path))
        return
    for kind in HARD, SOFT, PAIR, SURRENDER:
        files = [file for file in charts_in(path) if grammar.kind_named(file.stem) == kind]
        if len(files) > 1 or (not files and kind != SURRENDER):
            found = " and ".join(file.name for file in files) or "none"
            raise CardsimError(
                f"A folder of charts needs one file with '{kind}' in its name, and {path} has {found}."
            )
        yield from ((grid, kind) for file in files for grid in read_grids(file))


def _no_chart(path: Path, lines: Sequence[list[str]]) -> CardsimError:
    moves = [cell for cells in lines if any(map(grammar.is_move, cells)) for cell in cells]
    headings = [cell for cells in lines for cell in cells[1:]] if moves else []
    if any(re.fullmatch(r"[-+]\d+", cell) for cell in moves) or any(map(INDEX_HEADING.search, headings)):
        return CardsimError(
            f"{path} is an index table: it says at what count to leave a chart, and is not a whole chart."
            " To play by the count, write --strategy count:indices=FILE."
        )
    return CardsimError(f"{path} holds no chart: no line has a hand, such as 'hard 16', and its moves.")


def _upright(tables: list[Table]) -> list[Table]:
    """With the dealer's cards across. Pairs have the ten cards both ways, and lie as the other tables do."""

    def are_cards(cells: list[str]) -> bool:
        return all(map(cards_named, cells)) and has_every_card(cells)

    def may_turn(table: Table) -> bool:
        return are_cards(table.labels) and bool(table.heads) and all(map(read_label, table.heads))

    others = [table for table in tables if not (may_turn(table) and are_cards(table.heads))]
    rest_turn = bool(others) and all(map(may_turn, others))
    return [
        table.turned() if may_turn(table) and (rest_turn or not are_cards(table.heads)) else table
        for table in tables
    ]


def _likely_heads(path: Path, tables: Sequence[Table], words: Vocabulary) -> list[str]:
    """For tables with no header, the order of columns that their cells show.

    Any chart plays against an ace much as against a ten, and twists more against those than against a 2 to 6.
    """
    rows = [[read_cell(entry.text) for entry in row] for table in tables for row in table.rows]
    twists = [sum(row[place] == (Move.TWIST,) for row in rows) for place in range(len(CARDS))]
    if min(twists[1:4]) > max(twists[6:9]):
        raise CardsimError(
            f"{path} has no header, and its columns do not seem to run from low cards to high."
            f" Add a first line that gives the {words.bank}'s card for each."
        )
    ace_first = sum(row[0] == row[-1] for row in rows) > sum(row[0] == row[1] for row in rows)
    order = "the ace and then 2 to 10, as its cells suggest" if ace_first else "2 to 10 and then the ace"
    caution(f"{path} has no header, so its columns are taken as {order}. Add one to be sure.")
    return list(map(str, sorted(CARDS) if ace_first else CARDS))


def _columns(table: Table, head: str, place: str) -> list[Column]:
    if cards := grammar.cards_held(head):
        return [Column(cards, HIDDEN)]
    if not cards_named(head):
        wanted = (
            "a number of cards, such as '3 cards'" if any(map(grammar.cards_held, table.heads)) else "a card"
        )
        raise CardsimError(f"{place}: column '{head[:20]}' is not {wanted}. Start any note above it with #.")
    return [Column(table.cards, card) for card in cards_named(head)]


def _headed(table: Table) -> list[str]:
    """The labels, with the kind that their heading names if it suits them all."""
    labels = [f"{table.kind} {label}" for label in table.labels]
    if table.kind == SURRENDER:
        suits = all(grammar.only_says_whether(entry.text) for row in table.rows for entry in row)
    else:
        suits = bool(table.kind) and all(map(read_label, labels)) and len(_runs(table.labels)) == 1
    return labels if suits else table.labels


def _lines(table: Table, for_casino: bool) -> Iterator[Line]:
    """Its rows, with every label and move spelt in a way that can be read."""
    for label, row in zip(_headed(table), table.rows, strict=True):
        entries = zip(table.heads, row, strict=True)
        line = Line(
            label,
            [(column, entry) for head, entry in entries for column in _columns(table, head, entry.place)],
        )
        if not (read_label(label) or grammar.is_stake(label)):
            advice = suggestion(label, [row.label for row in ROWS]) or " Write hard 16, soft 18 or pair 8."
            raise CardsimError(f"{line.place()}: that is not a hand.{advice}")
        for column, entry in [] if grammar.is_stake(label) else line.entries:
            if entry.text.strip("-") and not grammar.is_move(entry.text):
                moves = _CASINOS_MOVES if for_casino else _PONTOONS_MOVES
                advice = suggestion(entry.text, grammar.SPELLINGS) or f" Write {moves}."
                is_number = re.fullmatch(r"[-+]?[\d.]+", entry.text)
                cause = (
                    "is a number, and programs number their moves differently"
                    if is_number
                    else "is not a move"
                )
                raise CardsimError(f"{line.place(column, entry)}: '{entry.text[:20]}' {cause}.{advice}")
        yield line


def _stakes(lines: Sequence[Line], words: Vocabulary) -> dict[int, int]:
    stakes: dict[int, int] = {}
    for line in lines:
        for column, entry in line.entries:
            place = line.place(column, entry)
            if column.banker == HIDDEN:
                raise CardsimError(
                    f"{line.place()}: {words.stake}s need a header of first cards, 2 to 10 and A."
                )
            if not re.fullmatch(r"0*[1-9][0-9]{0,7}", entry.text):
                raise CardsimError(
                    f"{place}: '{entry.text[:20]}' is not a {words.stake}. Write a whole number from 1."
                )
            if stakes.setdefault(column.banker, int(entry.text)) != int(entry.text):
                raise CardsimError(
                    f"{place}: that card already has a {words.stake} of {stakes[column.banker]}."
                )
    if 0 < len(stakes) < len(CARDS):
        raise CardsimError(
            f"{lines[0].place()}: {words.stake}s need a header of all the first cards, 2 to 10 and A."
        )
    return stakes


def _runs(labels: Sequence[str]) -> list[int]:
    """The lengths of the runs in labels that start again, as three tables of bare numbers do."""
    runs, last, direction = [0], 0, 0
    for label in labels:
        number = max(map(int, re.findall(r"\d\d?", label)), default=0)  # 0 for an ace, which fits either end
        step = number - last if last and number else 0
        if abs(step) > 4 or step * direction < 0 or (last and number == last) or (last > 11 and not number):
            runs.append(0)
            step = 0
        runs[-1] += 1
        last, direction = number, step
    return runs if len(set(labels)) < len(labels) and min(runs) >= _FEWEST_IN_A_RUN else [len(labels)]


def _families(tables: Sequence[list[Line]]) -> Iterator[list[Line]]:
    """Each run of bare numbers, and then the lines that have each mark."""
    marked: dict[tuple[str, bool], list[Line]] = {}
    for lines in tables:
        bare = [line for line in lines if line.meaning.is_bare]
        for size in _runs([line.label for line in bare]):
            yield bare[:size]
            del bare[:size]
        for line in (line for line in lines if not line.meaning.is_bare):
            is_card = line.meaning.mark == "s" and Way.BESIDE_ACE in line.meaning.readings  # s8 beside S18
            marked.setdefault((line.meaning.mark, is_card), []).append(line)
    yield from marked.values()


def _rows(line: Line, way: Way) -> Rows:
    """A row that says whether to split is a pair, if one pair and no other hand has its label."""
    rows = line.meaning.readings.get(way, ())
    card = 1 if line.label == "11" else _PAIR_IF_SPLIT.get(rows[0]) if len(rows) == 1 else None
    splits = card and any(grammar.is_for_pairs(entry.text) for _, entry in line.entries)
    return (Row(PAIR, card),) if card and splits else rows


def _options(family: list[Line]) -> list[list[tuple[Line, Rows]]]:
    """A family's hands, in each way that fits the most of its lines and gives a hand that is played."""
    ways = dict.fromkeys(tuple(_rows(line, way) for line in family) for way in Way)
    fits = {way: (sum(map(bool, way)), any(row in ROWS for rows in way for row in rows)) for way in ways}
    return [list(zip(family, way, strict=True)) for way in ways if fits[way] == max(fits.values())]


def _filled(path: Path, tables: Sequence[list[Line]], words: Vocabulary) -> Filling:
    """The one chart that the lines make. Failing that, the reading with the fewest faults is blamed."""
    choices = islice(product(*map(_options, _families(tables))), _MOST_READINGS)
    fillings = [Filling(path, [hand for option in choice for hand in option], words) for choice in choices]
    best = min(fillings, key=lambda filling: len(filling.faults))
    if best.faults:
        raise CardsimError(next(iter(best.faults.values())))
    for rival in (each for each in fillings if not each.faults and each.cells != best.cells):
        (line, one), (_, other) = next((a, b) for a, b in zip(best.hands, rival.hands, strict=True) if a != b)
        raise CardsimError(
            f"{line.place()}: this could be {one[0].label} or {other[0].label}, and the other rows fit both"
            f" readings. Label its rows in full, as in '{one[0].label}'."
        )
    return best


def load_chart(path: Path, for_casino: bool = False) -> StrategyChart:
    """The chart in a file or folder, or an error that names the row and column at fault.

    It keeps its surrenders only for a casino.
    """
    words = vocabulary(for_casino)
    grids = list(_grids(path))
    for grid, _ in grids:
        grid.check_version("cardsim chart", FORMAT)
    tables = _upright([table for grid, kind in grids for table in tables_in(grid, kind)])
    if sum(len(table.rows) for table in tables) > MOST_LINES:
        raise CardsimError(f"{path} has too many rows: a chart may have {MOST_LINES:,}.")
    if headless := [table for table in tables if not table.heads]:
        heads = _likely_heads(path, headless, words)
        for table in headless:
            table.heads = heads
    written = [list(_lines(table, for_casino)) for table in tables]
    stakes = _stakes([line for lines in written for line in lines if grammar.is_stake(line.label)], words)
    written = [[line for line in lines if not grammar.is_stake(line.label)] for lines in written]
    played = [[line for line in lines if not line.meaning.is_surrender] for lines in written]
    if not any(played):
        raise _no_chart(path, [cells for grid, _ in grids for cells in grid.lines.values()])
    filling = _filled(path, played, words)
    filling.add_surrenders([line for lines in written for line in lines if line.meaning.is_surrender])
    if not for_casino:
        filling.drop_surrenders()
    for note in filling.notes():
        caution(note)
    return StrategyChart(filling.cells, filling.counts[-1], filling.sees_banker, stakes)
