"""A chart file as a grid of cells, whether it is separated text, Markdown, JSON or a workbook."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from cardsim.errors import CardsimError
from cardsim.games.twenty_one.charts.spellings import is_move
from cardsim.inputs.files import WORKBOOKS, read_text
from cardsim.inputs.workbook import read_workbook

Grid = list[list[str]]  # a row for each line of the file

_SEPARATORS = "\t;,| "
_DEEPEST = 6


def _legible(text: str) -> str:
    """With full-width and other special forms as plain characters, and without the invisible ones."""
    plain = unicodedata.normalize("NFKC", text)
    return "".join(each for each in plain if each.isprintable() or each.isspace())


def _split(line: str, separator: str) -> list[str]:
    """The cells of a line, up to any comment, without the empty ones at its end."""
    text = re.sub(r"(?i)(double) (down)", r"\1\2", " ".join(line.split())) if separator == " " else line
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = text.split(separator)
    return _tidied(cells)


def _tidied(written: Sequence[str]) -> list[str]:
    cells = [" ".join(cell.split()) for cell in written]
    for index, cell in enumerate(cells):
        if "#" in cell and not cells[0].startswith("#"):
            cells[index:] = [cell.partition("#")[0].strip()]
            break
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _grid(text: str) -> list[list[str]]:
    """The text as cells, by whichever separator lays bare the most moves."""
    grids = [[_split(line, separator) for line in text.split("\n")] for separator in _SEPARATORS]
    scores = [sum(map(is_code, (cell for cells in grid for cell in cells[1:]))) for grid in grids]
    # Spaces also part the words inside cells, so they win only where nothing else comes near.
    scores[-1] //= 3
    return _without_margin(grids[scores.index(max(scores))])


def _without_margin(grid: Grid) -> Grid:
    margin = min((_empty_before(cells) for cells in grid if sum(map(is_move, cells)) > 1), default=0)
    return [cells[min(margin, _empty_before(cells)) :] for cells in grid]


def _empty_before(cells: Sequence[str]) -> int:
    return next((index for index, cell in enumerate(cells) if cell), len(cells))


def is_code(cell: str) -> bool:
    """Whether a cell is a move, or a number that may stand for one."""
    return is_move(cell) or bool(re.fullmatch(r"[-+]?[\d.]+", cell))


def _without_markup(text: str) -> str:
    """Markdown's tables as plain rows, and its headings as titles."""
    text = re.sub(r"(?m)^[ \t]*\|?[ \t:|]*-{2,}[ \t:|-]*$|^[ \t]*\|[ \t:|-]*$|^#+ ", "", text)
    return re.sub(r"(?m)^[ \t]*\||[*`]|</?\w+>", "", text)


def _flattened(value: Any, keys: tuple[str, ...] = ()) -> Iterator[list[str]]:
    """JSON as rows, each with the keys that lead to it."""
    if len(keys) > _DEEPEST:
        raise RecursionError
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _flattened(item, (*keys, key))
    elif not isinstance(value, list):
        yield [*keys, str(value)]
    elif all(isinstance(item, dict) for item in value):
        names = list(dict.fromkeys(name for item in value for name in item))
        yield from [names, *([str(item.get(name, "")) for name in names] for item in value)]
    elif all(isinstance(item, list) for item in value):
        yield from [list(keys), *(list(map(str, item)) for item in value)]
    else:
        yield [*keys, *map(str, value)]


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return table


def _from_json(path: Path) -> Grid:
    text = read_text(path)
    try:
        return list(_flattened(json.loads(text, object_pairs_hook=_once_each)))
    except (ValueError, RecursionError) as error:
        cause = f"it is nested over {_DEEPEST} deep" if isinstance(error, RecursionError) else error
        raise CardsimError(f"Cannot read {path} as JSON: {cause}.") from None


def read_grids(path: Path) -> dict[str, Grid]:
    """A file's one grid, or that of each sheet by its name."""
    suffix = path.suffix.lower()
    if suffix in (*WORKBOOKS, ".json"):
        sheets = {"": _from_json(path)} if suffix == ".json" else read_workbook(path)
        return {
            name: _without_margin([_tidied(list(map(_legible, row))) for row in rows])
            for name, rows in sheets.items()
        }
    text = _legible(read_text(path))
    is_markdown = suffix == ".md" or re.search(r"(?m)^[ \t]*\|?[ \t:]*-+[ \t:]*\|[ \t:]*-", text)
    return {"": _grid(_without_markup(text) if is_markdown else text)}
