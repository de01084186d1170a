"""A study made ready to play. A chunk of it gives the same tallies wherever and whenever it is played."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardsim.engine.planning.study import Study
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import tell
from cardsim.engine.playing.runner import Play, Runner, plain_play
from cardsim.engine.running.device import Device
from cardsim.model.estimate import Estimate
from cardsim.model.tally import VALUE, WEIGHT, Tally, products

if TYPE_CHECKING:
    from cardsim.compiler.gpu.cuda import Gpu

MOST_KEPT = 1 << 21  # results held at once, over all scenarios
# A pilot run ends at either of these.
PILOT_TRIALS = 256
PILOT_ROUNDS = 50_000


class Chunk(NamedTuple):
    """What a range of the study added up to, and the seconds for which it kept a core or a GPU busy."""

    tallies: list[Tally]
    seconds: float


def trials_in(count: int, length: int) -> int:
    """The trials of this length that cover so many rounds."""
    return -(-count // length)


def _play_of(expected: int, match: Match) -> Play:
    match.pace.expected = expected
    if not match.scenario.by:
        return plain_play(match)
    from cardsim.engine.watching.splits import Splitter

    return Splitter(match).play


Players = dict[int, Callable[[int, int, bool], list[Tally]]]  # by length: (start, stop, keep)


class Job:
    """Scenarios whose trials are of one length share a runner, and so their deals."""

    def __init__(self, study: Study, device: str = "cpu", jobs: int = 1) -> None:
        self.study = study
        self.groups: dict[int, list[int]] = {}
        for index, scenario in enumerate(study.scenarios):
            self.groups.setdefault(study.game.sittings.length(scenario.rules), []).append(index)
        self.runners = {
            length: Runner(
                [study.scenarios[index] for index in group],
                plainly=partial(_play_of, 0 if study.precision else study.n // length),
                most_trials=study.n // length,
            )
            for length, group in self.groups.items()
        }
        self.device = Device(device, jobs, self._on_gpu)

    def _on_gpu(self, gpu: "Gpu") -> Players:
        from cardsim.engine.gpu.runner import GpuRunner

        return {
            length: GpuRunner(gpu, runner.scenarios, self.study.seed).play
            for length, runner in self.runners.items()
        }

    @cached_property
    def lengths(self) -> dict[int, int]:
        """For each group, the rounds that one trial counts for towards `-n`."""
        return {length: self._usual_length(length) for length in self.groups}

    def _usual_length(self, least: int) -> int:
        """Open-ended trials are measured on fixed deals, and put a little short so that `-n` is reached."""
        game = self.study.game
        scenarios = [self.study.scenarios[index] for index in self.groups[least]]
        if not all(map(game.sittings.open_ended, scenarios)):
            return least
        trials, usual = 8, least
        while trials <= PILOT_TRIALS and (trials == 8 or trials * usual <= PILOT_ROUNDS):
            tallies = self.runners[least].play(0, 0, trials, keep=True)
            means = (
                Estimate.of_samples(tally.result_and_length()[1] / len(game.seatings(scenario)))
                for scenario, tally in zip(scenarios, tallies, strict=True)
            )
            trials, usual = 2 * trials, max(least, int(min(mean.low for mean in means)))
        return usual

    def play(self, start: int, stop: int, keep: bool = False) -> Chunk:
        """A tally for each scenario and then, if the study has pools, one of their products."""
        on_cpu: Players = {
            length: partial(each.play, self.study.seed) for length, each in self.runners.items()
        }
        work = partial(self._play, start, stop, keep)
        whole = stop if self.study.precision else self.study.n  # with a precision, `n` is only a cap
        return Chunk(*self.device.do(partial(work, on_cpu), work, (stop - start) / max(whole, 1)))

    def _play(self, start: int, stop: int, keep: bool, players: Players) -> list[Tally]:
        tallies = [Tally.empty(self.study.game.measures(each.rules)) for each in self.study.scenarios]
        for length, group in self.groups.items():
            first = trials_in(start, self.lengths[length])
            last = trials_in(stop, self.lengths[length])
            if first < last:
                played = players[length](first, last, keep or bool(self.study.pools))
                for index, tally in zip(group, played, strict=True):
                    tallies[index] = tally
        if self.study.pools:
            tallies.append(self._pool_products(tallies))
        for tally in () if keep else tallies:
            tally.forget_trials()
        return tallies

    def _pool_products(self, tallies: list[Tally]) -> Tally:
        uneven = any(map(self.study.game.sittings.open_ended, self.study.scenarios))
        nothing = [np.zeros(0, np.int64)] * 2
        sides = [each.result_and_length() if each.trials else nothing for each in tallies]
        totals = [
            np.sum([sides[index][side] for index in pool], axis=0)
            for side in ((VALUE, WEIGHT) if uneven else (VALUE,))
            for pool in self.study.pools
        ]
        return Tally(products(totals, totals), len(totals[0]))

    def tell(self, trial: int, scenario: int) -> list[str]:
        """One trial of one scenario, card by card."""
        return tell(Match(self.study.scenarios[scenario]), self.study.seed, trial)
