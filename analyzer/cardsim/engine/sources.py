"""The user's own files that a strategy is made of: a plug-in and the modules that it imports, or a chart."""

import ast
import json
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from cardsim.core.files import read_text
from cardsim.core.players import CHART_SUFFIXES

OUR_PACKAGES = ("cardsim", "cardsim_strategies")
CHARTS = "charts"  # the name under which a folder of charts travels

Files = dict[str, str]  # text, by its path within one folder


def digest(data: Any) -> str:
    """A hash of plain data."""
    return sha256(json.dumps(data, sort_keys=True, default=repr).encode()).hexdigest()


@cache
def _library_folders() -> list[Path]:
    folders = [sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()]
    return [Path(folder).resolve() for folder in folders]


def local_module(name: str, beside: Path | None = None) -> list[Path]:
    """The file, or the folders, of the top-level module in this name. Nothing if it is a library."""
    top = name.partition(".")[0]
    if top in OUR_PACKAGES or top in sys.stdlib_module_names:
        return []
    loaded = getattr(sys.modules.get(top), "__spec__", None)
    spec = loaded or PathFinder.find_spec(top, [*sys.path, *([str(beside)] if beside else [])])
    if spec is None:
        return []
    places = [Path(place).resolve() for place in spec.submodule_search_locations or [spec.origin or ""]]
    return [place for place in places if not any(map(place.is_relative_to, _library_folders()))]


def _imports(source: str) -> Iterator[str]:
    with suppress(SyntaxError):  # a package may hold a broken file that is never imported
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module


def with_imports(name: str, source: str, beside: Path | None = None) -> Files:
    """Some source text under this file name, and all of the user's own modules that it leads to."""
    files, unread = {name: source}, [source]
    while unread:
        for place in (place for module in _imports(unread.pop()) for place in local_module(module, beside)):
            for path in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
                key = path.relative_to(place.parent).as_posix()
                if key not in files and path.suffix == ".py":
                    files[key] = read_text(path)
                    unread.append(files[key])
    return files


def files_of(path: Path) -> Files:
    """What a worker needs to play the plug-in, the chart or the folder of charts at this path."""
    if path.is_dir():
        charts = (each for each in sorted(path.iterdir()) if each.suffix.lower() in CHART_SUFFIXES)
        return {f"{CHARTS}/{each.name}": read_text(each) for each in charts if each.name[0] not in ".~"}
    if path.suffix.lower() == ".py":
        return with_imports(path.name, read_text(path), path.resolve().parent)
    return {path.name: read_text(path)}
