"""Charts packed on to one page, as large as they will go. Lengths are inches before the page is scaled."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import ceil
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import FigureBase

from cardsim.model.blocks import Chart
from cardsim.present.charts import Sheet
from cardsim.present.plots.style import FAINT, INK, LABEL, SMALL, TITLE, inches, literal, wrapped

# Lengths are in inches.
ROW = 0.23  # of a chart
LINE = 0.17  # of text
GAP = 0.3  # between charts
PAD = 0.16  # around text
WIDEST_LABEL = 3.0
NARROWEST_PAGE = 4.5
WORTH_SPLITTING = 1.25  # how much larger the print must get, for charts to be cut into strips


class Panel(NamedTuple):
    """A chart, or a strip of its rows, with its measurements."""

    chart: Chart
    title: str
    label_width: float
    cell_widths: Sequence[float]
    width: float
    head: float

    @property
    def height(self) -> float:
        return self.head + ROW * len(self.chart.rows)


def _panel(chart: Chart) -> Panel:
    label_width = (
        min(WIDEST_LABEL, max(inches(label, LABEL) for label in (chart.rows_are, *chart.rows))) + PAD
    )
    columns = list(zip(chart.columns, *chart.cells, strict=True))
    cell_widths = [max(0.2, *(inches(text, LABEL) for text in column)) + PAD for column in columns]
    if max(cell_widths) < 1.4 * min(cell_widths):
        cell_widths = [max(cell_widths)] * len(columns)
    width = max(1.5, label_width + max(sum(cell_widths), inches(chart.columns_are, LABEL)))
    title = wrapped(chart.title, width, LABEL, bold=True, most_lines=6)
    head = LINE * len(title.splitlines()) + ROW * (2 if chart.columns_are else 1) + 0.03
    return Panel(chart, title, label_width, cell_widths, width, head)


def _strips(panel: Panel, most_rows: int) -> Iterator[Panel]:
    chart = panel.chart
    size = ceil(len(chart.rows) / ceil(len(chart.rows) / most_rows))
    for start in range(0, len(chart.rows), size):
        rows = slice(start, start + size)
        yield panel._replace(chart=replace(chart, rows=chart.rows[rows], cells=chart.cells[rows]))


class Layout(NamedTuple):
    """Panels with their top left corners."""

    places: Sequence[tuple[Panel, float, float]]
    width: float
    height: float


def _in_columns(panels: Sequence[Panel], tallest: float) -> Layout:
    places: list[tuple[Panel, float, float]] = []
    x = y = width = height = 0.0
    for panel in panels:
        if y and y + panel.height > tallest:
            x, y = width + GAP, 0
        places.append((panel, x, y))
        width, height = max(width, x + panel.width), max(height, y + panel.height)
        y += panel.height + GAP
    return Layout(places, width, height)


def _layouts(charts: Sequence[Chart]) -> Iterator[Layout]:
    """Ways to set out the charts, with more and more of them side by side."""
    whole = [_panel(chart) for chart in charts if chart.rows]
    longest = max(len(chart.rows) for chart in charts)
    for pieces in range(1, min(longest, 8) + 1):
        panels = [strip for panel in whole for strip in _strips(panel, ceil(longest / pieces))]
        total = sum(panel.height + GAP for panel in panels)
        yield from (_in_columns(panels, total * share / 40) for share in range(40, 0, -1))


class Crib:
    """A sheet of charts with its title and legend, fitted to a page at no more than the `largest` scale."""

    def __init__(
        self, sheet: Sheet, title: str, page: tuple[float, float], margin: float, largest: float
    ) -> None:
        self.sheet, self.margin = sheet, margin
        room = page[0] - 2 * margin, page[1] - 2 * margin

        def merit(layout: Layout) -> float:
            scale = min(largest, room[0] / layout.width, room[1] / (layout.height + 1.2))
            return (
                scale / (WORTH_SPLITTING if len(layout.places) > len(sheet.charts) else 1)
                - layout.height / 1e3
            )

        self.layout = max(_layouts(sheet.charts), key=merit)
        self.span = max(self.layout.width, NARROWEST_PAGE)
        self.title = wrapped(title, self.span, TITLE, bold=True)
        self.top = ROW * len(self.title.splitlines()) + (0.12 if title else 0)
        self.legend, bottom = self._legend(self.top + self.layout.height + 0.2)
        self.notes = "\n".join(wrapped(note, self.span, SMALL, most_lines=8) for note in sheet.notes)
        self.notes_top = bottom + PAD
        bottom += (PAD + LINE * len(self.notes.splitlines())) * bool(self.notes)
        self.scale = min(largest, room[0] / self.span, room[1] / bottom)
        self.width, self.height = (length * self.scale + 2 * margin for length in (self.span, bottom))

    def _explained(self) -> dict[tuple[str, str], str]:
        """A move that is written out needs no legend."""
        return {move: colour for move, colour in self.sheet.legend.items() if move[1]}

    def _legend(self, top: float) -> tuple[list[tuple[float, float, float, str]], float]:
        """Each entry's corner, the width of its swatch and its words; and where the last one ends."""
        entries = []
        x = 0.0
        y = top
        bottom = top
        for key, meaning in self._explained():
            swatch = max(0.2, inches(key, LABEL)) + PAD
            words = wrapped(meaning, self.span - swatch - PAD, LABEL)
            length = swatch + PAD / 2 + inches(meaning, LABEL)
            if x and x + length > self.span:
                x, y = 0, bottom + 0.05
            entries.append((x, y, swatch, words))
            x, bottom = x + length + GAP, max(bottom, y + ROW + LINE * words.count("\n"))
        return entries, bottom

    def _write(self, axes: Axes, x: float, y: float, text: str, size: float = LABEL, **style: Any) -> None:
        style = {"color": INK, "va": "center_baseline"} | style
        axes.text(x, y, text, fontsize=size * self.scale, **style)

    def _cells(self, axes: Axes, cells: Sequence[tuple[float, float, float, str, str | None]]) -> None:
        """Boxes by their corners and widths, each with its text and colour."""
        boxes = [[(x, y), (x + w, y), (x + w, y + ROW), (x, y + ROW)] for x, y, w, _, _ in cells]
        colours = [colour or "#F6F7F8" for *_, colour in cells]
        axes.add_collection(
            PolyCollection(boxes, facecolors=colours, edgecolors="white", linewidths=self.scale)
        )
        for x, y, width, text, _ in cells:
            if text:
                self._write(axes, x + width / 2, y + ROW / 2, literal(text), ha="center")

    def _draw_panel(self, axes: Axes, panel: Panel, left: float, top: float) -> None:
        chart = panel.chart
        body = top + panel.head
        edge = left + panel.label_width
        self._write(axes, left, top, panel.title, va="top", fontweight="bold")
        self._write(axes, edge + 0.04, body - 1.4 * ROW, literal(chart.columns_are), color=FAINT)
        for row, label in enumerate((chart.rows_are, *chart.rows), -1):
            words = wrapped(label, WIDEST_LABEL, LABEL, most_lines=1)
            colour = FAINT if row < 0 else INK
            self._write(axes, edge - PAD / 2, body + (row + 0.5) * ROW, words, ha="right", color=colour)
        cells = []
        for head, width, column in zip(
            chart.columns, panel.cell_widths, zip(*chart.cells, strict=True), strict=True
        ):
            self._write(axes, edge + width / 2, body - ROW / 2, literal(head), ha="center")
            cells += [
                (edge, body + row * ROW, width, cell, self.sheet.colour(chart, cell))
                for row, cell in enumerate(column)
            ]
            edge += width
        self._cells(axes, cells)

    def draw(self, canvas: FigureBase, width: float, height: float) -> None:
        """Centre the sheet at the top of a figure, or a part of one, of this size."""
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        axes.set_in_layout(False)
        spare = (width / self.scale - self.span) / 2
        axes.set_xlim(-spare, self.span + spare)
        axes.set_ylim((height - self.margin) / self.scale, -self.margin / self.scale)
        self._write(axes, 0, 0, self.title, TITLE, va="top", fontweight="bold")
        for panel, x, y in self.layout.places:
            self._draw_panel(axes, panel, x, self.top + y)
        for (x, y, swatch, words), ((key, _), colour) in zip(
            self.legend, self._explained().items(), strict=True
        ):
            self._cells(axes, [(x, y, swatch, key, colour)])
            self._write(axes, x + swatch + PAD / 2, y + 0.055, words, va="top")
        self._write(axes, 0, self.notes_top, self.notes, SMALL, va="top", color=FAINT)
