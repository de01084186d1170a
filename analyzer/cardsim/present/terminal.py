"""Blocks on a terminal."""

import os
import sys
import textwrap
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TextIO

from rich.cells import cell_len

from cardsim.errors import without_controls
from cardsim.model.blocks import Block, Bullets, Chart, Heading, Listing, Plot, Text, is_figure
from cardsim.present.charts import Sheet, with_sheets
from cardsim.present.panels import Room, column_groups

Line = list[tuple[str, str]]  # pieces of text, each with its style

INDENT = "  "
GAP = "   "
LONGEST_PROSE = 110
NARROWEST_WORDS = 18  # a column of words is wrapped no tighter than this

_STAND_INS = {"±": "+/-", "≤": "<=", "≥": ">=", "→": "->", "←": "<-", "½": "1/2", "ö": "oe"}
_STAND_INS |= dict(zip("−–—·•×≈♣♦♥♠‘’“”", "---|*x~CDHS''\"\"", strict=True))


def printable(text: str, encoding: str | None) -> str:
    """Text that this encoding can write, with nothing in it that a terminal would obey."""

    def stand_in(character: str) -> str:
        if character == "\t":
            return " "
        if character.encode(encoding or "utf-8", "ignore"):
            return character
        bare = unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()
        return _STAND_INS.get(character, bare or "?")

    if text.isascii() and text.isprintable():
        return text
    return "".join(map(stand_in, without_controls(text)))


def _wrap(text: str, width: int) -> list[str]:
    """Lines that break only at spaces, and never between a figure and its interval."""
    glued = text.replace(" ± ", "\0±\0").replace(" +/- ", "\0+/-\0")
    parts = (
        textwrap.wrap(part, max(width, 1), break_long_words=False, break_on_hyphens=False) or [""]
        for part in glued.split("\n")
    )
    return [line.replace("\0", " ") for part in parts for line in part]


def _pad(text: str, width: int, right: bool = False) -> str:
    spaces = " " * (width - cell_len(text))
    return spaces + text if right else text + spaces


