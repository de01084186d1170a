"""Estimates with their 95% intervals, and how they are written."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import NormalDist
from typing import TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from cardsim.compiler.primitives.rng import Floats

CONFIDENCE = 0.95
TOO_CLOSE = "too close to call whether you win or lose"
_MANY_TRIALS = 30
FEW_EVENTS = 30  # below this, a count is too lopsided for an interval with equal arms
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def critical_value(trials: int, comparisons: int = 1) -> float:
    """How many standard errors make a 95% interval, that holds for all of so many comparisons at once."""
    level = 1 - (1 - CONFIDENCE) / 2 / comparisons
    if trials >= _MANY_TRIALS:
        # Student's t by its series in 1 / trials, which spares most runs the import of scipy.
        z, freedom = NormalDist().inv_cdf(level), trials - 1
        return z + (z**3 + z) / (4 * freedom) + (5 * z**5 + 16 * z**3 + 3 * z) / (96 * freedom**2)
    from scipy.special import stdtrit

    return float(stdtrit(trials - 1, level)) if trials > 1 else math.nan


def unseen_bound(trials: float) -> float:
    """The highest chance that is still plausible for something that so many trials never showed."""
    return -math.expm1(math.log((1 - CONFIDENCE) / 2) / trials)


def _wilson_low(chance: float, trials: float) -> float:
    """The lower end of Wilson's interval, with Newcombe's (1998) correction for continuity."""
    events = chance * trials - 0.5
    if events <= 0:
        return 0.0
    reach = Z * math.sqrt(events * (1 - events / trials) + Z**2 / 4)
    return (events + Z**2 / 2 - reach) / (trials + Z**2)


def number(value: float, places: int, percent: bool = False, signed: bool = False) -> str:
    """A number as results show it, never as -0."""
    signed = signed and value != 0
    return f"{value * (100 if percent else 1):{'+' if signed else ''}z,.{places}f}{'%' if percent else ''}"


@dataclass(frozen=True)
class Estimate:
    """A mean, its standard error, and the half-width of its 95% interval. Both are 0 if it is exact.

    A chance that was 0 or 1 in every trial has no error to measure, so has a `bound` on how far off it is.
    One that was seldom seen has unequal arms: `ends` holds its interval, and `margin` the longer arm.
    A calculation that only comes near a value, such as an equilibrium's, has `proved` it to lie between two.
    """

    mean: float
    se: float = 0.0
    margin: float = 0.0
    bound: float = 0.0
    ends: tuple[float, float] | None = None
    proved: tuple[float, float] | None = None

    @classmethod
    def from_trials(cls, mean: float, se: float, trials: int) -> Self:
        """With the interval that so many independent trials give."""
        return cls(mean, se, se * critical_value(trials))

    @classmethod
    def of_samples(cls, samples: "Floats") -> Self:
        """The mean of independent samples."""
        se = float(samples.std(ddof=1)) / math.sqrt(len(samples))
        return cls.from_trials(float(samples.mean()), se, len(samples))

    def as_chance(self, trials: int) -> Self:
        """The same mean, with an interval that holds even if it is a very rare or very common event."""
        if self.mean in (0, 1) and not self.se > 0:
            return type(self)(self.mean, bound=unseen_bound(trials))
        if not (0 < self.mean < 1 and self.se > 0):
            return self
        tosses = self.mean * (1 - self.mean) / self.se**2  # how many independent ones would give this error
        if min(self.mean, 1 - self.mean) * tosses >= FEW_EVENTS:
            return self
        low, high = _wilson_low(self.mean, tosses), 1 - _wilson_low(1 - self.mean, tosses)
        return replace(self, margin=max(self.mean - low, high - self.mean), ends=(low, high))

    @property
    def error(self) -> float:
        """The standard error for data files. What was never seen has one from its bound, since 0 is exact."""
        return self.bound / Z if self.bound else self.se

    @property
    def low(self) -> float:
        """The lower end of the interval."""
        if ends := self.ends or self.proved:
            return ends[0]
        return self.mean - self.margin - (self.bound if self.mean else 0)

    @property
    def high(self) -> float:
        """The upper end of the interval."""
        if ends := self.ends or self.proved:
            return ends[1]
        return self.mean + self.margin + (0 if self.mean else self.bound)

    @property
    def is_clear(self) -> bool:
        """Whether the interval leaves out 0."""
        return self.low > 0 or self.high < 0

    def times(self, factor: float) -> Self:
        """The estimate of a multiple."""
        size = abs(factor)
        low, high = sorted((self.low * factor, self.high * factor))
        return replace(
            self,
            mean=self.mean * factor,
            se=self.se * size,
            margin=self.margin * size,
            bound=self.bound * size,
            ends=self.ends and (low, high),
            proved=self.proved and (low, high),
        )

    def minus(self, other: "Estimate") -> "Estimate":
        """The difference from an estimate that shares no trials with this one."""
        mean, margin = self.mean - other.mean, math.hypot(self.margin, other.margin)
        if (self.proved or other.proved) and not margin:
            return Estimate(mean, proved=(self.low - other.high, self.high - other.low))
        slack = sum(each.high - each.low for each in (self, other) if each.proved)
        return Estimate(mean, math.hypot(self.se, other.se), margin + slack)

    def places(self, percent: bool = False) -> int:
        """The decimal places that the interval supports: its first digit, or two if that is 1."""
        scale, most = (100, 4) if percent else (1, 6)
        if self.proved and (gap := (self.high - self.low) * scale) > 0:
            return min(max(0, math.floor(-math.log10(gap))), most)
        width = (self.margin or self.bound) * scale
        if not width > 0:
            return most
        return max(0, -math.floor(math.log10(width / 1.95)))

    def range_text(self, percent: bool = False, signed: bool = False) -> str:
        """Such as '3.77% to 3.83%': the ends of what is proved, to the first place in which they differ."""
        places = self.places(percent) + 1
        return " to ".join(number(end, places, percent, signed) for end in (self.low, self.high))

    def text(self, percent: bool = False, signed: bool = False, places: int | None = None) -> str:
        """Such as '16.5% ± 0.2%'."""
        shown = self.places(percent) if places is None else places
        if self.proved:
            shown = min(shown, self.places(percent))
            low, high = (number(end, shown, percent, signed) for end in self.proved)
            return low if low == high else self.range_text(percent, signed)
        if self.bound:
            end = number(self.low or self.high, self.places(percent), percent)
            return f"over {end}" if self.mean else f"under {end}"
        if self.ends:
            shown = max(
                shown, Estimate(0, margin=min(self.mean - self.low, self.high - self.mean)).places(percent)
            )
            mean, low, high = (number(each, shown, percent) for each in (self.mean, *self.ends))
            return f"{mean} ({low} to {high})"
        if math.isnan(self.margin):
            return f"{number(self.mean, 2, percent, signed)} (too few to judge)"
        if not self.margin:
            value = self.mean * (100 if percent else 1)
            while places is None and shown and abs(round(value, shown - 1) - value) < 1e-12:
                shown -= 1
            return number(self.mean, shown, percent, signed)
        return f"{number(self.mean, shown, percent, signed)} ± {number(self.margin, shown, percent)}"


class Cell(NamedTuple):
    """One row of a breakdown. It has no average if it never came up."""

    label: str
    how_often: Estimate
    average: Estimate | None
    figures: Mapping[str, Estimate] = {}  # of a row of `--by`: every measure


@dataclass(frozen=True)
class Row:
    """All that was found for one scenario. An exact row has no trials."""

    result: Estimate
    n: int = 0
    trials: int = 0
    sd: float | None = None  # of one round, deal or game
    trial_sd: float | None = None  # of a trial's average Result
    figures: Mapping[str, Estimate] = field(default_factory=dict)
    breakdowns: Mapping[str, Sequence[Cell]] = field(default_factory=dict)
    delta: Estimate | None = None  # this Result less the first scenario's
    differing: int | None = None  # the trials in which the two differed, if they shared their deals
    caveat: str = ""
    warnings: Sequence[str] = ()  # why these figures may mislead


def rounded_up(bound: float, percent: bool = False) -> str:
    """A bound, to two figures and at most six places, which is still a bound."""
    bound *= 100 if percent else 1
    places = min(6, max(0, 1 - math.floor(math.log10(bound or 1e-9))))
    return f"{math.ceil(bound * 10**places - 1e-6) / 10**places:.{places}f}" + ("%" if percent else "")
