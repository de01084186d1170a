"""`cardsim league`: every strategy against every other."""

from collections.abc import Callable
from typing import Any

from cardsim.commands.running import carry_out, keeping_cautions
from cardsim.engine.league import plan_league
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.errors import CardsimError
from cardsim.model.game import GameLike
from cardsim.results.league import League


@keeping_cautions
def league(game: GameLike, **options: Any) -> Callable[[], League]:
    """`cardsim league`."""
    played = find_game(game)
    given = Options.read(played, options)
    if given.exact:
        raise CardsimError("A league is simulated. For exact values, repeat --strategy and add --exact.")
    study = plan_league(played, given)
    return lambda: carry_out(study, given, League)
