"""The solver's figures and moves, in words."""

from dataclasses import replace
from typing import Any

from cardsim.games.twenty_one.round.bags import how_many
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.views import BUY, BUY_MAX, SPLIT, STICK, SURRENDER, TWIST
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.scenario import Solution

_NAMES = {
    STICK: "stick",
    TWIST: "twist",
    BUY: "buy",
    BUY_MAX: "buy for 2",
    SPLIT: "split",
    SURRENDER: "surrender",
}


def move_name(move: int) -> str:
    """A plain 'buy' costs one first stake."""
    return _NAMES[move]


def signed(value: float, places: int = 4) -> str:
    """With its sign, unless it rounds to 0."""
    text = f"{value:+.{places}f}"
    return text if round(value, places) else text[1:]


def percent(share: float, places: int = 4) -> str:
    """A share that is not negative. One too small to show is not called 0."""
    least = 10.0**-places
    if abs(share) < 1e-13:
        return "0%"
    return f"{100 * share:.{places}f}%" if 100 * share >= least / 2 else f"under {least:.{places}f}%"


def cards_name(bag: int) -> str:
    """Such as '10,2' or 'A,4,3'."""
    return ",".join(
        "A" if value == 1 else str(value)
        for value in (1, *range(10, 1, -1))
        for _ in range(how_many(bag, value))
    )


def said(rules: TwentyOneRules, solution: Solution, *kept: str) -> Solution:
    """A solution in a game's own words."""

    def say(text: str) -> str:
        return rules.say(text, *kept)

    def block(each: Block) -> Block:
        if isinstance(each, Listing):
            return Listing(
                list(map(say, each.columns)), [list(map(say, row)) for row in each.rows], say(each.title)
            )
        return replace(each, text=say(each.text)) if isinstance(each, Text) else each

    def data(value: Any) -> Any:
        if isinstance(value, dict):
            return {key if "_" in key else say(key): data(each) for key, each in value.items()}
        return (
            [data(each) for each in value]
            if isinstance(value, list)
            else say(value)
            if isinstance(value, str)
            else value
        )

    values = {
        say(label): replace(value, caveat=say(value.caveat)) for label, value in solution.values.items()
    }
    fields = {say(label): each for label, each in solution.fields.items()}
    return replace(
        solution,
        blocks=list(map(block, solution.blocks)),
        values=values,
        details=data(dict(solution.details)),
        fields=fields,
    )
