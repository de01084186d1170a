"""The best chart: one cell for all the hands of a total, chosen by how often the chart itself meets each."""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.twenty_one.charts.chart import (
    DOUBLED_HARD,
    DOUBLED_ROWS,
    DOUBLED_SOFT,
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
)
from cardsim.games.twenty_one.round import graph
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver.best import best_of, stakes_for
from cardsim.games.twenty_one.solver.chances import Problem, chances_of
from cardsim.games.twenty_one.solver.tree import Tree
from cardsim.games.twenty_one.solver.walk import TIE, Play, Round
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, SURRENDER, TWIST

# Plainest first, so that a cell names no move that it never makes.
_CELLS: tuple[Cell, ...] = (
    (Move.TWIST,),
    (Move.STICK,),
    *((buy, otherwise) for buy in (Move.BUY, Move.BUY_TWO) for otherwise in (Move.TWIST, Move.STICK)),
    (Move.SPLIT,),
    *((Move.SURRENDER, otherwise) for otherwise in (Move.TWIST, Move.STICK, Move.SPLIT)),
)
_WITHOUT_SURRENDER = [_CELLS.index(cell[1:] if cell[0] == Move.SURRENDER else cell) for cell in _CELLS]
_SURRENDERS = np.array([cell[0] == Move.SURRENDER for cell in _CELLS])
_MOST_PASSES = 8
_UNREACHED = 1e-6  # the weight of a hand that the chart never meets, which settles the cells it never uses


class _Groups(NamedTuple):
    """Hands that share a row and a number of cards, and have the same legal moves."""

    of_hand: Ints
    places: list[tuple[Row, int]]
    place: Ints  # by group; those of ended hands have none, and are at len(places)
    moves: Ints  # [cell, group]: what each of `_CELLS` makes them do


def most_cards_of(rules: TwentyOneRules) -> int:
    """The last number of cards that players tell apart under these rules. It stands for more too."""
    hand = rules.hand
    if hand.trick_cards or hand.bonuses:
        return min((hand.trick_cards or 7) - 1, 6)
    buys_later = (hand.buys > 0 and hand.buy_after_twist) or (hand.buys > 1 and hand.twist_after_buy)
    return 2 if rules.IS_CASINO or (rules.banker_shows and not buys_later) else 4


def _groups(rules: TwentyOneRules, tree: Tree) -> _Groups:
    most_cards = most_cards_of(rules)
    states, first = np.unique(tree.state, return_index=True)
    total, soft, cards, pair, move = (
        tree.states[states, column].tolist()
        for column in (graph.TOTAL, graph.SOFT, graph.CARDS, graph.PAIR, graph.MOVE)
    )
    rows = [
        Row(PAIR, p) if p else Row(SOFT if s else HARD, t) for t, s, p in zip(total, soft, pair, strict=True)
    ]
    spots = [
        (row, min(n, most_cards)) if m == graph.ASK else None
        for row, n, m in zip(rows, cards, move, strict=True)
    ]
    for group in np.flatnonzero(tree.states[states, graph.STAKED] > 1) if rules.IS_CASINO else ():
        spots[group] = spots[group] and (Row(DOUBLED_SOFT if soft[group] else DOUBLED_HARD, total[group]), 2)
    places = sorted({spot for spot in spots if spot})
    numbers = {spot: number for number, spot in enumerate(places)}
    legal = tree.legal[:, first]
    twist = np.where(legal[TWIST], TWIST, STICK)
    stick, top = np.where(legal[STICK], STICK, TWIST), np.where(legal[BUY_MAX], BUY_MAX, BUY)
    buys = [np.where(legal[BUY], buy, otherwise) for buy in (BUY, top) for otherwise in (twist, stick)]
    moves = np.array([twist, stick, *buys, np.where(legal[SPLIT], SPLIT, twist)])
    moves = np.vstack([moves, np.where(legal[SURRENDER], SURRENDER, moves[[0, 1, -1]])])
    place = np.array([numbers[spot] if spot else len(places) for spot in spots])
    return _Groups(np.searchsorted(states, tree.state), places, place, moves)


