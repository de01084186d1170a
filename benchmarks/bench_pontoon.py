"""Pontoon's kernels on one thread, against the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import WIDEST, Ratio, in_rounds, ratio, scenario, trial, vectors
from cardsim import Rng, strategy
from cardsim.games.pontoon import Action, Hand

ROUNDS = 50_000_000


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
    speed, one = 1 / in_rounds(sweep[1], trials=ROUNDS), trial(sweep[1], trials=ROUNDS)
    yield Ratio(
        "Pontoon, `british --stick 16`: speed over C", speed, at_least=5 if vectors() == WIDEST else 3
    )
    for preset in "casino", "blackjack":
        speed = 1 / in_rounds(scenario("pontoon", "optimal", preset), trials=20_000_000)
        yield Ratio(f"Pontoon, `{preset}` with best play: speed over C", speed, at_least=2)
    speed = 1 / in_rounds(scenario("pontoon", untabulated), trials=4_000_000)
    yield Ratio("Pontoon, the plain round alone: speed over C", speed, at_least=0.6)
    speed = 5 / in_rounds(scenario("pontoon", untabulated, players=5), trials=500_000)
    yield Ratio("Pontoon, the plain round with five punters: a hand's speed over C", speed)
    five = ratio(trial(*sweep, trials=ROUNDS), one)
    yield Ratio("Pontoon, a sweep of five thresholds: time over one", five, at_most=3.5)
    for bank in "watchful", "best-reply", "equilibrium@bank":
        is_sure = not bank.startswith("equilibrium")
        slower = ratio(trial(scenario("pontoon", f"threshold+{bank}"), trials=ROUNDS), one)
        name = f"Pontoon, `--bank {bank.removesuffix('@bank')}`: time over the fixed banker"
        yield Ratio(name, slower, at_most=3) if is_sure else Ratio(name, slower)
    own = ratio(trial(scenario("pontoon", greedy), trials=ROUNDS), one)
    yield Ratio("Pontoon, a user's function: time over a built-in", own, at_most=1.2)
