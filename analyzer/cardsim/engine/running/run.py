"""Play a study in chunks, and merge them in order: what is done is always the study's first trials."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from cardsim.engine.forecast import Forecast
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import MOST_KEPT, Chunk
from cardsim.engine.running.stopping import growth_needed, next_milestone
from cardsim.engine.running.workers import Pending, Workers
from cardsim.model.tally import Tally

MOST_TRACED = 50  # a study with more rows than this keeps only the first entry of its history


@dataclass(frozen=True)
class Progress:
    """The tallies of a study's first `done` rounds, and what they were at each doubling count before."""

    done: int = 0
    tallies: Sequence[Tally] = ()
    history: Sequence[Sequence[Tally]] = ()


class Pacer:
    """Sizes chunks by the clock. No result depends on their sizes."""

    def __init__(self, seconds: float, least: int, most: int) -> None:
        self.size = least
        self._aim = seconds
        self._least = least
        self._most = most
        self._quickest = math.inf

    def learn(self, size: int, seconds: float) -> None:
        """Take note of a chunk's time. Even one trial has a fixed cost, which a chunk must outweigh."""
        if size >= self._least:
            self._quickest = min(self._quickest, seconds)
            growth = min(max(self._aim, 5 * self._quickest) / max(seconds, 1e-6), 100)
            self.size = max(min(int(size * growth), self._most), self._least)


class Run:
    """One study being played. After an interruption, `progress` holds what was finished."""

    def __init__(self, study: Study, progress: Progress | None = None) -> None:
        self.study = study
        self.progress = progress or Progress()
        self.expected = study.n  # the count at which it will probably end
        self.precise = False
        self._review()

    def _review(self) -> None:
        """At a doubling count, see whether the precision is met."""
        done = self.progress.done
        if self.study.precision and done and done == next_milestone(done - 1):
            growth = growth_needed(self.study, self.progress.tallies)
            self.precise = growth <= 1
            self.expected = min(next_milestone(int(done * growth) - 1), self.study.n)

    def _merge(self, stop: int, chunk: Chunk) -> None:
        before = self.progress
        tallies = [old + new for old, new in zip(before.tallies, chunk.tallies, strict=False)] or [
            replace(tally, results=None, lengths=None) for tally in chunk.tallies
        ]
        traced = stop == next_milestone(stop - 1) and (len(tallies) <= MOST_TRACED or not before.history)
        self.progress = Progress(stop, tallies, [*before.history, tallies] if traced else before.history)
        self._review()

    def play(
        self, workers: Workers, watchers: Sequence[Callable[[Chunk], None]] = (), keep: bool = False
    ) -> None:
        """Play to the end, calling each watcher after each chunk. With `keep`, chunks hold every result."""
        study = self.study
        length = min(study.game.sittings.length(scenario.rules) for scenario in study.scenarios)
        most = length * max(MOST_KEPT // len(study.scenarios), 1) if keep or study.pools else study.n
        pacer = Pacer(workers.chunk_seconds, length, most)
        forecast = Forecast("This will take about {}. Ctrl-C stops it with the result so far.")
        pending: deque[tuple[int, Pending]] = deque()
        sent = start = self.progress.done
        while self.progress.done < study.n and not self.precise:
            # The first chunk goes alone, because it compiles.
            room = workers.in_flight() if self.progress.done > start else 1
            while sent < study.n and len(pending) < room:
                stop = min(sent + pacer.size, next_milestone(sent), study.n)
                pending.append((stop, workers.submit(sent, stop, keep)))
                sent = stop
            stop, future = pending.popleft()
            chunk = future.result()
            pacer.learn(stop - self.progress.done, chunk.seconds)
            self._merge(stop, chunk)
            for watch in watchers:
                watch(chunk)
            forecast.update(self.progress.done, self.expected)
        for _, future in pending:
            future.cancel()
