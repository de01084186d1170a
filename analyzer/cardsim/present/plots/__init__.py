"""Plots and charts as matplotlib figures, made without pyplot and so without its global state."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from typing import Any

from matplotlib import style as matplotlib_style
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from cardsim.errors import CardsimError
from cardsim.model.blocks import Block, Chart, Plot
from cardsim.present.charts import sheet_of
from cardsim.present.plots.crib import Crib
from cardsim.present.plots.frame import draw, draw_on, height_of
from cardsim.present.plots.svg import compact

WIDE = 8.0  # inches
NARROW = 3.7  # inches, for a phone
A4 = 8.27, 11.69
DOTS_PER_INCH = 130

# No dates and no library versions, so that the same findings make the same file.
_METADATA: dict[str, dict[str, None]] = {
    "png": dict.fromkeys(["Software"]),
    "svg": dict.fromkeys(["Creator", "Date", "Format", "Type"]),
    "pdf": dict.fromkeys(["Creator", "Producer", "CreationDate"]),
}


_drawing = threading.RLock()


class Picture(Figure):
    """A figure that a notebook shows even when pyplot has never been imported."""

    def _repr_png_(self) -> bytes:
        return image(self, "png")


@contextmanager
def _house_style(salt: str = "") -> Iterator[None]:
    """Our settings in place of the user's. matplotlib has one set for all threads, so they take turns."""
    ours: Any = {"svg.fonttype": "none", "svg.hashsalt": f"cardsim{salt}", "pdf.fonttype": 42}
    with _drawing, matplotlib_style.context(["default", ours]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")  # a label in a script that the font lacks
        yield


def _blank(width: float, height: float) -> Figure:
    picture = Picture(
        (width, height), layout=ConstrainedLayoutEngine(h_pad=0.07, w_pad=0.08), facecolor="white"
    )
    FigureCanvasAgg(picture)
    return picture


@_house_style()
def figure(blocks: Sequence[Block], title: str = "", *, narrow: bool = False, page: bool = False) -> Figure:
    """All the charts among the blocks, and the first plot. On a `page`, charts alone fill A4."""
    charts = [block for block in blocks if isinstance(block, Chart)]
    plot = next((block for block in blocks if isinstance(block, Plot)), None)
    if not charts:
        if plot is None:
            raise CardsimError("There is no plot or chart to draw here. Write a .md or .html file instead.")
        width = NARROW if narrow else WIDE
        picture = _blank(width, height_of(plot, width))
        draw(plot, picture, width)
        return picture
    plot = None if page else plot  # it would leave the charts half the page, and small print
    margin, largest_scale = (0.5, 1.5) if page else (0.15, 1.15)
    below = min(height_of(plot, A4[0]), A4[1] / 2) + margin if plot else 0
    crib = Crib(sheet_of(charts), title, (A4[0], A4[1] - below), margin, largest_scale)
    width, height = A4 if page else (A4[0] if plot else crib.width, crib.height + below)
    picture = _blank(width, height)
    if plot:
        rows = [height - below, below - margin, margin]
        columns = [margin, width - 2 * margin, margin]
        grid = picture.add_gridspec(3, 3, height_ratios=rows, width_ratios=columns, hspace=0, wspace=0)
        crib.draw(picture.add_subfigure(grid[0, :]), width, rows[0])
        draw(plot, picture.add_subfigure(grid[1, 1]), columns[1])
    else:
        picture.set_layout_engine("none")
        crib.draw(picture, width, height)
    return picture


def onto(axes: Any, blocks: Sequence[Block]) -> Figure:
    """Draw the first plot on somebody's own axes, and give their figure."""
    if not isinstance(axes, Axes):
        raise CardsimError(f"ax takes one matplotlib Axes, and not {type(axes).__name__}.")
    plot = next((block for block in blocks if isinstance(block, Plot)), None)
    if plot is None:
        raise CardsimError(
            "These results have no plot for one pair of axes. A chart needs a figure: leave out ax."
        )
    with _drawing:
        draw_on(plot, axes)
    whole: Figure = axes.figure.figure
    return whole


def image(picture: Figure, kind: str, salt: str = "") -> bytes:
    """A figure as a 'png', 'svg' or 'pdf' file. An SVG's element ids follow from the salt."""
    file = BytesIO()
    with _house_style(salt):
        picture.savefig(file, format=kind, dpi=DOTS_PER_INCH, metadata=_METADATA[kind])
    return compact(file.getvalue().decode()).encode() if kind == "svg" else file.getvalue()
