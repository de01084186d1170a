"""Pontoon's kernels on one thread, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, baseline_round, scenario, trial_time
from cardsim import Rng, strategy
from cardsim.games.pontoon import Action, Hand


@strategy
def greedy(hand: Hand, stick: int = 16) -> Action:
    """A user's own function."""
    if hand.cards == 4 and hand.total < 18:
        return Action.TWIST
    return Action.STICK if hand.total >= stick else Action.TWIST


@strategy
def untabulated(hand: Hand, rng: Rng) -> Action:
    """The baseline's play. Asking for `rng` keeps it out of a table, so it is asked at every decision."""
    return Action.STICK if hand.total >= 16 else Action.TWIST


def measure() -> Iterator[Ratio]:
    """The rows for single rounds."""
    sweep = [scenario("pontoon", f"threshold:stick={total}") for total in range(15, 20)]
    baseline, one = baseline_round(), trial_time(sweep[1], trials=50_000_000)
    yield Ratio("Pontoon, `british --stick 16`: speed against C", baseline / one, at_least=5)
    five = trial_time(*sweep, trials=50_000_000)
    yield Ratio("Pontoon, a sweep of five thresholds: time against one", five / one, at_most=3.5)
    own = trial_time(scenario("pontoon", greedy), trials=50_000_000)
    yield Ratio("Pontoon, a user's function: time against a built-in", own / one, at_most=1.2)
    for preset in "casino", "blackjack":
        time = trial_time(scenario("pontoon", "optimal", preset), trials=20_000_000)
        yield Ratio(f"Pontoon, `{preset}` with best play: speed against C", baseline / time, at_least=2)
    time = trial_time(scenario("pontoon", untabulated), trials=4_000_000)
    yield Ratio("Pontoon, the general kernel alone: speed against C", baseline / time, at_least=0.6)
    time = trial_time(scenario("pontoon", untabulated, players=5), trials=500_000) / 5
    yield Ratio("Pontoon, the general kernel with five punters: a hand's speed against C", baseline / time)
