"""Play scenarios on the same deals, each by its quickest way, and pair them with the first."""

from collections.abc import Callable, Sequence
from functools import partial

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.engine.forecast import forecasting
from cardsim.engine.playing.match import Match, quickest_matches
from cardsim.engine.playing.pairing import pair
from cardsim.engine.playing.trust import retrying
from cardsim.model.estimate import Estimate
from cardsim.model.parts import Group
from cardsim.model.scenario import Exact, Scenario
from cardsim.model.tally import Tally

MOST_HELD = 1 << 19  # results held at once, to pair scenarios that are played apart
Play = Callable[[int, int, int, bool], list[Tally]]


def _play_plainly(match: Match, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
    return [match.play(seed, range(start, stop), keep=keep)]


def plain_play(match: Match) -> Play:
    """What plays a scenario that no fast path has taken."""
    return partial(_play_plainly, match)


class Runner:
    """Plays scenarios whose trials are of one length. Many threads may call it at once.

    A group that includes the first scenario may pair itself. Any other is paired here, trial by trial.
    """

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        fast: bool = True,
        plainly: Callable[[Match], Play] = plain_play,
        most_trials: int = 0,
    ) -> None:
        self.scenarios, fast_path = scenarios, scenarios[0].game.fast_path
        fast = fast and most_trials >= scenarios[0].game.fast_from
        is_usual = not any(each.by or each.others or each.game.lacks_cards(each.rules) for each in scenarios)
        groups: Sequence[Group] = fast_path(scenarios) if fast and fast_path and is_usual else []
        self._paired = [group for group in groups if group.is_paired]
        self._apart = [group for group in groups if not group.is_paired]
        declined = set(range(len(scenarios))).difference(*(group.places for group in groups))
        if (declined or self._apart) and not any(0 in group.places for group in self._apart):
            declined.add(0)
        rest = [scenarios[place] for place in sorted(declined)]
        matches = quickest_matches(rest) if fast and rest else map(Match, rest)
        for place in forecasting(sorted(declined), "Preparing the strategies"):
            self._apart.append(Group([place], plainly(next(matches))))
        self._apart.sort(key=lambda group: group.places[0])
        self._scales = [scenario.scale for scenario in scenarios]
        self._measures = [scenario.game.measures(scenario.rules) for scenario in scenarios]

    def _play_apart(self, seed: int, start: int, stop: int, keep: bool) -> dict[int, Tally]:
        """Play each group in turn, starting with the first scenario, and pair them by their results."""
        found: dict[int, Tally] = {}
        for group in self._apart:
            played = group.play(seed, start, stop, keep or len(self.scenarios) > 1)
            for place, tally in zip(group.places, played, strict=True):
                found[place] = tally
                pair(tally, self._scales[place], found[0], self._scales[0])
                if place and not keep:
                    tally.forget_trials()
        return found

    @retrying
    def play(self, seed: int, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each scenario, paired with the first. With `keep`, each holds its `results`."""
        totals = [Tally.empty(measures) for measures in self._measures]
        if self._apart:
            size = (
                stop - start if keep else MOST_HELD // (1 + max(len(group.places) for group in self._apart))
            )
            for low in range(start, stop, size):
                for place, tally in self._play_apart(seed, low, min(low + size, stop), keep).items():
                    totals[place] = tally if keep else totals[place] + tally
        for group in self._paired:
            for place, tally in zip(group.places, group.play(seed, start, stop, keep), strict=True):
                totals[place] = tally
        return totals


def divisor(scenario: Scenario, tally: Tally) -> Ints | int:
    """What divides one trial's integer result to give its average Result."""
    return scenario.scale * tally.trial_lengths()


def averages(scenario: Scenario, seed: int, start: int, stop: int) -> Floats:
    """Each trial's average Result."""
    (tally,) = Runner([scenario]).play(seed, start, stop, keep=True)
    assert tally.results is not None
    return tally.results / divisor(scenario, tally)


def sampled(scenario: Scenario, trials: int) -> Exact:
    """A Result that a solver cannot calculate, from a fixed seed, with its standard error."""
    found = Estimate.of_samples(averages(scenario, 0, 0, trials))
    return Exact(found.mean, se=found.se, caveat="Simulated.")
