"""The strategies that every game has, unless it has its own of the same name."""

from functools import partial
from typing import Any

from cardsim.algorithms.search import rooms, searcher
from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.charts.outline import Outline, finest
from cardsim.engine.charts.playing import player_of
from cardsim.engine.planning.players import read_player
from cardsim.errors import CardsimError
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.player import Answer
from cardsim.model.strategy import Strategy

EQUILIBRIUM, SEARCH = "equilibrium", "search"


def _games_own(game: Game[Any], decision: Decision, rules: Any) -> Answer | None:
    return read_player(game, name).answers[decision] if (name := game.solver.best(rules)) else None


def _equilibrium(game: Game[Any], decision: Decision) -> Strategy:
    def table(rules: Any) -> Floats:
        from cardsim.algorithms.solving.equilibrium import equilibrium

        return equilibrium(game, rules).tables(decision.number)

    chart = finest(decision) if decision.moves or decision.coarse else Outline(decision, None)
    return Strategy(
        player_of(chart),
        EQUILIBRIUM,
        prepare=table,
        defers=True,
        stand_in=partial(_games_own, game, decision),
        is_solved=True,
        about="Best play when the others play their best too. It is worked out when first used, and kept.",
    )


def _search(decision: Decision) -> Strategy:
    about = "Imagines deals that fit all that it knows, plays each move out on them, and takes the best."
    return Strategy(searcher(decision), SEARCH, slow=True, defers=True, rooms=rooms, about=about)


def strategies_for(game: Game[Any]) -> dict[str, list[Strategy]]:
    """By name, with one for each decision. A game that deals for itself has a solver of its own."""
    if game.sittings.program or not game.decisions:
        return {}
    own = {each.name for each in game.strategies}
    for name in {EQUILIBRIUM, SEARCH} & set(game.default_strategy.split("+")) - own:
        raise CardsimError(f"{name} is worked out from a game's default strategy, so it cannot be that.")
    found = {SEARCH: list(map(_search, game.decisions))}
    is_too_large = game.advice.thumbs is not None
    return (
        found
        if is_too_large
        else {EQUILIBRIUM: [_equilibrium(game, each) for each in game.decisions]} | found
    )
