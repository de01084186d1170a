"""`cardsim report`."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import cardsim
from cardsim.cli.options import (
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
    from cardsim.results.output import Output

EVENING = {
    "bankroll": option("--bankroll", "UNITS", "What you bring to an evening against a bank. Default: 50."),
    "rounds": option("--rounds", "N", "How many rounds that evening lasts. Default: 200."),
    "only": option("--only", "SECTION", "Write just one section, such as edge or evening."),
}


def report(game: "Game[Any] | None") -> Callable[..., None]:
    """With `-o`, the terminal is shown only the answer."""

    def abridged(name: str, **options: Any) -> "Output":
        return cardsim.report(name, **options).abridged()

    def run(name: GameName, **options: Any) -> None:
        deliver(abridged if options.get("output") else cardsim.report, name, **options)

    return command(run, short_forms(game), PLAYERS, RULES, LENGTH, EVENING, OUTPUT)
