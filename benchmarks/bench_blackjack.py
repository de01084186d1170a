"""Blackjack and Spanish 21: from a fresh shuffle, from a shoe, and by calculation."""

import sys
from collections.abc import Iterator

from benchmarks.harness import Ratio, cardsim_command, process, ratio, scenario, shoe_round, trial
from cardsim.games.blackjack import Bet

ROUNDS, SITTINGS = 20_000_000, 50_000
SHOE = {"penetration": "75%"}


def by_the_count(view: Bet) -> int:
    """A user's own ramp."""
    return min(max(2 * view.true_count - 1, 1), 12)


def measure() -> Iterator[Ratio]:
    """The rows for the casino's games."""
    pontoons = trial(scenario("pontoon", "optimal", "blackjack"), trials=ROUNDS)
    late = ratio(trial(scenario("blackjack", "optimal", surrender="late"), trials=ROUNDS), pontoons)
    yield Ratio("Blackjack with surrender: time over `pontoon --rules blackjack`", late, at_most=1.1)
    counters = {
        "`count` with a ramp and indices": "count:indices=best",
        "a user's function of the count": by_the_count,
    }
    for name, strategy in counters.items():
        speed = ratio(
            shoe_round, trial(scenario("blackjack", strategy, **SHOE), trials=SITTINGS, by_round=True)
        )
        yield Ratio(f"Blackjack from a shoe, {name}: speed over `shoe.c`", speed, at_least=1.5)
    numba = process([sys.executable, "-c", "import numba"])
    for game, most in ("blackjack", 3), ("spanish-21", None):
        yield Ratio(
            f"`solve {game}`: time over `import numba`",
            ratio(process(cardsim_command(f"solve {game}")), numba),
            at_most=most,
        )
