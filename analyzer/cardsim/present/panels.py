"""Nothing is ever cut short: a table or a chart that is too wide is continued underneath, in panels."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cardsim.model.blocks import Chart, Listing

LONGEST_WORD = 18  # letters. A page may break a longer one anywhere
WORDS_ROOM = 12  # letters, that a column of words needs if it is to be read


class Room(NamedTuple):
    """The width of a page, and of the gap between two columns, in the widths of a digit."""

    width: float
    gap: float


def column_groups(widths: Sequence[float], room: Room) -> list[list[int]]:
    """The columns in groups that fit, each of which starts with the first column."""
    groups, used = [[0]], widths[0]
    for index, width in enumerate(widths[1:], 1):
        if used + room.gap + width > room.width and len(groups[-1]) > 1:
            groups.append([0])
            used = widths[0]
        groups[-1].append(index)
        used += room.gap + width
    return groups


def _least_width(column: Sequence[str], has_words: bool) -> int:
    """Of a column whose cells break at spaces. A ± stays with the figure after it."""
    longest = max(len(word) for cell in column for word in cell.replace("± ", "±_").split(" "))
    wanted = min(max(map(len, column[1:]), default=0), WORDS_ROOM) if has_words else 0
    return max(min(longest, LONGEST_WORD), wanted)


def _groups(rows: Sequence[Sequence[str]], have_words: Sequence[bool], room: Room) -> list[list[int]]:
    return column_groups(list(map(_least_width, zip(*rows, strict=True), have_words)), room)


def listing_panels(listing: Listing, room: Room) -> list[Listing]:
    """A table in as few pieces as fit. Only the first has the title."""
    groups = _groups([listing.columns, *listing.rows], [not each for each in listing.figure_columns()], room)
    return [
        Listing(
            [listing.columns[index] for index in group],
            [[row[index] for index in group] for row in listing.rows],
            "" if number else listing.title,
        )
        for number, group in enumerate(groups)
    ]


def chart_panels(chart: Chart, room: Room) -> list[Chart]:
    """A chart in as few pieces as fit."""
    head = [chart.rows_are, *(each.ljust(2, "_") for each in chart.columns)]  # no cell is narrower than two
    body = [[label, *cells] for label, cells in zip(chart.rows, chart.cells, strict=True)]
    return [
        replace(
            chart,
            title=f"{chart.title} (continued)" if number else chart.title,
            columns=[chart.columns[index - 1] for index in group[1:]],
            cells=[[row[index] for index in group[1:]] for row in body],
        )
        for number, group in enumerate(_groups([head, *body], [True] + [False] * len(chart.columns), room))
    ]
