"""The list of games. A game is imported only when it is asked for."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsim.errors import unknown
from cardsim.inputs.values import dashed

if TYPE_CHECKING:
    from cardsim.model.game import Game

GAMES = {
    "pontoon": "Beat the banker without passing 21: British, family, casino, blackjack and more.",
    "brag": "Bet on three cards, with wild Braggers or as pubs play it today.",
    "black-maria": "Dodge the hearts and the top spades; also American Hearts.",
    "chase-the-face": "Swap your one card, and do not end up with the lowest; also Le Her.",
    "knock-out-whist": "Take a trick in every hand, or go out.",
    "pelmanism": "Turn up pairs from memory.",
    "karnoeffel": "The oldest card game on record, for two pairs of partners.",
}
OTHER_SPELLINGS = {"palmanism": "pelmanism", "karnöffel": "karnoeffel"}


def game_name(name: str) -> str:
    """The listed name of a game."""
    name = str(name)
    listed = OTHER_SPELLINGS.get(dashed(name), dashed(name))
    if listed not in GAMES:
        raise unknown("game", name, GAMES)
    return listed


def find_game(name: str) -> "Game[Any]":
    """The game of this name."""
    game: Game[Any] = import_module(f"cardsim.games.{game_name(name).replace('-', '_')}").GAME
    return game