def _choose(groups: _Groups, by_move: Floats, weights: Floats, barred: int = -1) -> Ints:
    """[place, banker]: the cell that returns the most. No two cards surrender against a `barred` card."""
    count, bankers = groups.moves.shape[1], weights.shape[1]
    bins = (groups.of_hand[:, None] * bankers + np.arange(bankers)).ravel()
    totals = np.array(
        [np.bincount(bins, (each * weights).ravel()).reshape(count, bankers) for each in by_move]
    )
    scores = np.zeros((len(groups.places) + 1, len(_CELLS), bankers))
    np.add.at(scores, groups.place, totals[groups.moves.T, np.arange(count)[:, None]])
    # Where every hand of a row surrenders, the move to fall back on is still the best of the rest.
    scores += _UNREACHED * scores[:, _WITHOUT_SURRENDER]
    if barred > 0:
        undoubled = [place for place, (row, _) in enumerate(groups.places) if row not in DOUBLED_ROWS]
        scores[np.ix_(np.array(undoubled), _SURRENDERS, np.array([barred - 1]))] = (
            scores[undoubled, :, barred - 1].min(axis=1)[:, None, None] - 1e-9
        )
    nearly_best = scores.max(axis=1, keepdims=True) - TIE * np.abs(scores).max(axis=1, keepdims=True)
    cells: Ints = (scores >= nearly_best).argmax(axis=1)
    return cells


@lru_cache(maxsize=4)
def best_chart(problem: Problem) -> tuple[StrategyChart, Play]:
    """Start from best play, and mend each cell in turn until none changes."""
    rules = problem.rules
    best, chances = best_of(problem), chances_of(problem)
    tree, moves, stakes = chances.tree, best.play.moves, best.play.stakes
    groups = _groups(rules, tree)
    # A chart splits a pair whenever it may, or never: so only its first chance to do so is weighed.
    played = Round(tree, tree.can_resplit.repeat(moves.shape[1], axis=1), rules, chances)
    is_weighed = ~((tree.split > 0) & tree.legal[SPLIT])[:, None]
    tried: list[tuple[float, Ints, Play]] = []
    values = played.values()
    for _ in range(_MOST_PASSES):
        cells = _choose(
            groups,
            values.by_move,
            (played.reach(moves, stakes) + _UNREACHED) * is_weighed,
            rules.no_surrender_against,
        )
        if any(np.array_equal(cells, earlier) for _, earlier, _ in tried):
            break
        by_group = np.take_along_axis(groups.moves.T, cells[groups.place], axis=1)
        moves = by_group.take(groups.of_hand, axis=0)
        values = played.values(moves)
        first_cards = played.first_cards(values)
        stakes = stakes_for(rules, first_cards)
        tried.append((float(first_cards @ stakes), cells, Play(moves, stakes)))
    _, cells, play = max(reversed(tried), key=lambda each: each[0])
    return _as_chart(rules, groups.places, cells, play.stakes), play


def nearest_chart(
    rules: TwentyOneRules, tree: Tree, mix: Floats, often: Floats, stakes: Ints
) -> tuple[StrategyChart, Play]:
    """The chart that most often agrees with a play that uses chance.

    `often` is how often it meets each hand.
    """
    groups = _groups(rules, tree)
    cells = _choose(groups, mix, often + _UNREACHED**2)
    moves = np.take_along_axis(groups.moves.T, cells[groups.place], axis=1).take(groups.of_hand, axis=0)
    return _as_chart(rules, groups.places, cells, stakes), Play(moves, stakes)


def _as_chart(
    rules: TwentyOneRules, places: list[tuple[Row, int]], chosen: Ints, stakes: Ints
) -> StrategyChart:
    most_cards, bankers = most_cards_of(rules), VALUES if rules.banker_shows else (HIDDEN,)
    cells = {
        (row, Column(cards, banker)): _CELLS[cell]
        for (row, cards), by_banker in zip(places, chosen.tolist(), strict=False)
        for banker, cell in zip(bankers, by_banker, strict=True)
    }
    for (row, column), cell in cells.items():
        if row in DOUBLED_ROWS:  # such a hand cannot hit
            cells[row, column] = tuple(
                dict.fromkeys(Move.STICK if move == Move.TWIST else move for move in cell)
            )
    # Only a pair makes these totals, and one pack may be too few to leave it unsplit in any other way.
    for card, total in (1, Row(SOFT, 12)), (2, Row(HARD, 4)):
        for column in (Column(2, banker) for banker in bankers):
            if Move.SPLIT not in cells.get((Row(PAIR, card), column), (Move.SPLIT,)):
                cells[total, column] = cells[Row(PAIR, card), column]
    # Other rules may reach hands that these do not, such as a soft 21 that is no pontoon.
    for card, banker in product(VALUES, bankers) if any(row.kind == PAIR for row, _ in places) else ():
        cells.setdefault((Row(PAIR, card), Column(2, banker)), ())
    for row in ROWS:
        for cards in range(2, most_cards + 1):
            for banker in bankers if row.kind != PAIR and row.can_have(cards) else ():
                cells.setdefault(
                    (row, Column(cards, banker)), (Move.STICK if row.number > 17 else Move.TWIST,)
                )
    by_card = (
        {card: int(stakes[card]) for card in VALUES} if rules.max_stake > 1 and not rules.IS_CASINO else {}
    )
    return StrategyChart(cells, most_cards, rules.banker_shows, by_card)
