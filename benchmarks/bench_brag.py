"""A Brag deal, and the default `solve brag`, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, in_long_runs, in_rounds, peak_bytes, ratio, scenario, trial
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
    for name, target in [("threshold", 8), ("random", 8), ("pot-odds", None)]:
        deal = in_rounds(scenario("brag", name), trials=DEALS)
        yield Ratio(f"Brag: a four-player deal of `{name}`, in C rounds", deal, at_most=target)
    own, built_in = (trial(scenario("brag", each), trials=DEALS) for each in (own_threshold, "threshold"))
    yield Ratio("Brag: a user's function, time over the same built-in", ratio(own, built_in), at_most=1.2)
    yield Ratio("`solve brag`: time over 1e8 C rounds", in_long_runs("solve brag", 2), at_most=10)
    yield Ratio("`solve brag`: peak memory", peak_bytes("solve brag") / 1e9, at_most=2, unit=" GB")
