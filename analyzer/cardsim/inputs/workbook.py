"""The cells of a spreadsheet workbook, as text."""

import datetime
import io
import traceback
import warnings
import zipfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from cardsim.errors import CardsimError
from cardsim.inputs.files import read_bytes

MOST_UNPACKED = 20_000_000  # bytes
MOST_ROWS = 5000
MOST_COLUMNS = 100
MOST_SHEETS = 20

Sheet = list[list[str]]


def _text(value: Any) -> str:
    if isinstance(value, datetime.date):  # what a spreadsheet makes of 5-8
        return f"{value.day}-{value:%b}"
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value)


def _fill_merged(path: Path, rows: Sheet, sheet: Any) -> None:
    """A merged cell holds for all its rows and, unless it is a title alone on its line, all its columns."""
    from openpyxl.utils import range_boundaries

    # openpyxl lists them only by making each cell that they cover, which may be billions.
    with sheet._get_source() as source:
        merged = ElementTree.parse(source).findall("{*}mergeCells/{*}mergeCell")
    if len(merged) > MOST_ROWS:
        raise CardsimError(f"Cannot read {path}: a sheet may have {MOST_ROWS:,} merged cells.")
    for each in merged:
        left, top, right, bottom = range_boundaries(each.get("ref"))
        if not (top and left) or top > len(rows) or left > len(rows[top - 1]):
            continue
        is_title = sum(map(bool, rows[top - 1])) == 1
        text = rows[top - 1][left - 1]
        right = left if is_title else min(right, MOST_COLUMNS)
        for row in rows[top - 1 : bottom]:
            row += [""] * (right - len(row))
            row[left - 1 : right] = [text] * (right - left + 1)


def _cells(path: Path, sheet: Any) -> Sheet:
    sheet.reset_dimensions()  # some programs record them wrongly
    rows: Sheet = []
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number < MOST_ROWS and not any(row[MOST_COLUMNS:]):
            rows.append(list(map(_text, row[:MOST_COLUMNS])))
        elif any(row):
            raise CardsimError(
                f"Cannot read {path}: a sheet may have {MOST_ROWS:,} rows and {MOST_COLUMNS} columns."
            )
    _fill_merged(path, rows, sheet)
    return rows


def read_workbook(path: Path) -> dict[str, Sheet]:
    """Each sheet that is not hidden, by its name. A formula is read as the value that was saved with it."""
    import openpyxl

    file = io.BytesIO(read_bytes(path))
    try:
        if sum(member.file_size for member in zipfile.ZipFile(file).infolist()) > MOST_UNPACKED:
            raise CardsimError(f"Cannot read {path}: it unpacks to over {MOST_UNPACKED / 1e6:g} MB.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which we do not read
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            if len(sheets) > MOST_SHEETS:
                raise CardsimError(f"Cannot read {path}: a workbook may have {MOST_SHEETS} sheets.")
            return {sheet.title: _cells(path, sheet) for sheet in sheets}
    except Exception as error:  # a damaged archive or document fails in many ways
        if traceback.extract_tb(error.__traceback__)[-1].filename == __file__:
            raise  # one of our own refusals, or our own bug
        raise CardsimError(f"Cannot read {path}: it is damaged, locked, or no .xlsx workbook.") from None
