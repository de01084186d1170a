"""A game of Pelmanism, against a round of the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, baseline_round, scenario, trial_time


def measure() -> Iterator[Ratio]:
    for strategy, trials, target in [("perfect", 100_000, 60), ("crafty", 30_000, None)]:
        game = trial_time(scenario("pelmanism", strategy), trials=trials)
        what = f"Pelmanism, a one-pack game of `{strategy}`: time against the baseline"
        yield Ratio(what, game / baseline_round(), at_most=target)
