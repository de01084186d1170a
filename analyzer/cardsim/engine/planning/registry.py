"""Finding a game: by the name that a package gave it, in a `.py` file, or as the object itself."""

import os
from functools import cache
from importlib.metadata import EntryPoint, EntryPoints, distributions
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.errors import CardsimError, unknown
from cardsim.inputs.values import dashed
from cardsim.inputs.workspace import located

if TYPE_CHECKING:
    from cardsim.model.game import Game

# The built-in games are found as any package's are. This only spares `--help` the loading of them all.
GAMES = {
    "pontoon": "Beat the banker without passing 21: British, family, casino and more.",
    "blackjack": "The casino game, at any table: surrender, insurance, shoes and counting.",
    "spanish-21": "Blackjack without the tens, and with bonuses; also Australian Pontoon.",
    "brag": "Bet on three cards, with wild Braggers or as pubs play it today.",
    "black-maria": "Dodge the hearts and the top spades; also American Hearts.",
    "chase-the-face": "Swap your one card, and do not end up with the lowest; also Le Her.",
    "knock-out-whist": "Take a trick in every hand, or go out.",
    "pelmanism": "Turn up pairs from memory.",
    "karnoeffel": "The oldest card game on record, for two pairs of partners.",
}
OTHER_SPELLINGS = {"spanish21": "spanish-21", "palmanism": "pelmanism", "karnöffel": "karnoeffel"}
OTHER_SPELLINGS |= {"memory": "pelmanism", "concentration": "pelmanism", "chase-the-ace": "chase-the-face"}
OF_A_PRESET = {  # the presets that are known as games
    "hearts": ("black-maria", "hearts"),
    "teen-patti": ("brag", "teen-patti"),
    "cuckoo": ("chase-the-face", "cuckoo"),
    "australian-pontoon": ("spanish-21", "australian-pontoon"),
    "vingt-et-un": ("pontoon", "family"),
}


@cache
def all_entry_points() -> EntryPoints:
    """What every installed package offers. Looking takes a while, so it is done once."""
    offered = (each for package in distributions() for each in package.entry_points)
    return EntryPoints(dict.fromkeys(each for each in offered if each.group.startswith("cardsim.")))


def _entries() -> dict[str, EntryPoint]:
    return {dashed(each.name): each for each in all_entry_points().select(group="cardsim.games")}


def summaries() -> dict[str, str]:
    """Every installed game, in a line each."""
    added = {
        name: f"From the package {each.dist.name if each.dist else each.module}."
        for name, each in sorted(_entries().items())
        if name not in GAMES
    }
    return GAMES | added


def is_file(text: str) -> bool:
    """Whether this names a game's file."""
    return text.lower().endswith(".py")


def names_a_game(text: str) -> bool:
    """Whether this is a game's file, or the name of an installed one."""
    return is_file(text) or dashed(text) in {*summaries(), *OTHER_SPELLINGS, *OF_A_PRESET}


def game_name(text: str) -> str:
    """The listed name of a game, or its file as it was given."""
    if not names_a_game(text):
        raise unknown("game", text, summaries())
    name = dashed(text)
    return text if is_file(text) else name if name in summaries() else OTHER_SPELLINGS.get(name, name)


def _game_among(values: Any, where: object) -> "Game[Any]":
    from cardsim.model.game import Game

    found = list(dict.fromkeys(value for value in values if isinstance(value, Game)))
    if len(found) != 1:
        cause = f"has {len(found)} games" if found else "has no game. Make one with: game = Game(name, rules)"
        raise CardsimError(f"{where} {cause}.")
    return found[0]


def _from_file(path: Path) -> "Game[Any]":
    from cardsim.inputs import user_files

    game = _game_among(vars(user_files.load(located(path)).module).values(), path)
    game.file, game.typed_as = located(path).resolve(), str(path)
    return game


def _from_package(name: str) -> "Game[Any]":
    from cardsim.inputs.user_files import OUR_PACKAGES, blame

    entry = _entries()[name]
    try:
        loaded = entry.load()
    except Exception as error:
        if entry.module.partition(".")[0] in OUR_PACKAGES:
            raise  # our own bug, which needs its traceback
        raise CardsimError(f"Cannot load the game '{name}': {blame(error)}") from None
    game = _game_among([loaded, *getattr(loaded, "__dict__", {}).values()], f"The entry point of '{name}'")
    game.typed_as = game.installed_as = name
    for decision in game.decisions:
        decision.installed_in = name
    return game


def _of_a_preset(name: str) -> "Game[Any]":
    """The game, with that preset first."""
    game, preset = _from_package(OF_A_PRESET[name][0]), OF_A_PRESET[name][1]
    renamed = object.__new__(type(game))
    vars(renamed).update(vars(game), presets={preset: game.presets[preset], **game.presets}, typed_as=name)
    return renamed


def find_game(game: object) -> "Game[Any]":
    """The game that a name, a path or the object itself stands for."""
    if not isinstance(game, str | os.PathLike):
        return _game_among([game], f"{game!r:.60}")
    name = game_name(os.fspath(game))
    if name in OF_A_PRESET and name not in summaries():
        return _of_a_preset(name)
    return _from_file(Path(name)) if is_file(name) else _from_package(name)
