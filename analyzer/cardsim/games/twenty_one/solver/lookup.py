"""Best play as a table that a strategy can look a hand up in. Importing this solves nothing."""

from functools import lru_cache
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.rules import PontoonRules
from cardsim.games.twenty_one.views import STICK, TWIST, Hand

_KEYS, _MOVES = range(2)
_FOLD = 1_000_000_000_039  # no two handfuls leave the same remainder, and a key then fits a float


def _key(held: Any, split: Any, stake: Any, max_price: Any, can_split: Any) -> Any:
    """One number for a hand, or an array of them for arrays."""
    return ((((held % _FOLD) * 11 + split) * 8 + stake) * 3 + max_price) * 2 + can_split


@lru_cache(maxsize=16)
def best_play(rules: PontoonRules) -> Floats:
    """The table for `best_move`. Give it to a strategy with `@strategy(prepare=best_play)`."""
    from cardsim.games.twenty_one.round.graph import ASK, MAX_PRICE, MOVE, PAIR, STAKED
    from cardsim.games.twenty_one.solver.best import best_of, round_of

    moves = best_of(rules).play.moves
    played = round_of(rules, moves)
    tree = played.chances.tree
    # A view does not show how many buys are left, so hands may look alike: those of best play come first.
    strays = played.reach(moves, np.ones(11)).sum(axis=1) == 0
    hands = np.flatnonzero(tree.fact(MOVE) == ASK)
    hands = hands[np.argsort(strays[hands], kind="stable")]
    facts = tree.bags[tree.handful], tree.split, tree.fact(STAKED), tree.fact(MAX_PRICE), tree.fact(PAIR) > 0
    keys, first = np.unique(_key(*facts)[hands], return_index=True)
    by_banker = moves[hands[first]] @ 8 ** (np.arange(moves.shape[1]) + rules.banker_shows)
    table = np.array([keys, by_banker], np.float64)
    table.flags.writeable = False
    return table


def best_move(table: Floats, hand: Hand) -> int:
    """The best move on the exact cards of a hand, in a round that is dealt from a fresh shuffle."""
    key = float(_key(hand.held, hand.split, hand.stake, hand.max_price, hand.can_split))
    place = np.searchsorted(table[_KEYS], key)
    if place < table.shape[1] and table[_KEYS, place] == key:
        return int(table[_MOVES, place]) >> 3 * hand.banker & 7
    return STICK if hand.can_stick else TWIST


def best_stakes(rules: PontoonRules) -> Floats:
    """The best first stake, by the first card's value."""
    from cardsim.games.twenty_one.solver.best import best_of

    return best_of(rules).play.stakes.astype(np.float64)
