"""The plots of a study, as blocks."""

from collections.abc import Sequence

from cardsim.core.blocks import Bars, Lines, Plot, Series
from cardsim.core.errors import CardsimError, unknown
from cardsim.core.estimate import Estimate, Row
from cardsim.core.game import Scenario
from cardsim.core.tally import Measure
from cardsim.engine.execute import Outcome
from cardsim.engine.run import MOST_TRACED
from cardsim.engine.statistics import headline, simulated_rows
from cardsim.engine.study import Study
from cardsim.present.summary import finding, setting, written

MOST_LINES = 8


def series(name: str, estimates: Sequence[Estimate]) -> Series:
    """Estimates as a series, with their intervals if they have any."""
    margins = [each.margin for each in estimates]
    return Series(name, [each.mean for each in estimates], margins if any(margins) else None)


def _leads(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> tuple[Measure, list[Estimate]]:
    leads = [headline(scenario, row) for scenario, row in zip(scenarios, rows, strict=True)]
    return leads[0][0], [value for _, value in leads]


def _swept_key(scenarios: Sequence[Scenario]) -> str | None:
    """The last key that takes a number in every row, if the other keys make a few whole lines along it."""
    for key in reversed(list(scenarios[0].varied)):
        values = [each.varied.get(key, "") for each in scenarios]
        numeric = all(value.lstrip("-").replace(".", "", 1).isdigit() for value in values)
        if numeric and len(set(values)) > 1 and len(_lines(scenarios, key)) <= MOST_LINES:
            return key
    return None


def _lines(scenarios: Sequence[Scenario], key: str) -> dict[str, dict[float, int]]:
    lines: dict[str, dict[float, int]] = {}
    for index, scenario in enumerate(scenarios):
        name = ", ".join(f"{other}={value}" for other, value in scenario.varied.items() if other != key)
        lines.setdefault(name, {})[float(scenario.varied[key])] = index
    return lines


def _sweep(outcome: Outcome, key: str) -> Plot:
    scenarios = outcome.study.scenarios
    measure, values = _leads(scenarios, outcome.rows)
    lines, missing = _lines(scenarios, key), Estimate(float("nan"))
    x = sorted({place for line in lines.values() for place in line})
    drawn = [
        series(name, [values[line[at]] if at in line else missing for at in x])
        for name, line in lines.items()
    ]
    title = finding(scenarios, outcome.rows)
    return Lines(title, key, measure.title, x, drawn, percent=measure.percent, note=setting(scenarios))


def _comparison(outcome: Outcome) -> Plot:
    scenarios = outcome.study.scenarios
    measure, values = _leads(scenarios, outcome.rows)
    title = (
        finding(scenarios, outcome.rows)
        if len(values) > 1
        else f"{measure.title} {written(measure, values[0])}"
    )
    labels = [each.label for each in scenarios]
    return Bars(
        title,
        measure.title,
        "",
        labels,
        series(measure.title, values),
        percent=measure.percent,
        note=setting(scenarios),
    )


def convergence(outcome: Outcome) -> Plot:
    """The running mean and its interval, at doubling counts."""
    scenarios, progress = outcome.study.scenarios, outcome.progress
    steps = [simulated_rows(scenarios, tallies, in_full=False) for tallies in progress.history]
    steps = [rows for rows in steps if 30 <= rows[0].trials < outcome.rows[0].trials] + [list(outcome.rows)]
    measure, last = _leads(scenarios, outcome.rows)
    by_row = zip(*(_leads(scenarios, rows)[1] for rows in steps), strict=True)
    drawn = [series(scenario.label, values) for scenario, values in zip(scenarios, by_row, strict=True)]
    title = (
        f"{measure.title} settles at {written(measure, last[0])}"
        if len(last) == 1
        else finding(scenarios, outcome.rows)
    )
    x_label, x = f"{outcome.study.game.unit.capitalize()}s played", [rows[0].n for rows in steps]
    return Lines(
        title, x_label, measure.title, x, drawn, True, percent=measure.percent, note=setting(scenarios)
    )


def breakdown_plot(scenario: Scenario, row: Row, measure: Measure) -> Plot:
    """One breakdown of one scenario, as bars."""
    found = {cell.label: cell.average for cell in row.breakdowns.get(measure.name, ()) if cell.average}
    if not found:
        raise CardsimError(f"These results have nothing to draw for --plot {measure.name}.")
    top = max(found, key=lambda label: found[label].mean)
    title = f"{measure.title} is highest for {measure.rows_are.lower()}: {top}"
    values = series(measure.title, list(found.values()))
    return Bars(
        title,
        measure.title,
        measure.rows_are,
        list(found),
        values,
        percent=measure.percent,
        note=setting([scenario]),
    )


def _breakdowns(study: Study) -> dict[str, Measure]:
    measures = study.game.measures(study.scenarios[0].rules)
    return {measure.name.replace("_", "-"): measure for measure in measures if measure.rows}


def check_plot(study: Study, kind: str | None, exact: bool) -> None:
    """Refuse a kind of plot that this study could not have."""
    kinds = ["comparison"]
    kinds += ["sweep"] if _swept_key(study.scenarios) else []
    kinds += ["convergence"] if not exact and len(study.scenarios) <= MOST_TRACED else []
    kinds += _breakdowns(study) if len(study.scenarios) == 1 else []
    if kind is not None and kind not in kinds:
        raise unknown("plot for this study:", kind, kinds)


def picture(outcome: Outcome, kind: str | None = None) -> Plot:
    """The plot of this kind, or the one that suits the study."""
    study, simulated = outcome.study, bool(outcome.rows[0].trials)
    check_plot(study, kind, exact=not simulated)
    key = _swept_key(study.scenarios)
    if kind == "convergence" or (kind is None and simulated and len(study.scenarios) == 1):
        return convergence(outcome)
    if kind in _breakdowns(study):
        return breakdown_plot(study.scenarios[0], outcome.rows[0], _breakdowns(study)[kind])
    return _sweep(outcome, key) if key and kind != "comparison" else _comparison(outcome)
