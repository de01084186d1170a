"""Solved play as tables that a strategy can look its move up in. Importing this solves nothing.

A table is one array of floats: where each of its parts starts, and then the parts.
"""

from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints, Rng
from cardsim.games.twenty_one import casino_views as casino
from cardsim.games.twenty_one.round.bags import how_many
from cardsim.games.twenty_one.round.signals import COUNTS, ONE_LEVEL, signal_of
from cardsim.games.twenty_one.standings import BANKERS_STANDINGS, BUST, STAKES, TRICK
from cardsim.games.twenty_one.views import SPLIT, STICK, TWIST, Bank, Hand, Stake, shown_hand

# The parts. A punter has only the first four. `HANDS` and `SIGNALS` are indexes.
MASKS, LEVELS, HANDS, MOVES, SIGNALS, WAYS, OWED, USUAL, FACTS = range(9)
KEY, SIGNAL, PLACE, WIDTH = range(4)  # of a row of an index
PUNTERS, TRICK_CARDS, COLUMNS, HANDFULS = range(4)  # a banker's `FACTS`
_FOLD = 1_000_000_000_039  # no two handfuls leave the same remainder, and a key then fits a float


def packed(*parts: Any) -> Floats:
    """One table that holds these arrays."""
    flat = [np.ravel(each) for each in parts]
    starts = len(flat) + 1 + np.cumsum([0, *map(len, flat)])
    table: Floats = np.concatenate([starts, *flat], dtype=np.float64)
    table.flags.writeable = False
    return table


def _part(table: Floats, number: int) -> Floats:
    return table[int(table[number]) : int(table[number + 1])]


def _home(key: Any, signal: Any, homes: int) -> Any:
    return (key + 8191 * signal) % homes


