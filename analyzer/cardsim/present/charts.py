"""Strategy charts that are shown together share a legend, and a move has one colour wherever it is drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle, groupby

from cardsim.model.blocks import Block, Bullets, Chart, Heading, Listing, Plot, Text

# From Paul Tol's "light" and "pale" schemes, which sit behind black text and suit the colour-blind.
TINTS = ("#EEDD88", "#77AADD", "#EE8866", "#44BB99", "#CCEEFF", "#FFAABB", "#BBCC33", "#DDDDDD")


@dataclass(frozen=True)
class Sheet:
    """Charts that follow one another, with the colour of each move, by its key and meaning."""

    charts: Sequence[Chart]
    legend: dict[tuple[str, str], str]

    @property
    def notes(self) -> list[str]:
        """What is printed under the legend."""
        return list(dict.fromkeys(chart.note for chart in self.charts if chart.note))

    def colour(self, chart: Chart, cell: str) -> str | None:
        """The colour of a cell, if the legend has its move."""
        key = max((key for key in chart.legend if cell.startswith(key)), key=len, default=None)
        return None if key is None or not cell else self.legend[key, chart.legend[key]]


def sheet_of(charts: Sequence[Chart]) -> Sheet:
    """These charts under one legend."""
    moves = dict.fromkeys(move for chart in charts for move in chart.legend.items())
    return Sheet(charts, dict(zip(moves, cycle(TINTS))))


def with_sheets(blocks: Sequence[Block]) -> Iterator[Text | Bullets | Listing | Plot | Heading | Sheet]:
    """The blocks, with each run of charts gathered into a sheet."""
    colours = sheet_of([block for block in blocks if isinstance(block, Chart)]).legend
    for _, group in groupby(blocks, key=lambda block: isinstance(block, Chart)):
        run = list(group)
        if charts := [block for block in run if isinstance(block, Chart)]:
            yield Sheet(charts, {move: colours[move] for move in sheet_of(charts).legend})
        yield from (block for block in run if not isinstance(block, Chart))
