"""From counts of how unsplit rounds ended to the sums that recording them one by one would give."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.round.measures import OUTCOME, WAS_CHECKED, measures, observations, row_of_kind
from cardsim.games.twenty_one.round.settlement import outcomes, winnings
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import PONTOON, SURRENDERED
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.tally import SUMS

_ANY_TOTAL = 20


class Rounds(NamedTuple):
    """Kinds of unsplit round, an entry for each."""

    first_stake: Ints
    wagered: Ints
    profit: Ints
    row: Ints  # of the breakdown by hand
    outcome: Ints


def settle(rules: TwentyOneRules, first_stake: Ints, stake: Ints, standing: Ints, banker: Ints) -> Rounds:
    """Settle hands. Play that followed a banker's pontoon is set aside, if he checks for one."""
    checked = rules.banker_checks & (banker == PONTOON)
    standing = np.where(checked & (standing != PONTOON) & (standing != SURRENDERED), _ANY_TOTAL, standing)
    stake = np.where(checked, 1, stake)
    wagered, profit = first_stake * stake, first_stake * winnings(rules)[stake, standing, banker]
    row = row_of_kind(rules)[np.where(checked, WAS_CHECKED, standing)]
    return Rounds(first_stake, wagered, profit, row, outcomes(rules)[standing, banker])


def sums_of(rules: TwentyOneRules, rounds: Rounds, counts: Ints, seatings: int = 1) -> NDArray[Any]:
    """A tally's sums for so many of each kind of round, with the same result from every seating."""
    starts = first_cells(measures(rules))
    of_round: Any = rounds[:4]
    recorded: list[Any] = [*observations(*of_round), (OUTCOME, rounds.outcome, rounds.profit, 1)]
    table = np.empty((3, 1 + len(recorded), len(counts)), np.int64)
    table[0, 0], table[1, 0], table[2, 0] = RESULT, rounds.profit, 1
    for index, (measure, row, value, weight) in enumerate(recorded, 1):
        table[0, index], table[1, index], table[2, index] = starts[measure] + row, value, weight
    largest = (seatings * int(np.abs(table[1:]).max(initial=0))) ** 2 * int(counts.sum())
    value, weight = seatings * table[1:].astype(np.int64 if largest < 2**63 else object)
    sums = np.zeros((SUMS, starts[-1]), value.dtype)
    for total, each in zip(
        sums, (value, weight, value * value, value * weight, weight * weight), strict=True
    ):
        np.add.at(total, table[0].ravel(), (each * counts).ravel())
    return sums.T.astype(object)
