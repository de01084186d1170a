"""Pontoon at the table, on one thread: a punter's hand against a round of the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, baseline_round, scenario, trial_time

TABLES = {
    "`british-table`": scenario("pontoon", "optimal", "british-table", seat=None),
    "`shoot`": scenario("pontoon", "optimal", "shoot", seat=None),
    "a lone counter": scenario("pontoon", "optimal+hi-lo", "blackjack", shuffle="75%", max_stake=10),
}


def measure() -> Iterator[Ratio]:
    """Every seat is scored, and the banker's hand is part of the cost."""
    baseline = baseline_round()
    for name, table in TABLES.items():
        hands = table.rules.sitting * table.rules.players
        time = trial_time(table, trials=2_000_000 // hands) / hands
        yield Ratio(f"Pontoon, {name}: a punter's hand against a C round", time / baseline, at_most=3)
