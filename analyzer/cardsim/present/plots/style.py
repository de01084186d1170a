"""The colours, lettering and number formats that all figures share."""

import math
import textwrap
import warnings
from functools import lru_cache

import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from numpy.typing import NDArray

from cardsim.model.blocks import Series
from cardsim.model.estimate import Estimate

# Okabe and Ito's palette, which the colour-blind can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000", "#F0E442")
BLUE, VERMILION = COLOURS[:2]
INK = "#1c2128"
FAINT = "#59636e"
GRID = "#e3e7eb"
TITLE = 12.0  # points, as are the next two
LABEL = 9.5
SMALL = 8.5
ROOMY = 6.0  # inches: a narrower figure is for a phone
LINE = 0.15  # inches, for a line of small text


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def literal(text: str) -> str:
    """Text that matplotlib draws as it stands, never as mathematics, and that an SVG file can hold."""
    return _printable(text).replace("$", r"\$")


@lru_cache(maxsize=4096)
def inches(text: str, points: float, bold: bool = False) -> float:
    """The width of a line of text."""
    font = FontProperties(size=points, weight="bold" if bold else "normal")
    with warnings.catch_warnings(action="ignore"):
        return float(text_to_path.get_text_width_height_descent(_printable(text), font, ismath=False)[0]) / 72


def wrapped(text: str, width: float, points: float, bold: bool = False, most_lines: int = 6) -> str:
    """Literal text in lines no wider than so many inches. If it is too long, its middle is left out."""
    text = " ".join(text.split())
    if inches(text, points, bold) <= width:
        return literal(text)
    letters = max(4, int(len(text) * width / inches(text, points, bold)))
    while True:
        lines = textwrap.wrap(text, letters)
        if len(lines) > most_lines:
            lines[most_lines - 1 :] = ["…" + text[1 - letters :]]
        if letters <= 4 or all(inches(line, points, bold) <= width for line in lines):
            return literal("\n".join(lines))
        letters -= 1


def tick_text(value: float, percent: bool = False) -> str:
    """A number on an axis."""
    value = round(100 * value if percent else value, 10) + 0.0
    size, suffix = next(
        (each for each in ((1e12, "T"), (1e9, "B"), (1e6, "M")) if abs(value) >= each[0]), (1, "")
    )
    digits = f"{value / size:,.10f}".rstrip("0").rstrip(".")
    return digits.replace("-", "−") + suffix + ("%" if percent else "")


def value_texts(series: Series, percent: bool) -> list[str]:
    """Values with their intervals. Exact ones are given to three figures of the largest."""
    largest = max((abs(value) for value in series.values if math.isfinite(value)), default=0)
    places = Estimate(0, margin=largest / 100).places(percent)
    pairs = zip(series.values, margins_of(series), strict=True)
    return [
        Estimate(value, margin=margin).text(percent, places=None if margin else places)
        if math.isfinite(value)
        else ""
        for value, margin in pairs
    ]


def margins_of(series: Series) -> NDArray[np.float64]:
    """The half-widths to draw: none where a value is exact or its interval unknown."""
    margins = np.zeros(len(series.values)) if series.margins is None else np.array(series.margins, float)
    return np.where(np.isfinite(margins), margins, 0)


def arms_of(series: Series) -> NDArray[np.float64]:
    """[below or above, value]: how far each interval reaches."""
    below = series if series.below is None else Series(series.name, series.values, series.below)
    return np.array([margins_of(below), margins_of(series)])
