"""Pontoon at the table, on one thread: a punter's hand against a round of the C baseline."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, in_rounds, scenario
from cardsim.engine.playing.runner import Runner
from cardsim.model.measure import RESULT
from cardsim.model.tally import WEIGHT

TABLES = {
    "`british-table`": scenario("pontoon", "optimal", "british-table", seat=None),
    "`shoot`": scenario("pontoon", "optimal", "shoot", seat=None),
    "a lone counter": scenario("pontoon", "optimal+hi-lo", "blackjack", shuffle="75%", max_stake=10),
}


def measure() -> Iterator[Ratio]:
    """Every seat is scored, and the banker's hand is part of the cost."""
    for name, table in TABLES.items():
        sittings = 2_000_000 // (table.rules.sitting * table.rules.players)
        scored = Runner([table]).play(1, 0, sittings)[0].sums[RESULT, WEIGHT]
        hands = scored / sittings / len(table.game.seatings(table)) * table.rules.players
        hand = in_rounds(table, trials=sittings) / hands
        yield Ratio(f"Pontoon at the table, {name}: a punter's hand, in C rounds", hand, at_most=3)
