"""A game's `play`, and what it is given in place of its rules."""

from collections import namedtuple
from collections.abc import Callable
from enum import Enum
from fractions import Fraction
from functools import cache, lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from cardsim.compiler.dependencies import fingerprint
from cardsim.engine.playing.driver import Seating, seating_of
from cardsim.errors import CardsimError
from cardsim.inputs.user_files import blame
from cardsim.model.game import Game
from cardsim.model.parts import Program
from cardsim.model.rules import Rules
from cardsim.model.scenario import Scenario
from cardsim.model.table import NOBODY


def _can_be_passed(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_can_be_passed, value))
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "biuf"
    if isinstance(value, int):
        return abs(value) < 2**63
    return value is None or (isinstance(value, float | str | Fraction) and not isinstance(value, Enum))


def _own_members(kind: type[Rules]) -> dict[str, Any]:
    classes = reversed(kind.__mro__[: kind.__mro__.index(Rules)])
    return {name: member for each in classes for name, member in vars(each).items() if name[0] != "_"}


@cache
def _mirror(kind: type[Rules], fields: tuple[str, ...]) -> Any:
    mirror = namedtuple(kind.__name__, fields)  # type: ignore[misc]
    for name, member in _own_members(kind).items():
        if isinstance(member, FunctionType) and not name.startswith("model_"):
            setattr(mirror, name, member)
    return mirror


def compiled_rules(rules: Rules) -> Any:
    """The rules as a named tuple of their keys and properties, with their methods.

    Its values are data, so a sweep compiles once. Code that reads any other kind of value runs in Python.
    """
    properties = [name for name, member in _own_members(type(rules)).items() if isinstance(member, property)]
    values = {name: getattr(rules, name) for name in (*type(rules).model_fields, *properties)}
    values = {k: float(v) if isinstance(v, Fraction) else v for k, v in values.items() if _can_be_passed(v)}
    return _mirror(type(rules), tuple(values))(**values)


def program(scenario: Scenario, compiled: bool) -> Program:
    """What plays a scenario, and a new first argument for it. Each thread needs its own."""
    game: Game[Any] = scenario.game
    if game.sittings.program:
        return game.sittings.program(scenario)
    if game.playing is None:
        raise CardsimError(f"{game.title} has no play function. Mark one with @game.play.")
    try:
        if game.preparing:
            return game.playing, game.preparing(scenario.rules)
        return game.playing, compiled_rules(scenario.rules) if compiled else scenario.rules
    except Exception as error:
        if game.is_ours:
            raise  # our own bug, which needs its traceback
        raise CardsimError(f"{game.title} failed in {blame(error)}") from None


@lru_cache(maxsize=64)
def _seating(play: Callable[..., None], first_usual: int, version: str) -> Seating:
    return seating_of(play, first_usual)


def seating(game: Game[Any], play: Callable[..., None]) -> Seating:
    """What plays one seating. A user's is made again if a helper or constant has changed."""
    first_usual = len(game.recorders) if game.keeps_usual else NOBODY
    return _seating(play, first_usual, fingerprint(play) if game.needs_vetting else "")
