"""`cardsim tune`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cardsim
from cardsim.cli.options import (
    EXACT,
    LENGTH,
    OUTPUT,
    PLAYERS,
    RULES,
    GameName,
    command,
    deliver,
    option,
    short_forms,
)

if TYPE_CHECKING:
    from cardsim.model.game import Game

SEARCH = {
    "strategy": option(
        "--strategy", "S", "What to tune. name:key=1..9 searches only that key; name:key=5 holds it.", True
    ),
    "start": option("--start", "KEY=VALUE,...", "Begin from these values, and not from the defaults."),
    "budget": option("--budget", "N", "How many the search may play, over all candidates. Default: 20 × -n."),
    "n": option("-n", "N", "How many to play when scoring the winner: 1e6, 500k, 2M."),
    "exact": EXACT["exact"],
}


def tune(game: "Game[Any] | None") -> Callable[..., None]:
    """The command, with this game's short forms."""

    def run(name: GameName, **options: Any) -> None:
        deliver(cardsim.tune, name, **options)

    return command(run, short_forms(game), PLAYERS | RULES | LENGTH | SEARCH, OUTPUT)
