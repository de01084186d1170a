"""The plots of a study, as blocks."""

from collections.abc import Sequence
from dataclasses import replace

from cardsim.engine.execute import Outcome
from cardsim.engine.planning.study import Study
from cardsim.engine.running.run import MOST_TRACED
from cardsim.engine.statistics.rows import headline, simulated_rows, titled
from cardsim.errors import CardsimError, unknown
from cardsim.model.blocks import Bars, Lines, Plot, Series
from cardsim.model.estimate import Estimate, Row
from cardsim.model.measure import Measure
from cardsim.model.scenario import Scenario
from cardsim.results.alike import are_level, main_difference
from cardsim.results.comparison import column, finding
from cardsim.results.labels import axis_of, varied_in_words, worded
from cardsim.results.splits import measure_of
from cardsim.results.summary import setting, written

MOST_LINES = 8


def series(name: str, estimates: Sequence[Estimate]) -> Series:
    """Estimates as a series, with their intervals if they have any."""
    means = [each.mean for each in estimates]
    if any(each.ends for each in estimates):
        return Series(
            name,
            means,
            [each.high - each.mean for each in estimates],
            [each.mean - each.low for each in estimates],
        )
    margins = [each.margin for each in estimates]
    return Series(name, means, margins if any(margins) else None)


