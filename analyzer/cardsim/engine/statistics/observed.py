"""`--observed`: whether somebody's own average, over so many trials, could be chance."""

import math
from collections.abc import Mapping
from dataclasses import replace
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.playing.match import Match
from cardsim.engine.watching.watcher import Watcher
from cardsim.errors import CardsimError
from cardsim.inputs.values import parse_count
from cardsim.model.estimate import CONFIDENCE, Row, Z
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE, WEIGHT

SAMPLED = 300_000  # results to draw from
RUNS = 40_000  # of the observed length, that are drawn
POWER = 0.8  # the chance that a real gap shows, in the trials that are said to be needed


class Claim(NamedTuple):
    """An average Result, and how many trials it is the average of."""

    value: float
    over: int


class Verdict(NamedTuple):
    """How a claim stands against a simulation."""

    value: float
    over: int
    expected: float
    low: float  # 95% of such runs fall between these
    high: float
    p_value: float  # twice the chance of a run that is at least as far out on that side
    is_noise: bool
    trials_needed: int | None  # to tell a real gap of this size from chance


def read_claim(options: Mapping[str, Any]) -> Claim | None:
    """`observed` and `over`, which go together."""
    value, over = options["observed"], options["over"]
    if value is None and over is None:
        return None
    if value is None or over is None:
        raise CardsimError("--observed and --over go together: your own average, and over how many trials.")
    text = str(value).strip().replace("−", "-")
    try:
        number = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        number = math.nan
    if not abs(number) < 1e9:
        raise CardsimError(f"--observed cannot be '{text[:40]}': it takes an average, such as -0.2 or 31%.")
    return Claim(number, parse_count(over, "--over"))


def _results(scenario: Scenario, seed: int, row: Row) -> Floats:
    """Single results, and not a trial's average over the seats: a real player has one seat at a time."""
    watcher = Watcher(Match(replace(scenario, by=None)), {}, in_full=False)
    found = []
    held = 0
    for _, rounds in watcher.batches(seed, 0, row.trials):
        amounts = rounds.amounts[rounds.amounts[:, RESULT, WEIGHT] > 0, RESULT]
        found.append(amounts[:, VALUE] / amounts[:, WEIGHT] / scenario.scale)
        if (held := held + len(amounts)) >= SAMPLED:
            break
    return np.concatenate(found)


def judge(claim: Claim, scenario: Scenario, seed: int, row: Row) -> Verdict:
    """Draw runs of that length from single results, so that short runs and long odds are judged rightly."""
    results, mean = _results(scenario, seed, row), row.result.mean
    values, counts = np.unique(results, return_counts=True)
    chance = np.random.default_rng(abs(seed))
    runs = np.concatenate(
        [chance.multinomial(claim.over, counts / counts.sum(), RUNS // 40) @ values for _ in range(40)]
    )
    runs /= claim.over
    if (row.sd or 0) / math.sqrt(claim.over) < 30 * results.std() / math.sqrt(len(results)):
        # The error of the sample, and of the simulation, matter beside the swing of so long a run.
        runs += mean - results.mean() + np.nan_to_num(row.result.se) * chance.standard_normal(RUNS)
    side = min(np.mean(runs <= claim.value + 1e-9), np.mean(runs >= claim.value - 1e-9))
    p_value, gap = min(2 * float(side), 1.0), abs(claim.value - mean)
    low, high = map(float, np.quantile(runs, [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]))
    reach = (Z + NormalDist().inv_cdf(POWER)) * (row.sd or 0)
    needed = max(math.ceil((reach / gap) ** 2), 1) if gap > 1e-9 else None
    return Verdict(*claim, mean, low, high, p_value, p_value >= 1 - CONFIDENCE, needed)
