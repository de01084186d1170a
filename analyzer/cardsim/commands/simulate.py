"""`cardsim GAME`: one strategy and set of rules, or several on the same deals."""

from collections.abc import Callable
from typing import Any

from cardsim.commands.running import carry_out
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.model.game import GameLike
from cardsim.results.pictures import check_plot
from cardsim.results.simulation import Results


def simulation(game: GameLike, plot: str | None = None, **options: Any) -> Callable[[], Results]:
    """`cardsim GAME`."""
    played = find_game(game)
    given = Options.read(played, options)
    study = plan(read_scenarios(played, given), given)
    check_plot(study, plot, given.exact)
    return lambda: carry_out(study, given, Results)
