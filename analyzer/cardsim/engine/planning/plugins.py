"""Where strategies come from: installed plug-ins, and users' files."""

from functools import cache, lru_cache, partial
from pathlib import Path
from pkgutil import resolve_name
from types import FunctionType, ModuleType
from typing import Any

from cardsim.compiler.primitives.rng import Rng
from cardsim.engine.planning.registry import GAMES, all_entry_points
from cardsim.errors import CardsimError, unknown
from cardsim.inputs import user_files
from cardsim.inputs.values import dashed
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.strategy import Strategy, strategy_of


def _marked(module: ModuleType) -> dict[str, list[Strategy]]:
    found: dict[str, list[Strategy]] = {}
    for value in vars(module).values():
        if callable(value) and isinstance(getattr(value, "cardsim_strategy", None), Strategy):
            found.setdefault(strategy_of(value).name, []).append(strategy_of(value))
    return found


@cache
def _from_packages(game: str) -> dict[str, list[Strategy]]:
    found: dict[str, list[Strategy]] = {}
    for entry in all_entry_points().select(group="cardsim.strategies", name=game):
        found |= _marked(entry.load())
    return found


@cache
def _random(decision: Decision) -> Strategy:
    draw = decision.draw

    def random(view: Any, rng: Rng) -> int:
        """Any legal move, each as likely as the next."""
        return draw(view, rng)

    random.__annotations__["view"] = decision.view
    return Strategy(random, "random", is_sure=decision.draws_are_legal)


@lru_cache(maxsize=64)
def _for_any_game(game: Game[Any], decisions: tuple[Decision, ...]) -> dict[str, list[Strategy]]:
    """The algorithms are a layer above, so they are found by name."""
    if game.sittings.program or not decisions:  # a game that deals for itself has a solver of its own
        return {}
    return resolve_name("cardsim.algorithms.strategies:strategies_for")(game)  # type: ignore[no-any-return]


def installed(game: Game[Any]) -> dict[str, list[Strategy]]:
    """A game's strategies by name: its own, those of packages' `cardsim.strategies`, and any game's."""
    is_namesake = game.name in GAMES and not game.is_ours  # our strategies do not fit its views
    found = {} if is_namesake else dict(_from_packages(game.name))
    for strategy in game.strategies:
        found[strategy.name] = [*found.get(strategy.name, ()), strategy]
    general = {"random": list(map(_random, game.decisions)), **_for_any_game(game, tuple(game.decisions))}
    return found | {name: strategies for name, strategies in general.items() if name not in found}


def _could_be_a_strategy(value: object, module: ModuleType) -> bool:
    """A function that the file defines, a partial one, or an object that can be called."""
    if isinstance(value, FunctionType):
        return value.__module__ == module.__name__
    is_own_object = type(getattr(value, "__self__", value)).__module__.startswith(user_files.PRIVATE)
    return callable(value) and (isinstance(value, partial) or is_own_object)


def from_file(path: Path, name: str | None) -> list[Strategy]:
    """The strategy of this name in a user's file. The name may be left out if the file has only one."""
    module = user_files.load(path).module
    marked = _marked(module)
    functions = {
        dashed(key): [strategy_of(value)]
        for key, value in vars(module).items()
        if _could_be_a_strategy(value, module)
    }
    if name is None:
        if len(marked) != 1:
            raise CardsimError(
                f"Say which function to play, as in {path}:{next(iter(marked or functions), 'name')}."
            )
        return next(iter(marked.values()))
    if dashed(name) not in functions | marked:
        raise unknown(f"function in {path}", name, functions | marked)
    return (functions | marked)[dashed(name)]
