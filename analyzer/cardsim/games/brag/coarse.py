"""A turn as a crib sheet for three or more sees it: few enough cases to learn, and to remember."""

from enum import IntEnum
from typing import NamedTuple

from cardsim.games.brag.game import FIRST_STAKE, RETIRE, SEE, BragRules, Turn, ranking_of
from cardsim.games.brag.hands import percentile_of, value_name
from cardsim.model.decision import Coarse

Strength = IntEnum("Strength", "WORST_THIRD MIDDLE_THIRD TOP_33 TOP_20 TOP_10 TOP_5 TOP_2", start=0)
Price = IntEnum("Price", "UNRAISED RAISED AT_THE_LIMIT", start=0)
Rivals = IntEnum("Rivals", "ONE SEVERAL", start=0)
Circuit = IntEnum("Circuit", "FIRST SECOND LATER", start=0)
_PERCENTILES = (33.3, 66.7, 80.0, 90.0, 95.0, 98.0)  # at which each strength after the first begins


class Position(NamedTuple):
    """What the crib sheet goes by."""

    hand: Strength
    circuit: Circuit
    stake: Price
    rivals: Rivals


def position(turn: Turn) -> Position:
    """A turn, coarsely."""
    hand = 0
    for percentile in _PERCENTILES:
        hand += turn.percentile >= percentile
    stake = 0 if turn.stake == FIRST_STAKE else 1 if turn.stake < turn.max_stake else 2
    return Position(hand, min(turn.circuit, 2), stake, int(turn.still_in > 2))  # type: ignore[arg-type]


def move(turn: Turn, choice: int) -> int:
    """The answer that a choice stands for. One who may not yet see, or raise any more, matches."""
    see = SEE if turn.may_see else turn.stake
    return (RETIRE, turn.stake, see, min(turn.stake + 1, turn.max_stake), turn.max_stake)[choice]


def headings(rules: BragRules) -> dict[str, list[str]]:
    """Each strength by its worst hand, which a player can compare with their own."""
    values = ranking_of(rules).values
    worst = (next(each for each in values if percentile_of(each) >= start) for start in _PERCENTILES)
    names = [
        value_name(values[strength]).replace("high card ", "").replace("running", "run.")
        for strength in worst
    ]
    return {"hand": ["less", *(f"{name}+" for name in names)]}


CRIB = Coarse(Position, position, ("retire", "match", "see", "raise 1", "raise all"), move, headings)