def index_of(keys: Ints, signals: Ints | int = 0) -> Floats:
    """A hash table: how many rows can be a home, and then the rows. An entry is at or soon after its home."""
    homes = 110 * (len(keys) // 36 + 1) + 1  # three for each key, with no factor that `hand_key` has
    order, places = np.argsort(home := _home(keys, signals, homes), kind="stable"), np.arange(len(keys))
    rows = np.maximum.accumulate(home[order] - places) + places
    index = np.full((rows.max(initial=homes) + 2, WIDTH), -1.0)
    index[rows] = np.column_stack(np.broadcast_arrays(keys, signals, places))[order]
    return np.append(homes, index)


def _place(index: Floats, key: int, signal: int = 0) -> int:
    """Where a key was among those that an index was made of, or -1."""
    row = 1 + WIDTH * _home(key, signal, int(index[0]))
    while (index[row + PLACE] >= 0) & ((index[row + KEY] != key) | (index[row + SIGNAL] != signal)):
        row += WIDTH
    return int(index[row + PLACE])


def handful_key(held: Any) -> Any:
    """One number for some cards, or an array of them for an array."""
    return held % _FOLD


def hand_key(held: Any, total: Any, split: Any, stake: Any, max_price: Any, can_split: Any) -> Any:
    """One number for a hand, or an array of them for arrays."""
    # An ace in so low a total counts 1 only because it doubled. In another order the same cards are soft.
    cards = handful_key(held) + _FOLD * ((how_many(held, 1) > 0) & (total <= 11))
    return (((cards * 11 + split) * 16 + stake) * 5 + max_price) * 2 + can_split


def _seen(table: Floats, draws: int, split: int, cards: int, level: int) -> int:
    return (
        signal_of(draws, split) & int(_part(table, MASKS)[split * COUNTS + cards - 2])
    ) + level * ONE_LEVEL


def _place_of(table: Floats, hand: Hand) -> int:
    """A hand's place in a punter's table, or -1. It reads no more of the hand than the table needs."""
    levels, signal = _part(table, LEVELS), 0
    if len(_part(table, MASKS)):
        level = int(levels[hand.first_stake]) if len(levels) else 0
        signal = _seen(table, hand.draws, hand.split, hand.cards, level)
    key = hand_key(hand.held, hand.total, hand.split, hand.stake, hand.max_price, hand.can_split)
    return _place(_part(table, HANDS), key, signal)


def best_move(table: Floats, hand: Hand) -> int:
    """The best move on the exact cards of a hand, in a round that is dealt from a fresh shuffle."""
    place = _place_of(table, hand)
    if place < 0:
        return STICK if hand.can_stick else TWIST
    return int(_part(table, MOVES)[place]) >> 3 * hand.banker & 7


def best_casino_move(table: Floats, hand: casino.Hand) -> int:
    """The best move on the exact cards of a hand, in a round that is dealt from a fresh shuffle."""
    price = hand.bets if hand.can_double else 0
    key = hand_key(hand.held, hand.total, hand.split, hand.bets, price, hand.can_split)
    place = _place(_part(table, HANDS), key)
    return int(_part(table, MOVES)[place]) >> 3 * hand.dealer & 7 if place >= 0 else STICK


def drawn(chances: Floats, rng: Rng) -> int:
    """A place, by its chance. Nothing is drawn where there is no choice."""
    left, last = -1.0, 0
    for place in range(len(chances)):
        if chances[place] >= 1:
            return place
        if chances[place] > 0:
            left, last = (rng.random() if left < 0 else left) - chances[place], place
            if left < 0:
                break
    return last


def mixed_move(table: Floats, hand: Hand, rng: Rng) -> int:
    """A move drawn by the chances in `equilibrium_play`."""
    place = _place_of(table, hand)
    if place < 0:
        return STICK if hand.can_stick else TWIST
    return drawn(_part(table, MOVES)[(SPLIT + 1) * place : (SPLIT + 1) * (place + 1)], rng)


def mixed_stake(table: Floats, view: Stake, rng: Rng) -> int:
    """A first stake drawn by the chances in `equilibrium_stakes`."""
    return drawn(table[view.card], rng)


def _level_for(table: Floats, first_stake: int, toss: float) -> int:
    """Which of his bankings meets a first stake. `LEVELS` has how many they are, and then their chances."""
    levels = _part(table, LEVELS)
    count = int(levels[0])
    for level in range(count - 1):
        toss -= levels[1 + count * first_stake + level]
        if toss < 0:
            return level
    return count - 1


def _pays_from(owed: Floats, least: Floats, hard: int, has_ace: bool, drawn: int) -> float:
    """What the banker pays from a hand on, where `least` has been filled in for it."""
    if hard > 21:
        return float(owed[BUST])
    if drawn == least.shape[2]:
        return float(owed[TRICK])
    return float(least[hard, 1 if has_ace and hard <= 11 else 0, drawn])


def _twisting_pays(owed: Floats, hard: int, soft: bool, cards: int, trick_cards: int) -> bool:
    """Whether he pays less by twisting, from an infinite pack. `owed` is what he pays from each standing.

    `trick_cards` is 0 where there are no tricks, and then the number of his cards is of no account.
    """
    layers = max(trick_cards - cards, 1)
    least = np.empty((22, 2, layers))  # [hard total, soft, cards drawn]: what he pays from there on
    for total in range(21, hard - 1, -1):
        for has_ace in range(2 if total <= 11 else 1):
            for drawn in range(min(layers, total - hard + 1)):
                twisting = 0.0
                after = drawn + 1 if trick_cards else drawn
                for value in range(1, 11):
                    pays = _pays_from(owed, least, total + value, has_ace == 1 or value == 1, after)
                    twisting += pays * (4 if value == 10 else 1) / 13
                sticking = owed[total + 10 if has_ace else total]
                if total == hard and has_ace == soft:
                    return bool(twisting < sticking - 1e-12)
                least[total, has_ace, drawn] = min(twisting, sticking)
    return False


def _weighed(table: Floats, bank: Bank) -> float:
    """Add up what all the hands are likely to win from each standing of his, and twist if that costs less."""
    owed, signals = np.zeros(BANKERS_STANDINGS), _part(table, SIGNALS)
    for index in range(bank.hands):
        hand = shown_hand(bank.all_hands, index)
        level = _level_for(table, hand.first_stake, 0.5)
        place = _place(signals, _seen(table, hand.draws, 0, hand.cards, level))
        wins = _part(table, OWED)[BANKERS_STANDINGS * max(place, 0) :]
        if place < 0 or np.isnan(wins[0]):
            row = STAKES + hand.stake if hand.trick else hand.stake
            wins = _part(table, USUAL)[BANKERS_STANDINGS * row :]
        for standing in range(BANKERS_STANDINGS):
            owed[standing] += hand.first_stake * wins[standing]
    trick_cards = int(_part(table, FACTS)[TRICK_CARDS])
    hard = bank.total - 10 if bank.soft else bank.total
    return 1.0 if _twisting_pays(owed, hard, bank.soft, bank.cards, trick_cards) else 0.0


def twist_chance(table: Floats, bank: Bank, toss: float = 0.5) -> float:
    """The chance that a solved banker twists. `toss`, from 0 to 1, must stay the same throughout his turn."""
    facts = _part(table, FACTS)
    signal = _seen(
        table, bank.draws, bank.split, bank.punter_cards, _level_for(table, bank.first_stake, toss)
    )
    place = _place(_part(table, SIGNALS), signal)
    if facts[PUNTERS] > 1 and (bank.hands > 1 or place < 0):
        return _weighed(table, bank)
    way = int(_part(table, WAYS)[place]) if place >= 0 else 0
    row = way * int(facts[COLUMNS]) + max(bank.shown - 1, 0)
    handful = _place(_part(table, HANDS), handful_key(bank.held))
    return float(_part(table, MOVES)[row * int(facts[HANDFULS]) + handful])
