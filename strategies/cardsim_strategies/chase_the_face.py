"""Swap rules for Chase the Face."""

import math
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Rng, Says, strategy
from cardsim.cards import RANK_NAMES, count
from cardsim.games.chase_the_face import NO_CARD, Turn, best_play, chance_of_swapping

Limit = Annotated[int, Between(1, 13), Says("swap below {}", lambda rules, rank: RANK_NAMES[rank])]


@strategy(name="random")
def toss_up(turn: Turn, rng: Rng) -> bool:
    """Swaps half the time, whatever it holds."""
    return rng.integers(2) == 1


@strategy
def threshold(turn: Turn, swap_below: Limit = 8) -> bool:
    """Swaps, or as dealer cuts, any rank below `swap-below`."""
    return turn.rank < swap_below


def sure_to_lose(turn: Turn) -> bool:
    """For a card that is not safe: whether every other is a king, or the one that it was swapped for."""
    return count(turn.kings) + (turn.gave_up != NO_CARD) == turn.players - 1


@strategy
def careful(turn: Turn, swap_below: Limit = 7) -> bool:
    """Swaps below `swap-below`. But it keeps a card that beats the one it gave up, and swaps a sure loser."""
    return (not turn.safe) & (sure_to_lose(turn) | (turn.rank < swap_below))


def fine_rank(turn: Turn) -> float:
    """The rank with its suit as a fraction, from 7 for the 7♣ to 7¾ for the 7♠."""
    return turn.card / 4


def usual_limit(turn: Turn, climb: float) -> float:
    """The fine rank to swap below. The more players, the likelier it is that one of them holds less."""
    return 2 + 29 / (turn.players + 3) + climb * turn.place / (turn.players - 1)


@strategy
def by_seat(
    turn: Turn,
    level: Annotated[float, Between(-3, 3)] = 0.0,
    climb: Annotated[float, Between(-3, 3)] = 1.0,
) -> bool:
    """Swaps below a rank that depends on the seat and the number of players.

    For the first seat it is about 8 with two players and 5 with eight, plus `level`. It rises by `climb`
    ranks from there to the dealer.
    """
    return fine_rank(turn) < usual_limit(turn, climb) + level


@strategy
def shrewd(
    turn: Turn,
    climb: Annotated[float, Between(0, 3)] = 1.3,
    relief: Annotated[float, Between(0, 1)] = 0.42,
    spite: Annotated[float, Between(-2, 2)] = 0.1,
) -> bool:
    """Reasons from the card it gave up, the swaps so far, the kings on show and the lives.

    It is `careful`, with the limit of `by-seat`. That falls by the share `relief` once an earlier player is
    left with a passed card, and rises by `spite` for each life that its neighbour has over its own.
    """
    chases = count(turn.swapped & ~(turn.swapped >> 1))  # each run of swaps carries one card along
    one_has_stopped = chases > (turn.gave_up != NO_CARD)
    neighbour = min(turn.place + 1, turn.players - 1)
    usual, more = usual_limit(turn, climb), spite * int(turn.lives[neighbour] - turn.lives[turn.place])
    # Both limits are found first, as cards, so that the processor need not wait for the swap before.
    high, low = math.ceil(4 * (usual + more)), math.ceil(4 * (usual * (1 - relief) + more))
    return (not turn.safe) & (sure_to_lose(turn) | (turn.card < high + one_has_stopped * (low - high)))


@strategy(prepare=best_play)
def optimal(turn: Turn, rng: Rng, table: NDArray[np.float64]) -> bool:
    """Follows the chart of `cardsim solve` for the number still in, which it first takes a moment to find."""
    return rng.random() < chance_of_swapping(table, turn)
