"""The pieces that findings are made of. Games and the engine say what to show; `present` draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Text:
    """A paragraph. A `strong` one is an answer; a `verbatim` one is a command to copy."""

    text: str
    strong: bool = False
    verbatim: bool = False


@dataclass(frozen=True)
class Listing:
    """A table of text. Columns of figures are set to the right."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""


@dataclass(frozen=True)
class Chart:
    """A strategy chart. `legend` gives each move's meaning, and a cell takes the colour of the longest
    legend key that it starts with. An empty cell cannot happen."""

    title: str
    rows_are: str
    columns_are: str
    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[str]]
    legend: Mapping[str, str]


@dataclass(frozen=True)
class Series:
    """Values, with the half-widths of their 95% intervals unless they are exact."""

    name: str
    values: Sequence[float]
    margins: Sequence[float] | None = None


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
    """Series against a number."""

    x: Sequence[float]
    series: Sequence[Series]
    log_x: bool = False


@dataclass(frozen=True)
class Bars(Plot):
    """One horizontal bar for each label."""

    labels: Sequence[str]
    series: Series


@dataclass(frozen=True)
class Shares(Plot):
    """Series that add up to 1, stacked."""

    x: Sequence[float]
    series: Sequence[Series]
    marks: Mapping[float, str] = field(default_factory=dict)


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
    """The start of a section."""

    text: str


Block = Text | Listing | Chart | Plot | Heading
