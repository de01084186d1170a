"""A game's rules in words: its own, or else what can be said of any game."""

from typing import Any

from cardsim.inputs.values import counted
from cardsim.model.estimate import TOO_CLOSE, Estimate
from cardsim.model.game import Game
from cardsim.model.phrases import said
from cardsim.model.scenario import Scenario


def _removed(game: Game[Any], rules: Any) -> str:
    """In full, as a rank that was typed has been given a suit."""
    return " ".join(map(game.card_namer(rules), game.removed(rules)))


def heading(game: Game[Any], rules: Any) -> str:
    """The main rules in a line."""
    removed = _removed(game, rules)
    if game.words.heading:
        return game.words.heading(rules) + (f" · removed {removed}" if removed else "")
    nouns = {"players": "player", "decks": "pack"}
    settings = rules.settings() | ({"removed": removed} if removed else {})
    return " · ".join(
        counted(value, nouns[key])
        if key in nouns and isinstance(value, int)
        else said(game.words.keys.get(key), key, value)
        for key, value in settings.items()
    )


def rules_in_words(game: Game[Any], rules: Any) -> list[str]:
    """How the game is played, a sentence or two an item."""
    if game.words.rules:
        removed = _removed(game, rules)
        return [
            *game.words.rules(rules),
            *([f"These cards are out of the pack: {removed}."] if removed else []),
        ]
    paragraphs = [" ".join(each.split()) for each in game.about.split("\n\n") if each.strip()]
    return [*paragraphs, *([f"Played with: {keys}."] if (keys := heading(game, rules)) else [])]


def assumptions(scenario: Scenario) -> list[str]:
    """What every figure takes for granted."""
    unaware = "Nobody knows which cards are out: the built-in strategies play as they do with a whole pack."
    return [
        *scenario.game.words.assumptions(scenario),
        *[unaware] * scenario.game.lacks_cards(scenario.rules),
    ]


def against_whom(scenario: Scenario) -> str:
    """Such as ' against a banker who sticks on 17', where there is more than one whom players may meet."""
    house = scenario.game.house
    if not (house and (banker := house.named(scenario))):
        return ""
    return f" {'for' if scenario.for_banker else 'against'} {banker}"


def meaning_of(scenario: Scenario, value: Estimate) -> str:
    """What this value of the headline figure means to the reader."""
    game, rules = scenario.game, scenario.rules
    if scenario.for_banker:
        meaning: str = game.words.meaning(rules, value.times(-1))
        return meaning if meaning == TOO_CLOSE else f"as banker {meaning}"
    if not (game.banked and game.is_plain):
        return str(game.words.meaning(rules, value))
    if value.margin and not value.is_clear:
        return TOO_CLOSE
    verb = "win" if value.mean < 0 else "lose"
    return f"you {verb} about {abs(100 * value.mean):.3g} units in 100 {game.unit}s"
