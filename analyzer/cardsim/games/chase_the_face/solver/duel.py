"""A round between two players, exactly: every deal is counted, and chances are fractions."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.chase_the_face.game import (
    NO_CARD,
    ChaseRules,
    Showdown,
    exchange,
    is_safe,
    kings_shown,
    losers,
    may_swap,
)
from cardsim.games.chase_the_face.solver.chart import AMONG_KINGS, CARDS, OWN, PASSED, SITUATIONS, situation
from cardsim.model.cards import rank_of

FIRST, DEALER = range(2)
LOWEST = 4  # the A♣
END = CARDS + 4  # just above the K♠
DEALS = 52 * 51 * 50

Chances = NDArray[Any]  # of floats, or of Fractions


class Choice(NamedTuple):
    """All that a player knows at their turn."""

    place: int
    card: int
    gave_up: int = NO_CARD
    kings: int = 0

    @property
    def swapped(self) -> int:
        """The places that have swapped."""
        return int(self.gave_up != NO_CARD)

    @property
    def situation(self) -> int:
        """Its situation in a chart."""
        return situation(2, self.place, self.kings, self.swapped)


class Policy(NamedTuple):
    """The chance that each player swaps, in every deal."""

    first: Chances  # [first's card, dealer's card]
    dealer: Chances  # [first's card, dealer's card, whether the first swapped]


@kernel
def _count_endings(showdown: Showdown, endings: Ints, cards: Ints) -> None:
    for first in range(LOWEST, END):
        for dealer in range(LOWEST, END):
            for cut in range(LOWEST, END):
                if first == dealer or cut in (first, dealer):
                    continue
                for swapped in range(4):
                    cards[0], cards[1], cards[2] = first, dealer, cut
                    exchange(cards, FIRST, swapped & 1)
                    exchange(cards, DEALER, swapped >> 1)
                    lost = losers(showdown, cards, 2, swapped)
                    endings[first, dealer, swapped & 1, swapped >> 1, lost] += 1


@cache
def _endings(showdown: Showdown) -> Ints:
    """How many cuts end each way, by [first's card, dealer's card, swap, cut, the places that lose]."""
    endings = np.zeros((END, END, 2, 2, 4), np.int64)
    _count_endings(showdown, endings, np.zeros(3, np.int64))
    return endings


def _losses(showdown: Showdown, place: int) -> Ints:
    endings = _endings(showdown)
    return np.asarray(endings[..., 1 << place] + endings[..., 3])


@cache
def choices() -> dict[Choice, list[tuple[int, ...]]]:
    """Every choice, with the entries of its player's half of a `Policy` that it settles."""
    found: dict[Choice, list[tuple[int, ...]]] = {}
    for first, dealer in product(range(LOWEST, END), repeat=2):
        kings = kings_shown(np.array([first, dealer]), 2)
        if first != dealer and may_swap(kings, FIRST):
            found.setdefault(Choice(FIRST, first), []).append((first, dealer))
            found[Choice(DEALER, first, dealer)] = [(first, dealer, 1)]
        if first != dealer and may_swap(kings, DEALER):
            found.setdefault(Choice(DEALER, dealer, NO_CARD, int(kings)), []).append((first, dealer, 0))
    return found


def policy_of(chance: Callable[[Choice], Any], kind: type = object) -> Policy:
    """The policy of players who swap with this chance at each choice."""
    policy = Policy(np.zeros((END, END), kind), np.zeros((END, END, 2), kind))
    for choice, entries in choices().items():
        swaps = chance(choice)
        for entry in entries:
            policy[choice.place][entry] = swaps
    return policy


def following(rules: ChaseRules, chart: Chances) -> Policy:
    """The policy of two players who follow a chart."""
    showdown = rules.showdown

    def chance(choice: Choice) -> Any:
        safe = is_safe(showdown, choice.card, choice.gave_up)
        return 0 if safe else chart[choice.place, choice.situation, choice.card]

    return policy_of(chance)


def _both_ways(chances: Chances) -> Chances:
    return np.stack([1 - chances, chances], axis=-1)


