"""A chart as our CSV file, and as blocks to draw."""

from collections.abc import Callable, Sequence
from itertools import groupby

from cardsim.games.twenty_one.charts.chart import (
    CARDS,
    DOUBLED_ROWS,
    FORMAT,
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
from cardsim.games.twenty_one.vocabulary import Vocabulary
from cardsim.inputs.spreadsheet import csv_text
from cardsim.model.blocks import Chart

_LETTERS = {Move.STICK: "S", Move.TWIST: "T", Move.BUY: "B", Move.BUY_TWO: "B2", Move.SPLIT: "P"}
_LEGEND = {
    "T": "Twist",
    "S": "Stick",
    "B": "Buy; if you may not, twist",
    "Bs": "Buy; if you may not, stick",
    "B2": "Buy for two stakes, or else one; if you may not, twist",
    "B2s": "Buy for two stakes, or else one; if you may not, stick",
    "P": "Split; if you may not, play the total",
}
_TITLES = {HARD: "Hard totals", SOFT: "Soft totals", PAIR: "Pairs"}


def _sections(chart: StrategyChart) -> list[tuple[str, list[Column]]]:
    """Its tables, each with the number of cards that it is for, if that is not any."""
    counts = range(2, chart.most_cards + 1)
    if not chart.sees_banker:
        return [("", [Column(cards, HIDDEN) for cards in counts])]
    return [
        (f"{cards} cards" if len(counts) > 1 else "", [Column(cards, card) for card in CARDS])
        for cards in counts
    ]


def _table(
    chart: StrategyChart, columns: Sequence[Column], spell: Callable[[Cell], str]
) -> list[tuple[Row, list[str]]]:
    spelt = {place: spell(cell) for place, cell in chart.cells.items() if place[1] in columns}
    rows = ((row, [spelt.get((row, column), "") for column in columns]) for row in (*ROWS, *DOUBLED_ROWS))
    return [(row, cells) for row, cells in rows if any(cells)]


def _heading(column: Column) -> str:
    return column.label.strip("'")


def chart_csv(chart: StrategyChart, words: Vocabulary) -> str:
    """The text of our file."""
    lines = [["cardsim chart", f"version {FORMAT}"]]
    for cards, columns in _sections(chart):
        table = _table(chart, columns, lambda cell: "/".join(move.spelt(words) for move in cell) or "no")
        lines += [
            [],
            [cards or "hand", *map(_heading, columns)],
            *([row.label, *cells] for row, cells in table),
        ]
    if chart.stakes:
        lines += [
            [],
            ["first card", *map(card_label, CARDS)],
            ["stake", *(str(chart.stakes[card]) for card in CARDS)],
        ]
    return csv_text(lines)


def _letters(cell: Cell) -> str:
    return _LETTERS[cell[0]] + ("s" if Move.STICK in cell[1:] else "") if cell else ""


def runs_of(kind: str, table: list[tuple[Row, list[str]]]) -> dict[str, list[str]]:
    """The rows of one kind by their labels. Neighbouring totals that play alike share a row."""
    rows = [(row.number, cells) for row, cells in table if row.kind == kind]
    if kind == PAIR:
        return {f"{card_label(card)},{card_label(card)}": cells for card, cells in rows}
    runs = (([total for total, _ in run], cells) for cells, run in groupby(rows, key=lambda row: row[1]))
    return {"–".join(map(str, sorted({totals[0], totals[-1]}))): cells for totals, cells in runs}


def chart_blocks(chart: StrategyChart) -> list[Chart]:
    """Hard totals, soft totals and pairs, as players know them."""
    used = set(map(_letters, chart.cells.values()))
    legend = {key: meaning for key, meaning in _LEGEND.items() if key in used}
    blocks = []
    for cards, all_columns in _sections(chart):
        for kind, title in _TITLES.items():
            columns = [column for column in all_columns if kind != PAIR or column.cards == 2]
            if rows := runs_of(kind, _table(chart, columns, _letters)):
                across = "Banker's card" if chart.sees_banker else "Cards held"
                names = [_heading(column).removesuffix(" cards") for column in columns]
                title = f"{title}, {cards}" if cards and kind != PAIR else title
                down = "Pair" if kind == PAIR else "Total"
                blocks.append(Chart(title, down, across, list(rows), names, list(rows.values()), legend))
    return blocks
