"""Pontoon's banker as a player: who replies to whom, and what results assume of him."""

from dataclasses import replace
from functools import cache

from cardsim.engine.planning.banks import MOST_SOLVED
from cardsim.engine.planning.players import assemble, read_parts, read_player
from cardsim.games.pontoon.game import GAME
from cardsim.games.pontoon.rules import PontoonRules
from cardsim.games.pontoon.words import bankers_rule, nearest_preset
from cardsim.games.twenty_one import cautions as family
from cardsim.games.twenty_one.decisions import (
    BANK,
    FIXED,
    PLAY,
    PUT_UP,
    STAKE,
    banking,
    is_built_in,
    keeps_to_rule,
    playing,
)
from cardsim.model.estimate import Estimate, Row
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Scenario

QUICK = "watchful"
RULE_KEYS = frozenset({"banker-sticks", "banker-twists-soft"})
_WHO_CHOOSE = ("british", "family", "british-table", "shoot")  # the presets whose bankers have no fixed rule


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


def _with_the_usual_kitty(player: Player) -> Player:
    """The others copy your play but not your kitty: that would reward you as a punter, and hide its cost."""
    parts = [part for part in player.parts if set(part.strategies) != {PUT_UP}]
    if len(parts) == len(player.parts):
        return player
    is_unnamed = all(part.is_bank for part in parts)
    return assemble(GAME, [*(read_parts(GAME, GAME.default_strategy) if is_unnamed else ()), *parts])


def facing(rules: PontoonRules, player: Player, others: Player) -> tuple[Player, Player]:
    """A bank that stays put is the player's own `--bank`. One that passes is each player's in turn."""
    if others is player and PUT_UP.when(rules):
        others = _with_the_usual_kitty(player)
    if keeps_to_rule(player) and keeps_to_rule(others):
        return player, others
    rival = others if rules.bank_passes else player
    met = _met(player, rival, rival)
    return met, met if others is player else _met(others, player, player)


def lifelike(rules: PontoonRules) -> str:
    """The banker that players of these rules really meet, if he has no fixed rule."""
    if nearest_preset(rules) not in _WHO_CHOOSE:
        return ""
    return QUICK if rules.banker_shows else "equilibrium"


def fixed_banker(rules: PontoonRules) -> str:
    """Such as 'a banker who sticks on 17'."""
    return f"a banker who {bankers_rule(rules)}"


def named(scenario: Scenario) -> str:
    """The banker of a scenario, where it matters which he is."""
    bank = scenario.player.bank
    if bank == FIXED:
        return fixed_banker(scenario.rules) if lifelike(scenario.rules) else ""
    thinkers = {"equilibrium": "a banker who thinks", QUICK: f"the {QUICK} banker"}
    return thinkers.get(bank, f"the banker {bank}")


def fixed_rule_line(rules: PontoonRules) -> list[str]:
    """What to say of the fixed banker, where a real one chooses."""
    bank = lifelike(rules)
    line = f"This banker follows a fixed rule; a real one chooses. For one who thinks, add --bank {bank}."
    return [line] if bank else []


def stand_in_line(rules: PontoonRules) -> str:
    """Why the quick banker was seated, where the user named none."""
    line = f"The banker plays {QUICK}, by rules of thumb, and the best banker would take more."
    if rules.banker_shows:
        return f"{line} The equilibrium is not solved where his card shows."
    return (
        f"{line} The equilibrium is used for up to {MOST_SOLVED} sets of rules, if his card is hidden in all."
        " For more, add --bank equilibrium: each takes up to a minute."
    )


def bounds(scenario: Scenario) -> tuple[float, float] | None:
    """What the profit is proved to lie between, where one punter and the banker both play their best."""
    rules = scenario.rules
    if keeps_to_rule(scenario.player) or rules.players > 1 or rules.in_sittings:
        return None
    from cardsim.games.twenty_one.solver.equilibrium import equilibrium
    from cardsim.games.twenty_one.solver.players import is_best_on_both_sides

    if not is_best_on_both_sides(scenario.player):
        return None
    found = equilibrium(rules)
    return found.low, found.high


def cautions(scenario: Scenario, row: Row) -> list[str]:
    """Those of the family, and that a long run can be more precise than the equilibrium which it plays."""
    said = family.cautions(scenario, row)
    if (proved := bounds(scenario)) and 0 < row.result.margin < proved[1] - proved[0]:
        known = Estimate(row.result.mean, proved=proved).range_text(signed=True)
        said.append(
            "This interval is for one pair of strategies, which only come near the equilibrium. Its profit"
            f" per round is proved only to be {known}."
        )
    return said


def assumptions(scenario: Scenario) -> list[str]:
    """What a reader must know of the banker, and of the punter's reply to him."""
    rules, player = scenario.rules, scenario.player
    said = []
    if scenario.for_banker and rules.players > 1:
        said.append("Amounts are for each punter at the table.")
    if player.bank == FIXED and not any(part.is_bank for part in player.parts):
        said += fixed_rule_line(rules)
    if player.bank == QUICK and scenario.second_bank:
        said.append(stand_in_line(rules))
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
