"""A study made ready to play. A chunk of it gives the same tallies wherever and whenever it is played."""

import time
from typing import NamedTuple

import numpy as np

from cardsim.core.tally import Tally, exact_dot
from cardsim.engine.study import Study

MOST_KEPT = 1 << 21  # results held at once, over all scenarios


class Chunk(NamedTuple):
    """What a range of the study added up to, and the processor time that it took."""

    tallies: list[Tally]
    seconds: float


def trials_in(count: int, length: int) -> int:
    """The trials of this length that cover so many rounds."""
    return -(-count // length)


class Job:
    """Scenarios whose trials are of one length share a runner, and so their deals."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self.groups: dict[int, list[int]] = {}
        for index, scenario in enumerate(study.scenarios):
            self.groups.setdefault(study.game.trial_length(scenario.rules), []).append(index)
        self.runners = {
            length: study.game.runner([study.scenarios[index] for index in group])
            for length, group in self.groups.items()
        }

    def play(self, start: int, stop: int, keep: bool = False) -> Chunk:
        """A tally for each scenario and then, if the study has pools, one of their products."""
        began = time.thread_time()
        tallies = [Tally.empty(self.study.game.measures(each.rules)) for each in self.study.scenarios]
        for length, group in self.groups.items():
            first, last = trials_in(start, length), trials_in(stop, length)
            if first < last:
                played = self.runners[length].play(
                    self.study.seed, first, last, keep or bool(self.study.pools)
                )
                for index, tally in zip(group, played, strict=True):
                    tallies[index] = tally
        if self.study.pools:
            tallies.append(self._pool_products(tallies))
        for tally in tallies:
            tally.results = tally.results if keep else None
        return Chunk(tallies, time.thread_time() - began)

    def _pool_products(self, tallies: list[Tally]) -> Tally:
        results = [np.zeros(0, np.int64) if each.results is None else each.results for each in tallies]
        totals = [np.array([results[index] for index in pool]).sum(axis=0) for pool in self.study.pools]
        products = [[exact_dot(left, right) for right in totals] for left in totals]
        return Tally(np.array(products, dtype=object), len(totals[0]))

    def tell(self, trial: int, scenario: int) -> list[str]:
        """One trial of one scenario, card by card."""
        length = self.study.game.trial_length(self.study.scenarios[scenario].rules)
        return self.runners[length].tell(self.study.seed, trial, self.groups[length].index(scenario))
