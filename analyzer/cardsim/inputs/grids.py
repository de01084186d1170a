"""Any file of tables as grids of cells: separated text, Markdown, JSON or a workbook."""

import csv
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path
from typing import Any

from cardsim.errors import CardsimError
from cardsim.inputs.files import WORKBOOKS, read_text
from cardsim.inputs.workbook import MOST_COLUMNS, MOST_ROWS, read_workbook

DEEPEST = 6
LONGEST_CELL = 200  # characters that are looked at. Only a note is longer

_HASH = "#(?![A-Z/0]+[!?]|N/A)"  # begins a comment, unless it is a spreadsheet's error, such as #REF!
_COMMENT = re.compile(rf"(?<=[\s,;]){_HASH}(?= ?\w).*")
_RULED_LINE = r"(?m)^[ \t:|]*-[ \t:|-]*$"
_RESPELT_NUMBER = r"[-+]?\d{1,9}([.,]0{1,2}|[.,]0{4,}|(\.\d+)?[eE]\+?0?\d)"  # 1.000 may be a thousand


@dataclass(frozen=True)
class Grid:
    """The lines of a file or a sheet that are not empty, by their numbers."""

    where: str  # for messages
    lines: dict[int, list[str]]
    name: str = ""  # of the sheet
    has_line_numbers: bool = True

    def place(self, number: int) -> str:
        """Where a line is, for a message."""
        return f"{self.where}, line {number}" if self.has_line_numbers else self.where

    def check_version(self, title: str, latest: int) -> None:
        """Refuse a file whose title, as in 'cardsim chart,version 1', gives a later version."""
        for cells in self.lines.values():
            stated = re.match(rf"\W*{title}\W*(?:version\W*)?(\d{{1,9}})\b", " ".join(cells), re.I)
            if stated and int(stated[1]) > latest:
                raise CardsimError(
                    f"{self.where} is of version {stated[1]}, and this cardsim reads up to version {latest}."
                    " Upgrade cardsim to play it."
                )


def cell_at(cells: Sequence[str], place: int) -> str:
    """A line's cell, which is empty if the line stops short of it."""
    return cells[place] if place < len(cells) else ""


def is_comment(cell: str) -> bool:
    """Whether a line that begins with this cell is one."""
    return bool(re.match(_HASH, cell))


def _plain(cell: str) -> str:
    """Without special and invisible characters, and with whole numbers such as 5.0 or 5E+00 in digits."""
    text = unicodedata.normalize("NFKC", cell.strip()[:LONGEST_CELL])
    text = " ".join("".join(each for each in text if each.isprintable() or each.isspace()).split())
    text = re.sub(r"^'(?=[-+=])|^=\"(.*)\"$", r"\1", text)  # how a spreadsheet is told that it is text
    if re.fullmatch(_RESPELT_NUMBER, text) and (number := Decimal(text.replace(",", "."))) == int(number):
        return str(int(number))
    return text


def _lines(path: Path, rows: Iterable[Sequence[str]]) -> dict[int, list[str]]:
    lines = {}
    for number, row in enumerate(rows, start=1):
        cells = [_plain(cell) if cell else "" for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            lines[number] = cells
        if len(lines) > MOST_ROWS or len(cells) > MOST_COLUMNS:
            raise CardsimError(
                f"Cannot read {path}: a table may have {MOST_ROWS:,} rows and {MOST_COLUMNS} columns."
            )
    return lines


def _separator(lines: Sequence[str]) -> str:
    """The one that parts the most lines. Spaces also part words, so they win only by a wide margin."""
    parted = {each: sum(line.count(each) > 1 for line in lines) for each in "\t;,|"}
    best = max(parted, key=lambda each: (parted[each], sum(line.count(each) for line in lines)))
    spaced = sum(len(line.split()) > 3 and line.count(best) < 2 for line in lines)
    is_in_every_line = all(best in line for line in lines if line.strip())
    return " " if spaced > 3 * parted[best] and not is_in_every_line else best


def _text_rows(path: Path) -> Iterator[list[str]]:
    """Each line is read alone, so that a stray quote cannot swallow those after it."""
    text = read_text(path)
    if path.suffix.lower() == ".md" or re.search(r"-[ :]*\|[ :]*-", text):
        text = re.sub(r"(?m)^#+ |^[ \t]*\||[*`]|</?\w+/?>", "", re.sub(_RULED_LINE, "", text))
    lines = [line if line.lstrip().startswith("#") else _COMMENT.sub("", line) for line in text.split("\n")]
    separator = _separator([line for line in lines if not line.startswith("#")])
    for line in lines:
        if separator == " ":
            line = " ".join(
                re.sub(r"(?i)(double) (down)", r"\1\2", line).split(maxsplit=MOST_COLUMNS)[:MOST_COLUMNS]
            )
        try:
            yield next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
        except csv.Error as error:
            raise CardsimError(f"Cannot read {path}: {error}.") from None


def _record(item: dict[str, Any]) -> dict[str, Any]:
    """With the fields of an inner object as its own."""
    inner = [value if isinstance(value, dict) else {name: value} for name, value in item.items()]
    return {name: value for fields in inner for name, value in fields.items()}


def _json_rows(value: Any, keys: tuple[str, ...] = ()) -> Iterator[list[Any]]:
    """A row for each value or list of values, after the keys that lead to it. Records get a header."""
    if len(keys) > DEEPEST:
        raise ValueError(f"it is nested over {DEEPEST} deep")
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _json_rows(item, (*keys, key))
    elif not isinstance(value, list):
        yield [*keys, value]
    elif all(isinstance(item, dict) for item in value):
        records = [_record(item) for item in value]
        names = list(dict.fromkeys(name for record in records for name in record))[: MOST_COLUMNS + 1]
        yield list(keys)
        yield names
        yield from ([record.get(name) for name in names] for record in records)
    elif all(isinstance(item, list) for item in value):
        yield from [list(keys), *value]
    else:
        yield [*keys, *value]


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return table


def _from_json(path: Path) -> list[list[str]]:
    text = read_text(path)
    try:
        rows = _json_rows(json.loads(text, object_pairs_hook=_once_each))
        return [["" if value is None else str(value) for value in row] for row in rows]
    except (ValueError, RecursionError) as error:
        raise CardsimError(f"Cannot read {path} as JSON: {error}.") from None


def read_grids(path: Path) -> list[Grid]:
    """A file's one grid, or that of each visible sheet."""
    if path.suffix.lower() == ".json":
        return [Grid(str(path), _lines(path, _from_json(path)), has_line_numbers=False)]
    if path.suffix.lower() not in WORKBOOKS:
        return [Grid(str(path), _lines(path, _text_rows(path)))]
    sheets = read_workbook(path)
    return [
        Grid(f"{path}, sheet '{name}'" if len(sheets) > 1 else str(path), _lines(path, rows), name)
        for name, rows in sheets.items()
    ]
