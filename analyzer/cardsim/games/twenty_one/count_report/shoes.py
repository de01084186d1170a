"""Play a counter's shoes on a flat bet, and keep what his rounds came to at each count."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.compiler.waiting import awaited
from cardsim.engine.planning.options import Options
from cardsim.engine.playing.match import Match
from cardsim.engine.running.device import Device
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.round.counts import COUNTS

if TYPE_CHECKING:
    from cardsim.compiler.gpu.cuda import Gpu
    from cardsim.engine.gpu.match import GpuMatch

BATCHES = 256  # of shoes. They are the sample from which every interval comes, so memory never grows
CHOOSING = BATCHES // 4  # the first of them choose the ramps, and only the rest score them
_AT_ONCE = 20_000  # shoes in one call of a kernel
_AT_ONCE_ON_GPU = 500_000


class ByCount(NamedTuple):
    """[batch, count from the lowest]: the rounds that began there, their profit on a unit, and its square."""

    rounds: Floats
    profit: Floats
    squares: Floats

    def part(self, batches: slice) -> "ByCount":
        """Some of the batches."""
        return ByCount._make(each[batches] for each in self)


def _on_gpu(planned: Planned, seed: int, gpu: "Gpu") -> "GpuMatch":
    from cardsim.engine.gpu.match import GpuMatch

    match = Match(planned.scenario, planned.form(COUNTS))
    return GpuMatch(gpu, match, seed, has_own_code=True, summed="by_count")


def play_by_count(
    planned: Planned, options: Options, shoes: int, progress: Callable[[float], None]
) -> ByCount:
    """So many trials in each batch. A trial is one shoe, so every system is dealt the same ones."""
    sums, scale = np.zeros((BATCHES, COUNTS, 3), np.int64), planned.scenario.rules.scale
    seed, jobs, is_stopped = options.seed, options.jobs, False
    device = Device(options.device, jobs, partial(_on_gpu, planned, seed))

    def play_some(batch: int, start: int, stop: int) -> None:
        def on_cpu() -> None:
            planned.play_sittings(seed, np.arange(start, stop), sums[batch])

        def on_gpu(match: "GpuMatch") -> None:
            if not is_stopped:  # it may have waited long for its turn
                sums[batch] += match.play(start, stop)[1].reshape(COUNTS, 3)

        device.do(on_cpu, on_gpu, (stop - start) / (BATCHES * shoes))

    def play(batch: int) -> None:
        start, end = batch * shoes, (batch + 1) * shoes
        while start < end and not is_stopped:
            stop = min(start + (_AT_ONCE_ON_GPU if device.is_gpu else _AT_ONCE), end)
            play_some(batch, start, stop)
            start = stop

    planned.play_sittings(seed, np.zeros(1, np.int64), sums[0].copy())  # so that it is compiled once
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for done, future in enumerate([pool.submit(play, batch) for batch in range(BATCHES)], 1):
                awaited(future)
                progress(done / BATCHES)
        finally:
            is_stopped = True
    return ByCount(sums[..., 0].astype(np.float64), sums[..., 1] / scale, sums[..., 2] / scale**2)
