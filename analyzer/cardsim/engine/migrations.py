"""All that is known of earlier releases. It names games as text, and imports none."""

from collections.abc import Sequence
from typing import Any

from cardsim.engine.planning.registry import is_built_in
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.scenario import Opening, Scenario
from cardsim.version import release

_KEYS_NEW_IN_0_2 = {
    "pontoon": ("stake-first", "banker-bust-pays", "removed"),
    "black-maria": ("jack", "no-tricks", "match-to"),
    "brag": ("opening-stake", "blind", "see-with", "tied-see", "best-prial"),
    "knock-out-whist": ("dogs-life",),
}
_LATER_DECISIONS = {"brag": "look", "knock-out-whist": "dog"}
_LEAGUES_OF_0_1 = {
    "pontoon": "optimal threshold mimic book random flat hi-lo odds no-shoot",
    "black-maria": "danger+counter high-cards high-hearts random top-spades void-suit duck lowest",
    "pelmanism": "crafty:fight=yes perfect random none recent fading crafty",
}
_NO_CARD = -1


def _name(game: Game[Any]) -> str:
    """A built-in game's name. A user's game of the same name shares none of its history."""
    return game.name if is_built_in(game) else ""


def settings_in(version: str, scenario: Scenario) -> dict[str, Any]:
    """Those settings whose keys that release had."""
    later = _KEYS_NEW_IN_0_2.get(_name(scenario.game), ()) if release(version) < release("0.2") else ()
    return {key: value for key, value in scenario.rules.settings().items() if key not in later}


def is_later(game: Game[Any], decision: Decision) -> bool:
    """Whether a decision was added to its game, so that a checkpoint leaves it out unless it arises."""
    return decision.name == _LATER_DECISIONS.get(_name(game))


def opening_as_saved(game: Game[Any], opening: Opening) -> tuple[int, ...]:
    """The numbers by which a checkpoint knows an opening."""
    if _name(game) != "knock-out-whist":
        return opening.hand, opening.move, *opening.known
    turned = opening.known[0] if opening.known else _NO_CARD
    if game.decisions[opening.decision].name == "trumps":
        return opening.hand, turned, opening.move, _NO_CARD
    return opening.hand, turned, _NO_CARD, opening.move


def league_of_0_1(game: Game[Any]) -> Sequence[str]:
    """The members of a game's league in release 0.1, where today's are others."""
    return _LEAGUES_OF_0_1.get(_name(game), "").split()


def mistake_of_0_1(scenario: Scenario) -> str:
    """What release 0.1 got wrong in playing a scenario, if anything."""
    if _name(scenario.game) != "pontoon":
        return ""
    if scenario.rules.stake_first and scenario.rules.max_stake > 1:
        return "let the punter see a card before staking, which these rules do not"
    if scenario.game.sittings.open_ended(scenario):
        return "cut each sitting short, which gave too much weight to early rounds"
    return ""
