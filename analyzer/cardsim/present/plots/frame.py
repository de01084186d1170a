"""What goes round every plot: its title, axes and note, and the room that they need."""

import math
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import FigureBase
from matplotlib.ticker import FuncFormatter, NullFormatter

from cardsim.model.blocks import Bars, Fan, Heat, Lines, Plot, Shares
from cardsim.present.plots.curves import draw_fan, draw_lines, draw_shares
from cardsim.present.plots.rows import bars_height, draw_bars, draw_heat, heat_height
from cardsim.present.plots.style import (
    FAINT,
    GRID,
    INK,
    LABEL,
    ROOMY,
    SMALL,
    TITLE,
    margins_of,
    tick_text,
    wrapped,
)

_DRAWERS: dict[type, Any] = {
    Lines: draw_lines,
    Bars: draw_bars,
    Shares: draw_shares,
    Heat: draw_heat,
    Fan: draw_fan,
}


def _number_axis(axis: Axis, percent: bool = False) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value, percent)))
    axis.set_minor_formatter(NullFormatter())


def _title(plot: Plot, width: float) -> tuple[str, float]:
    points = TITLE if width >= ROOMY else LABEL + 1
    return wrapped(plot.title, width - 0.2, points, bold=True), points


def _key(plot: Plot) -> str:
    """What the marks mean, where a legend does not say."""
    if isinstance(plot, Heat):
        return "Blue is better for the row, and orange worse."
    if not isinstance(plot, Bars | Lines):
        return ""
    drawn = [plot.series] if isinstance(plot, Bars) else plot.series
    return "Intervals shown are 95%." if any(margins_of(each).any() for each in drawn) else ""


def _note(plot: Plot, width: float) -> str:
    note = "\n".join(filter(None, [plot.note, _key(plot)]))
    return "\n".join(wrapped(line, width - 0.2, SMALL, most_lines=6) for line in note.splitlines())


def _x_label(plot: Plot, width: float) -> str:
    return wrapped(
        plot.x_label, width * (0.45 if isinstance(plot, Bars | Heat) else 0.7), LABEL, most_lines=3
    )


def _body_height(plot: Plot, width: float) -> float:
    if isinstance(plot, Bars):
        return bars_height(plot, width)
    return heat_height(plot, width) if isinstance(plot, Heat) else 1.8 + width / 6


def height_of(plot: Plot, width: float) -> float:
    """The inches that a plot needs at this width."""
    words = _title(plot, width)[0], _x_label(plot, width), _note(plot, width)
    return _body_height(plot, width) + 0.7 + 0.19 * sum(len(each.splitlines()) for each in words)


def _draw_body(plot: Plot, axes: Axes, width: float) -> None:
    axes.spines[:].set_visible(False)
    axes.tick_params(which="both", length=0, labelsize=SMALL, labelcolor=INK, pad=4)
    axes.set_axisbelow(True)
    _DRAWERS[type(plot)](plot, axes, width)
    if isinstance(plot, Bars):
        _number_axis(axes.xaxis, plot.percent)
        axes.grid(axis="x", color=GRID)
    elif not isinstance(plot, Heat):
        _number_axis(axes.xaxis)
        _number_axis(axes.yaxis, plot.percent or isinstance(plot, Shares))
        axes.grid(color=GRID)
    if isinstance(plot, Lines | Shares) and plot.ticks:
        places = sorted(plot.ticks)[:: math.ceil(len(plot.ticks) / (1.4 * width))]
        room = 0.75 * width / len(places)
        axes.set_xticks(places, [wrapped(plot.ticks[each], room, SMALL) for each in places])
    y_label = wrapped(plot.y_label, min(2.4, _body_height(plot, width)), LABEL, most_lines=2)
    axes.set_xlabel(_x_label(plot, width), fontsize=LABEL, color=FAINT)
    axes.set_ylabel(y_label, fontsize=LABEL, color=FAINT)


def draw_on(plot: Plot, axes: Axes) -> None:
    """Draw on somebody's own axes, and nowhere else in their figure."""
    width = max(axes.get_window_extent().width / axes.figure.dpi, 2.0)
    _draw_body(plot, axes, width)
    axes.set_title(
        wrapped(plot.title, width, LABEL, bold=True), loc="left", fontsize=LABEL, fontweight="bold"
    )


def draw(plot: Plot, canvas: FigureBase, width: float) -> None:
    """Fill a figure, or a part of one, that is so many inches wide."""
    _draw_body(plot, canvas.subplots(), width)
    title, points = _title(plot, width)
    canvas.suptitle(title, x=0.08 / width, ha="left", fontsize=points, fontweight="bold", color=INK)
    if note := _note(plot, width):
        canvas.supxlabel(note, x=0.08 / width, ha="left", fontsize=SMALL, color=FAINT)
