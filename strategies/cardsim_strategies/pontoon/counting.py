"""Card counting.

Each function takes the same parameters, of which the simulator reads `system` and `rounding`.
"""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from cardsim import Between, strategy
from cardsim.games.pontoon import Hand, Stake, check_count, count_bets, count_move, count_plays

Count = Annotated[int, Between(-40, 40)]
Rounding = Literal["floor", "truncate", "nearest"]
Table = NDArray[np.float64]
RAMP = "1/2/4/6/8"


@strategy(name="count", prepare=count_bets)
def count_bet(
    view: Stake,
    table: Table,
    system: str = "hi-lo",
    rounding: Rounding = "floor",
    ramp: str = RAMP,
    start: Count = 1,
    leave: Count | None = None,
) -> int:
    """Bet by the count. The ramp's first bet is for a count of `start` or less, and each next is for one
    more. At `leave` or below, sit out.
    """
    return int(table[view.true_count + len(table) // 2])


@strategy(name="count", prepare=count_plays, check=check_count)
def count_play(
    hand: Hand,
    table: Table,
    system: str = "hi-lo",
    rounding: Rounding = "floor",
    indices: str = "none",
    ramp: str = RAMP,
    leave: Count | None = None,
) -> int:
    """Play the best chart by totals, with index plays: `none`, the `best` for the system, or
    those in a file.
    """
    return count_move(table, hand)
