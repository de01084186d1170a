"""The tables of `--by`, and of a mixed table."""

from collections.abc import Sequence

from cardsim.engine.statistics.rows import headline, titled
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.estimate import Row
from cardsim.model.measure import Measure
from cardsim.model.scenario import Scenario
from cardsim.results.comparison import MOST_FIGURES, column, figures_table


def measure_of(scenario: Scenario) -> Measure:
    """The breakdown that `--by` makes."""
    assert scenario.by
    title = scenario.by.name.replace("_", " ").capitalize()
    metric: Measure = scenario.game.result(scenario.rules)
    return metric.by(scenario.by.name, title, (), how_often=True)


def split_table(scenario: Scenario, row: Row, title: str) -> Listing:
    """One scenario's groups, with its first few figures."""
    metric, cells = measure_of(scenario), row.breakdowns[measure_of(scenario).name]
    figures = [each for each in scenario.game.measures(scenario.rules) if not (each.rows or each.detail)]
    figures = [titled(scenario, each) for each in figures if each.title != metric.title][: MOST_FIGURES - 1]
    columns = [
        [cell.label for cell in cells],
        column([cell.how_often for cell in cells], True, False),
        column([cell.average for cell in cells], metric.percent, metric.signed),
        *(column([c.figures.get(each.name) for c in cells], each.percent, each.signed) for each in figures),
    ]
    heads = [metric.rows_are, "How often", metric.title, *(each.title for each in figures)]
    return Listing(heads, list(zip(*columns, strict=True)), title)


def split_tables(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[Block]:
    """One for each scenario."""
    by, game = scenarios[0].by, scenarios[0].game
    if by is None:
        return []
    note = (
        f"{measure_of(scenarios[0]).rows_are} is taken when you first meet the decision"
        f" '{game.decisions[by.decision].name}' in a {scenarios[0].unit}."
        " Data files have every measure for each row."
    )
    several = len(scenarios) > 1
    tables = [
        split_table(each, row, each.label if several else "")
        for each, row in zip(scenarios, rows, strict=True)
    ]
    return [*tables, Text(note, aside=True)]


def results_table(scenarios: Sequence[Scenario], rows: Sequence[Row], gap_title: str) -> Listing:
    """Every row's headline, its Result, and that less the first row's. It passes no verdict."""
    metric = scenarios[0].game.result(scenarios[0].rules)
    lead = headline(scenarios[0], rows[0])[0]
    columns = {"": [each.label for each in scenarios]}
    if lead != metric:
        columns[lead.title] = column([row.figures.get(lead.name) for row in rows], lead.percent, lead.signed)
    columns[metric.title] = column([row.result for row in rows], metric.percent, metric.signed)
    if any(row.delta for row in rows):
        columns[gap_title] = column([row.delta for row in rows], metric.percent, signed=True)
    return Listing(list(columns), list(zip(*columns.values(), strict=True)))


def seats_table(scenarios: Sequence[Scenario], rows: Sequence[Row], finding: str) -> list[Block]:
    """Every player's Result at a mixed table."""
    return [
        Text(f"{finding}.", strong=True),
        results_table(scenarios, rows, "Less yours"),
        *figures_table(scenarios, rows),
        Text("± gives the 95% interval. The order round the table is part of each result.", aside=True),
    ]
