"""Pontoon at the table, on one thread: a punter's hand against a round of the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, in_rounds, scenario

TABLES = {
    "`british-table`": scenario("pontoon", "optimal", "british-table", seat=None),
    "`shoot`": scenario("pontoon", "optimal", "shoot", seat=None),
    "a lone counter": scenario("pontoon", "optimal+hi-lo", "blackjack", shuffle="75%", max_stake=10),
}


def measure() -> Iterator[Ratio]:
    """Every seat is scored, and the banker's hand is part of the cost."""
    for name, table in TABLES.items():
        hands = table.rules.sitting * table.rules.players
        hand = in_rounds(table, trials=2_000_000 // hands) / hands
        yield Ratio(f"Pontoon at the table, {name}: a punter's hand, in C rounds", hand, at_most=3)
