"""Evenings of play from a bankroll. Every round is really played, so no curve is assumed for the results."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import mean_of
from cardsim.engine.watching.watcher import results_in_a_row
from cardsim.model.estimate import Estimate
from cardsim.model.scenario import Scenario

LEVELS = (0.025, 0.1, 0.25, 0.5, 0.75, 0.9, 0.975)
FEWEST = 1000  # evenings
MOST = 20_000
MOST_ROUNDS = 10_000  # in an evening
ROUNDS_AT_ONCE = 500_000
POINTS = 100  # along the fan


@dataclass(frozen=True)
class Fortunes:
    """How evenings end from one bankroll. A player is ruined, and stops, with less than one unit left."""

    bankroll: int
    ahead: Estimate
    ruined: Estimate
    profit: Estimate


@dataclass(frozen=True)
class Evenings:
    """The fortunes of several bankrolls on the same cards, and one's quantiles, round by round."""

    count: int
    rounds: Sequence[int]
    quantiles: dict[float, Sequence[float]]
    fortunes: dict[int, Fortunes]


def chance_that(happened: NDArray[np.bool_]) -> Estimate:
    """From independent tries."""
    times, trials = Fraction(int(happened.sum())), len(happened)
    return mean_of(times, times, trials).as_chance(trials)


def history(scenario: Scenario, seed: int, start: int, stop: int, rounds: int) -> Ints:
    """[evening, round]: the results of these evenings, played from `scenario.seat`, in `1 / scale`s."""
    results: Ints | None = scenario.game.sittings.evenings(scenario, seed, start, stop, rounds)
    if scenario.game.cut(scenario.rules):
        results = results_in_a_row(Match(scenario), seed, start * rounds, (stop - start) * rounds)
    elif results is None:
        results = Runner([scenario]).play(seed, start * rounds, stop * rounds, keep=True)[0].results
    assert results is not None
    return results.reshape(-1, rounds)


def _running_profits(scenario: Scenario, seed: int, count: int, rounds: int) -> Iterator[Ints]:
    """[evening, round], a batch at a time. The seats take equal turns."""
    game = scenario.game
    seats, batch = game.seatings(scenario), max(1, ROUNDS_AT_ONCE // rounds)
    for turn, seat in enumerate(seats):
        first, last = turn * count // len(seats), (turn + 1) * count // len(seats)
        for start in range(first, last, batch):
            stop = min(start + batch, last)
            profits = history(replace(scenario, seat=seat), seed, start, stop, rounds).cumsum(axis=1)
            yield -profits if scenario.for_banker else profits


def _until_ruin(profits: Ints, least: int, at: Ints) -> Ints:
    """The profits after these rounds, for a player who stops on falling below `least`."""
    below = profits < least
    last = np.where(below.any(axis=1), below.argmax(axis=1), profits.shape[1])
    return np.take_along_axis(profits, np.minimum(at, last[:, None]), axis=1)


def play_evenings(
    scenario: Scenario,
    seed: int,
    bankroll: int,
    rounds: int,
    budget: int,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Evenings:
    """As many evenings as about `budget` rounds make, from the bankroll and from smaller and larger ones."""
    count = min(max(budget // rounds, FEWEST), MOST)
    scale = scenario.game.result(scenario.rules).scale
    at = np.unique(np.linspace(0, rounds - 1, POINTS).round().astype(np.int64))
    purses = {max(1, int(bankroll * share)) for share in (0.25, 0.5, 1, 2)}
    ends: dict[int, list[Ints]] = {purse: [] for purse in sorted(purses)}
    paths: list[Ints] = []
    for profits in _running_profits(scenario, seed, count, rounds):
        paths.append(_until_ruin(profits, (1 - bankroll) * scale, at))
        for purse, found in ends.items():
            found.append(_until_ruin(profits, (1 - purse) * scale, at[-1:])[:, 0])
        on_progress(sum(map(len, paths)) / count)

    def fortunes(purse: int) -> Fortunes:
        final = np.concatenate(ends[purse])
        total, squares = Fraction(int(final.sum()), scale), Fraction(sum(final.astype(object) ** 2), scale**2)
        ruined = chance_that(final < (1 - purse) * scale)
        return Fortunes(purse, chance_that(final > 0), ruined, mean_of(total, squares, count))

    money = bankroll + np.quantile(np.concatenate(paths), LEVELS, axis=0) / scale
    quantiles: dict[float, Sequence[float]] = {
        level: [bankroll, *line] for level, line in zip(LEVELS, money, strict=True)
    }
    return Evenings(count, [0, *(at + 1).tolist()], quantiles, {purse: fortunes(purse) for purse in ends})
