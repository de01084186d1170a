"""`cardsim play`."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import cardsim
from cardsim.cli.options import (
    HOUSE,
    LENGTH,
    OUTPUT,
    PLAYERS,
    REMOVED,
    RULES,
    SEATS,
    GameName,
    command,
    deliver,
    option,
)

if TYPE_CHECKING:
    from cardsim.model.game import Game

OWN = {
    "coach": option("--coach", "on|off", "off keeps what the coach has to say for the end."),
    "drill": Annotated[
        bool | None, typer.Option("--drill", help="Deal the dearest hands. From a shoe, ask for the count.")
    ],
    "n": option("-n", "N", "How many to play. Default: until you quit."),
    "seed": LENGTH["seed"],
}
_ROLE = option("--role", "SIDE", "banker: take the bank yourself.")


def play(game: "Game[Any] | None") -> Callable[..., None]:
    """The command."""

    def run(name: GameName, **options: Any) -> None:
        is_data = options.get("format", "table").lower() != "table"  # then standard output has nothing else
        deliver(cardsim.play, name, file=sys.stderr if is_data else sys.stdout, **options)

    table = {name: PLAYERS[name] for name in ("against", "seat")} | SEATS
    house = {"bank": HOUSE["bank"], "role": _ROLE} if game and game.house else {}
    return command(run, OWN, table, house, RULES, REMOVED, OUTPUT)
