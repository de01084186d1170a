"""Pontoon's kernels on one thread, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, baseline_round, scenario, seconds, trial_time
from cardsim import strategy
from cardsim.core.game import Scenario
from cardsim.core.runner import KernelRunner
from cardsim.games.pontoon import Action, Hand


@strategy
def greedy(hand: Hand, stick: int = 16) -> Action:
    """A user's own function."""
    if hand.cards == 4 and hand.total < 18:
        return Action.TWIST
    return Action.STICK if hand.total >= stick else Action.TWIST


def general_time(played: Scenario, trials: int = 2_000_000) -> float:
    """The seconds for a round on the general kernel, which asks the compiled strategy at every decision."""
    runner = KernelRunner([played])
    runner.play(0, 0, 1000)
    return seconds(lambda: runner.play(1, 0, trials)) / trials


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
    time = general_time(sweep[1])
    yield Ratio("Pontoon, the general kernel alone: speed against C", baseline / time, at_least=0.6)
