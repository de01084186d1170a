"""`cardsim count`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cardsim
from cardsim.cli.options import LENGTH, OUTPUT, REMOVED, RULES, GameName, command, deliver, option

if TYPE_CHECKING:
    from cardsim.model.game import Game

COUNTER = {
    "system": option(
        "--system", "S", "hi-lo, ko, hi-opt-2, omega-2, zen, halves, best, or tags. Repeat to compare.", True
    ),
    "spread": option(
        "--spread", "N", "Find the best ramp from 1 to this bet. Default: 12. May be repeated.", True
    ),
    "bankroll": option("--bankroll", "UNITS", "For Kelly bets and the risk of ruin. Default: 100 top bets."),
    "ramp": option(
        "--ramp", "BETS", "Price these bets, one for each count, as in 1/3/5/8. May be repeated.", True
    ),
    "start": option("--start", "COUNT", "With --ramp: the count of its first bet. Default: 1."),
    "leave": option("--leave", "COUNT", "With --ramp: sit out at this count or below."),
    "indices": option("--indices", "FILE", "best (default), none, a set such as illustrious-18, or a file."),
    "top": option("--top", "N", "Make only the best N index plays."),
    "estimate": option(
        "--estimate", "HOW", "Of the decks left: exact (default), or to the nearest half or whole."
    ),
    "unit": option("--unit", "MONEY", "What a unit is worth. It adds the win an hour, and a trip's chances."),
    "per_hour": option("--per-hour", "N", "Rounds in an hour. Default: 100."),
    "hours": option("--hours", "N", "The length of a trip. Default: 20."),
    "rounding": option("--rounding", "HOW", "Of the true count: floor (default), truncate or nearest."),
    "plot": option(
        "--plot", "KIND", "What -o draws: edge, or card. Without it, a .pdf has the card and then the report."
    ),
}


def count(game: "Game[Any] | None") -> Callable[..., None]:
    """The command."""

    def run(name: GameName, **options: Any) -> None:
        deliver(cardsim.count, name, **options)

    return command(
        run, COUNTER, RULES, REMOVED, {name: LENGTH[name] for name in ("n", "seed", "jobs", "device")}, OUTPUT
    )
