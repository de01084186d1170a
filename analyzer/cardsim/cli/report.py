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
    "plot": option("--plot", "KIND", "Make -o one picture: crib, or a section's plot, such as evening."),
}


def report(game: "Game[Any] | None") -> Callable[..., None]:
    """With `-o`, the terminal is shown only the answer."""

    def run(name: GameName, **options: Any) -> None:
        def make(name: str, plot: str | None = None, **own: Any) -> "Output":
            from cardsim.commands.report import check_plot
            from cardsim.engine.planning.registry import find_game

            check_plot(find_game(name), plot, own.get("only"))
            made = cardsim.report(name, **own)
            return made.abridged() if options.get("output") else made

        deliver(make, name, **options)

    return command(run, short_forms(game), PLAYERS, RULES, LENGTH, EVENING, OUTPUT)
