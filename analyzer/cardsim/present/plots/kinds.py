"""How each kind of plot is drawn."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import FigureBase
from matplotlib.ticker import FuncFormatter, MaxNLocator, NullFormatter
from numpy.typing import NDArray

from cardsim.core.blocks import Bars, Fan, Heat, Lines, Plot, Series, Shares
from cardsim.present.charts import TINTS
from cardsim.present.plots.style import (
    BLUE,
    COLOURS,
    FAINT,
    GRID,
    INK,
    LABEL,
    SMALL,
    TITLE,
    VERMILION,
    inches,
    literal,
    tick_text,
    value_text,
    wrapped,
)

MOST_LABELS = 200  # of bars; beyond it only some are named
MOST_MARKED = 30  # points on a line that each get a dot and an error bar
MOST_IN_LEGEND = 12
MOST_HEAT_LABELS = 40
LINE = 0.15  # inches, of small text


def _margins(series: Series) -> NDArray[np.float64]:
    """The half-widths to draw: none where a value is exact or its interval unknown."""
    margins = np.zeros(len(series.values)) if series.margins is None else np.array(series.margins, float)
    return np.where(np.isfinite(margins), margins, 0)


def _number_axis(axis: Axis, percent: bool = False) -> None:
    axis.set_major_formatter(FuncFormatter(lambda value, _: tick_text(value, percent)))
    axis.set_minor_formatter(NullFormatter())


def _along(axes: Axes, x: Sequence[float], width: float) -> None:
    """A linear x axis, whose ticks are whole if its values are."""
    whole = all(float(value).is_integer() for value in x)
    most = int(width * (2 if whole and max(x, default=0) < 100 else 1.2))
    axes.xaxis.set_major_locator(MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1))


def _legend(axes: Axes, handles: Sequence[Any], names: Sequence[str], width: float) -> None:
    """Above the plot, where it hides nothing."""
    step = math.ceil(len(names) / MOST_IN_LEGEND)
    labels = [wrapped(name, width - 1.5, SMALL, most_lines=2) for name in names[::step]]
    widest = max(inches(line, SMALL) for label in labels for line in label.split("\n"))
    axes.legend(
        handles[::step],
        labels,
        loc="lower left",
        bbox_to_anchor=(0, 1),
        ncols=max(1, int((width - 0.9) / (widest + 0.45))),
        frameon=False,
        fontsize=SMALL,
        borderaxespad=0.2,
        borderpad=0,
        columnspacing=1.2,
        handlelength=1.5,
    )


def _lines(plot: Lines, axes: Axes, width: float) -> None:
    many = len(plot.series) > len(COLOURS)
    colours: Any = colormaps["viridis"](np.linspace(0, 0.9, len(plot.series))) if many else COLOURS
    order = np.argsort(plot.x, kind="stable")
    x, handles = np.array(plot.x, float)[order], []
    for series, colour, marker in zip(plot.series, colours, cycle("osD^vPX*"), strict=False):
        values, margins = np.array(series.values, float)[order], _margins(series)[order]
        if series.margins is None and len(plot.series) > 1 and len(x) > 1 and np.ptp(values) == 0:
            handles += axes.plot(x, values, color=colour, linestyle="--", linewidth=1.2)
        elif len(x) <= MOST_MARKED and not plot.log_x:
            handles += axes.plot(x, values, color=colour, marker=marker, markersize=4.5)
            if margins.any():
                axes.errorbar(x, values, margins, fmt="none", ecolor=colour, elinewidth=1, capsize=3)
        else:
            handles += axes.plot(x, values, color=colour, marker=marker if len(x) == 1 else "")
            axes.fill_between(x, values - margins, values + margins, color=colour, alpha=0.2, linewidth=0)
    if plot.log_x:
        axes.set_xscale("log")
    else:
        _along(axes, plot.x, width)
    if len(handles) > 1:
        _legend(axes, handles, [series.name for series in plot.series], width)


def _bar_labels(plot: Bars, width: float) -> list[str]:
    step = math.ceil(len(plot.labels) / MOST_LABELS) or 1
    return [wrapped(label, 0.42 * width, SMALL, most_lines=3) for label in plot.labels[::step]]


def _bars(plot: Bars, axes: Axes, width: float) -> None:
    values, margins = np.array(plot.series.values, float), _margins(plot.series)
    places, step = np.arange(len(values)), math.ceil(len(values) / MOST_LABELS) or 1
    axes.barh(places, values, 0.68, color=[VERMILION if value < 0 else BLUE for value in values])
    if margins.any():
        axes.errorbar(values, places, xerr=margins, fmt="none", ecolor=INK, elinewidth=1, capsize=2.5)
    axes.axvline(0, color=FAINT, linewidth=0.8)
    axes.set_yticks(places[::step], _bar_labels(plot, width))
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(int(width * 0.85), steps=[1, 2, 5, 10]))
    largest = float(np.abs(values[np.isfinite(values)]).max(initial=0))
    texts = plot.texts or [
        value_text(v, m, largest, plot.percent) for v, m in zip(values, margins, strict=True)
    ]
    beside = axes.secondary_yaxis("right")
    beside.set_yticks(places[::step], [literal(text) for text in texts[::step]])
    beside.tick_params(length=0, labelsize=SMALL, labelcolor=INK)
    beside.spines["right"].set_visible(False)


def _shares(plot: Shares, axes: Axes, width: float) -> None:
    colours = [colour for colour, _ in zip(cycle(TINTS), plot.series)]
    handles = axes.stackplot(plot.x, [series.values for series in plot.series], colors=colours, linewidth=0)
    axes.set_ylim(0, 1)
    axes.margins(x=0)
    _along(axes, plot.x, width)
    _legend(axes, handles, [series.name for series in plot.series], width)
    # Names stand upright beside their lines, and move left when their neighbours leave no room.
    span = max(plot.x) - min(plot.x)
    room, limit = span * LINE / (width - 0.9), max(plot.x)
    for x, name in sorted(plot.marks.items(), reverse=True):
        limit = min(x, limit - room)
        axes.axvline(x, color=INK, linewidth=0.6, linestyle=":")
        axes.text(limit + room / 5, 0.02, literal(name), rotation=90, fontsize=SMALL, color=INK, va="bottom")


def _heat_labels(labels: Sequence[str], room: float) -> tuple[NDArray[np.float64], list[str]]:
    step = math.ceil(len(labels) / MOST_HEAT_LABELS)
    lines = 2 if len(labels) <= MOST_HEAT_LABELS / 2 else 1
    return np.arange(0, len(labels), step) + 0.5, [
        wrapped(each, room, SMALL, most_lines=lines) for each in labels[::step]
    ]


def _heat(plot: Heat, axes: Axes, width: float) -> None:
    gains = (np.array(plot.values, float) - plot.level) * (1 if plot.higher_is_better else -1)
    reach = float(np.abs(gains[np.isfinite(gains)]).max(initial=0)) or 1
    shades = LinearSegmentedColormap.from_list("gain", ["#E8834A", "#F7F7F7", "#4C9BD1"])
    dense = gains.size > MOST_HEAT_LABELS**2
    axes.pcolormesh(
        gains, cmap=shades, vmin=-reach, vmax=reach, edgecolor="none" if dense else "white", rasterized=dense
    )
    label_room = min(0.27 * width, max(inches(row, SMALL) for row in plot.rows))
    cell = (width - label_room - 0.55) / len(plot.columns)
    upright = any(
        inches(word, SMALL) > 0.92 * cell for name in plot.columns for word in name.replace("-", "- ").split()
    )
    axes.set_xticks(*_heat_labels(plot.columns, 1.3 if upright else 0.92 * cell), rotation=90 * upright)
    axes.set_yticks(*_heat_labels(plot.rows, label_room))
    axes.invert_yaxis()
    if dense:
        return
    texts = [[text.replace(" ± ", "\n± ") for text in row] for row in plot.texts]
    widest = max(inches(line, 1) for row in texts for text in row for line in text.split("\n"))
    points = min(SMALL, 0.88 * cell / (widest or 1))
    for row, column in np.ndindex(gains.shape if points >= 4 else (0, 0)):
        text = literal(texts[row][column])
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=points, color=INK)


def _fan(plot: Fan, axes: Axes, width: float) -> None:
    levels = list(plot.quantiles)
    middle = len(levels) // 2
    handles: list[Any] = [*axes.plot(plot.x, plot.quantiles[levels[middle]], color=INK, zorder=3)]
    names = ["median"]
    for ring in range(1, middle + 1):
        low, high = levels[middle - ring], levels[middle + ring]
        shade = colormaps["Blues"](0.55 - 0.37 * (ring - 1) / max(1, middle - 1))
        band = plot.quantiles[low], plot.quantiles[high]
        handles.append(axes.fill_between(plot.x, *band, color=shade, linewidth=0, zorder=2 - ring / 100))
        names.append(f"middle {tick_text(high - low, percent=True)}")
    axes.axhline(
        plot.quantiles[levels[middle]][0], color=VERMILION, linewidth=0.9, linestyle="--", zorder=2.5
    )
    axes.margins(x=0)
    _along(axes, plot.x, width)
    _legend(axes, handles, names, width)


def _title(plot: Plot, width: float) -> tuple[str, float]:
    points = TITLE if width > 6 else LABEL + 1
    return wrapped(plot.title, width - 0.2, points, bold=True), points


def _note(plot: Plot, width: float) -> str:
    return wrapped(plot.note, width - 0.2, SMALL, most_lines=6)


def height_of(plot: Plot, width: float) -> float:
    """The inches that a plot needs at this width."""
    words = 0.2 * _title(plot, width)[0].count("\n") + LINE * len(_note(plot, width).splitlines())
    if isinstance(plot, Bars):
        labels = _bar_labels(plot, width)
        lines = max((label.count("\n") + 1 for label in labels), default=1)
        return words + 1.1 + len(labels) * max(LINE * lines + 0.05, 0.34 if len(labels) <= 12 else 0)
    if isinstance(plot, Heat):
        return words + 2 + min(9, 0.42 * len(plot.rows))
    return words + 2.9 + width / 6


_DRAWERS: dict[type, Any] = {Lines: _lines, Bars: _bars, Shares: _shares, Heat: _heat, Fan: _fan}


def draw(plot: Plot, canvas: FigureBase, width: float) -> None:
    """Fill a figure, or a part of one, that is so many inches wide."""
    axes = canvas.subplots()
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
    title, points = _title(plot, width)
    canvas.suptitle(title, x=0.08 / width, ha="left", fontsize=points, fontweight="bold", color=INK)
    x_room = width * (0.55 if isinstance(plot, Bars | Heat) else 0.8)
    axes.set_xlabel(wrapped(plot.x_label, x_room, LABEL), fontsize=LABEL, color=FAINT)
    axes.set_ylabel(wrapped(plot.y_label, 2.6, LABEL), fontsize=LABEL, color=FAINT)
    if plot.note:
        canvas.supxlabel(_note(plot, width), x=0.08 / width, ha="left", fontsize=SMALL, color=FAINT)
