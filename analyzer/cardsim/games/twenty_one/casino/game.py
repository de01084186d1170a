"""A casino's game of the family, with its words and its parts."""

from collections.abc import Mapping
from functools import partial
from typing import Any, TypeVar

from cardsim.games.twenty_one import cautions
from cardsim.games.twenty_one.casino import report, shorthand, words
from cardsim.games.twenty_one.casino.rules import BlackjackRules
from cardsim.games.twenty_one.decisions import CASINO_DECISIONS
from cardsim.games.twenty_one.family import family_game
from cardsim.games.twenty_one.phrases import CASINO_KEYS
from cardsim.model.game import Game
from cardsim.model.parts import Words, lazy
from cardsim.model.scenario import Scenario

GameRules = TypeVar("GameRules", bound=BlackjackRules)
_FAMILY = "cardsim.games.twenty_one"


def _assumptions(scenario: Scenario) -> list[str]:
    spots = scenario.rules.spots
    if spots == 1:
        return []
    return [f"A round's profit is for all {spots} of your spots. The other figures are for one."]


def casino_game(
    name: str, rules: type[GameRules], presets: Mapping[str, Mapping[str, Any]], title: str
) -> Game[GameRules]:
    """The whole game."""
    game = family_game(name, rules, presets, CASINO_DECISIONS, title)
    game.words = Words(
        words.describe,
        words.rules_in_words,
        cautions.meaning,
        lazy(_FAMILY, "remarks:remarks"),
        cautions.cautions,
        _assumptions,
        bank="house",
        player=rules.WORDS.player,
        stake=rules.WORDS.stake,
        staked=rules.WORDS.first_staked,
        keys=CASINO_KEYS,
    )
    game.solver = game.solver._replace(solve=lazy(_FAMILY, "findings.best_play:solve"))
    game.advice = game.advice._replace(
        options={"dealer": "With --hand: the dealer's card."}, naive=("mimic", "never-bust")
    )
    game.bank = game.bank._replace(
        variations=report.variations,
        simple_strategies=("basic", "basic+insure", "mimic", "never-bust"),
        side_bets=report.insurance,
    )
    game.chart_reader = partial(lazy(_FAMILY, "charts.play:read_chart"), for_casino=True)
    game.shorthand = shorthand.read_shorthand
    game.examples = (
        f'cardsim {name} --rules "6D H17 DAS LS" --exact',
        f"cardsim {name} --strategy basic --set penetration=75% -n 1e7",
        f"cardsim solve {name} -o chart.png",
        f"cardsim solve {name} --hand 10,2 --dealer 4",
        f"cardsim report {name} -o report.html",
    )
    return game
