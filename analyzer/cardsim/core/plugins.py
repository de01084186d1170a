"""Where strategies come from: installed plug-ins, and users' files."""

import sys
import traceback
from functools import cache
from hashlib import blake2b
from importlib.metadata import entry_points
from pathlib import Path
from types import FunctionType, ModuleType

from cardsim.core.errors import CardsimError, unknown
from cardsim.core.files import read_text
from cardsim.core.strategy import Strategy, strategy_of
from cardsim.core.values import dashed

_PACKAGE = Path(__file__).parent.parent


def _marked(module: ModuleType) -> dict[str, list[Strategy]]:
    found: dict[str, list[Strategy]] = {}
    for value in vars(module).values():
        if isinstance(value, FunctionType) and hasattr(value, "cardsim_strategy"):
            found.setdefault(strategy_of(value).name, []).append(strategy_of(value))
    return found


@cache
def installed(game: str) -> dict[str, list[Strategy]]:
    """A game's strategies by name, from the modules that packages list under `cardsim.strategies`."""
    found: dict[str, list[Strategy]] = {}
    for entry in entry_points(group="cardsim.strategies", name=game):
        found |= _marked(entry.load())
    return found


def blame(error: BaseException) -> str:
    """An exception in a user's code, with its file and line."""
    if isinstance(error, SyntaxError):
        return f"{error.filename}, line {error.lineno}: SyntaxError: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    libraries = (str(_PACKAGE), sys.prefix + "/lib", sys.base_prefix + "/lib", "<frozen")
    frame = ([each for each in frames if not each.filename.startswith(libraries)] or frames)[-1]
    return f"{frame.filename}, line {frame.lineno}: {type(error).__name__}: {error}".removesuffix(": ")


def _run_file(path: Path) -> ModuleType:
    """The module in a file, run afresh whenever its text changes. It may import the files beside it."""
    source = read_text(path)
    name = "cardsim_plugin_" + blake2b(f"{path.resolve()}{source}".encode(), digest_size=8).hexdigest()
    if name not in sys.modules:
        module = sys.modules[name] = ModuleType(name)
        module.__file__ = str(path)
        sys.path.append(str(path.resolve().parent))
        try:
            exec(compile(source, path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            del sys.modules[name]
            raise CardsimError(f"Cannot load {blame(error)}") from None
        finally:
            sys.path.pop()
    return sys.modules[name]


def from_file(path: Path, name: str | None) -> list[Strategy]:
    """The strategy of this name in a user's file. The name may be left out if the file has only one."""
    module = _run_file(path)
    marked = _marked(module)
    functions = {
        dashed(key): [strategy_of(value)]
        for key, value in vars(module).items()
        if isinstance(value, FunctionType) and value.__module__ == module.__name__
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