def _leads(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> tuple[Measure, list[Estimate]]:
    if len(rows) > 1 and are_level(scenarios, rows) and (lead := main_difference(scenarios, rows)[0]):
        return replace(lead.measure, title=lead.title), list(lead.values)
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
        name = ", ".join(varied_in_words(scenario, other) for other in scenario.varied if other != key)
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
    title, (axis, ticks) = finding(scenarios, outcome.rows), axis_of(scenarios, key)
    return Lines(
        title, axis, measure.axis, x, drawn, ticks=ticks, percent=measure.percent, note=setting(scenarios)
    )


def bars(
    title: str,
    measure: Measure,
    found: Sequence[tuple[str, Estimate]],
    about: Sequence[Scenario],
    kind: str = "",
) -> Bars:
    """A bar for each labelled estimate. `kind` says what the labels are."""
    labels, values = zip(*found, strict=True)
    texts = column(values, measure.percent, measure.signed)
    drawn = series(measure.title, values)
    plot = Bars(title, measure.axis, kind, labels, drawn, texts, percent=measure.percent)
    if not about:
        return plot
    game, rules = about[0].game, about[0].rules
    high = (
        game.higher_is_better(rules)
        if measure.title == game.result(rules).title
        else measure.name != game.headline
    )
    return replace(plot, note=setting(about), higher_is_better=high != about[0].for_banker)


def _title(outcome: Outcome, verb: str) -> str:
    if len(outcome.rows) > 1:
        return finding(outcome.study.scenarios, outcome.rows)
    measure, value = headline(outcome.study.scenarios[0], outcome.rows[0])
    return f"{measure.title} {verb} {written(measure, value)}"


def headline_bars(title: str, scenarios: Sequence[Scenario], rows: Sequence[Row]) -> Bars:
    """A bar for each row's headline figure."""
    measure, values = _leads(scenarios, rows)
    found = [(scenario.label, value) for scenario, value in zip(scenarios, values, strict=True)]
    return bars(title, measure, found, scenarios)


def convergence(outcome: Outcome) -> Plot:
    """The running mean and its interval, at doubling counts."""
    scenarios, progress = outcome.study.scenarios, outcome.progress
    steps = [simulated_rows(scenarios, tallies, in_full=False) for tallies in progress.history]
    steps = [rows for rows in steps if 30 <= rows[0].trials < outcome.rows[0].trials] + [list(outcome.rows)]
    measure, _ = headline(scenarios[0], outcome.rows[0])
    by_row = [[headline(each, rows[index])[1] for rows in steps] for index, each in enumerate(scenarios)]
    drawn = [series(scenario.label, values) for scenario, values in zip(scenarios, by_row, strict=True)]
    title = _title(outcome, "settles at")
    x_label = f"{outcome.study.scenarios[0].unit.capitalize()}s played"
    x = [rows[0].n for rows in steps]
    return Lines(
        title, x_label, measure.axis, x, drawn, True, percent=measure.percent, note=setting(scenarios)
    )


def breakdown_plot(scenario: Scenario, row: Row, measure: Measure) -> Plot:
    """One breakdown of one scenario, as bars."""
    found = [(cell.label, cell.average) for cell in row.breakdowns.get(measure.name, ()) if cell.average]
    if not found:
        raise CardsimError(f"These results have nothing to draw for --plot {measure.name}.")
    top, highest = max(found, key=lambda each: each[1].mean)
    is_close = any(label != top and other.high >= highest.low for label, other in found)
    title = f"{measure.title}, by {measure.rows_are.lower()}: highest for “{top}”"
    if is_close:
        title += ", but not clearly"
    return bars(title, measure, found, [scenario], measure.rows_are)


def _breakdowns(study: Study) -> dict[str, Measure]:
    measures = study.game.measures(study.scenarios[0].rules)
    return {measure.name.replace("_", "-"): measure for measure in measures if measure.rows}


def _split_figures(study: Study) -> dict[str, Measure]:
    """What `--by` can draw: the Result, or any figure."""
    first = study.scenarios[0]
    figures = [titled(first, each) for each in study.game.measures(first.rules) if not each.rows]
    return (
        {"by": measure_of(first)} | {each.name.replace("_", "-"): each for each in figures}
        if first.by
        else {}
    )


def _split_plot(outcome: Outcome, measure: Measure) -> Plot:
    """One scenario's rows as bars. With several, each row has a bar for each of them."""
    scenarios, split = outcome.study.scenarios, measure_of(outcome.study.scenarios[0])
    cells = [
        cell._replace(
            label=f"{cell.label} · {scenario.label}" if len(scenarios) > 1 else cell.label,
            average=cell.average if measure == split else cell.figures.get(measure.name),
        )
        for scenario, row in zip(scenarios, outcome.rows, strict=True)
        for cell in row.breakdowns[split.name]
    ]
    labels = list(dict.fromkeys(cell.label.partition(" · ")[0] for cell in cells))
    cells.sort(key=lambda cell: labels.index(cell.label.partition(" · ")[0]))
    row = replace(outcome.rows[0], breakdowns={measure.name: cells})
    plot = breakdown_plot(scenarios[0], row, replace(measure, rows_are=split.rows_are))
    return replace(plot, note=setting(scenarios))


def check_plot(study: Study, kind: str | None, exact: bool) -> None:
    """Refuse a kind of plot that this study could not have."""
    kinds = ["comparison"]
    kinds += ["sweep"] if _swept_key(study.scenarios) else []
    kinds += ["convergence"] if not exact and len(study.scenarios) <= MOST_TRACED else []
    kinds += _breakdowns(study) if len(study.scenarios) == 1 else []
    kinds += _split_figures(study)
    if kind is not None and kind not in kinds:
        raise unknown("plot for this study:", kind, kinds)


def _plot_of_one(study: Study, row: Row) -> str:
    """A figure that is exact, or level because all play alike, has no convergence to show."""
    if row.trials and headline(study.scenarios[0], row)[1].margin != 0:
        return "convergence"
    drawn = (kind for kind, measure in _breakdowns(study).items() if measure.name in row.breakdowns)
    return next(drawn, "comparison")


def picture(outcome: Outcome, kind: str | None = None) -> Plot:
    """The plot of this kind, or the one that suits the study."""
    outcome = replace(outcome, study=replace(outcome.study, scenarios=tuple(worded(outcome.study.scenarios))))
    study, simulated = outcome.study, bool(outcome.rows[0].trials)
    check_plot(study, kind, exact=not simulated)
    key = _swept_key(study.scenarios)
    if measure := _split_figures(study).get(kind or "by"):
        return _split_plot(outcome, measure)
    if kind is None and len(study.scenarios) == 1:
        kind = _plot_of_one(study, outcome.rows[0])
    if kind == "convergence":
        return convergence(outcome)
    if kind in _breakdowns(study):
        return breakdown_plot(study.scenarios[0], outcome.rows[0], _breakdowns(study)[kind])
    if key and kind != "comparison":
        return _sweep(outcome, key)
    return headline_bars(_title(outcome, "is"), study.scenarios, outcome.rows)
