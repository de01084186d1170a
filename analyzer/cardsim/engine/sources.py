"""The user's own files that a strategy is made of: a plug-in and the modules that it imports, or a chart."""

import ast
import json
import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

from cardsim.engine.planning.players import charts_in
from cardsim.inputs.files import MOST_CHART_BYTES, WORKBOOKS, read_bytes, read_text
from cardsim.inputs.user_files import OUR_PACKAGES, is_library, neighbour, places_of

CHARTS = "charts"  # the name under which a folder of charts travels

Files = dict[str, str]  # by path from one folder: a file's text, or a workbook's bytes in hexadecimal


def digest(data: Any) -> str:
    """A hash of plain data."""
    return sha256(json.dumps(data, sort_keys=True, default=repr).encode()).hexdigest()


def local_module(name: str) -> list[Path]:
    """The file, or the folders, of the top-level module in this name. Nothing if it is a library."""
    top = name.partition(".")[0]
    if top in OUR_PACKAGES or top in sys.stdlib_module_names:
        return []
    spec = getattr(sys.modules.get(top), "__spec__", None) or PathFinder.find_spec(top)
    return [place for place in places_of(spec) if not is_library(place)]


def _imported(file: Path, home: Path) -> Iterator[tuple[Path, Path]]:
    """Each of the user's modules that a file imports, with the folder that its name is counted from."""
    with suppress(SyntaxError):  # a package may hold a broken file that is never imported
        for node in ast.walk(ast.parse(read_text(file))):
            if not isinstance(node, ast.Import | ast.ImportFrom):
                continue
            module, level = getattr(node, "module", None), getattr(node, "level", 0)
            for name in [module] if module else [alias.name for alias in node.names]:
                top = name.partition(".")[0]
                if level:
                    folder = file.parents[level - 1]
                    if folder == home or folder in home.parents:  # any other is within a package, sent whole
                        yield from ((place, home) for place in neighbour(top, folder))
                else:
                    yield from ((place, place.parent) for place in neighbour(top, home) or local_module(top))


def with_imports(path: Path) -> Files:
    """A Python file, and all of the user's own modules that it leads to."""
    files = {path.name: read_text(path)}
    unread = [path.resolve()]
    home = path.resolve().parent
    while unread:
        for place, root in _imported(unread.pop(), home):
            for file in sorted(place.rglob("*.py")) if place.is_dir() else [place]:
                key = Path(os.path.relpath(file, root)).as_posix()
                if key not in files and file.suffix == ".py":
                    files[key] = read_text(file)
                    unread.append(file)
    return files


def _content(path: Path) -> str:
    return read_bytes(path).hex() if path.suffix.lower() in WORKBOOKS else read_text(path, MOST_CHART_BYTES)


def write_file(path: Path, content: str) -> None:
    """Put one of `Files` back on a disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(bytes.fromhex(content) if path.suffix.lower() in WORKBOOKS else content.encode())


def files_of(path: Path) -> Files:
    """What a worker needs to play the plug-in, the chart or the folder of charts at this path."""
    if path.is_dir():
        return {f"{CHARTS}/{each.name}": _content(each) for each in charts_in(path)}
    return with_imports(path) if path.suffix.lower() == ".py" else {path.name: _content(path)}
