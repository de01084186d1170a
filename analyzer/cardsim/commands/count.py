"""`cardsim count`: the card counter's report."""

from collections.abc import Callable
from typing import Any

from cardsim.commands.running import keeping_cautions
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.errors import CardsimError
from cardsim.inputs.values import dashed
from cardsim.model.game import GameLike
from cardsim.present.progress import progress_bar
from cardsim.results.counted import Counted, check_plot

OWN = (
    "system",
    "spread",
    "bankroll",
    "ramp",
    "start",
    "leave",
    "indices",
    "rounding",
    "top",
    "estimate",
    "unit",
    "per_hour",
    "hours",
)
_SHARED = ("rules", "set", "players", "removed", "n", "seed", "jobs", "device", "progress")


@keeping_cautions
def counting(game: GameLike, plot: str | None = None, **options: Any) -> Callable[[], Counted]:
    """Refuse bad input, and give the function that does the work of `count`."""
    played = find_game(game)
    if played.counting is None:
        raise CardsimError(f"{played.title} has no shoe to count. Try blackjack, spanish-21 or pontoon.")
    check_plot(plot)
    own = {name: options.pop(name, options.pop(dashed(name), None)) for name in OWN}
    given = Options.read(played, options)
    if idle := [name for name, value in options.items() if value is not None and name not in _SHARED]:
        raise CardsimError(f"cardsim count has no use for --{idle[0]}.")
    play = played.counting(played, given, own)

    def work() -> Counted:
        with progress_bar(given.progress) as update:
            return Counted(play(update))

    return work


def count(game: GameLike, system: Any = None, **options: Any) -> Counted:
    """Whether a game can be beaten by counting, and with what tags, index plays and bets.

    system: a name such as "hi-lo", "best", or ten tags joined by /. A list compares them on the same shoes.
    options: spread, bankroll, ramp, start, leave, indices, top, rounding, estimate, unit, per_hour and
    hours; and rules, set, players, removed, n, seed, jobs, device and progress, as for `simulate`.

    >>> found = count("blackjack", spread=8, indices="none", n=1e5, set={"penetration": "75%"})
    >>> found.price(ramp="1/2/4").table["label"].tolist()
    ['ramp=1/2/4']
    """
    return counting(game, system=system, **options)()
