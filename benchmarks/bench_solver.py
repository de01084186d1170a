"""`solve pontoon`, as a whole process, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, baseline_round, process
from cardsim.games.pontoon import GAME


def measure() -> Iterator[Ratio]:
    baseline = 1e8 * baseline_round()
    for preset in GAME.presets:
        solving = process("-m", "cardsim", "solve", "pontoon", "--rules", preset)
        yield Ratio(
            f"`solve pontoon --rules {preset}`: time over 1e8 C rounds",
            solving.seconds / baseline,
            at_most=0.5,
        )