def _column_widths(rows: Sequence[Sequence[str]], room: int) -> list[int]:
    """Each column's full width, or less where wrapping its words helps the table to fit."""
    columns = list(zip(*rows, strict=True))
    widths = [max(map(cell_len, column)) for column in columns]
    excess = sum(widths) + len(GAP) * (len(widths) - 1) - room
    if excess <= 0:
        return widths

    def least(cell: str, floor: int) -> int:
        return max(map(cell_len, [cell] if is_figure(cell) else _wrap(cell, floor)))

    floor = min(NARROWEST_WORDS, (room - len(GAP)) // 2)
    floors = [max(least(head, 1), *(least(cell, floor) for cell in body or [""])) for head, *body in columns]
    for _ in range(min(excess, sum(widths) - sum(floors))):
        widths[max(range(len(widths)), key=lambda index: widths[index] - floors[index])] -= 1
    return widths


class Page:
    """Lays blocks out for one width and one encoding. With no width, only words are wrapped."""

    def __init__(self, width: int | None, encoding: str | None) -> None:
        self.room = width - len(INDENT) if width else sys.maxsize
        self.prose = min(self.room, LONGEST_PROSE)
        self.table = self.room if width else LONGEST_PROSE
        self.encoding = encoding

    def _safe(self, text: str) -> str:
        return printable(text, self.encoding)

    def _words(self, text: str, style: str = "", indent: str = INDENT) -> list[Line]:
        lines = _wrap(self._safe(text), self.prose + len(INDENT) - len(indent))
        return [[(indent, ""), (line, style)] for line in lines]

    def _text(self, block: Text) -> list[Line]:
        if block.verbatim:
            return [[(INDENT + line, "")] for line in self._safe(block.text).split("\n")]
        if block.aside:
            return self._words(block.text, "dim", indent="")
        return self._words(block.text, "bold" if block.strong else "")

    def _bullets(self, block: Bullets) -> Iterator[Line]:
        for item in block.items:
            first, *others = self._words(item, indent=INDENT * 2)
            yield from [[(f"{INDENT}- ", ""), *first[1:]], *others]

    def _listing(self, block: Listing) -> Iterator[Line]:
        rows = [[self._safe(cell) for cell in row] for row in (block.columns, *block.rows)]
        widths, right = _column_widths(rows, self.table), block.figure_columns()
        yield from self._words(block.title, "bold") if block.title else ()
        for number, panel in enumerate(column_groups(widths, Room(self.room, len(GAP)))):
            if number:
                yield []
            for row in rows if any(block.columns) else rows[1:]:
                cells = (_wrap(row[index], widths[index]) for index in panel)
                for parts in zip_longest(*cells, fillvalue=""):
                    padded = (_pad(part, widths[i], right[i]) for part, i in zip(parts, panel, strict=True))
                    yield [(INDENT, ""), (GAP.join(padded).rstrip(), "dim" if row is rows[0] else "")]

    def _chart(self, chart: Chart, sheet: Sheet) -> Iterator[Line]:
        labels = [self._safe(label) for label in (chart.rows_are, *chart.rows)]
        grid = [[self._safe(cell) for cell in row] for row in (chart.columns, *chart.cells)]
        widths = [max(map(cell_len, labels)) + 1]
        widths += [max(2, *map(cell_len, column)) + 2 for column in zip(*grid, strict=True)]
        yield from self._words(chart.title, "bold")
        if chart.columns_are:
            yield from self._words(chart.columns_are, "dim", INDENT + " " * (widths[0] + 1))
        for number, panel in enumerate(column_groups(widths, Room(self.room, 0))):
            yield from [[]] if number else ()
            for label, texts, cells in zip(labels, grid, (None, *chart.cells), strict=True):
                plain = "" if cells else "dim"  # the row without cells is the heading
                line = [(INDENT + _pad(label, widths[0]), plain)]
                for index in panel[1:]:
                    colour = sheet.colour(chart, cells[index - 1]) if cells else None
                    style = f"#000000 on {colour}" if colour else plain
                    line.append((_pad(f" {texts[index - 1]}", widths[index]), style))
                yield line

    def _sheet(self, sheet: Sheet) -> Iterator[Line]:
        for chart in sheet.charts:
            yield from [*self._chart(chart, sheet), []]
        widest = max((cell_len(self._safe(key)) for key, _ in sheet.legend), default=0)
        for (key, meaning), colour in (each for each in sheet.legend.items() if each[0][1]):
            first, *others = self._words(meaning, indent=INDENT + " " * (widest + 3))
            swatch = f" {_pad(self._safe(key), widest)} ", f"#000000 on {colour}"
            yield from [[(INDENT, ""), swatch, (" ", ""), *first[1:]], *others]
        for note in sheet.notes:
            yield from self._words(note, "dim")

    def _block(self, block: Text | Bullets | Listing | Heading | Sheet) -> list[Line]:
        match block:
            case Heading():
                return self._words(block.text, "bold", indent="")
            case Text():
                return self._text(block)
            case Bullets():
                return list(self._bullets(block))
            case Listing():
                return list(self._listing(block))
            case Sheet():
                return list(self._sheet(block))

    def lines(self, blocks: Sequence[Block]) -> list[Line]:
        """Every block but the plots. A blank line parts them, except within a run of short remarks."""
        lines: list[Line] = []
        last_kind = None
        for block in with_sheets(blocks):
            if not isinstance(block, Plot):
                new = self._block(block)
                kind = (
                    block.aside if isinstance(block, Text) and len(block.text) <= 2 * LONGEST_PROSE else None
                )
                lines += [[], *new] if lines and (kind is None or kind != last_kind) else new
                last_kind = kind
        return lines


def show(blocks: Sequence[Block], file: TextIO | None = None) -> None:
    """Print blocks. In a file or a pipe a table is never split, unless COLUMNS is set."""
    from rich.console import Console
    from rich.segment import Segment, Segments

    file = file or sys.stdout
    console = Console(
        file=file, color_system=None if os.environ.get("NO_COLOR") else "auto", force_jupyter=False
    )
    width = console.width if file.isatty() or os.environ.get("COLUMNS") else None
    segments = []
    for line in Page(width, getattr(file, "encoding", None)).lines(blocks):
        segments += [Segment(text, console.get_style(style or "none")) for text, style in line]
        segments.append(Segment.line())
    # Captured, so that a closed pipe reaches the caller as the error that it is.
    with console.capture() as captured:
        console.print(Segments(segments), crop=False)
    file.write("".join(line.rstrip(" ") + "\n" for line in captured.get().splitlines()))
    file.flush()
