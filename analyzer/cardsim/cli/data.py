"""The commands for your own questions: tables of deals and decisions, and saved results."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

import cardsim
from cardsim.cli.options import (
    LENGTH,
    OUTPUT,
    PLAYERS,
    RULES,
    SEATS,
    GameName,
    command,
    deliver,
    option,
    short_forms,
)

if TYPE_CHECKING:
    from cardsim.model.game import Game

WHERE = {
    "format": option("--format", "F", "table (default: the first rows), csv, json or markdown."),
    "output": option("-o --output", "FILE", "Write every row to .csv, .parquet or .json.", True),
}


def _table_of(kind: str, game: "Game[Any] | None") -> Callable[..., None]:
    def run(name: GameName, **options: Any) -> None:
        from cardsim.commands.data import tabulation
        from cardsim.results.output import DATA_SUFFIXES

        deliver(
            lambda name, **given: tabulation(kind, name, **given)(), name, suffixes=DATA_SUFFIXES, **options
        )

    length = {name: LENGTH[name] for name in ("n", "seed", "jobs")}
    return command(run, short_forms(game), PLAYERS, SEATS, RULES, length, WHERE)


deals = partial(_table_of, "deals")
decisions = partial(_table_of, "decisions")


def show(game: object) -> Callable[..., None]:
    """`cardsim show`."""

    def run(path: Annotated[str, typer.Argument(metavar="FILE.json")], **options: Any) -> None:
        deliver(lambda path, plot=None: cardsim.load(path), path, **options)

    return command(run, {"plot": option("--plot", "KIND", "comparison, or a breakdown's name.")}, OUTPUT)
