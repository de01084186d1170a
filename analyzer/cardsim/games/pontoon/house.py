"""Pontoon's banker as a player: who replies to whom, and what results assume of him."""

from dataclasses import replace
from functools import cache

from cardsim.engine.planning.players import read_player
from cardsim.games.pontoon.game import GAME
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.words import nearest_preset
from cardsim.games.twenty_one.decisions import (
    BANK,
    FIXED,
    PLAY,
    STAKE,
    banking,
    is_built_in,
    keeps_to_rule,
    playing,
)
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Scenario

_WHO_CHOOSE = (
    "british",
    "family",
    "british-table",
    "shoot",
)  # the presets whose real bankers have no fixed rule


@cache
def _equilibrium() -> Player:
    return read_player(GAME, "equilibrium", "equilibrium")


def _reply_to_each_other(punter: Player, banker: Player) -> bool:
    return is_built_in(punter.answers[PLAY], "optimal") and is_built_in(banker.answers[BANK], "best-reply")


def _punting(answer: Answer, punter: Player, banker: Player) -> Answer:
    if _reply_to_each_other(punter, banker) and is_built_in(answer, "optimal"):
        return _equilibrium().answers[answer.decision]
    # One side must be known before the other can reply, so a banker who replies is prepared for as if fixed.
    is_known = not (keeps_to_rule(banker) or banker.answers[BANK].replies)
    return replace(answer, rival=banker) if is_known and answer.replies else answer


def _banking(answer: Answer, punter: Player, banker: Player) -> Answer:
    if _reply_to_each_other(punter, banker):
        return _equilibrium().answers[BANK]
    return replace(answer, rival=punter) if answer.replies else answer


def _met(player: Player, banker: Player, punter: Player) -> Player:
    """A player who punts against one, and banks against another."""
    answers = {each: _punting(player.answers[each], player, banker) for each in (PLAY, STAKE)}
    answers[BANK] = _banking(player.answers[BANK], punter, player)
    return replace(player, answers={**player.answers, **answers})


def facing(rules: PontoonRules, player: Player, others: Player) -> tuple[Player, Player]:
    """A bank that stays put is the player's own `--bank`. One that passes is each player's in turn."""
    if keeps_to_rule(player) and keeps_to_rule(others):
        return player, others
    rival = others if rules.bank_passes else player
    met = _met(player, rival, rival)
    return met, met if others is player else _met(others, player, player)


def lifelike(rules: PontoonRules) -> str:
    """The banker that players of these rules really meet, if he has no fixed rule."""
    return "equilibrium" if nearest_preset(rules) in _WHO_CHOOSE and not rules.banker_shows else ""


def fixed_rule_line(rules: PontoonRules) -> list[str]:
    """What to say of the fixed banker, where a real one chooses."""
    line = "This banker follows a fixed rule; a real one chooses. For one who thinks, add --bank equilibrium."
    return [line] if lifelike(rules) else []


def assumptions(scenario: Scenario) -> list[str]:
    """What a reader must know of the banker, and of the punter's reply to him."""
    rules, player = scenario.rules, scenario.player
    said = ["Amounts are for each punter at the table."] * (scenario.for_banker and rules.players > 1)
    if player.bank == FIXED:
        said += fixed_rule_line(rules) if not any(part.is_bank for part in player.parts) else []
    play, bank = playing(player), banking(player)
    is_solved = is_built_in(bank, "equilibrium") or is_built_in(bank, "best-reply")
    if is_built_in(bank, "equilibrium") and player.bank != "equilibrium":
        said.append("optimal and best-reply each reply to the other, so both play the equilibrium.")
    if is_solved and rules.players > 1:
        said.append(
            "Against several hands this banker weighs them all by their stakes. That is a heuristic, and not"
            " proved best."
        )
    if is_built_in(play, "optimal") and play.rival:
        from cardsim.games.twenty_one.solver.players import banker_if_any

        if (banker := banker_if_any(rules, play.rival)) is None:
            said.append(
                f"The banker '{play.rival.bank}' cannot be calculated, so optimal plays as against the"
                " fixed rule."
            )
        elif rules.players > 1 and not banker.is_blind:
            said.append("optimal is the best reply of a lone punter, which at a full table may not be best.")
    return said
