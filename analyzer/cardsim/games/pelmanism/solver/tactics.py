"""When to waste a card, or a whole turn, on cards that are already known: by working back from the end."""

from collections.abc import Callable, Sequence
from functools import cache
from operator import truediv
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.pelmanism.game import PelmanismRules, kind_sizes
from cardsim.games.pelmanism.solver.states import (
    CLEAR,
    MOST_UNSEEN,
    Second,
    State,
    extent,
    first_cards,
    known_cards,
    second_cards,
    states_of,
    unseen_cards,
)

TIE = 1e-12  # moves closer than this are equal, and the plainer is played

Leads = NDArray[Any]  # the pairs to come for each player, less an equal share, starting with who is to play


class Tactics(NamedTuple):
    """The play that takes most pairs, among those that never sacrifice one."""

    leads: dict[State, Leads]
    # [state..., partners] is 1 to turn a known card. `partners` is how many unseen cards would pair with
    # the card that is face up, or 0 before any is.
    wastes: Floats


@cache
def tactics(sizes: Sequence[int], players: int, ratio: Callable[[int, int], Any] = truediv) -> Tactics:
    """Solve a game. With `Fraction` for `ratio` the leads are exact fractions.

    Only one of two players may waste a whole turn. If that pays it pays the other too, so the game ends.
    """
    pair = np.array([(seat == 0) - ratio(1, players) for seat in range(players)])
    handed_on = np.roll(np.arange(players), 1)  # the leads of the next player, as this one counts them
    leads, wastes = {CLEAR: 0 * pair}, np.zeros((*extent(sizes), MOST_UNSEEN))

    def after_no_match(state: State, partners: int) -> Leads:
        bold = 0 * pair
        for cards, outcome, after in second_cards(state, partners):
            value = leads[after] if outcome is Second.MISS else leads[after] + pair
            bold += (value if outcome is Second.PAIR else value[handed_on]) * cards
        bold, quiet = bold * ratio(1, unseen_cards(state)), leads[state][handed_on]
        is_quiet = wastes[*state, partners] = known_cards(state) > 1 and quiet[0] > bold[0] + TIE
        return np.asarray(quiet if is_quiet else bold)

    for state in states_of(sizes)[1:]:
        total = 0 * pair
        for cards, left, after in first_cards(state):
            total += (after_no_match(after, left) if left % 2 else leads[after] + pair) * cards
        passes = wastes[*state, 0] = players == 2 and known_cards(state) > 1 and total[0] < -TIE
        leads[state] = total * ratio(0 if passes else 1, unseen_cards(state))
    return Tactics(leads, wastes)


def best_play(rules: PelmanismRules) -> Floats:
    """Best play between perfect memories, as a table for `pays_to_waste`."""
    if rules.players == 1:
        return np.zeros((*extent(kind_sizes(rules)), MOST_UNSEEN))
    return tactics(tuple(kind_sizes(rules)), rules.players).wastes


def pays_to_waste(table: Floats, unseen: Ints, face_up: int) -> bool:
    """Whether to turn a known card rather than an unseen one, when no pair is known.

    `unseen` counts the unseen cards by kind. `face_up` is the kind of the turn's first card, or negative
    before it. The answer is False while any kind has more than four unseen.
    """
    kinds = 0  # how many have each number unseen, in a byte for each number: that is the quickest way
    for cards in unseen:
        kinds += 1 << (8 * min(cards, MOST_UNSEEN + 1) & 63)
    ones, twos, threes, fours = kinds >> 8 & 255, kinds >> 16 & 255, kinds >> 24 & 255, kinds >> 32 & 255
    partners = unseen[face_up] if face_up >= 0 else 0
    return not kinds >> 8 * (MOST_UNSEEN + 1) and bool(table[ones, twos, threes, fours, partners] > 0)
