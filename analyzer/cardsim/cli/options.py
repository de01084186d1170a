"""The options that commands share, and how a command is given them."""

import errno
import inspect
import io
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from cardsim.engine.planning.registry import GAMES
from cardsim.errors import CardsimError, notes, unknown
from cardsim.inputs.values import dashed

if TYPE_CHECKING:
    from cardsim.model.game import Game
    from cardsim.results.output import Output

Found = TypeVar("Found", bound="Output")
GameName = Annotated[
    str,
    typer.Argument(
        metavar="GAME", help=f"{', '.join(GAMES)}, or a .py file", autocompletion=lambda: list(GAMES)
    ),
]


# These leave the question as it is, so a script may override them.
_LAST_WINS = ("n", "precision", "seed", "jobs", "device", "cluster", "format", "show", "budget")
_FOR_SEVERAL = {"against": "The other seats all play it. For a mixed table use --seats, or run a league."}


def option(flag: str, metavar: str, help: str, repeats: bool = False) -> Any:
    """An option that takes text. The Python API reads it, so that both say the same of a bad value."""
    declared = typer.Option(*flag.split(), metavar=metavar, help=help, show_default=False)
    return Annotated[list[str] | None, declared, repeats]


RULES = {
    "rules": option("--rules", "R", "A preset or a TOML file; list several to compare them."),
    "set": option("--set", "KEY=VALUE", "Change one rule; takes 1..8 or a,b too. May be repeated.", True),
    "players": option("--players", "N", "Short for --set players=N."),
}
PLAYERS = {
    "strategy": option(
        "--strategy", "S", "name, name:key=value, file.py:function or chart.csv. Repeat to compare.", True
    ),
    "against": option("--against", "S", "What the other seats play."),
    "seat": option("--seat", "K", "Where you sit: 1 is on the dealer's left. Default: every seat equally."),
}
SEATS = {"seats": option("--seats", "S", "A mixed table: repeat it for each seat, from your left.", True)}
QUESTIONS = {
    "by": option("--by", "FIELD", "Break the results down by a field of a view, or by file.py:function."),
    "observed": option("--observed", "X", "Could your own average be noise? It goes with --over."),
    "over": option("--over", "N", "How many trials your own average is from."),
}
HOUSE = {
    "bank": option(
        "--bank",
        "S",
        "The banker: rule, best-reply, equilibrium, watchful, a chart or a function. Repeat to compare."
        " Default: equilibrium for best play where bankers choose, and otherwise rule.",
        True,
    ),
    "role": option("--role", "SIDE", "banker: word the results, and name the best, from the banker's side."),
}
REMOVED = {"removed": option("--removed", "CARDS", 'Cards that are out of the pack, as in "5 5 10".')}
LENGTH = {
    "n": option("-n", "N", "How many to play: 1e6, 500k, 2M."),
    "precision": option(
        "--precision", "X", "Play until the 95% interval is this narrow, as in 0.01%; -n is then a cap."
    ),
    "seed": option("--seed", "S", "Repeat a run exactly. Default: a fresh seed."),
    "jobs": option("--jobs", "N", "Threads. Default: all usable cores."),
    "device": option("--device", "D", "cpu, gpu or auto (default). The figures are the same."),
    "cluster": option("--cluster", "ADDRESS", "Play on a Dask scheduler, or on 'local'."),
}
DETAIL = {
    "show": option("--show", "N", "Tell the first N trials card by card."),
    "trials": option("--trials", "FILE", "Write each trial's result to a CSV file."),
    "checkpoint": option("--checkpoint", "FILE", "Save progress there, and go on from it."),
}
EXACT = {
    "exact": Annotated[bool | None, typer.Option("--exact", help="Calculate instead of simulating.")],
    "plot": option("--plot", "KIND", "What -o draws: sweep, comparison, convergence, or a breakdown's name."),
}
OUTPUT = {
    "format": option("--format", "F", "table (default), json, csv or markdown."),
    "output": option(
        "-o --output",
        "FILE",
        "Also write .json, .csv, .md, .html, .png, .svg or .pdf. May be repeated.",
        True,
    ),
}


