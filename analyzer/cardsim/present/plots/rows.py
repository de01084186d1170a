"""Plots with a row for each label: bars and heat maps."""

import math
import re
from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from cardsim.model.blocks import Bars, Heat
from cardsim.present.plots.style import (
    BLUE,
    FAINT,
    INK,
    LINE,
    ROOMY,
    SMALL,
    VERMILION,
    arms_of,
    inches,
    literal,
    value_texts,
    wrapped,
)

MOST_LABELS = 200  # of bars; beyond it only some are named
MOST_HEAT_LABELS = 40
ALIKE = 0.25  # the spread of some values, as a share of the smallest
UPRIGHT_ROOM = 1.3  # inches, for the names of columns that are too narrow for them


def _bar_labels(plot: Bars, width: float) -> list[str]:
    step = math.ceil(len(plot.labels) / MOST_LABELS) or 1
    return [wrapped(label, 0.4 * width, SMALL, most_lines=5) for label in plot.labels[::step]]


def bars_height(plot: Bars, width: float) -> float:
    """The inches that the bars need."""
    labels = _bar_labels(plot, width)
    lines = max((label.count("\n") + 1 for label in labels), default=1)
    return len(labels) * max(LINE * lines + 0.05, 0.34 if len(labels) <= 12 else 0)


def _are_alike(values: NDArray[np.float64]) -> bool:
    """Whether bars from zero would all look the same. Dots need no zero, so can be spread out."""
    return bool(1e-9 < np.ptp(values) < ALIKE * np.abs(values).min())


def draw_bars(plot: Bars, axes: Axes, width: float) -> None:
    """Bars from zero, blue on the player's side of it, or else dots. Their values stand on the right."""
    values, margins = np.array(plot.series.values, float), arms_of(plot.series)
    places, step = np.arange(len(values)), math.ceil(len(values) / MOST_LABELS) or 1
    if _are_alike(values):
        axes.plot(values, places, "o", color=BLUE, markersize=7)
        axes.margins(x=0.08)
    else:
        colours = [BLUE if (value >= 0) == plot.higher_is_better else VERMILION for value in values]
        axes.barh(places, values, 0.68, color=colours)
        axes.axvline(0, color=FAINT, linewidth=0.8)
    if (unsure := margins.any(axis=0)).any():
        axes.errorbar(
            values[unsure],
            places[unsure],
            xerr=margins[:, unsure],
            fmt="none",
            ecolor=INK,
            elinewidth=1,
            capsize=2.5,
        )
    axes.set_yticks(places[::step], _bar_labels(plot, width))
    axes.set_ylim(len(values) - 0.4, -0.6)
    axes.xaxis.set_major_locator(MaxNLocator(int(width * 0.85), steps=[1, 2, 5, 10]))
    texts = [text.replace("-", "−") for text in plot.texts or value_texts(plot.series, plot.percent)]
    if width < ROOMY:
        texts = [re.split(r" ±| \(", text)[0] for text in texts]
    beside = axes.secondary_yaxis("right")
    beside.set_yticks(places[::step], [literal(text) for text in texts[::step]])
    beside.tick_params(length=0, labelsize=SMALL, labelcolor=INK)
    beside.spines["right"].set_visible(False)


def _heat_labels(labels: Sequence[str], room: float) -> tuple[list[float], list[str]]:
    step = math.ceil(len(labels) / MOST_HEAT_LABELS)
    lines = 2 if len(labels) <= MOST_HEAT_LABELS / 2 else 1
    places = [place + 0.5 for place in range(0, len(labels), step)]
    return places, [wrapped(each, room, SMALL, most_lines=lines) for each in labels[::step]]


def _heat_measures(plot: Heat, width: float) -> tuple[float, float, bool]:
    """The widths of the rows' names and of a cell, and whether the columns' names must stand upright."""
    names = min(0.27 * width, max(inches(row, SMALL) for row in plot.rows))
    cell = (width - names - 0.55) / len(plot.columns)
    words = (word for name in plot.columns for word in name.replace("-", "- ").split())
    return names, cell, any(inches(word, SMALL) > 0.92 * cell for word in words)


def heat_height(plot: Heat, width: float) -> float:
    """The inches that the grid and its columns' names need."""
    upright = _heat_measures(plot, width)[2]
    return min(9, max(1.4, 0.45 * len(plot.rows))) + (UPRIGHT_ROOM if upright else LINE)


def draw_heat(plot: Heat, axes: Axes, width: float) -> None:
    """Blue where the row does well, and orange where it does badly."""
    gains = (np.array(plot.values, float) - plot.level) * (1 if plot.higher_is_better else -1)
    gains = np.sign(gains) * np.sqrt(np.abs(gains))  # so that one rout does not bleach all the close results
    reach = float(np.abs(gains[np.isfinite(gains)]).max(initial=0)) or 1
    shades = LinearSegmentedColormap.from_list("gain", ["#E8834A", "#F7F7F7", "#4C9BD1"])
    dense = gains.size > MOST_HEAT_LABELS**2
    axes.pcolormesh(
        gains, cmap=shades, vmin=-reach, vmax=reach, edgecolor="none" if dense else "white", rasterized=dense
    )
    label_room, cell, upright = _heat_measures(plot, width)
    axes.set_xticks(
        *_heat_labels(plot.columns, UPRIGHT_ROOM if upright else 0.92 * cell), rotation=90 * upright
    )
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
