"""What a strategy loses against best play, shared out among its mistakes.

A mistake costs what its move gives up if play is perfect from then on, times how often the strategy makes it.
These costs add up to exactly the gap between the two values.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cardsim.games.pontoon import graph
from cardsim.games.pontoon.charts.chart import HARD, PAIR, SOFT, Row, card_label
from cardsim.games.pontoon.hands import VALUES
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.solver.best import Best, best_of, round_of
from cardsim.games.pontoon.solver.pack import shoe_of
from cardsim.games.pontoon.solver.walk import MOVES, Play, Round, Values, resplits
from cardsim.games.pontoon.solver.wording import move_name
from cardsim.games.pontoon.views import SPLIT

_NOTHING = 1e-14


class Mistake(NamedTuple):
    """A wrong move in one kind of hand."""

    hand: str
    banker: str  # his card, if it shows
    played: str
    best: str
    often: float  # times a round
    cost: float  # units a round


def _banker(rules: PontoonRules, place: int) -> str:
    return card_label(place + 1) if rules.banker_shows else ""


def _wrong_moves(played: Round, values: Values, play: Play) -> Iterator[Mistake]:
    tree, moves = played.chances.tree, play.moves
    is_resplit = (moves == SPLIT) & (tree.split > 0)[:, None]
    reach = played.reach(moves, np.ones(11))
    hand, banker = np.nonzero(reach * (moves != values.moves) * ~is_resplit)
    made, best = moves[hand, banker], values.moves[hand, banker]
    cost = (values.returns[hand, banker] - values.by_move[made, hand, banker]) * played.reach(
        moves, play.stakes
    )[hand, banker]
    often = (reach * played.chance)[hand, banker]
    pair = tree.fact(graph.PAIR)[hand] * ((made == SPLIT) | (best == SPLIT))
    facts = (
        *(tree.fact(column)[hand] for column in (graph.TOTAL, graph.SOFT, graph.CARDS)),
        pair,
        banker,
        made,
        best,
    )
    shape = 22, 2, 22, 11, 10, MOVES, MOVES
    keys, group = np.unique(np.ravel_multi_index(facts, shape), return_inverse=True)
    sums = np.bincount(group, often).tolist(), np.bincount(group, cost).tolist()
    for key, *figures in zip(np.transpose(np.unravel_index(keys, shape)).tolist(), *sums, strict=True):
        total, soft, cards, value, place, move, right = key
        name = (
            Row(PAIR, value).label if value else f"{Row(SOFT if soft else HARD, total).label}, {cards} cards"
        )
        yield Mistake(name, _banker(played.rules, place), move_name(move), move_name(right), *figures)


def _wrong_resplits(played: Round, values: Values, play: Play, best: Best) -> Iterator[Mistake]:
    """Splitting again too often, or too seldom. It is counted once for each first split."""
    tree = played.chances.tree
    splitting = 1.0 * (play.moves[tree.roots] == SPLIT)
    often = played.by_first_card(splitting * played.chance[tree.roots], split=False)
    cost = played.by_first_card(splitting, split=False) * (best.splits - values.splits) * play.stakes[:, None]
    habits = "split once", "split again"
    for value, place in np.argwhere(
        (played.again != resplits(played.chances, best.play.moves)) & (often > 0)
    ):
        made, right = habits[::-1] if played.again[value, place] else habits
        figures = float(often[value, place]), float(cost[value, place])
        yield Mistake(Row(PAIR, value).label, _banker(played.rules, place), made, right, *figures)


def _wrong_stakes(rules: PontoonRules, play: Play, best: Best) -> Iterator[Mistake]:
    counts = shoe_of(rules).counts
    for card in VALUES:
        made, right = play.stakes[card], best.play.stakes[card]
        figures = counts[card - 1] / sum(counts), float((right - made) * best.first_cards[card])
        yield Mistake(f"first card {card_label(card)}", "", f"stake {made}", f"stake {right}", *figures)


def mistakes(rules: PontoonRules, play: Play) -> list[Mistake]:
    """Every mistake of a way to play, costliest first."""
    best, played = best_of(rules), round_of(rules, play.moves)
    values = played.values(best_splits=best.splits)
    found = (
        *_wrong_moves(played, values, play),
        *_wrong_resplits(played, values, play, best),
        *_wrong_stakes(rules, play, best),
    )
    return sorted((each for each in found if abs(each.cost) > _NOTHING), key=lambda each: -each.cost)
