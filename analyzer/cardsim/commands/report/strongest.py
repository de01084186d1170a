"""The strongest play that a report can afford, since weaker play may give another verdict."""

from dataclasses import replace
from typing import Any

import numpy as np

from cardsim.algorithms.advising.worlds import can_imagine
from cardsim.algorithms.solving.equilibrium import TooLargeError, equilibrium, is_small
from cardsim.algorithms.solving.tree import MOST_PLAYS
from cardsim.algorithms.strategies import EQUILIBRIUM, SEARCH
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.study import seated
from cardsim.engine.playing.exact import deals_in
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.runner import averages
from cardsim.model.estimate import Estimate
from cardsim.model.game import Game
from cardsim.model.player import Player
from cardsim.model.scenario import Scenario

SEARCHING = f"{SEARCH}:playouts=100"
SEARCHED_MOVES = 10_000  # in one study, which then takes about ten seconds
FEWEST_SEARCHED = 20  # deals
TRIED = 20_000  # deals, in which the default is set against a learnt equilibrium
FEW_VIEWS = 5000  # an equilibrium with no more is learnt again for each change of rule
NOT_JUDGED = (
    "Not judged: only random play could be had, which is no basis for a verdict. Write a strategy, and name"
    " it with --against."
)


def is_careless(scenario: Scenario, player: Player) -> bool:
    """Whether a player answers any decision at random."""
    return any(player.answers[each].strategy.name == "random" for each in scenario.game.asked(scenario.rules))


def _is_sound(usual: Scenario) -> bool:
    """Whether there is an equilibrium that the default does not beat, as it may with a poor coarse view."""
    try:
        if equilibrium(usual.game, usual.rules).is_calculated:
            return True
    except TooLargeError:
        return False
    best, deals = read_player(usual.game, EQUILIBRIUM), TRIED // (100 if Match(usual).is_slow else 1)
    theirs, own = (
        averages(replace(usual, player=each, against=best), -1, 0, deals) for each in (usual.player, best)
    )
    return Estimate.of_samples(usual.merit(1) * (theirs - own)).low <= 0


def strongest(game: Game[Any], rules: Any, may_learn: bool = True) -> str:
    """The equilibrium; or else the game's default; or, where that is random, a search."""
    if game.is_ours or not game.asked(rules):
        return game.advice.strategy(rules) or game.default_strategy
    player = read_player(game, game.default_strategy)
    usual = seated(game, rules, player, player, None)
    if _is_sound(usual) if may_learn else is_small(game, rules):
        return EQUILIBRIUM
    may_search = (
        is_careless(usual, player) and not (game.banked or game.cut(rules)) and can_imagine(Match(usual))
    )
    return SEARCHING if may_search else game.default_strategy


def is_proved_best(scenario: Scenario) -> bool:
    """Whether a lone player at a user's game plays an equilibrium that was calculated from every deal."""
    game, rules = scenario.game, scenario.rules
    if game.is_ours or game.seats(rules) > 1 or game.cut(rules) or scenario.player.text != EQUILIBRIUM:
        return False
    return equilibrium(game, rules).is_calculated


def is_quickly_learnt(scenario: Scenario) -> bool:
    """Whether a report's table plays an equilibrium that it can afford to find for other rules too."""
    if scenario.against.text != EQUILIBRIUM:
        return False
    if is_proved_best(scenario) and deals_in(scenario) > MOST_PLAYS:
        return False
    return len(equilibrium(scenario.game, scenario.rules).plan.lines) <= FEW_VIEWS


def searches(scenario: Scenario) -> bool:
    """Whether any seat plays the general search."""
    return scenario.without_search() != scenario


def affordable(scenario: Scenario) -> int:
    """How many deals a table that searches can play, from every seat."""
    tally = Match(scenario.without_search()).play(0, np.arange(FEWEST_SEARCHED))
    return max(SEARCHED_MOVES * FEWEST_SEARCHED // max(tally.asked, 1), FEWEST_SEARCHED)
