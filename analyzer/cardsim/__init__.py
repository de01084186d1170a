"""A strategy analyzer for card games."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardsim.core.version import __version__

if TYPE_CHECKING:
    from cardsim.api import compare, league, simulate, solve
    from cardsim.core.errors import CardsimError, ForbiddenError
    from cardsim.core.kernel import kernel
    from cardsim.core.rng import Rng
    from cardsim.core.strategy import Between, strategy
    from cardsim.present.commands import Interrupted
    from cardsim.present.report import report
    from cardsim.present.results import Results
    from cardsim.present.studies import run
    from cardsim.present.tuning import tune

# Each name is imported when first used, so that `cardsim --help` waits for none of them.
_HOMES = {
    "Between": "core.strategy",
    "CardsimError": "core.errors",
    "ForbiddenError": "core.errors",
    "Interrupted": "present.commands",
    "Results": "present.results",
    "Rng": "core.rng",
    "compare": "api",
    "kernel": "core.kernel",
    "league": "api",
    "report": "present.report",
    "run": "present.studies",
    "simulate": "api",
    "solve": "api",
    "strategy": "core.strategy",
    "tune": "present.tuning",
}

__all__ = [
    "Between",
    "CardsimError",
    "ForbiddenError",
    "Interrupted",
    "Results",
    "Rng",
    "__version__",
    "compare",
    "kernel",
    "league",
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
    globals()[name] = getattr(import_module(f"cardsim.{_HOMES[name]}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
