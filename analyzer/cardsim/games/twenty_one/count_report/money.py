"""A ramp in money and hours: the win, the unit for a risk, ruin on a trip, and doubling the bankroll first.

The formulas take a bankroll to move as Brownian motion does. Playing the trips out assumes nothing.
"""

import math
import re
from collections.abc import Callable
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.evenings import chance_that
from cardsim.errors import CardsimError
from cardsim.games.twenty_one.count_report.pricing import Price, through
from cardsim.model.estimate import Estimate
from cardsim.model.penetration import NUMBER

RISKS = (0.01, 0.02, 0.05, 0.1, math.exp(-2))  # the last is that of Kelly's own bets
FEWEST_TRIPS = 100
MOST_TRIPS = 20_000
AT_ONCE = 2_000_000  # rounds
STRETCH = 5000  # rounds from one shuffle on, which is long enough for the last shoe's part not to matter

Stretches = Callable[
    [int, int, int], Floats
]  # (first, stop, rounds) gives [stretch, round] results, in units


def _number(name: str, text: Any, low: float, high: float) -> float:
    if not (re.fullmatch(NUMBER, str(text).strip()) and low <= float(text) <= high):
        raise CardsimError(f"--{name} cannot be '{text!s:.40}': it takes a number from {low:g} to {high:,g}.")
    return float(text)


class Money(NamedTuple):
    """What a unit is worth, and how long a trip is."""

    unit: float
    sign: str  # of the currency, if one was typed
    per_hour: float
    hours: float

    @classmethod
    def read(cls, unit: Any = None, per_hour: Any = None, hours: Any = None) -> "Money | None":
        """Check the options of these names. None if there are none."""
        if unit is None and per_hour is None and hours is None:
            return None
        amount = "1" if unit is None else str(unit).strip()
        sign = amount[0] if amount[:1] in ("$", "£", "€", "¥") else ""
        return cls(
            _number("unit", amount.removeprefix(sign), 0.01, 100_000),
            sign,
            _number("per-hour", 100 if per_hour is None else per_hour, 1, 1000),
            _number("hours", 20 if hours is None else hours, 1, 10_000),
        )

    @property
    def rounds(self) -> int:
        """In a trip."""
        return round(self.per_hour * self.hours)

    def text(self, units: float) -> str:
        """So many units, as money."""
        amount = units * self.unit
        return (
            f"{'-' * (amount < 0)}{self.sign}{abs(amount):,.{2 * (abs(amount) < 100 and amount % 1 != 0)}f}"
        )


def trip_ruin(mean: float, sd: float, bankroll: float, rounds: int) -> float:
    """The chance of losing the bankroll at any time within so many rounds."""
    swing, below = sd * math.sqrt(rounds), NormalDist().cdf
    ends_lost, far = below((-bankroll - mean * rounds) / swing), (bankroll - mean * rounds) / swing
    power = -2 * mean * bankroll / sd**2
    if far > 6:  # the tail is too small for `cdf`, and its factor may be too large for `exp`
        return ends_lost + math.exp(power - far**2 / 2) / (far * math.sqrt(2 * math.pi))
    return min(ends_lost + math.exp(power) * below(-far), 1.0)


def doubles_first(mean: float, sd: float, bankroll: float) -> float:
    """The chance of winning as much again before losing it all, however long that takes."""
    return (1 + math.tanh(mean * bankroll / sd**2)) / 2


def following(price: Price, formula: Callable[[float, float], float]) -> Estimate:
    """A figure from a ramp's mean and standard deviation, with the interval that the mean's gives it."""
    value, low, high = (
        formula(each, price.sd.mean) for each in (price.mean.mean, price.mean.low, price.mean.high)
    )
    return through(value, (low, high))


def bankroll_for(risk: float, mean: float, sd: float) -> float:
    """In units: that which is ever lost with this chance."""
    return -math.log(risk) * sd**2 / (2 * mean) if mean > 0 else math.inf


def played_ruin(play: Stretches, bankroll: float, rounds: int, budget: int) -> Estimate | None:
    """None if too few trips fit in the budget of rounds."""
    trips, step = min(budget // rounds, MOST_TRIPS), max(AT_ONCE // rounds, 1)
    if trips < FEWEST_TRIPS:
        return None
    lows = [
        play(at, min(at + step, trips), rounds).cumsum(axis=1).min(axis=1) for at in range(0, trips, step)
    ]
    return chance_that(np.concatenate(lows) <= -bankroll)


def played_doubling(play: Stretches, price: Price, bankroll: float, budget: int) -> Estimate | None:
    """Likewise. Every player who starts plays to the end, so that long runs are not left out."""
    drift = abs(price.mean.mean) * bankroll / price.sd.mean**2 or 1e-9
    usual = (bankroll / price.sd.mean) ** 2 * math.tanh(drift) / drift
    players, first = min(int(budget / (usual + STRETCH)), MOST_TRIPS), MOST_TRIPS
    if players < FEWEST_TRIPS:
        return None
    profits = np.zeros(players)
    while len(playing := np.flatnonzero(np.abs(profits) < bankroll)[: AT_ONCE // STRETCH]):
        paths = profits[playing, None] + play(first, first + len(playing), STRETCH).cumsum(axis=1)
        is_over = np.abs(paths) >= bankroll
        profits[playing] = paths[
            np.arange(len(paths)), np.where(is_over.any(axis=1), is_over.argmax(axis=1), -1)
        ]
        first += len(playing)
    return chance_that(profits > 0)
