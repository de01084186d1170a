"""From the players that users name to the punters and bankers that can be calculated."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.decisions import (
    BANK,
    INSURE,
    banking,
    is_built_in,
    keeps_to_rule,
    playing,
    staking,
)
from cardsim.games.twenty_one.round.signals import BLIND, joined
from cardsim.games.twenty_one.rules import TwentyOneRules
from cardsim.games.twenty_one.solver import caveats
from cardsim.games.twenty_one.solver.banking import FIXED_BANKER, Banker
from cardsim.games.twenty_one.solver.chances import Problem, chances_of
from cardsim.games.twenty_one.solver.exact import value_of
from cardsim.games.twenty_one.solver.punter import Punter, best_punter, follow, staking_of
from cardsim.games.twenty_one.solver.walk import Play
from cardsim.games.twenty_one.standings import VALUES
from cardsim.games.twenty_one.tabulate import tabulate_insurance, tabulate_play, tabulate_stake
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Exact, Scenario


@lru_cache(maxsize=8)
def _banker(answer: Answer, rules: TwentyOneRules) -> Banker | None:
    from cardsim.games.twenty_one.solver import equilibrium, questioning, reply

    if is_built_in(answer, "equilibrium"):
        return equilibrium.equilibrium(rules).reply.banker
    if is_built_in(answer, "best-reply") and answer.rival:
        return reply.best_reply(rules, punter_of(rules, answer.rival)).banker
    return questioning.tabulate_bank(answer, rules)


def banker_if_any(rules: TwentyOneRules, player: Player | None) -> Banker | None:
    """How a player banks, if that can be tabulated. Nobody at all stands for the fixed rule."""
    if player is None or keeps_to_rule(player):
        return FIXED_BANKER
    return _banker(banking(player), rules)


def banker_of(rules: TwentyOneRules, player: Player | None) -> Banker:
    """How a player banks."""
    if (banker := banker_if_any(rules, player)) is None:
        assert player
        raise CardsimError(
            f"The banker '{player.bank}' cannot be calculated exactly: it uses chance, memory, the cards"
            " seen, or more situations than can be listed. It can only be simulated."
        )
    return banker


def _solved(rules: TwentyOneRules, answer: Answer) -> Punter | None:
    """Asking our own solved strategies about every hand would take longer than solving, to learn the same."""
    if is_built_in(answer, "equilibrium"):
        from cardsim.games.twenty_one.solver.equilibrium import equilibrium

        return equilibrium(rules).punter
    if is_built_in(answer, "optimal"):
        return best_punter(rules, banker_if_any(rules, answer.rival) or FIXED_BANKER)
    return None


@lru_cache(maxsize=8)
def _punter(play: Answer, stake: Answer, rules: TwentyOneRules) -> Punter | None:
    if rules.max_stake > 1 and is_built_in(stake, "equilibrium") and (staker := _solved(rules, stake)):
        chances = staker.staking
    elif (stakes := tabulate_stake(stake, rules)) is not None:
        chances = staking_of(stakes)
    else:
        return None
    if solved := _solved(rules, play):
        return Punter(chances, solved.moves, solved.sight)
    if (plan := tabulate_play(play, rules)) is None or plan.by_draws:
        return None
    moves = partial(follow, plan, VALUES if rules.banker_shows else range(1))
    return Punter(chances, lambda tree, stake: moves(tree))


def punter_of(rules: TwentyOneRules, player: Player) -> Punter:
    """How a player punts."""
    punter = _punter(playing(player), staking(player), rules)
    if punter and rules.insurance:
        insures = tabulate_insurance(player.answers[INSURE], rules)
        punter = None if insures is None else replace(punter, insures=insures)
    if punter and not any(punter.staking):
        raise CardsimError(f"Strategy '{player.text}' never bets, so it has no edge to calculate.")
    if punter is None:
        raise CardsimError(
            f"Strategy '{player.text}' cannot be calculated exactly: it uses chance, memory, the cards of"
            " other hands or the order of its own, so it has no fixed table of moves. It can only be"
            " simulated."
        )
    return punter


def exact(scenario: Scenario) -> Exact:
    """What a tabulated strategy makes in a round. How other punters play changes nothing."""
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
    value = _with_shortfall(scenario, value_of(rules, punter_of(rules, scenario.player), banker))
    if is_best_on_both_sides(scenario.player):
        from cardsim.games.twenty_one.solver.equilibrium import equilibrium

        value = equilibrium(rules).bounding(value)
    if rules.spots > 1:  # the hands share one dealer, so only their averages add up
        value = replace(value, mean=rules.spots * value.mean, sd=None, breakdowns={})
    return replace(value, caveat=rules.say(value.caveat))


def is_best_on_both_sides(player: Player) -> bool:
    """Whether one side plays the equilibrium, and the other does too or replies to it."""
    if keeps_to_rule(player):
        return False
    punting = playing(player), staking(player)
    if is_built_in(banking(player), "best-reply"):
        return all(is_built_in(each, "equilibrium") for each in punting)
    is_best = all(is_built_in(each, "equilibrium") or is_built_in(each, "optimal") for each in punting)
    return is_best and is_built_in(banking(player), "equilibrium")


def _with_shortfall(scenario: Scenario, value: Exact) -> Exact:
    answer = scenario.player.answers.get(BANK)
    if not (answer and is_built_in(answer, "best-reply") and answer.rival):
        return value
    from cardsim.games.twenty_one.solver.reply import best_reply

    shortfall = best_reply(scenario.rules, punter_of(scenario.rules, answer.rival)).shortfall
    return replace(value, caveat=f"{caveats.of_a_reply(shortfall)} {value.caveat}".strip())


def play_of(problem: Problem, player: Player) -> Play | None:
    """A player's moves on a problem's own tree, if he leaves nothing to chance and tells no
    more hands apart.
    """
    punter, tree = punter_of(problem.rules, player), chances_of(problem).tree
    sight = problem.banking.sight if problem.banking else BLIND
    if joined(sight, punter.sight) != sight or (moves := punter.moves(tree, 1)).ndim > 2:
        return None
    stakes = sum(stake * cards for stake, cards in punter.staking.items())
    return Play(moves.astype(np.int64), np.rint(stakes).astype(np.int64))
