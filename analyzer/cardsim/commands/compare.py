"""`cardsim compare`: rule variants on the same deals."""

import re
from collections.abc import Callable
from typing import Any

from cardsim.commands.simulate import simulation
from cardsim.engine.planning.registry import find_game
from cardsim.errors import CardsimError
from cardsim.model.game import GameLike
from cardsim.results.simulation import Results


def comparison(game: GameLike, *variants: Any, **options: Any) -> Callable[[], Results]:
    """`cardsim compare`."""
    if not variants:
        raise CardsimError("Name the variants to compare: presets, rules files or key=value.")
    first = options.pop("rules", None)
    if first is None and len(variants) == 1 and not re.search(r"\d\.\.\d|,[^=]*$", str(variants[0])):
        first = next(iter(find_game(game).presets))
    return simulation(game, rules=[*([] if first is None else [first]), *variants], **options)
