"""A chart as a casino's players know it: one table for all sizes of hand, marked H, S, D, P and R."""

from cardsim.games.twenty_one.charts.chart import (
    CARDS,
    DOUBLED_HARD,
    DOUBLED_ROWS,
    DOUBLED_SOFT,
    HARD,
    PAIR,
    ROWS,
    SOFT,
    Column,
    Move,
    Row,
    StrategyChart,
    card_label,
)
from cardsim.games.twenty_one.charts.write import runs_of
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.model.blocks import Chart

_LETTERS = {Move.STICK: "S", Move.TWIST: "H", Move.BUY: "D", Move.SPLIT: "P", Move.SURRENDER: "R"}
_LEGEND = {
    "H": "Hit",
    "S": "Stand",
    "D": "Double; if you may not, hit",
    "Ds": "Double; if you may not, stand",
    "P": "Split",
    "R": "Rescue",
    "Rh": "Surrender; if you may not, hit",
    "Rs": "Surrender; if you may not, stand",
    "Rp": "Surrender; if you may not, split",
}
_BY_CARDS = {
    "H": "Hit. H3s: but stand with 3 or more cards",
    "S": "Stand. S4: but hit with 4 or more cards",
    "D": "Double. D4: but hit with 4 or more cards. D4s: or stand",
}
_TWO_CHANGES = (
    "A second number is a second change. H3s4: hit, but stand with 3 cards, and hit with 4 or more."
)
_TITLES = {
    HARD: "Hard totals",
    SOFT: "Soft totals",
    PAIR: "Pairs",
    DOUBLED_HARD: "Hard totals, after doubling",
    DOUBLED_SOFT: "Soft totals, after doubling",
}


def _code(rules: TwentyOneRules, chart: StrategyChart, row: Row, dealer: int) -> str:
    """A cell's first move, and each change that more cards bring."""
    sizes = [cards for cards in range(2, chart.most_cards + 1) if (row, Column(cards, dealer)) in chart.cells]
    if not (sizes and (cell := chart.cells[row, Column(sizes[0], dealer)])):
        return ""
    code, last = _LETTERS[cell[0]], cell[0]
    if row.kind not in (HARD, SOFT, PAIR):
        return code
    if last == Move.SURRENDER or (last == Move.BUY and not rules.hand.buy_after_twist):
        last = chart.cells[row, Column(sizes[1], dealer)][0] if len(sizes) > 1 else cell[-1]
        code += "" if (code, last) == ("D", Move.TWIST) else _LETTERS[last].lower()
    for cards in sizes[1:]:
        if (move := chart.cells[row, Column(cards, dealer)][0]) != last:
            code += str(cards) if move == Move.TWIST else f"{cards}{_LETTERS[move].lower()}"
            last = move
    return code


def casino_blocks(rules: TwentyOneRules, chart: StrategyChart) -> list[Chart]:
    """Hard totals, soft totals, pairs, and any play after a double."""
    table = [(row, [_code(rules, chart, row, dealer) for dealer in CARDS]) for row in (*ROWS, *DOUBLED_ROWS)]
    table = [(row, cells) for row, cells in table if any(cells) and row.number < 21]
    codes = {cell for _, cells in table for cell in cells if cell}
    used = {max((key for key in _LEGEND if code.startswith(key)), key=len) for code in codes}
    meanings = _LEGEND | (_BY_CARDS if any(letter.isdigit() for code in codes for letter in code) else {})
    legend = {key: meaning for key, meaning in meanings.items() if key in used}
    note = _TWO_CHANGES if any(sum(map(str.isdigit, code)) > 1 for code in codes) else ""
    blocks = []
    for kind, title in _TITLES.items():
        rows = runs_of(kind, table)
        if any(cell != "S" for cells in rows.values() for cell in cells):
            down, columns = "Pair" if kind == PAIR else "Total", list(map(card_label, CARDS))
            blocks.append(
                Chart(title, down, "Dealer's card", list(rows), columns, list(rows.values()), legend, note)
            )
    return blocks
