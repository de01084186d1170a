"""`--exact`: what a tabulated strategy makes in a round."""

from dataclasses import replace

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.decisions import (
    BANK,
    is_built_in,
)
from cardsim.games.twenty_one.findings import caveats
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver import equilibrium
from cardsim.games.twenty_one.solver.exact import value_of
from cardsim.games.twenty_one.solver.players import banker_of, is_best_on_both_sides, punter_of
from cardsim.games.twenty_one.solver.reply import best_reply
from cardsim.model.scenario import Exact, Scenario


def _about_the_reply(scenario: Scenario) -> str:
    answer = scenario.player.answers.get(BANK)
    if not (answer and is_built_in(answer, "best-reply") and answer.rival):
        return ""
    return caveats.of_a_reply(best_reply(scenario.rules, punter_of(scenario.rules, answer.rival)).shortfall)


def exact(scenario: Scenario) -> Exact:
    """How other punters play changes nothing."""
    rules: TwentyOneRules = scenario.rules
    if rules.in_sittings:
        raise CardsimError(
            f"{scenario.game.title} can be calculated only where every round starts afresh: {rules.AFRESH}."
            " Leave out --exact to simulate these rules."
        )
    banker = banker_of(rules, scenario.player)
    if rules.players > 1 and not banker.is_blind:
        raise CardsimError(
            "A banker who watches the hands can be calculated only against one punter. Leave out --exact to"
            " simulate the whole table, or use --bank rule for one who keeps to a fixed rule."
        )
    found = value_of(rules, punter_of(rules, scenario.player), banker)
    value = caveats.stated(rules, found, first=_about_the_reply(scenario))
    if is_best_on_both_sides(scenario.player):
        value = caveats.bounded(value, equilibrium.equilibrium(rules))
    if rules.spots > 1:  # the hands share one dealer, so only their averages add up
        value = replace(value, mean=rules.spots * value.mean, sd=None, breakdowns={})
    return value
