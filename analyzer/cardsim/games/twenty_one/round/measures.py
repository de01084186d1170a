"""What is measured of a round, and of a sitting."""

from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.standings import BUST, STANDINGS
from cardsim.model.measure import Measure
from cardsim.model.table import Table, record_parts

HOUSE_EDGE, WIN, PUSH, LOSS, WAGERED_EDGE, BY_HAND, OUTCOME = range(7)  # the measures that are always kept
AS_PUNTER, AS_BANKER, PASSES, FAIR_PRICE = range(4)  # those of a bank that passes, from `Places.bank`

# A round's kind is the standing of the punter's one hand, or one of these.
WAS_SPLIT, WAS_CHECKED, WAS_BANKING = range(STANDINGS, STANDINGS + 3)
MOST_COUNT = 6  # true counts beyond this share a row
BANKING = "As banker"
SHOOTING = "Shoot bets"
_LOWEST_NAMED = 15

Observation = tuple[int, int, int, int]  # the measure, row, value and weight


class Places(NamedTuple):
    """Where the measures of a sitting are, or 0 for those that its rules do not call for."""

    bank: int
    shoot: int
    true_count: int
    banking_row: int  # of `OUTCOME`
    shoot_row: int


def _kind_names(rules: TwentyOneRules) -> dict[int, str]:
    """The name of each kind of round that can happen, best first."""
    names = rules.hand_names()
    names |= {n: str(n) if n > _LOWEST_NAMED else f"{_LOWEST_NAMED} or less" for n in range(21, 0, -1)}
    names[BUST] = "Bust"
    if rules.most_hands > 1:
        names[WAS_SPLIT] = "Split"
    if rules.banker_checks:
        names[WAS_CHECKED] = f"{rules.WORDS.bank.capitalize()}'s {rules.WORDS.natural}"
    if rules.bank_passes:
        names[WAS_BANKING] = BANKING
    return names


def hand_rows(rules: TwentyOneRules) -> tuple[str, ...]:
    """The rows of the breakdown by hand. Every round falls in exactly one."""
    return tuple(dict.fromkeys(_kind_names(rules).values()))


@lru_cache(maxsize=256)
def row_of_kind(rules: TwentyOneRules) -> Ints:
    """The row of that breakdown for each kind of round."""
    names, rows = _kind_names(rules), hand_rows(rules)
    return np.array([rows.index(names[k]) if k in names else 0 for k in range(WAS_BANKING + 1)], np.int64)


def outcome_rows(rules: TwentyOneRules) -> tuple[str, ...]:
    """The rows of the breakdown by outcome. They count hands, and share out the whole profit."""
    rows = list(rules.payouts())
    if rules.kitty:
        rows.append(SHOOTING)
    if rules.bank_passes:
        rows.append(BANKING)
    return tuple(rows)


def observations(first_stake: int, wagered: int, profit: int, row: int) -> tuple[Observation, ...]:
    """What is recorded of a punter's round. Arrays of rounds may be given too, hence `1 *` for `int`."""
    return (
        (HOUSE_EDGE, 0, -profit, first_stake),
        (WIN, 0, 1 * (profit > 0), 1),
        (PUSH, 0, 1 * (profit == 0), 1),
        (LOSS, 0, 1 * (profit < 0), 1),
        (WAGERED_EDGE, 0, -profit, wagered),
        (BY_HAND, row, profit, 1),
    )


def record_round(table: Table, first_stake: int, wagered: int, profit: int, row: int) -> None:
    """Record all of a punter's round but its score, and the outcomes of its hands."""
    for measure, place, value, weight in observations(first_stake, wagered, profit, row):
        record_parts(table, measure, place, value, weight)


def _of_the_bank(rules: TwentyOneRules) -> list[Measure]:
    return [
        Measure("as_punter", "Profit as punter", rules.scale, signed=True),
        Measure("as_banker", "Profit as banker", rules.scale, signed=True),
        Measure("bank_passes", "Bank passes", percent=True),
        Measure("fair_price", "Fair price of the bank", rules.scale * rules.players, signed=True),
    ]


def _by_count(rules: TwentyOneRules) -> Measure:
    inner = (f"{count:+}".replace("+0", "0").replace("-", "−") for count in range(1 - MOST_COUNT, MOST_COUNT))
    rows = f"−{MOST_COUNT} or less", *inner, f"+{MOST_COUNT} or more"
    # Where the bank passes, a punter's rounds are not all the rounds, so their shares would not add up.
    return Measure(
        "by_true_count",
        f"{rules.WORDS.player.capitalize()}'s edge",
        rules.scale,
        percent=True,
        signed=True,
        rows_are="True count",
        rows=rows,
        how_often=not rules.bank_passes,
    )


@lru_cache(maxsize=256)
def measures(rules: TwentyOneRules) -> tuple[Measure, ...]:
    """Every measure under these rules."""
    scale = rules.scale
    average = Measure("", "Average result", scale, signed=True, how_often=True, units="units")
    kept = [
        Measure("house_edge", "House edge", scale, percent=True, unbounded=True),
        Measure("win", "Win", percent=True),
        Measure("push", "Push", percent=True),
        Measure("loss", "Lose", percent=True),
        Measure("edge_per_wager", "Loss per unit wagered", scale, percent=True, unbounded=True),
        replace(average, name="by_hand", rows_are="Your hand", rows=hand_rows(rules)),
        replace(average, name="outcome", rows_are="Outcome", rows=outcome_rows(rules), detail=True),
    ]
    if rules.bank_passes:
        kept += _of_the_bank(rules)
    if rules.kitty:
        kept.append(Measure("shoot_return", "Profit per unit shot", percent=True, signed=True))
    if rules.carries_cards_over:
        kept.append(_by_count(rules))
    return tuple(kept)


def places(rules: TwentyOneRules) -> Places:
    """Where a sitting records."""
    named = {measure.name: place for place, measure in enumerate(measures(rules))}
    rows = {name: row for row, name in enumerate(outcome_rows(rules))}
    firsts = (named.get(name, 0) for name in ("as_punter", "shoot_return", "by_true_count"))
    return Places._make([*firsts, rows.get(BANKING, 0), rows.get(SHOOTING, 0)])