def outcomes(rules: ChaseRules, policy: Policy) -> Chances:
    """How many of `DEALS` end each way, by [first's card, dealer's card, the places that lose]."""
    paths = _both_ways(policy.first)[..., None] * _both_ways(policy.dealer)
    return np.asarray((paths[..., None] * _endings(rules.showdown)).sum(axis=(2, 3)))


def losses_by_move(rules: ChaseRules, policy: Policy) -> Iterator[tuple[Choice, Any, Any, Any]]:
    """For each choice, how many of `DEALS` lose by keeping, lose by swapping, and come to it."""
    showdown, reach = rules.showdown, _both_ways(policy.first)
    first = (_losses(showdown, FIRST) * _both_ways(policy.dealer)).sum(axis=-1)
    dealer = _losses(showdown, DEALER) * reach[..., None]
    for choice, entries in choices().items():
        keep, swap = np.sum([(first, dealer)[choice.place][entry] for entry in entries], axis=0)
        deals = len(entries) if choice.place == FIRST else sum(reach[entry] for entry in entries)
        yield choice, keep, swap, 50 * deals


def gains(rules: ChaseRules, policy: Policy) -> list[Fraction]:
    """For each place, the lives a round that it could save by leaving the policy."""
    saved = [Fraction(0)] * 2
    for choice, keep, swap, _ in losses_by_move(rules, policy):
        swaps = policy[choice.place][choices()[choice][0]]
        saved[choice.place] += Fraction((1 - swaps) * keep + swaps * swap - min(keep, swap)) / DEALS
    return saved


def _chart(first: Chances, dealer: Chances) -> Chances:
    """Given the chances for a player's own card. A dealer who is sure to lose by keeping always cuts."""
    chart = np.zeros((2, SITUATIONS, CARDS), object)
    chart[FIRST, OWN], chart[DEALER, OWN], chart[DEALER, [PASSED, AMONG_KINGS]] = first, dealer, 1
    return chart


def _indifference(losses: Ints) -> Fraction | None:
    """How often to play the second column so that both rows lose alike."""
    at_first, at_second = map(int, losses[0] - losses[1])
    return Fraction(at_first, at_first - at_second) if at_first * at_second < 0 else None


def _mixes(first: Ints, dealer: Ints) -> Iterator[tuple[int, Fraction, int, Fraction]]:
    """Each (limit, chance of the next one up) for both players that neither can better with another limit."""
    for row, column in product(range(len(first) - 1), repeat=2):
        corner = np.s_[row : row + 2, column : column + 2]
        mixed = _indifference(dealer[corner].T), _indifference(first[corner])
        for up, across in [(Fraction(0), Fraction(0)), mixed]:
            if up is None or across is None:
                continue
            replies = first[:, column : column + 2] @ (
                across.denominator - across.numerator,
                across.numerator,
            )
            answers = (up.denominator - up.numerator, up.numerator) @ dealer[row : row + 2]
            if replies[row] == replies.min() and answers[column] == answers.min():
                yield row, up, column, across


def equilibrium(rules: ChaseRules) -> Chances:
    """The chart, in fractions. Each player swaps their own card below a limit, or mixes two next limits."""
    showdown, cards = rules.showdown, np.arange(END)
    levels = cards if showdown.suits_count else np.array([rank_of(card) for card in range(END)])
    swaps_below = (levels < np.arange(levels[CARDS] + 1)[:, None]).astype(np.int64)  # [limit, card]

    never = np.zeros(CARDS, object)
    settled = following(rules, _chart(never, never)).dealer.astype(np.int64)
    has_choice = np.outer(cards < CARDS, cards < CARDS)
    matrices = []
    for place in (FIRST, DEALER):
        losses = _losses(showdown, place)
        kept, swapped = np.moveaxis((losses * _both_ways(settled)).sum(axis=-1), -1, 0)
        by_swapping = swaps_below @ ((swapped - kept) * has_choice).sum(axis=1)
        by_cutting = (1 - swaps_below) @ ((losses[:, :, 0, 1] - kept) * has_choice) @ swaps_below.T
        matrices.append(kept.sum() + by_swapping[:, None] + by_cutting)

    row, up, column, across = next(_mixes(*matrices))
    rows = swaps_below[:, :CARDS].astype(object)
    return _chart(
        (1 - up) * rows[row] + up * rows[row + 1], (1 - across) * rows[column] + across * rows[column + 1]
    )
