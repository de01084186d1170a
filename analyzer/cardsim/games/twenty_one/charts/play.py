"""The strategies that play a chart."""

from pathlib import Path

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one.casino_views import chart_move
from cardsim.games.twenty_one.charts.bank import read_bank_chart
from cardsim.games.twenty_one.charts.chart import KINDS, PAIR, Cell, Move, StrategyChart
from cardsim.games.twenty_one.charts.read import load_chart
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.views import (
    BUY,
    BUY_MAX,
    SPLIT,
    STICK,
    SURRENDER,
    TWIST,
    Hand,
    Stake,
    is_legal_move,
)
from cardsim.model.strategy import Strategy

_PAIRS = KINDS.index(PAIR)
ACTIONS = {
    Move.STICK: STICK,
    Move.TWIST: TWIST,
    Move.BUY: BUY,
    Move.BUY_TWO: BUY_MAX,
    Move.SPLIT: SPLIT,
    Move.SURRENDER: SURRENDER,
}
_NO_MORE = -1


def _actions(cell: Cell, rules: TwentyOneRules) -> list[int]:
    """A cell's moves under these rules. One that only splits leaves the rest to the row of the total."""
    if Move.SPLIT_TO_BUY in cell:
        before, after = cell[: cell.index(Move.SPLIT_TO_BUY)], cell[cell.index(Move.SPLIT_TO_BUY) + 1 :]
        cell = (*before, Move.SPLIT) if rules.hand.buy_after_split and rules.hand.buys else before + after
    actions = [BUY if rules.IS_CASINO and move == Move.BUY_TWO else ACTIONS[move] for move in cell]
    return list(dict.fromkeys(actions if set(actions) <= {SPLIT, SURRENDER} else [*actions, TWIST]))


def table_of(chart: StrategyChart, rules: TwentyOneRules) -> Floats:
    """[kind, total or pair, cards - 2, banker's card, choice]."""
    table = np.full((len(KINDS), 22, chart.most_cards - 1, 11, len(ACTIONS)), float(_NO_MORE))
    for (row, column), cell in chart.cells.items():
        actions, bankers = _actions(cell, rules), column.banker if chart.sees_banker else slice(None)
        table[KINDS.index(row.kind), row.number, column.cards - 2, bankers, : len(actions)] = actions
    return table


def _first_allowed(hand: Hand, choices: Floats) -> int:
    for choice in choices:
        if is_legal_move(hand, int(choice)):
            return int(choice)
    return _NO_MORE


def play_chart(hand: Hand, table: Floats) -> int:
    """Plays a chart."""
    cards = min(hand.cards - 2, table.shape[2] - 1)
    move = _first_allowed(hand, table[_PAIRS, hand.pair, 0, hand.banker]) if hand.pair else _NO_MORE
    if move == _NO_MORE:
        move = _first_allowed(hand, table[int(hand.soft), hand.total, cards, hand.banker])
    return move


def stake_by_chart(view: Stake, table: Floats) -> int:
    """Stakes what a chart says, or the most that the rules allow if that is less."""
    return min(max(int(table[view.card]), view.min_stake), view.max_stake)


def _play_casino_chart(hand: casino.Hand, table: Floats) -> int:
    """Plays a chart."""
    return chart_move(table, hand)


def _for_a_casino(path: Path) -> Strategy:
    chart = load_chart(path, for_casino=True)
    if len(set(chart.stakes.values())) > 1:
        raise CardsimError(f"{path} bets by the first card, and in a casino the bet comes before it.")
    return Strategy(_play_casino_chart, path.name, prepare=lambda rules: table_of(chart, rules))


def read_chart(path: Path, for_casino: bool = False) -> list[Strategy]:
    """The answers of a chart file: how to play and what to stake, or else how to bank."""
    if for_casino:
        return [_for_a_casino(path)]
    if banker := read_bank_chart(path):
        return [banker]
    chart = load_chart(path)

    def check(rules: TwentyOneRules) -> None:
        if chart.sees_banker and not rules.banker_shows:
            raise ForbiddenError(
                f"{path} plays by the banker's card, which these rules hide."
                " Add --rules blackjack, or --set banker-shows=yes."
            )

    def prepare(rules: TwentyOneRules) -> Floats:
        check(rules)
        return table_of(chart, rules)

    by_card = [chart.stakes.get(card, 1) for card in range(1, 11)]

    def check_stakes(rules: TwentyOneRules) -> None:
        if rules.stake_first and len({min(stake, rules.max_stake) for stake in by_card}) > 1:
            raise ForbiddenError(
                f"{path} stakes by the first card, and under these rules the stake comes before it."
                " Give every card the same stake, or add --set stake-first=no."
            )

    stakes = np.array([by_card[0], *by_card], np.float64)
    return [
        Strategy(play_chart, path.name, prepare=prepare, check=check),
        Strategy(stake_by_chart, path.name, prepare=lambda rules: stakes, check=check_stakes),
    ]
