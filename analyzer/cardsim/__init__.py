"""A strategy analyzer for card games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsim.version import __version__

if TYPE_CHECKING:
    from cardsim.api import compare, league, load, player, simulate, solve
    from cardsim.commands.check import check
    from cardsim.commands.count import count
    from cardsim.commands.data import deals, decisions
    from cardsim.commands.play import play
    from cardsim.commands.report import report
    from cardsim.commands.run import run
    from cardsim.commands.running import Interrupted
    from cardsim.commands.tune import tune
    from cardsim.compiler.decorators import narrator
    from cardsim.compiler.kernel import kernel
    from cardsim.compiler.primitives.rng import Rng
    from cardsim.errors import CardsimError, ForbiddenError
    from cardsim.model.decision import Coarse
    from cardsim.model.game import Game
    from cardsim.model.measure import Measure
    from cardsim.model.phrases import Says
    from cardsim.model.rules import Rules, key
    from cardsim.model.strategy import Between, strategy
    from cardsim.model.table import Table
    from cardsim.results.simulation import Results

# Each name is imported when first used, so that `cardsim --help` waits for none of them.
_HOMES = {
    "Between": "model.strategy",
    "CardsimError": "errors",
    "Coarse": "model.decision",
    "ForbiddenError": "errors",
    "Game": "model.game",
    "Interrupted": "commands.running",
    "Measure": "model.measure",
    "Results": "results.simulation",
    "Rng": "compiler.primitives.rng",
    "Rules": "model.rules",
    "Says": "model.phrases",
    "Table": "model.table",
    "check": "commands.check",
    "compare": "api",
    "count": "commands.count",
    "deals": "commands.data",
    "decisions": "commands.data",
    "kernel": "compiler.kernel",
    "key": "model.rules",
    "league": "api",
    "load": "api",
    "narrator": "compiler.decorators",
    "play": "commands.play",
    "player": "api",
    "report": "commands.report",
    "run": "commands.run",
    "simulate": "api",
    "solve": "api",
    "strategy": "model.strategy",
    "tune": "commands.tune",
}

__all__ = [
    "Between",
    "CardsimError",
    "Coarse",
    "ForbiddenError",
    "Game",
    "Interrupted",
    "Measure",
    "Results",
    "Rng",
    "Rules",
    "Says",
    "Table",
    "__version__",
    "check",
    "compare",
    "count",
    "deals",
    "decisions",
    "kernel",
    "key",
    "league",
    "load",
    "narrator",
    "play",
    "player",
    "report",
    "run",
    "simulate",
    "solve",
    "strategy",
    "tune",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cardsim' has no attribute '{name}'")
    found = getattr(import_module(f"cardsim.{_HOMES[name]}"), name)
    if _HOMES[name].startswith(("api", "commands")) and not isinstance(found, type):
        from cardsim.inputs.workspace import one_command

        found = one_command()(found)
        found.__module__ = __name__  # where pickle will look for it
    return globals().setdefault(name, found)


def __dir__() -> list[str]:
    return __all__
