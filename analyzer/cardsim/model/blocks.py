"""The pieces that findings are made of. Games and the engine say what to show; `present` draws it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

_FIGURE = re.compile(r"(?:(?:under|over|about) )?[^A-Za-z–]*\d(?:[^A-Za-z–]|\b(?:to|in|exact)\b)*")


@dataclass(frozen=True)
class Text:
    """A paragraph. A `strong` one is an answer, a `verbatim` one is to copy, an `aside` is small print."""

    text: str
    strong: bool = False
    verbatim: bool = False
    aside: bool = False


@dataclass(frozen=True)
class Bullets:
    """A list of points."""

    items: Sequence[str]


@dataclass(frozen=True)
class Listing:
    """A table of text. One that is `plotted` repeats a plot, and is left out where plots are drawn."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    plotted: bool = False

    def figure_columns(self) -> list[bool]:
        """For each column, whether it is mostly figures. The first holds names, whatever they look like."""
        filled = ([row[index] for row in self.rows if row[index]] for index in range(1, len(self.columns)))
        return [False, *(4 * sum(map(is_figure, cells)) > 3 * len(cells) for cells in filled)]


@dataclass(frozen=True)
class Chart:
    """A strategy chart. `legend` gives each move's meaning, and a cell takes the colour of the longest
    legend key that it starts with. An empty cell cannot happen. `note` explains any other marks."""

    title: str
    rows_are: str
    columns_are: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[str]]
    legend: Mapping[str, str]
    note: str = ""


@dataclass(frozen=True)
class Series:
    """Values, with the half-widths of their 95% intervals unless they are exact.

    Where an interval is lopsided, `margins` has the arm above and `below` the other.
    """

    name: str
    values: Sequence[float]
    margins: Sequence[float] | None = None
    below: Sequence[float] | None = None


@dataclass(frozen=True)
class Plot:
    """What every plot has. The title states the finding, and the axes name their units."""

    title: str
    x_label: str
    y_label: str
    percent: bool = field(default=False, kw_only=True)
    note: str = field(default="", kw_only=True)


@dataclass(frozen=True)
class Lines(Plot):
    """Series against a number. `ticks` names the numbers, where they stand for something else."""

    x: Sequence[float]
    series: Sequence[Series]
    log_x: bool = False
    ticks: Mapping[float, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Bars(Plot):
    """One horizontal bar for each label, with its value beside it: as `texts` spells it, if given."""

    labels: Sequence[str]
    series: Series
    texts: Sequence[str] | None = None
    higher_is_better: bool = field(default=True, kw_only=True)


@dataclass(frozen=True)
class Shares(Plot):
    """Series that add up to 1, stacked. `marks` are named lines, and `ticks` are as for `Lines`."""

    x: Sequence[float]
    series: Sequence[Series]
    marks: Mapping[float, str] = field(default_factory=dict)
    ticks: Mapping[float, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Heat(Plot):
    """A grid of values, coloured by which side of `level` they fall, each with its text."""

    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]
    texts: Sequence[Sequence[str]]
    level: float = 0.0
    higher_is_better: bool = True


@dataclass(frozen=True)
class Fan(Plot):
    """Quantiles against a number, lowest first. The middle one is the median."""

    x: Sequence[float]
    quantiles: Mapping[float, Sequence[float]]


@dataclass(frozen=True)
class Heading:
    """The start of a section, or at level 2 of a part of one."""

    text: str
    level: int = 1


Block = Text | Bullets | Listing | Chart | Plot | Heading


def is_figure(text: str) -> bool:
    """Whether text is a number, perhaps with its interval, which is never broken across lines."""
    return bool(_FIGURE.fullmatch(text))
