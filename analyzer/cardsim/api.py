"""The commands, as functions. Each option of a command is a keyword of its function."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.commands.simulate import comparison, simulation
from cardsim.engine.planning.options import setting_text
from cardsim.engine.planning.players import Joined
from cardsim.errors import CardsimError
from cardsim.inputs.files import path_of
from cardsim.inputs.values import dashed
from cardsim.model.game import GameLike
from cardsim.results.output import Output
from cardsim.results.simulation import Results

# The other commands are imported when called, so that a plain simulation starts sooner.
if TYPE_CHECKING:
    from cardsim.results.league import League

MOST_LETTERS = 80


def simulate(game: GameLike, strategy: Any = None, **options: Any) -> Results:
    """Play a game under one strategy and set of rules, or under several on the same deals.

    strategy: text such as "threshold:stick=15..19", a function, or a list of them.
    options: rules, set, players, against, seat, seats, by, observed, over, n, precision, seed, exact, show,
        trials, jobs, device, cluster, checkpoint, progress, and the game's short forms, such as stick=16.
        Pontoon has bank and role too.

    >>> f"{simulate('pontoon', stick=16, exact=True).table['house_edge'][0]:.1%}"
    '16.6%'
    """
    return simulation(game, strategy=strategy, **options)()


def compare(game: GameLike, *variants: Any, **options: Any) -> Results:
    """Play rule variants on the same deals, each against the first. The options are those of `simulate`.

    A variant is a preset, a rules file, a mapping of keys, or "key=value" applied to the first variant.
    `rules`, if given, is the first variant; so are the default rules when only one variant is named.

    >>> compare("pontoon", "british", "ties=push", stick=16, n=1000).table["label"].tolist()
    ['british', 'ties=push']
    """
    return comparison(game, *variants, **options)()


def league(game: GameLike, strategy: Any = None, **options: Any) -> "League":
    """Play every strategy against every other. A single named strategy joins the installed ones.

    >>> len(league("karnoeffel", ["greedy", "random"], n=1000).ranking)
    2
    """
    from cardsim.commands import league as leagues

    return leagues.league(game, strategy=strategy, **options)()


def solve(game: GameLike, strategy: Any = None, *, hand: str | None = None, **options: Any) -> Output:
    """Best play and its value. With `strategy`, how far that is from it. With `hand`, its moves ranked.

    In the middle of a game it takes so_far and move, and the game's own facts, such as passed or lives.

    >>> solve("pelmanism", players=1, set={"pairs": 2}).table["mean"].round(4).tolist()
    [2.6667]
    """
    from cardsim.commands.solve import solution

    return solution(game, hand, strategy=strategy, **options)()


def player(*strategies: Any, name: str = "", **parameters: Any) -> Joined:
    """One player made of functions and named strategies. A list or a range of a parameter is a sweep.

    >>> from cardsim.games.black_maria import Passing
    >>> def my_pass(passing: Passing, skip: int = 0):
    ...     return sorted(passing.hand, reverse=True)[skip : skip + 3]
    >>> mine = player(my_pass, "duck", name="mine", skip=[0, 1])
    >>> simulate("black-maria", mine, n=100).table["strategy"].tolist()
    ['mine:skip=0', 'mine:skip=1']
    """
    for each in strategies or [None]:
        if not (callable(each) or isinstance(each, str | Path | Joined)):
            raise CardsimError(
                f"A player is made of functions and names of strategies, and not {each!r:.40}."
            )
    if not isinstance(name, str) or len(name) > MOST_LETTERS:
        raise CardsimError(f"A player's name is text of up to {MOST_LETTERS} letters.")
    return Joined(strategies, name, {dashed(key): setting_text(value) for key, value in parameters.items()})


def load(path: str | Path) -> Output:
    """Results that were saved as JSON, by any release, to print, plot or export."""
    from cardsim.results.saved import read_saved

    return read_saved(path_of("path", path).expanduser())
