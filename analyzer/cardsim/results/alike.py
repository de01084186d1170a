"""Where everybody plays alike, the rules fix the Result. These findings lead with what does differ."""

from collections.abc import Sequence
from typing import NamedTuple

from cardsim.model.estimate import Estimate, Row, critical_value
from cardsim.model.measure import Measure
from cardsim.model.scenario import Scenario

_NOTHING = 1e-9  # what is left of an exact 0 after rounding


class Column(NamedTuple):
    """One figure, for each of a study's rows."""

    measure: Measure
    title: str
    values: Sequence[Estimate]

    @property
    def ends(self) -> tuple[int, int]:
        """The places of its highest and lowest values."""
        means = [each.mean for each in self.values]
        return means.index(max(means)), means.index(min(means))

    @property
    def gap(self) -> float:
        """How far apart those are, in standard errors."""
        high, low = (self.values[place] for place in self.ends)
        return (high.mean - low.mean) / (high.minus(low).se + _NOTHING)

    def is_clear(self, trials: int, columns: int = 1) -> bool:
        """Whether they differ, allowing for every pair that might have been picked in so many columns."""
        pairs = columns * len(self.values) * (len(self.values) - 1) // 2
        return self.gap > (critical_value(trials, max(pairs, 1)) if trials else 1)


def is_fixed(row: Row, figure: Estimate) -> bool:
    """Whether a figure came out the same in every trial, as one does that the seats merely share out."""
    return row.trials > 1 and not (figure.margin or figure.bound)


def are_level(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> bool:
    """Whether all seats play alike in every row, in a game where one player's gain is another's loss."""
    game = scenarios[0].game
    if game.banked or not all(each.is_alike and len(game.seatings(each)) > 1 for each in scenarios):
        return False
    has_par = any(game.par(each.rules) is not None for each in scenarios)
    return has_par or all(is_fixed(row, row.result) or abs(row.result.mean) < _NOTHING for row in rows)


def by_seat(scenario: Scenario) -> Measure | None:
    """The breakdown of the Result by seat, if the game keeps one."""
    title = scenario.game.result(scenario.rules).title
    measures = scenario.game.measures(scenario.rules)
    return next((each for each in measures if each.name.endswith("by_seat") and each.title == title), None)


def _seats(scenario: Scenario, row: Row) -> dict[str, Estimate]:
    measure = by_seat(scenario)
    cells = row.breakdowns.get(measure.name, ()) if measure else ()
    return {cell.label: cell.average for cell in cells if cell.average}


def seat_finding(scenario: Scenario, row: Row) -> str:
    """The best and worst seats, or nothing if there are no figures for them."""
    seats, metric = _seats(scenario, row), scenario.game.result(scenario.rules)
    if len(seats) < 2:
        return ""
    column = Column(metric, "", list(seats.values()))
    if not column.is_clear(row.trials):
        return f"No seat is {'clearly ' if row.trials else ''}better than another"
    best, worst = (list(seats)[place] for place in column.ends[:: int(scenario.merit(1))])
    high, low = (seats[each].text(metric.percent, metric.signed) for each in (best, worst))
    kind = "seats" if " and " in best else "seat"
    return f"The seat matters. {metric.title}: {high} in {kind} {best}, and {low} in {kind} {worst}"


def what_varies(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Column]:
    """The figures that every row has and that are not fixed, then the edges of the first and last seats."""
    game, metric = scenarios[0].game, scenarios[0].game.result(scenarios[0].rules)
    figures = [(metric, [row.result for row in rows])] + [
        (each, [row.figures[each.name] for row in rows])
        for each in game.measures(scenarios[0].rules)
        if not each.detail and all(each.name in row.figures for row in rows)
    ]
    columns = [Column(measure, measure.title, values) for measure, values in figures]
    if rows[0].trials:
        columns = [each for each in columns if not all(map(is_fixed, rows, each.values))]
    else:
        columns = [each for each in columns[1:] if each.is_clear(0)]
    seats = [list(_seats(scenario, row).values()) for scenario, row in zip(scenarios, rows, strict=True)]
    signed = Measure("edge", metric.title, percent=metric.percent, signed=True)
    for title, place in (("First seat's edge", 0), ("Last seat's edge", -1)) if all(seats) else ():
        edges = [each[place].minus(row.result) for each, row in zip(seats, rows, strict=True)]
        columns.append(Column(signed, title, [each.times(scenarios[0].merit(1)) for each in edges]))
    return columns


def main_difference(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> tuple[Column | None, str]:
    """The figure that differs most clearly, or else the first, and a sentence about it."""
    columns = what_varies(scenarios, rows)
    clear = [each for each in columns if each.is_clear(rows[0].trials, len(columns))]
    if not clear:
        return next(
            iter(columns), None
        ), f"No figure {'clearly ' if rows[0].trials else ''}differs between these rules"
    column = max(clear, key=lambda each: each.gap)
    percent, signed = column.measure.percent, column.measure.signed
    high, low = (
        f"{column.values[at].text(percent, signed)} with {scenarios[at].label}" for at in column.ends
    )
    return column, f"“{column.title}” differs most: {high}, and {low}"
