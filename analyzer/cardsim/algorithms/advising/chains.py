"""Deals that fit a script, by Metropolis's method, and each move played out on them.

A chain starts from one deal that fits. It swaps some hidden cards, and keeps the swap if the script still
runs. In time every deal that fits is as likely as the next, apart from what telling moves say of it.
"""

from typing import NamedTuple

from cardsim.algorithms.advising.script import (
    ANSWER,
    AT,
    FITTED,
    IS_RECORDING,
    MOVE,
    NEW_CHANCE,
    ROWS,
    STOPS,
    SURPRISES,
)
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.pointers import call_frame
from cardsim.compiler.primitives.rng import Ints, Rng, word
from cardsim.model.table import (
    MOST_ROLLS,
    SEEN,
    SQUARES,
    STACKED_CARDS,
    STACKED_ROLLS,
    STACKED_SHUFFLE,
    TOUCHED,
)
from cardsim.model.tally import VALUE, WEIGHT

STRAYING = 0.002  # how likely a telling move is, when it is not the strategy's own
MOST_SWAPS = 48
STEPS_APART = 8
NO_FIT = -1


class Chain(NamedTuple):
    """A game's loop over one trial, with the arrays that it reads and writes."""

    code: int
    frame: int
    shuffles: int
    script: Ints
    stack: Ints
    state: Ints
    seat_keys: Ints
    cells: Ints
    sums: Ints
    movable: Ints  # places in the stack, with those that were dealt first
    dealt: int  # how many of them were
    rolls: int  # how many dice have been rolled
    sets: Ints  # the script's rows whose answers are hidden sets of cards
    swaps: Ints  # working space
    chance: Rng


def _run(chain: Chain, stops: bool) -> int:
    """Play the trial. It gives the number of surprises, or NO_FIT."""
    script, state = chain.script, chain.state
    script[AT], script[SURPRISES], script[STOPS] = ROWS, 0, stops
    state[STACKED_SHUFFLE] = chain.shuffles
    state[STACKED_CARDS] = state[STACKED_ROLLS] = state[SQUARES] = 0
    state[SEEN:] = 0
    has_failed = call_frame(chain.code, chain.frame)
    return int(script[SURPRISES]) if script[AT] == FITTED and (stops or not has_failed) else NO_FIT


def _swap(chain: Chain, one: int, other: int) -> None:
    card, another = chain.stack[one], chain.stack[other]
    chain.stack[one], chain.stack[other] = another, card
    for row in chain.sets:
        cards = chain.script[row + ANSWER]
        if (cards >> card ^ cards >> another) & 1:
            chain.script[row + ANSWER] = cards ^ 1 << card ^ 1 << another


def _new_word(chance: Rng) -> int:
    return chance.integers(1 << 30) << 30 | chance.integers(1 << 30)


def _how_many_swaps(chain: Chain) -> int:
    """Half the time one, which is likeliest to fit. Otherwise two to four, or enough to change everything."""
    eighth = chain.chance.integers(8)
    if not chain.dealt:
        return 0
    if eighth < 4:
        return 1
    return eighth - 2 if eighth < 7 else min(2 * chain.dealt, MOST_SWAPS)


def _step(chain: Chain, surprises: int) -> int:
    """Try one change to what is hidden: some cards, a roll of the dice, or a seat's own chance."""
    chance, number = chain.chance, _how_many_swaps(chain)
    for index in range(number):
        chain.swaps[index, 0] = chain.movable[chance.integers(chain.dealt)]
        chain.swaps[index, 1] = chain.movable[chance.integers(len(chain.movable))]
        _swap(chain, chain.swaps[index, 0], chain.swaps[index, 1])
    words, place = chain.seat_keys, chance.integers(len(chain.seat_keys))
    if chance.integers(2):
        words, place = chain.stack, chance.integers(max(chain.rolls, 1)) - MOST_ROLLS
    before = words[place]
    if chance.integers(2):
        words[place] = _new_word(chance)
    found = _run(chain, True)
    if found != NO_FIT and (found <= surprises or chance.random() < STRAYING ** (found - surprises)):
        return found
    words[place] = before
    for index in range(number - 1, -1, -1):
        _swap(chain, chain.swaps[index, 0], chain.swaps[index, 1])
    return surprises


def _play_out(chain: Chain, move: int, totals: Ints) -> bool:
    chain.script[MOVE], chain.state[TOUCHED] = move, 0
    chain.cells[:] = 0
    chain.sums[:] = 0
    if _run(chain, False) == NO_FIT:
        return False
    for cell in range(len(totals)):
        totals[cell, VALUE] += chain.sums[cell, VALUE]
        totals[cell, WEIGHT] += chain.sums[cell, WEIGHT]
    return True


@kernel
def explore(chain: Chain, key: int, warm_up: int, deals: int, moves: Ints, totals: Ints) -> bool:
    """Add up [move, cell, VALUE or WEIGHT] over so many deals, and say whether all went well."""
    chain.chance.state[0], chain.script[MOVE], chain.script[IS_RECORDING] = key, moves[0], 1
    surprises = _run(chain, True)
    chain.script[IS_RECORDING] = 0
    if surprises == NO_FIT:
        return False
    for deal in range(deals):
        for _ in range(STEPS_APART if deal else warm_up):
            surprises = _step(chain, surprises)
        chain.script[NEW_CHANCE] = word(~key, deal)
        for index in range(len(moves)):
            if not _play_out(chain, moves[index], totals[index]):
                return False
    return True
