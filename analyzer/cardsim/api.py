"""The commands, as functions. Each option of a command is a keyword of its function."""

from typing import Any

from cardsim.present import commands
from cardsim.present.league import League
from cardsim.present.output import Output
from cardsim.present.results import Results


def simulate(game: str, strategy: Any = None, **options: Any) -> Results:
    """Play a game under one strategy and set of rules, or under several on the same deals.

    strategy: text such as "threshold:stick=15..19", a function, or a list of them.
    options: rules, set, players, against, seat, n, precision, seed, exact, show, trials, jobs, cluster,
        checkpoint, progress, and the game's short forms, such as stick=16.
    """
    return commands.simulation(game, strategy=strategy, **options)()


def compare(game: str, *variants: Any, **options: Any) -> Results:
    """Play rule variants on the same deals, each against the first. The options are those of `simulate`.

    A variant is a preset, a rules file, a mapping of keys, or "key=value" applied to the first variant.
    `rules`, if given, is the first variant; so are the default rules when only one variant is named.
    """
    return commands.comparison(game, *variants, **options)()


def league(game: str, strategy: Any = None, **options: Any) -> League:
    """Play every strategy against every other. A single named strategy joins the installed ones."""
    return commands.league(game, strategy=strategy, **options)()


def solve(game: str, strategy: Any = None, *, hand: str | None = None, **options: Any) -> Output:
    """Best play and its value. With `strategy`, how far that is from it. With `hand`, its moves ranked."""
    return commands.solution(game, hand, strategy=strategy, **options)()
