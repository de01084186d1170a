"""What a ramp is worth, from flat results by count. Intervals come from leaving out one batch at a time."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.twenty_one.count_report.shoes import ByCount
from cardsim.games.twenty_one.counting.tables import bets_of
from cardsim.games.twenty_one.round.counts import MOST
from cardsim.model.estimate import Estimate

COUNTS = np.arange(-MOST, MOST + 1)
_SLOPES = np.geomspace(3, 30_000, 400)  # the bankrolls, in units, whose Kelly bets are tried as ramps


class Ramp(NamedTuple):
    """As the strategy `count` takes it."""

    bets: tuple[int, ...]
    start: int = 1
    leave: int | None = None

    @property
    def by_count(self) -> Floats:
        """The bet at each count, from the lowest."""
        return bets_of(*self)

    @property
    def name(self) -> str:
        """As it is read."""
        start = f" from a count of {self.start:+}" if self.start != 1 else ""
        leave = f", sitting out at {self.leave:+} or less" if self.leave is not None else ""
        return "/".join(map(str, self.bets)) + start + leave

    @property
    def settings(self) -> str:
        """As it is typed."""
        settings = [f"ramp={'/'.join(map(str, self.bets))}"]
        if self.start != 1:
            settings.append(f"start={self.start}")
        if self.leave is not None:
            settings.append(f"leave={self.leave}")
        return ",".join(settings)


def ramp_of(bets: Floats, leave: int | None) -> Ramp:
    """From the bet at each count. It starts from a count of 1 if it can."""
    rises = COUNTS[1:][np.diff(bets) != 0]
    start, end = (min(int(rises[0]) - 1, 1), int(rises[-1])) if len(rises) else (1, 1)
    return Ramp(tuple(int(bets[count + MOST]) for count in range(start, max(end, start) + 1)), start, leave)


class Price(NamedTuple):
    """Every figure is for a round at the table, whether or not it is sat out."""

    mean: Estimate
    sd: Estimate
    score: Estimate
    n0: Estimate | None  # None unless the ramp wins
    risk_of_ruin: Estimate
    average_bet: float
    share_played: float
    means: Floats  # of all the batches, and then with each left out in turn
    ratios: Floats  # likewise, of the mean to the standard deviation

    @property
    def scores(self) -> Floats:
        """Likewise."""
        return np.asarray(1e6 * self.ratios.clip(0) ** 2)


def jackknife(whole: float, without_each: Floats) -> Estimate:
    """An estimate, from the same figure with each batch left out."""
    batches = len(without_each)
    return Estimate.from_trials(float(whole), float(np.sqrt((batches - 1) * without_each.var())), batches)


def paired(one: Floats, other: Floats) -> Estimate:
    """One figure less another from the same shoes, each given as `Price.means` is."""
    return jackknife(one[0] - other[0], one[1:] - other[1:])


def through(value: float, ends: tuple[float, float]) -> Estimate:
    """A figure that follows from the mean, with the ends of its interval following from the mean's."""
    low, high = sorted(ends)
    return Estimate(value, (high - low) / 3.92, (high - low) / 2, ends=(low, high))


def price(results: ByCount, ramp: Ramp, bankroll: float) -> Price:
    """The figures of a ramp. The risk of ruin is Brownian motion's, exp(-2 × mean × bankroll / variance)."""
    bets = ramp.by_count
    totals = np.array([results.rounds.sum(axis=1), results.profit @ bets, results.squares @ bets**2])
    rounds, profit, squares = np.c_[totals.sum(axis=1), totals.sum(axis=1, keepdims=True) - totals]
    means, sds = profit / rounds, np.sqrt((squares / rounds - (profit / rounds) ** 2).clip(1e-300))
    mean, ratio = jackknife(means[0], means[1:]), jackknife(means[0] / sds[0], (means / sds)[1:])
    drift = jackknife(means[0] / sds[0] ** 2, (means / sds**2)[1:])
    score, *scores = (1e6 * max(each, 0) ** 2 for each in (ratio.mean, ratio.low, ratio.high))
    risk, *risks = (
        float(np.exp(-2 * max(each, 0) * bankroll)) for each in (drift.mean, drift.low, drift.high)
    )
    n0 = through(1e6 / score, (1e6 / scores[0] if scores[0] else np.inf, 1e6 / scores[1])) if score else None
    often = results.rounds.sum(axis=0) / rounds[0]
    figures = through(score, (scores[0], scores[1])), n0, through(risk, (risks[0], risks[1]))
    staked = float(often @ bets), float(often @ (bets > 0))
    return Price(mean, jackknife(sds[0], sds[1:]), *figures, *staked, means, means / sds)


def smoothed_kelly(results: ByCount) -> Floats:
    """By count: the share of a bankroll to bet.

    It is a fitted curve that never falls, since rare counts are noisy.
    """
    rounds, profit, squares = (each.sum(axis=0) for each in results)
    met = np.flatnonzero(rounds)
    degree, weights = min(len(met) - 1, 2 if rounds.sum() > 1e7 else 1), np.sqrt(rounds[met])
    inner = COUNTS.clip(*COUNTS[met[[0, -1]]])
    edge, swing = (
        np.polyval(np.polyfit(COUNTS[met], each[met] / rounds[met], degree, w=weights), inner)
        for each in (profit, squares)
    )
    kelly, usual = edge / swing.clip(0.5), int(rounds.argmax())
    return np.append(np.minimum.accumulate(kelly[usual::-1])[:0:-1], np.maximum.accumulate(kelly[usual:]))


def best_ramp(results: ByCount, spread: int, may_leave: bool) -> Ramp:
    """The whole bets from 1 to `spread` with the highest SCORE.

    If none wins, those that lose least for their risk.
    """
    kelly, (rounds, profit, squares) = smoothed_kelly(results), (each.sum(axis=0) for each in results)
    ramps = np.rint(_SLOPES[:, None] * kelly).clip(1, spread)
    # Counts too rare to tell apart keep the last bet, so that the ramp is short enough to write down.
    ramps = ramps[:, np.arange(len(COUNTS)).clip(max=np.searchsorted(rounds.cumsum(), 0.999 * rounds.sum()))]
    first_winning = int(COUNTS[min(int(np.searchsorted(kelly, 0)), len(COUNTS) - 1)])
    tried = []
    for leave in range(max(first_winning - 3, -MOST), min(first_winning + 2, MOST)) if may_leave else [None]:
        bets = ramps if leave is None else np.where(leave < COUNTS, ramps, 0)
        merit = bets @ profit / np.sqrt((bets**2 @ squares).clip(1e-300))
        tried.append((merit.max(), ramp_of(ramps[merit.argmax()], leave)))
    return max(tried, key=lambda each: each[0])[1]
