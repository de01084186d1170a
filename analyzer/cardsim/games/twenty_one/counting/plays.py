"""Index plays, and the table from which a counter plays: a chart, with each index laid over it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one import views
from cardsim.games.twenty_one.charts.chart import KINDS, PAIR, Row
from cardsim.games.twenty_one.round.counts import MOST
from cardsim.games.twenty_one.views import BUY, BUY_MAX, MOVES, SPLIT, STICK, SURRENDER, TWIST

IN_TURN = (
    SURRENDER,
    SPLIT,
    BUY_MAX,
    BUY,
    STICK,
    TWIST,
)  # the first of these that is wanted and allowed is made
INSURE = MOVES  # as an index play's move
ALWAYS = 1000  # beyond any count
PAIRS = KINDS.index(PAIR)


class IndexPlay(NamedTuple):
    """A move that is wanted at or above a count, or else below it. Insurance has no row."""

    row: Row | None
    cards: int  # how many the hand holds, or 0 for any number
    banker: int  # 0 if his card is hidden
    move: int
    at: int  # the index
    is_below: bool = False

    @property
    def counts(self) -> tuple[int, int]:
        """The move is wanted from the first up to, but not at, the second."""
        return (-ALWAYS, self.at) if self.is_below else (self.at, ALWAYS)


def wanted_by(chart: Floats) -> Floats:
    """[kind, total or pair, cards - 2, banker's card, move]: the counts at which a chart's table wants it."""
    is_wanted = (chart[..., None] == np.arange(MOVES)).any(axis=-2)
    wanted: Floats = is_wanted[..., None] * np.array([-ALWAYS, ALWAYS], np.float64)
    for card in range(1, 11):  # a pair that plays as its total does is left to the total, and to its indices
        total, moves = (1, 12) if card == 1 else (0, 2 * card), [STICK, TWIST, BUY, BUY_MAX]
        pair, plain = wanted[PAIRS, card, 0], wanted[(*total, 0)]
        defers = (pair[:, moves] == plain[:, moves]).all(axis=(1, 2))
        pair[np.ix_(np.flatnonzero(defers), np.array(moves))] = 0
    return wanted


def with_indices(wanted: Floats, plays: Iterable[IndexPlay]) -> Floats:
    """That table, with some index plays laid over it."""
    wanted = wanted.copy()
    for play in plays:
        if play.row:
            sizes = min(play.cards - 2, wanted.shape[2] - 1) if play.cards else slice(None)
            wanted[
                KINDS.index(play.row.kind), play.row.number, sizes, play.banker or slice(None), play.move
            ] = play.counts
    return wanted


def moves_otherwise(table: Floats, play: IndexPlay) -> list[int]:
    """What that table makes in a play's place, at the counts that the play leaves out."""
    assert play.row
    kind, number, size = KINDS.index(play.row.kind), play.row.number, max(play.cards - 2, 0)
    places = [(kind, number, min(size, table.shape[2] - 1))]
    if kind == PAIRS:
        places.append((1, 12, 0) if number == 1 else (0, 2 * number, 0))
    later = IN_TURN[IN_TURN.index(play.move) + 1 :]
    wishes = [(move, *table[(*place, play.banker, move)]) for place in places for move in later]
    counts = range(play.at, MOST + 1) if play.is_below else range(play.at - 1, -MOST - 1, -1)
    return list(
        dict.fromkeys(
            next((move for move, low, high in wishes if low <= count < high), TWIST) for count in counts
        )
    )


def _is_wanted(counts: Floats, hand: Any) -> bool:
    """The count is read only where it matters, so that the rest of a strategy's table is quickly made."""
    if counts[0] == -ALWAYS and counts[1] == ALWAYS:
        return True
    return bool(counts[0] < counts[1] and counts[0] <= hand.true_count < counts[1])


def _casino_choice(wanted: Floats, hand: casino.Hand) -> int:
    for move in IN_TURN:
        if casino.is_legal_move(hand, move) and _is_wanted(wanted[move], hand):
            return move
    return -1


def casino_count_move(table: Floats, hand: casino.Hand) -> int:
    """A counter's move, from `count_plays`."""
    if hand.bets > 1:
        return max(_casino_choice(table[3 + hand.soft, hand.total, 0, hand.dealer], hand), STICK)
    move = _casino_choice(table[PAIRS, hand.pair, 0, hand.dealer], hand) if hand.pair else -1
    if move < 0:
        move = _casino_choice(
            table[int(hand.soft), hand.total, min(hand.cards - 2, table.shape[2] - 1), hand.dealer], hand
        )
    return max(move, STICK)


def _choice(wanted: Floats, hand: views.Hand) -> int:
    for move in IN_TURN:
        if views.is_legal_move(hand, move) and _is_wanted(wanted[move], hand):
            return move
    return -1


def count_move(table: Floats, hand: views.Hand) -> int:
    """A counter's move, from `count_plays`."""
    move = _choice(table[PAIRS, hand.pair, 0, hand.banker], hand) if hand.pair else -1
    if move < 0:
        move = _choice(
            table[int(hand.soft), hand.total, min(hand.cards - 2, table.shape[2] - 1), hand.banker], hand
        )
    return move if move >= 0 else TWIST
