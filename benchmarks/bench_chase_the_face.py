"""A round of Chase the Face, against a round of the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, in_rounds, scenario
from cardsim.engine.playing.runner import Runner
from cardsim.model.measure import RESULT
from cardsim.model.tally import WEIGHT

GAMES = 30_000


def five_player_round(strategy: str) -> float:
    """An upper bound: the rounds that end a game, with fewer players, are timed but not counted."""
    played = scenario("chase-the-face", strategy, players=5, lives=10)
    sums = Runner([played]).play(1, 0, GAMES)[0].sums
    full_rounds = sums[RESULT + 1, WEIGHT] / sums[RESULT, WEIGHT]  # the first measure counts them
    return in_rounds(played, trials=GAMES) / full_rounds


def measure() -> Iterator[Ratio]:
    for strategy, target in [("threshold", 4), ("shrewd", None)]:
        what = f"Chase the Face: a five-player round of `{strategy}`, in C rounds"
        yield Ratio(what, five_player_round(strategy), at_most=target)
