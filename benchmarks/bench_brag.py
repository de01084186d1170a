"""A Brag deal, and the default `solve brag`, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, baseline_round, process, scenario, trial_time
from cardsim.games.brag import RETIRE, SEE, HandClass, Turn

DEALS = 1_000_000


def own_threshold(turn: Turn, high: HandClass = HandClass.PAIR, low: HandClass = HandClass.HIGH_CARD) -> int:
    """`threshold`, as a user would write it."""
    if turn.hand_class < low:
        return RETIRE
    if turn.hand_class >= high:
        return min(turn.stake + 1, turn.max_stake)
    return SEE if turn.may_see else turn.stake


def measure() -> Iterator[Ratio]:
    times = {
        strategy: trial_time(scenario("brag", strategy), trials=DEALS)
        for strategy in ("threshold", "percentile", "random", "pot-odds", own_threshold)
    }
    baseline = baseline_round()
    for name in ("threshold", "percentile", "random"):
        yield Ratio(f"Brag, four players of `{name}`: a deal, in C rounds", times[name] / baseline, at_most=8)
    yield Ratio("Brag, four players of `pot-odds`: a deal, in C rounds", times["pot-odds"] / baseline)
    own = times[own_threshold] / times["threshold"]
    yield Ratio("Brag: the time of a user's function over the same built-in", own, at_most=1.2)
    solving = process("-m", "cardsim", "solve", "brag", repeats=2)
    yield Ratio("`solve brag`: time over 1e8 C rounds", solving.seconds / (1e8 * baseline), at_most=10)
    yield Ratio("`solve brag`: peak memory", solving.peak_bytes / 1e9, at_most=2, unit=" GB")
