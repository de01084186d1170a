"""The commands that play or solve a game, and those that list what there is."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated, Any

import typer

import cardsim
from cardsim.cli import BAD_INPUT
from cardsim.cli.options import (
    DETAIL,
    EXACT,
    LENGTH,
    OUTPUT,
    PLAYERS,
    QUESTIONS,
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

Command = Callable[..., None]
Variants = Annotated[
    list[str], typer.Argument(metavar="VARIANT...", help="Presets, rules files, or key=value.")
]

MID_GAME = {
    "so_far": option(
        "--so-far", "MOVES", "The cards played or bets made so far. --hand is what you hold now."
    ),
    "move": option("--move", "M", "Value this move of yours too."),
    "deal": option("--deal", "N", "With --seed: a deal of a game of 'cardsim play'."),
    "my_moves": option("--my-moves", "MOVES", "Your moves in that deal so far, with commas between them."),
}


def play(game: "Game[Any]") -> Command:
    """`cardsim GAME`."""

    def run(**options: Any) -> None:
        deliver(cardsim.simulate, game, **options)

    return command(run, short_forms(game), PLAYERS, SEATS, RULES, LENGTH, QUESTIONS, EXACT, DETAIL, OUTPUT)


def compare(game: "Game[Any] | None") -> Command:
    """`cardsim compare`."""

    def run(name: GameName, variants: Variants, **options: Any) -> None:
        deliver(cardsim.compare, name, *variants, **options)

    return command(
        run, short_forms(game), PLAYERS, RULES, LENGTH, {"by": QUESTIONS["by"]}, EXACT, DETAIL, OUTPUT
    )


def league(game: "Game[Any] | None") -> Command:
    """`cardsim league`."""

    def run(name: GameName, **options: Any) -> None:
        deliver(cardsim.league, name, **options)

    return command(run, short_forms(game), PLAYERS, RULES, LENGTH, DETAIL, OUTPUT)


def solve(game: "Game[Any] | None") -> Command:
    """`cardsim solve`."""

    def run(name: GameName, **options: Any) -> None:
        deliver(cardsim.solve, name, **options)

    own = {"hand": option("--hand", "CARDS", 'Rank the first moves of this hand, as in "QS AS 4D".')}
    facts = {**game.advice.options, **game.advice.all_facts} if game else {}
    own |= {name.replace("-", "_"): option(f"--{name}", "X", text) for name, text in facts.items()}
    return command(run, own, MID_GAME, short_forms(game), PLAYERS, SEATS, RULES, LENGTH, OUTPUT)


def check(game: "Game[Any] | None") -> Command:
    """`cardsim check`."""

    def run(name: GameName, **options: Any) -> None:
        if not deliver(cardsim.check, name, **options).passed:
            raise typer.Exit(BAD_INPUT)

    return command(run, RULES, {name: LENGTH[name] for name in ("n", "seed")}, OUTPUT)


def rules(game: "Game[Any] | None") -> Command:
    """`cardsim rules`."""

    def run(name: Annotated[str | None, typer.Argument(metavar="[GAME]")] = None, **options: Any) -> None:
        from cardsim.commands import catalogue

        deliver(catalogue.rules_of, name, **options) if name else deliver(catalogue.games, **options)

    return command(run, RULES if game else {}, OUTPUT)


def strategies(game: "Game[Any] | None") -> Command:
    """`cardsim strategies`."""

    def run(name: GameName, **options: Any) -> None:
        from cardsim.commands import catalogue

        deliver(catalogue.strategies_of, name, **options)

    return command(run, OUTPUT)
