"""Card counting.

Each function takes the same parameters, of which the simulator reads `system`, `rounding` and `estimate`.
"""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, Says, strategy
from cardsim.games.pontoon import Hand, Stake, check_count, count_bets, count_move, count_plays

Count = Annotated[int, Between(-40, 40)]
Rounding = Literal["floor", "truncate", "nearest"]
Estimate = Annotated[Literal["exact", "half", "whole"], Says("decks left: {}")]
System = Annotated[str, Says()]
Ramp = Annotated[str, Says("bets of {}")]
Indices = Annotated[str, Says("index plays: {}")]
Leave = Annotated[Count, Says("sit out at {} or less")]
Table = NDArray[np.float64]
RAMP = "1/2/4/6/8"


@strategy(name="count", prepare=count_bets)
def count_bet(
    view: Stake,
    table: Table,
    system: System = "hi-lo",
    rounding: Rounding = "floor",
    ramp: Ramp = RAMP,
    start: Annotated[Count, Says("from a count of {}")] = 1,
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
