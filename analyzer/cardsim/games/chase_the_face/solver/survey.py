"""Sample single rounds, and count at each turn whether keeping would lose and whether swapping would."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.chase_the_face.game import (
    NO_CARD,
    Showdown,
    exchange,
    is_safe,
    kings_shown,
    losers,
    may_swap,
)
from cardsim.games.chase_the_face.solver.chart import CARDS, SITUATIONS, situation
from cardsim.model.cards import ACE_LOW_PACK, below, holds, only, pick

KEEP, SWAP, TURNS = range(3)  # what is counted: losses after each move, and all turns

Counts = NDArray[np.float32]  # [group, card, KEEP or SWAP or TURNS, the card given up]


class Survey(NamedTuple):
    """What the sampler reads and writes."""

    showdown: Showdown
    players: int
    limits: Ints  # [place, situation]: everybody swaps below these, unless safe
    wanted: Ints  # [place, situation]: the set of cards whose turns are counted
    groups: Ints  # [place, kings, swapped], or empty to group turns by place and situation
    counts: Counts
    rng: Rng
    lost: Ints  # the rounds that each place has lost
    dealt: Ints
    cards: Ints
    ending: Ints


def swaps_by_limit(survey: Survey, cards: Ints, place: int, kings: int, swapped: int) -> int:
    """1 if the player at this place swaps, or else 0."""
    card, limit = cards[place], survey.limits[place, situation(survey.players, place, kings, swapped)]
    safe = is_safe(survey.showdown, card, survey.dealt[place] if holds(swapped << 1, place) else NO_CARD)
    return int(may_swap(kings, place) & (card < limit) & (not safe))


def play_out(survey: Survey, place: int, kings: int, swapped: int, move: int) -> int:
    """Make a move on a copy of the cards, let the rest play on, and say who swapped."""
    for each in range(survey.players + 1):
        survey.ending[each] = survey.cards[each]
    for each in range(place, survey.players):
        swaps = move if each == place else swaps_by_limit(survey, survey.ending, each, kings, swapped)
        exchange(survey.ending, each, swaps)
        swapped |= swaps << each
    return swapped


def loses(survey: Survey, place: int, swapped: int) -> bool:
    """Whether this place loses with the cards as they ended."""
    return holds(losers(survey.showdown, survey.ending, survey.players, swapped), place)


def lowest_losing_gift(survey: Survey, place: int, swapped: int) -> int:
    """The lowest card that this place could have given up and yet lose. Any lower would lose instead."""
    low, high = 1, CARDS
    guess = high - 1  # most often, not even the highest loses
    while low < high:
        survey.ending[place - 1] = guess
        low, high = (low, guess) if loses(survey, place, swapped) else (guess + 1, high)
        guess = (low + high) // 2
    return low


def count_turn(survey: Survey, group: int, undealt: int, place: int, kings: int, swapped: int) -> None:
    """Try both moves.

    Nothing so far has depended on the card that a player gave up, so any undealt card might as well have
    been that one. Counting them all at once is worth some forty samples.
    """
    counts = survey.counts[group, survey.cards[place]]
    if holds(swapped << 1, place):
        gifts = below(undealt | only(survey.dealt[place]), CARDS)
        share_out(counts[TURNS], gifts, count(gifts))
        for move in range(2):
            least = lowest_losing_gift(survey, place, play_out(survey, place, kings, swapped, move))
            share_out(counts[move], gifts ^ below(gifts, least), count(gifts))
    else:
        counts[TURNS, NO_CARD] += 1
        for move in range(2):
            counts[move, NO_CARD] += loses(survey, place, play_out(survey, place, kings, swapped, move))


def share_out(counts: Counts, cards: int, parts: int) -> None:
    """Add one part to the count of each of these cards."""
    if not cards:
        return
    part = np.float32(1 / parts)
    for card in range(CARDS):
        counts[card] += part * np.float32(cards >> card & 1)


@kernel
def sample(survey: Survey, rounds: int) -> None:
    """Play rounds by the limits, and count the turns that are wanted."""
    for _ in range(rounds):
        pack = ACE_LOW_PACK
        for place in range(survey.players + 1):
            card = survey.cards[place] = survey.dealt[place] = pick(pack, survey.rng)
            pack ^= only(card)
        kings, swapped = kings_shown(survey.dealt, survey.players), 0
        for place in range(survey.players):
            seen = situation(survey.players, place, kings, swapped)
            if may_swap(kings, place) & holds(survey.wanted[place, seen], survey.cards[place]):
                by_history = len(survey.groups) > 0
                group = survey.groups[place, kings, swapped] if by_history else place * SITUATIONS + seen
                count_turn(survey, group, pack, place, kings, swapped)
            swaps = swaps_by_limit(survey, survey.cards, place, kings, swapped)
            exchange(survey.cards, place, swaps)
            swapped |= swaps << place
        lost = losers(survey.showdown, survey.cards, survey.players, swapped)
        for place in range(survey.players):
            survey.lost[place] += holds(lost, place)
