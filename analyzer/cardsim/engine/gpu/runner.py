"""Play scenarios on the same deals on a GPU. Each trial's result stays there, to be paired."""

from collections.abc import Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.gpu.cuda import Gpu
from cardsim.compiler.gpu.launching import Buffer, Launcher
from cardsim.compiler.specialise import Hints
from cardsim.engine.forecast import forecasting
from cardsim.engine.gpu.match import NO_BUFFER, GpuMatch
from cardsim.engine.playing.match import quickest_matches
from cardsim.engine.playing.pairing import ROWS, Series, note_pairing, pair_trials, series_of
from cardsim.model.scenario import Scenario
from cardsim.model.tally import Tally

MOST_AT_ONCE = 1 << 26  # trials in a launch. Their results take half a gigabyte
MOST_RULES_COMPILED = 8  # a study with more sets of rules than this gives them to one kernel as data


class GpuRunner:
    """As `Runner`, for one seed."""

    def __init__(self, gpu: Gpu, scenarios: Sequence[Scenario], seed: int) -> None:
        self._gpu, self._scenarios = gpu, scenarios
        has_own_code = len({each.rules for each in scenarios}) <= MOST_RULES_COMPILED
        matches = zip(
            forecasting(scenarios, "Compiling for the GPU"), quickest_matches(scenarios), strict=True
        )
        self._matches = [GpuMatch(gpu, match, seed, has_own_code) for _, match in matches]

    @cached_property
    def _pairing(self) -> Launcher:
        series = Series(*np.zeros((2, 0), np.int64), 0, 0)  # type: ignore[call-arg]
        sums = np.zeros((ROWS, 2), np.int64)
        return Launcher(self._gpu, pair_trials, (sums,), (series, series), ["0"], Hints(), {})

    def _paired(self, ours: Series, firsts: Series, count: int) -> NDArray[Any]:
        return self._pairing((ours, firsts), count).sums["0"]

    def _buffers(self, place: int, count: int) -> tuple[Buffer, Buffer]:
        """For a scenario's results and lengths. The first scenario's last until all have been paired."""
        scenario, name = self._scenarios[place], "other" if place else "first"
        results = Buffer(self._gpu.scratch(f"{name} results", 8 * count), count)
        if not scenario.game.sittings.open_ended(scenario):
            return results, NO_BUFFER
        return results, Buffer(self._gpu.scratch(f"{name} lengths", 8 * count), count)

    def _play_once(self, start: int, stop: int, keep: bool) -> list[Tally]:
        tallies: list[Tally] = []
        series: list[Series] = []
        count, needs_results = stop - start, keep or len(self._matches) > 1
        for place, (scenario, match) in enumerate(zip(self._scenarios, self._matches, strict=True)):
            results, lengths = self._buffers(place, count) if needs_results else (NO_BUFFER, NO_BUFFER)
            tallies.append(tally := match.play(start, stop, results, lengths)[0])
            series.append(series_of(tally, scenario.scale, results, lengths))
            note_pairing(tally, tallies[0], partial(self._paired, series[-1], series[0], count))
            if keep:
                tally.results = self._gpu.read(results.address, count)
                tally.lengths = self._gpu.read(lengths.address, count) if lengths.length else None
        return tallies

    def play(self, start: int, stop: int, keep: bool = False) -> list[Tally]:
        """A tally for each scenario, paired with the first. With `keep`, each holds its `results`."""
        size = stop - start if keep else MOST_AT_ONCE
        with self._gpu.turn:
            parts = [self._play_once(low, min(low + size, stop), keep) for low in range(start, stop, size)]
        return [sum(each[1:], each[0]) for each in zip(*parts, strict=True)]
