"""What is measured of a round, and of a sitting."""

from functools import lru_cache

import numpy as np

from cardsim.core.rng import Ints
from cardsim.core.tally import Measure
from cardsim.games.pontoon.hands import BUST, PONTOON, STANDINGS, TRICK
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.settlement import payouts

# The places of the measures. Those after OUTCOME are kept only in sittings.
HOUSE_EDGE, WIN, PUSH, LOSS, WAGERED_EDGE, BY_HAND, OUTCOME = range(7)

# A round's kind is the standing of the punter's one hand, or one of these.
WAS_SPLIT, WAS_CHECKED = STANDINGS, STANDINGS + 1
_LOWEST_NAMED = 15


def _kind_names(rules: PontoonRules) -> dict[int, str]:
    """The name of each kind of round that can happen, best first."""
    names = {PONTOON: "Pontoon"}
    if rules.trick_cards != "none":
        names[TRICK] = {5: "Five", 6: "Six", 7: "Seven"}[rules.trick_cards] + "-card trick"
    names |= {n: str(n) if n > _LOWEST_NAMED else f"{_LOWEST_NAMED} or less" for n in range(21, 0, -1)}
    names[BUST] = "Bust"
    if rules.most_hands > 1:
        names[WAS_SPLIT] = "Split"
    if rules.banker_checks:
        names[WAS_CHECKED] = "Banker's pontoon"
    return names


def hand_rows(rules: PontoonRules) -> tuple[str, ...]:
    """The rows of the breakdown by hand. Every round falls in exactly one."""
    return tuple(dict.fromkeys(_kind_names(rules).values()))


@lru_cache(maxsize=256)
def row_of_kind(rules: PontoonRules) -> Ints:
    """The row of that breakdown for each kind of round."""
    names, rows = _kind_names(rules), hand_rows(rules)
    return np.array([rows.index(names[k]) if k in names else 0 for k in range(WAS_CHECKED + 1)], np.int64)


def result(rules: PontoonRules) -> Measure:
    """The profit of a round, in units."""
    return Measure("profit", "Profit per round", rules.scale, signed=True)


def measures(rules: PontoonRules) -> tuple[Measure, ...]:
    """Every measure under these rules."""
    scale = rules.scale
    return (
        Measure("house_edge", "House edge", scale, percent=True),
        Measure("win", "Win", percent=True),
        Measure("push", "Push", percent=True),
        Measure("loss", "Lose", percent=True),
        Measure("edge_per_wager", "Loss per unit wagered", scale, percent=True),
        Measure(
            "by_hand",
            "Average result",
            scale,
            signed=True,
            rows_are="Your hand",
            rows=hand_rows(rules),
            how_often=True,
        ),
        Measure(
            "outcome",
            "Average result",
            scale,
            signed=True,
            rows_are="Outcome",
            rows=tuple(payouts(rules)),
            how_often=True,
        ),
    )
