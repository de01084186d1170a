"""The strategies that every game has, unless it has its own of the same name."""

from functools import partial
from typing import Any

from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.charts.outline import Outline, finest
from cardsim.engine.charts.playing import player_of
from cardsim.engine.planning.players import read_player
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.player import Answer
from cardsim.model.strategy import Strategy

EQUILIBRIUM = "equilibrium"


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


def strategies_for(game: Game[Any]) -> dict[str, list[Strategy]]:
    """By name, with one for each decision."""
    if not game.decisions:
        return {}
    return {EQUILIBRIUM: [_equilibrium(game, each) for each in game.decisions]}
