"""What the strategies of the trick games share, above all the search."""

from collections.abc import Callable
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Rng, kernel
from cardsim.cards import PACK, Cards, below, highest, holds, of_suit, only
from cardsim.games.tricks import WORLD, Trick

View = TypeVar("View")
Memory = NDArray[np.int64]
Playouts = Annotated[int, Between(8, 100_000)]

MOST_MOVES = 40
# The search's memory holds an imagined world, then the moves, and then their totals.
MOVES = WORLD
TOTALS = MOVES + MOST_MOVES
SEARCH_MEMORY = TOTALS + MOST_MOVES


def distinct(cards: int, favourite: int, trick: Trick, special: int) -> int:
    """One of each run of cards that play alike, since all between them have gone. `special` ones are kept."""
    live, kept = PACK & ~(trick.played ^ trick.cards), cards
    for card in Cards(cards):
        neighbour = highest(below(of_suit(live, card.suit), card))
        if holds(cards, neighbour) and not special & (only(card) | only(neighbour)):
            keeps_lower = neighbour == favourite or not holds(kept, neighbour)
            kept ^= only(card if keeps_lower else neighbour)
    return kept


def list_moves(moves: int, favourite: int, memory: Memory) -> int:
    """Write down a favourite move and the other members of a set, and say how many moves that makes."""
    memory[MOVES], listed = favourite, 1
    for move in Cards(moves & ~only(favourite)):
        memory[MOVES + listed] = move
        listed += 1
    return listed


def _rank(moves: Memory, totals: Memory) -> None:
    """Sort the moves by their totals, best first. Equal ones keep their order."""
    for index in range(1, len(moves)):
        move, total, place = moves[index], totals[index], index
        while place and totals[place - 1] < total:
            moves[place], totals[place] = moves[place - 1], totals[place - 1]
            place -= 1
        moves[place], totals[place] = move, total


def searcher(
    imagine: Callable[[View, Rng, Memory], None], value: Callable[[View, int, Memory], int], head_start: int
) -> Callable[[View, int, int, Rng, Memory], int]:
    """`best(view, number, playouts, rng, memory)`: the best of so many moves, which are listed in memory.

    It tries every move on the same imagined deals, drops the worse half, and goes on with the rest. Each such
    round has an equal share of the playouts, so most of them go to the moves that are hard to tell apart.
    The first move listed has a head start, so that a few lucky playouts do not overrule good advice.
    """

    @kernel
    def best(view: View, left: int, playouts: int, rng: Rng, memory: Memory) -> int:
        moves, totals = memory[MOVES:TOTALS], memory[TOTALS:SEARCH_MEMORY]
        rounds = highest(left - 1) + 1
        for index in range(left):
            totals[index] = head_start if index == 0 else 0
        while left > 1:
            for _ in range(max(1, playouts // (rounds * left))):
                imagine(view, rng, memory)
                for index in range(left):
                    totals[index] += value(view, moves[index], memory)
            _rank(moves[:left], totals)
            left = (left + 1) // 2
        return int(moves[0])

    return best
