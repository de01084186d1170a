"""Say early on how long some work will take, if that is more than a minute."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from typing import TypeVar

from cardsim.compiler.machine import seconds_compiling
from cardsim.errors import notes

Item = TypeVar("Item")

LONG_SECONDS = 60
# The rate is taken over the later half of the steps, because the first ones are small.
FEWEST_STEPS = 24  # before it is trusted
SHORTEST_WAIT = 0.5  # seconds, likewise
LONGEST_WAIT = 5.0  # after so many it is trusted, however few the steps
STEPS_KEPT = 1000


def duration(seconds: float) -> str:
    """A length of time, in its most natural unit."""
    for unit, size in (("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds:.0f} s" if seconds >= 10 else f"{seconds:.2f} s"


class Forecast:
    """Gives one note, whose `{}` stands for the time that is left."""

    def __init__(self, note: str = "This will take about {}.") -> None:
        self._note, self._said = note, False
        self._steps: deque[tuple[float, float]] = deque(maxlen=STEPS_KEPT)

    def update(self, done: float, whole: float = 1.0) -> None:
        """Take note that so much of the work is done."""
        if self._said:
            return
        self._steps.append((now := time.perf_counter() - seconds_compiling(), done))
        then, before = self._steps[len(self._steps) // 2]
        wait = SHORTEST_WAIT if len(self._steps) >= FEWEST_STEPS else LONGEST_WAIT
        if now - then > wait and done > before:
            left = (whole - done) * (now - then) / (done - before)
            if left > LONG_SECONDS:
                self._said = True
                notes.warning(self._note.format(duration(left)))


def forecasting(items: Sequence[Item], work: str) -> Iterator[Item]:
    """The items, with a note if the `work` that is done on each in turn will be long."""
    forecast = Forecast(f"{work} will take about {{}}.")
    for done, item in enumerate(items, 1):
        yield item
        forecast.update(done, len(items))
