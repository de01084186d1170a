"""`solve pontoon`, as a whole process, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, in_long_runs
from cardsim.games.pontoon import GAME


def measure() -> Iterator[Ratio]:
    time, preset = max((in_long_runs(f"solve pontoon --rules {each}"), each) for each in GAME.presets)
    yield Ratio(f"`solve pontoon`, slowest preset (`{preset}`): time over 1e8 C rounds", time, at_most=0.5)
