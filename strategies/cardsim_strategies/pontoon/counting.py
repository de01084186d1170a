"""Card counting.

Each function takes the same parameters, of which the simulator reads `system`, `rounding` and `estimate`.
"""

from cardsim import strategy
from cardsim.games.pontoon import Hand, Stake, check_count, count_bets, count_move, count_plays
from cardsim_strategies.count_parameters import (
    RAMP,
    Estimate,
    Indices,
    Leave,
    Ramp,
    Rounding,
    Start,
    System,
    Table,
)


@strategy(name="count", prepare=count_bets)
def count_bet(
    view: Stake,
    table: Table,
    system: System = "hi-lo",
    rounding: Rounding = "floor",
    ramp: Ramp = RAMP,
    start: Start = 1,
    leave: Leave | None = None,
    estimate: Estimate = "exact",
) -> int:
    """Bet by the count. The ramp's first bet is for a count of `start` or less, and each next is for one
    more. At `leave` or below, sit out.
    """
    return int(table[view.true_count + len(table) // 2])


@strategy(name="count", prepare=count_plays, check=check_count)
def count_play(
    hand: Hand,
    table: Table,
    system: System = "hi-lo",
    rounding: Rounding = "floor",
    indices: Indices = "none",
    ramp: Ramp = RAMP,
    leave: Leave | None = None,
    estimate: Estimate = "exact",
) -> int:
    """Count cards by `system`, bet `ramp` as the count rises, and play the best chart by totals.

    Its `indices` are none, the best for the system, or those in a file.
    """
    return count_move(table, hand)
