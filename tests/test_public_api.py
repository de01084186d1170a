"""What a release made public stays. Add a release's new names to the sample; never take one out."""

import json
import re
from importlib import import_module
from pathlib import Path

import pytest

from cardsim.engine.planning.plugins import installed
from cardsim.engine.planning.registry import GAMES, find_game
from command import succeeds

RELEASED = json.loads((Path(__file__).parent / "samples/public-names.json").read_text())


def names(kind, place):
    if kind == "module":
        module = import_module(place)
        views = (name for name in module.__all__ if hasattr(getattr(module, name), "_field_defaults"))
        return [
            *module.__all__,
            *(f"{name}.{each}" for name in views for each in getattr(module, name)._fields),
        ]
    if kind == "command":
        return re.findall(r"^  (?:-\w, )?(--?[\w-]+)", succeeds(f"{place} --help"), re.M)
    game = find_game(place)
    strategies = [each for group in installed(game).values() for each in group]
    parameters = (f"{each.name}:{name}" for each in strategies for name in each.parameters)
    return [*game.presets, *game.rules.declared(), *installed(game), *parameters]


@pytest.mark.parametrize("subject", RELEASED)
def test_every_released_name_is_still_there(subject):
    assert set(RELEASED[subject].split()) - set(names(*subject.split(maxsplit=1))) == set()


def test_every_game_is_listed():
    assert {f"game {name}" for name in GAMES} <= RELEASED.keys()
