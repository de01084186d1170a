"""A game of Pelmanism, against a round of the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, in_rounds, scenario


def measure() -> Iterator[Ratio]:
    for strategy, trials, target in [("perfect", 100_000, 60), ("crafty", 30_000, None)]:
        game = in_rounds(scenario("pelmanism", strategy), trials=trials)
        yield Ratio(f"Pelmanism: a one-pack game of `{strategy}`, in C rounds", game, at_most=target)