def short_forms(game: "Game[Any] | None") -> dict[str, Any]:
    """A game's own options."""
    shortcuts = game.shortcuts if game else ()
    own = {
        f"{each.option.replace('-', '_')}_": option(f"--{each.option}", "X", each.help) for each in shortcuts
    }
    return own | (REMOVED if game else {}) | (HOUSE if game and game.house else {})


def _only(name: str, values: list[str]) -> str:
    """The value of an option that takes one. It is read as a list, so that none can be dropped unseen."""
    flag = "-n" if name == "n" else f"--{dashed(name).rstrip('-')}"
    distinct = list(dict.fromkeys(values))
    if len(distinct) > 1 and name in _LAST_WINS:
        notes.warning(f"{flag} is given more than once, so the last is used: {values[-1]}.")
    elif len(distinct) > 1:
        advice = _FOR_SEVERAL.get(name, "Give it once. Where a list is allowed, join it with commas.")
        raise CardsimError(
            f"{flag} is given twice, as '{distinct[0][:60]}' and '{distinct[1][:60]}'. {advice}"
        )
    return values[-1]


def command(function: Callable[..., None], *groups: Mapping[str, Any]) -> Callable[..., None]:
    """A command with these options, which reach its `**options` if they are given."""
    own = [each for each in inspect.signature(function).parameters.values() if each.kind != each.VAR_KEYWORD]
    shared = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for group in groups
        for name, annotation in group.items()
    ]

    single = [name for group in groups for name, kind in group.items() if kind.__metadata__[-1] is False]

    def call(**values: Any) -> None:
        given = {name: value for name, value in values.items() if value is not None}
        function(**given | {name: _only(name, given[name]) for name in single if name in given})

    call.__doc__ = function.__doc__
    call.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    call.__annotations__ = {each.name: each.annotation for each in [*own, *shared]}
    return call


def deliver(
    work: "Callable[..., Found]", *args: Any, suffixes: Sequence[str] = (), **options: Any
) -> "Found":
    """Check where the results are to go, do the work, then print and save them."""
    from cardsim.results.output import FORMATS, SUFFIXES, check_destination

    form = options.pop("format", "table").lower()
    paths = [Path(path) for path in options.pop("output", ())]
    if form not in FORMATS:
        raise unknown("format", form, FORMATS)
    for path in paths:
        check_destination(path, suffixes or SUFFIXES)
    check_distinct(paths, options)
    try:
        results = work(*args, **options)
    except KeyboardInterrupt as stop:
        if hasattr(stop, "results"):
            print_results(stop.results, form)
        if paths:
            notes.warning("Stopped early, so no file was written.")
        raise
    try:
        print_results(results, form)
    finally:  # results that cannot be printed can still be saved
        for path in paths:
            results.save(path, options.get("plot"))
    return results


def give_up_on_output(error: OSError) -> CardsimError:
    """Discard what is waiting to be printed, which would fail again at the exit, and word the cause."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    cause = "standard output is closed" if error.errno == errno.EBADF else error.strerror
    return CardsimError(f"Cannot write the results: {cause}.")


def print_results(results: "Output", form: str) -> None:
    """A reader that has gone away, as `head` does, is no error and must not cost the files."""
    if form != "table" and isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # as -o writes it, on Windows too
    try:
        results.show(form)
        sys.stdout.flush()
    except (BrokenPipeError, SystemExit):  # rich turns the one into the other
        give_up_on_output(BrokenPipeError())
    except OSError as error:
        raise give_up_on_output(error) from None


def check_distinct(outputs: list[Path], options: Mapping[str, Any]) -> None:
    """Refuse to write two things to one file."""
    written = [*outputs, *(Path(options[name]) for name in ("trials", "checkpoint") if name in options)]
    places = [os.path.realpath(path) for path in written]
    for path, place in zip(written, places, strict=True):
        if places.count(place) > 1:
            raise CardsimError(
                f"Cannot write {path}: this command already uses that file for something else."
            )
