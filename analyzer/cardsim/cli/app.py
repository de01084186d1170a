"""The `cardsim` command: which command was asked for, and how it ends."""

import errno
import logging
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, NamedTuple

import typer
from typer.core import TyperGroup

from cardsim.cli import BAD_INPUT, INTERRUPTED
from cardsim.cli.options import give_up_on_output
from cardsim.engine.planning.registry import find_game, game_name, is_file, names_a_game, summaries
from cardsim.errors import CardsimError, notes, unknown, without_controls
from cardsim.inputs.workspace import one_command
from cardsim.version import __version__


class Entry(NamedTuple):
    """A command. The function of its name in `module` declares it, given the game if one is named."""

    module: str
    summary: str
    example: str


COMMANDS = {
    "compare": Entry(
        "studies",
        "Play rule variants on the same deals, each against the first.",
        "pontoon british ties=push family --stick 16",
    ),
    "league": Entry("studies", "Play every strategy against every other.", "black-maria -o league.png"),
    "solve": Entry(
        "studies", "Work out best play and its value, or what to do with one hand.", "pontoon --rules casino"
    ),
    "play": Entry("play", "Take a seat against the computer, with a coach.", "hearts --against search"),
    "tune": Entry("tune", "Find the best parameters of a strategy.", "chase-the-face --strategy threshold"),
    "report": Entry("report", "Write the house-edge report.", "pontoon --rules casino -o casino.html"),
    "count": Entry(
        "count", "Say whether counting cards beats a game, and how.", "blackjack --system hi-lo --spread 12"
    ),
    "deals": Entry(
        "data", "Give a row for each deal, for pandas or a spreadsheet.", "brag -n 1e5 -o deals.csv"
    ),
    "decisions": Entry("data", "Give a row for each decision.", "black-maria -o decisions.parquet"),
    "show": Entry("data", "Print, plot or export saved results.", "results.json -o plot.png"),
    "run": Entry("run", "Play studies written in TOML.", "experiments/*.toml -o reports"),
    "check": Entry(
        "studies", "Check that a game is repeatable, legal and leaks no hidden card.", "higher.py"
    ),
    "rules": Entry("studies", "List the games, or a game's rules, keys and presets.", "pontoon"),
    "strategies": Entry("studies", "List a game's strategies and their parameters.", "brag"),
}
GROUPS = {
    "Compare and improve": ("compare", "league", "tune"),
    "Play well": ("solve", "play", "count"),
    "Data and pages": ("deals", "decisions", "report", "run", "show"),
    "Look up": ("rules", "strategies", "check"),
}
_TAKE_FILES = ("run", "show")  # and no game
EXAMPLES = (
    "cardsim pontoon --stick 16 -n 1e6",
    "cardsim pontoon --stick 15..19 -o stick.png",
    "cardsim play hearts",
    "cardsim my_game.py",
    "cardsim pontoon --help",
)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"cardsim {__version__}", flush=True)
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate, compare and solve strategies for card games."""


def _examples(commands: Sequence[str]) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  {without_controls(each)}" for each in commands)


def _is_installed(word: str) -> bool:
    return names_a_game(word) and not is_file(word)


class _Grouped(TyperGroup):
    """Lists the games, and then the commands by what they are for."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        lines = {name: entry.summary for name, entry in COMMANDS.items()} | summaries()
        for heading, names in {"Games: cardsim GAME simulates one": summaries(), **GROUPS}.items():
            with formatter.section(heading):
                formatter.write_dl([(f"{name:<15}", lines[name]) for name in names])


def _build(words: Sequence[str]) -> typer.Typer:
    """Only the command that is asked for gets its options, and only its game is loaded."""
    app = typer.Typer(
        cls=_Grouped,
        callback=_root,
        epilog=_examples(EXAMPLES),
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    asked = words[0] if words else ""
    named = next(filter(names_a_game, words[:2]), None) or next(filter(_is_installed, words), None)
    game = find_game(named) if named and asked not in _TAKE_FILES else None
    unlisted = (
        {asked: summaries().get(game.name) or without_controls(game.about)} if game and asked == named else {}
    )
    for name, summary in (summaries() | unlisted).items():
        if game and name == asked:
            play = import_module("cardsim.cli.studies").play(game)
            app.command(name, help=summary, epilog=_examples(game.examples) if game.examples else None)(play)
        else:
            app.command(name, short_help=summary)(lambda: None)
    for name, entry in COMMANDS.items():
        declare = getattr(import_module(f"cardsim.cli.{entry.module}"), name) if name == asked else None
        epilog = _examples([f"cardsim {name} {entry.example}"])
        app.command(name, help=entry.summary, short_help=entry.summary, epilog=epilog)(
            declare(game) if declare else lambda: None
        )
    return app


def _spelt_right(words: list[str]) -> list[str]:
    """A wrong command or game is the first thing to say: the options that follow depend on them."""
    first, second = [*words, "-", "-"][:2]
    if first.startswith("-"):
        return words or ["--help"]
    if first in COMMANDS:
        return (
            words
            if first in _TAKE_FILES or second.startswith("-")
            else [first, game_name(second), *words[2:]]
        )
    if not names_a_game(first):
        raise unknown("game or command", first, [*summaries(), *COMMANDS])
    return [game_name(first), *words[1:]]


@one_command()
def run(words: Sequence[str]) -> int:
    """Carry out a command line, and give its exit status."""
    handler, level = logging.StreamHandler(sys.stderr), notes.level
    notes.addHandler(handler)
    notes.setLevel(logging.INFO)
    try:
        if "_CARDSIM_COMPLETE" in os.environ:  # the shell passes the words so far in the environment
            typed = os.environ.get("COMP_WORDS") or os.environ.get("_TYPER_COMPLETE_ARGS", "")
            return int(_build(typed.split()[1:])(prog_name="cardsim") or 0)
        words = _spelt_right(list(words))
        return int(_build(words)(words, "cardsim", standalone_mode=False) or 0)
    except (CardsimError, typer.TyperException) as error:
        message = error.format_message() if isinstance(error, typer.TyperException) else error
        print(without_controls(f"Error: {message}"), file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        if error.errno != errno.EBADF:
            raise
        print(f"Error: {give_up_on_output(error)}", file=sys.stderr)  # help or the version had nowhere to go
        return BAD_INPUT
    except (KeyboardInterrupt, typer.Abort):
        return INTERRUPTED
    finally:
        notes.removeHandler(handler)
        notes.setLevel(level)
