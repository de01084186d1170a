"""Plots against a number: lines, stacked shares and fans."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from cardsim.model.blocks import Fan, Lines, Shares
from cardsim.present.charts import TINTS
from cardsim.present.plots.style import (
    COLOURS,
    INK,
    LINE,
    SMALL,
    VERMILION,
    arms_of,
    inches,
    tick_text,
    wrapped,
)

MOST_MARKED = 30  # points on a line that each get a dot and an error bar
MOST_IN_LEGEND = 12


def _along(axes: Axes, x: Sequence[float], width: float) -> None:
    """A linear x axis, whose ticks are whole if its values are."""
    whole = all(float(value).is_integer() for value in x)
    most = int(width * (2 if whole and max(x, default=0) < 100 else 1.2))
    axes.xaxis.set_major_locator(MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1))


def _legend(axes: Axes, handles: Sequence[Any], names: Sequence[str], width: float) -> None:
    """Above the plot, where it hides nothing."""
    step = math.ceil(len(names) / MOST_IN_LEGEND)
    labels = [wrapped(name, width - 1.9, SMALL, most_lines=2) for name in names[::step]]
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


def draw_lines(plot: Lines, axes: Axes, width: float) -> None:
    """Dots with error bars, or where there are many, a line in a band. An exact constant is dashed."""
    many = len(plot.series) > len(COLOURS)
    colours: Any = colormaps["viridis"](np.linspace(0, 0.9, len(plot.series))) if many else COLOURS
    order = np.argsort(plot.x, kind="stable")
    x, handles = np.array(plot.x, float)[order], []
    for series, colour, marker in zip(plot.series, colours, cycle("osD^vPX*"), strict=False):
        values, margins = np.array(series.values, float)[order], arms_of(series)[:, order]
        if series.margins is None and len(plot.series) > 1 and len(x) > 1 and np.ptp(values) == 0:
            handles += axes.plot(x, values, color=colour, linestyle="--", linewidth=1.2)
        elif len(x) <= MOST_MARKED and not plot.log_x:
            handles += axes.plot(x, values, color=colour, marker=marker, markersize=4.5)
            if margins.any():
                axes.errorbar(x, values, margins, fmt="none", ecolor=colour, elinewidth=1, capsize=3)
        else:
            handles += axes.plot(x, values, color=colour, marker=marker if len(x) == 1 else "")
            axes.fill_between(
                x, values - margins[0], values + margins[1], color=colour, alpha=0.2, linewidth=0
            )
    if plot.log_x:
        axes.set_xscale("log")
    else:
        _along(axes, plot.x, width)
    if len(handles) > 1:
        _legend(axes, handles, [series.name for series in plot.series], width)


def draw_shares(plot: Shares, axes: Axes, width: float) -> None:
    """Stacked areas, with a named line at each mark."""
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
        words = wrapped(name, 2, SMALL, most_lines=1)
        axes.text(limit + room / 5, 0.02, words, rotation=90, fontsize=SMALL, color=INK, va="bottom")


def draw_fan(plot: Fan, axes: Axes, width: float) -> None:
    """Nested bands about the median."""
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
