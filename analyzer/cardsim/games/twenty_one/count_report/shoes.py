"""Play a counter's shoes on a flat bet, and keep what his rounds came to at each count."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.compiler.waiting import awaited
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.round.counts import COUNTS

BATCHES = 256  # of shoes. They are the sample from which every interval comes, so memory never grows
CHOOSING = BATCHES // 4  # the first of them choose the ramps, and only the rest score them
_AT_ONCE = 20_000  # shoes in one call of a kernel


class ByCount(NamedTuple):
    """[batch, count from the lowest]: the rounds that began there, their profit on a unit, and its square."""

    rounds: Floats
    profit: Floats
    squares: Floats

    def part(self, batches: slice) -> "ByCount":
        """Some of the batches."""
        return ByCount._make(each[batches] for each in self)


def play_by_count(
    planned: Planned, seed: int, shoes: int, jobs: int, progress: Callable[[float], None]
) -> ByCount:
    """So many trials in each batch. A trial is one shoe, so every system is dealt the same ones."""
    sums, scale = np.zeros((BATCHES, COUNTS, 3), np.int64), planned.scenario.rules.scale
    is_stopped = False

    def play(batch: int) -> None:
        for start in range(batch * shoes, (batch + 1) * shoes, _AT_ONCE):
            if not is_stopped:
                planned.play_sittings(
                    seed, np.arange(start, min(start + _AT_ONCE, (batch + 1) * shoes)), sums[batch]
                )

    planned.play_sittings(seed, np.zeros(1, np.int64), sums[0].copy())  # so that it is compiled once
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for done, future in enumerate([pool.submit(play, batch) for batch in range(BATCHES)], 1):
                awaited(future)
                progress(done / BATCHES)
        finally:
            is_stopped = True
    return ByCount(sums[..., 0].astype(np.float64), sums[..., 1] / scale, sums[..., 2] / scale**2)
