"""Who keeps the bank when the user names nobody, in a game whose real bankers choose their moves."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import read_player, with_bank
from cardsim.engine.planning.variants import Variant
from cardsim.model.game import Game
from cardsim.model.player import Player
from cardsim.model.scenario import Scenario

MOST_SOLVED = 4  # banks that are worked out for one question. More would hold it up for minutes


class Banks(NamedTuple):
    """The bank to seat, if not the default, and the one whose figure may be given second."""

    first: str = ""
    second: str = ""


def _lifelike(game: Game[Any], variants: Sequence[Variant]) -> list[str]:
    """If one set of rules must make do with the quick bank, all do, so that they can be compared."""
    assert game.house
    house = game.house
    banks = [house.lifelike(each.rules) for each in variants]
    solved = {house.solved_for(each.rules) for each, bank in zip(variants, banks, strict=True) if bank}
    if house.quick in banks or len(solved) > MOST_SOLVED:
        return [house.quick if bank else "" for bank in banks]
    return banks


def unnamed_banks(
    game: Game[Any], options: Options, variants: Sequence[Variant], is_best_play: bool
) -> list[Banks]:
    """For each set of rules. Best play meets the bank that players really do, and a strategy the default.

    A user who sets a key of the default bank's rule, in any set, is asking about that bank.
    """
    house = game.house
    if not house or options.bank or options.seats:
        return [Banks()] * len(variants)
    is_rule_set = any(each.named & house.rule_keys for each in variants)
    if is_best_play and not is_rule_set:
        return [Banks(bank, house.default) if bank else Banks() for bank in _lifelike(game, variants)]
    return [Banks("", house.lifelike(each.rules)) for each in variants]


def names_own_bank(game: Game[Any], player: Player) -> bool:
    """Whether a strategy has a bank joined to it, as `guarded+watchful` has."""
    parts = (part for part in player.parts if not part.is_bank)
    return bool(game.house and any(game.house.decision in part.strategies for part in parts))


def banking_by(game: Game[Any], player: Player, bank: str) -> Player:
    """The player with this bank, unless his strategy has its own."""
    if not bank or names_own_bank(game, player):
        return player
    return with_bank(game, player, read_player(game, game.default_strategy, bank))


def best_against(game: Game[Any], bank: str) -> Player:
    """Best play with this bank. Against a solved one, that is the other side of the same solution."""
    assert game.house
    return read_player(game, bank if bank in game.house.solved else game.default_strategy, bank)


def is_lifelike(scenario: Scenario) -> bool:
    """Whether the bank that players really meet was seated in place of the default."""
    return bool(scenario.game.house and scenario.second_bank == scenario.game.house.default)


def is_best_play(scenario: Scenario) -> bool:
    """Whether the player replies to the bank, or plays the other side of the bank's own solution."""
    house, player = scenario.game.house, scenario.player
    is_other_side = bool(house and player.text == player.bank and player.bank in house.solved)
    return is_other_side or player.text == scenario.game.default_strategy
