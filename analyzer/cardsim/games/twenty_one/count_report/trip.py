"""The part of the counter's report that is in money."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from cardsim.games.twenty_one.count_report import money as formulas
from cardsim.games.twenty_one.count_report.money import RISKS, Money
from cardsim.games.twenty_one.count_report.pricing import Price
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Estimate


class Trip(NamedTuple):
    """One ramp's figures. The first two are in money."""

    win_per_hour: Estimate
    sd_per_hour: Estimate
    trip_ruin: Estimate
    doubles_first: Estimate


class PlayedOut(NamedTuple):
    """The last two of those, from real shoes. None where that would take too long, or too large a bet."""

    trip_ruin: Estimate | None
    doubles_first: Estimate | None


def trip_of(price: Price, money: Money, bankroll: int) -> Trip:
    """By the formulas."""
    return Trip(
        price.mean.times(money.unit * money.per_hour),
        price.sd.times(money.unit * math.sqrt(money.per_hour)),
        formulas.following(price, partial(formulas.trip_ruin, bankroll=bankroll, rounds=money.rounds)),
        formulas.following(price, partial(formulas.doubles_first, bankroll=bankroll)),
    )


def units_by_risk(price: Price, money: Money, bankroll: int) -> list[dict[str, Any]]:
    """For each risk of ruin: the bankroll that this unit needs, and the unit that this bankroll allows."""
    found = []
    for risk in RISKS if price.mean.low > 0 else ():
        units = formulas.bankroll_for(risk, price.mean.mean, price.sd.mean)
        unit = bankroll * money.unit / units
        win = price.mean.mean * unit * money.per_hour
        found.append({"risk": risk, "bankroll": units * money.unit, "unit": unit, "win_per_hour": win})
    return found


def _chance(value: Estimate) -> str:
    if value.high < 0.001 or value.low > 0.999:
        return "under 0.1%" if value.high < 0.001 else "over 99.9%"
    low, mean, high = (f"{each:.1%}" for each in (value.low, value.mean, value.high))
    return mean if low == high else f"{mean} ({low} to {high})"


def blocks(
    labels: Sequence[str], prices: Sequence[Price], money: Money, bankroll: int, played: PlayedOut
) -> Iterator[Block]:
    """Every ramp by the hour, and then more of the first."""
    trips, purse = [trip_of(each, money, bankroll) for each in prices], money.text(bankroll)
    lines = [
        [
            label,
            each.win_per_hour.text(signed=True),
            money.text(each.sd_per_hour.mean / money.unit),
            *map(_chance, each[2:]),
        ]
        for label, each in zip(labels, trips, strict=True)
    ]
    checks = ["out of reach" if each is None else _chance(each) for each in played]
    lines.insert(1, ["The same, played out", "", "", *checks])
    yield Listing(
        [
            "Bets",
            "Win an hour",
            "Standard deviation",
            f"Ruin in {money.hours:,g} hours",
            "Double before ruin",
        ],
        lines,
        f"With a unit of {money.text(1)}, a bankroll of {purse}, and {money.per_hour:,g} rounds an hour",
    )
    risks = [
        [
            f"{each['risk']:.1%}",
            *(money.text(each[name] / money.unit) for name in ("bankroll", "unit", "win_per_hour")),
        ]
        for each in units_by_risk(prices[0], money, bankroll)
    ]
    if risks:
        columns = [
            "Risk of ruin",
            f"Bankroll for a unit of {money.text(1)}",
            f"Unit for {purse}",
            "Its win an hour",
        ]
        yield Listing(columns, risks, f"For a given risk, with {labels[0]}")
    else:
        yield Text(f"No unit is safe with {labels[0]}, which is not shown to win.")
    yield Text(
        f"The bankroll is {bankroll:,} units. The two chances are by formula, and then from playing out"
        " further shoes. Bets do not change as the bankroll does, and the last may be on credit.",
        aside=True,
    )
