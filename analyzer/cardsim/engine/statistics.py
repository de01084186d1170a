"""From tallies to estimates. Variances are worked out in integers, so none is lost to rounding."""

import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from cardsim.core.estimate import Cell, Estimate, Row, critical_value, unseen_bound
from cardsim.core.game import Exact, Scenario
from cardsim.core.tally import (
    RESULT,
    VALUE,
    VALUE_BY_WEIGHT,
    VALUE_SQUARED,
    WEIGHT,
    WEIGHT_SQUARED,
    Measure,
    Tally,
    first_cells,
)


def estimate(mean: Fraction, scatter: Fraction, trials: int) -> Estimate:
    """An estimate from the sum of its trials' squared residuals, each as a share of the whole."""
    se = math.sqrt(scatter * trials / (trials - 1)) if trials > 1 else math.nan
    return Estimate.from_trials(float(mean), se, trials)


def mean_of(total: Fraction, squares: Fraction, trials: int) -> Estimate:
    """The mean of one number a trial, from their sum and the sum of their squares."""
    return estimate(total / trials, (squares - total * total / trials) / trials**2, trials)


def _bounded(chance: Estimate, trials: int) -> Estimate:
    certain = chance.mean in (0, 1) and not chance.se > 0
    return Estimate(chance.mean, bound=unseen_bound(trials)) if certain else chance


def _ratio(tally: Tally, cell: int, measure: Measure) -> Estimate | None:
    """A cell's total value over its total weight, with the error that a ratio has."""
    sums = tally.sums[cell]
    if not sums[WEIGHT]:
        return None
    ratio = Fraction(sums[VALUE], sums[WEIGHT])
    residuals = sums[VALUE_SQUARED] - 2 * ratio * sums[VALUE_BY_WEIGHT] + ratio**2 * sums[WEIGHT_SQUARED]
    # Only the trials that met this cell say anything of it, and there were at least this many.
    met = min(tally.trials, sums[WEIGHT] ** 2 // sums[WEIGHT_SQUARED])
    found = estimate(ratio / measure.scale, residuals / (sums[WEIGHT] * measure.scale) ** 2, met)
    return _bounded(found, met) if measure.is_chance else found


def _how_often(tally: Tally, cell: int) -> Estimate:
    each = Fraction(tally.trials, tally.sums[RESULT, WEIGHT])
    sums = tally.sums[cell]
    return _bounded(mean_of(sums[WEIGHT] * each, sums[WEIGHT_SQUARED] * each**2, tally.trials), tally.trials)


def unit_of(scenario: Scenario, tally: Tally) -> Fraction:
    """What one of a trial's integer result is worth, as an average Result."""
    return Fraction(tally.trials, scenario.game.result(scenario.rules).scale * tally.sums[RESULT, WEIGHT])


def _difference(scenario: Scenario, tally: Tally, first: Scenario, base: Tally) -> Estimate:
    """This Result less the first's, trial by trial."""
    ours, theirs = unit_of(scenario, tally), unit_of(first, base)
    total = tally.sums[RESULT, VALUE] * ours - base.sums[RESULT, VALUE] * theirs
    squares = tally.sums[RESULT, VALUE_SQUARED] * ours**2 + base.sums[RESULT, VALUE_SQUARED] * theirs**2
    return mean_of(total, squares - 2 * tally.cross * ours * theirs, tally.trials)


def _unpaired(row: Row, first: Row) -> Estimate:
    ours, theirs = row.result, first.result
    margin = math.hypot(ours.margin, theirs.margin)
    return Estimate(ours.mean - theirs.mean, math.hypot(ours.se, theirs.se), margin)


def _row(scenario: Scenario, tally: Tally, in_full: bool) -> Row:
    game, rules = scenario.game, scenario.rules
    measures, metric = game.measures(rules), game.result(rules)
    figures, breakdowns = {}, {}
    for measure, start in zip(measures, first_cells(measures), strict=False):
        if not measure.rows and (found := _ratio(tally, start, measure)):
            figures[measure.name] = found
        elif measure.rows and in_full:
            cells = enumerate(measure.rows, start)
            breakdowns[measure.name] = [
                Cell(name, _how_often(tally, at), _ratio(tally, at, measure)) for at, name in cells
            ]
    result = _ratio(tally, RESULT, metric)
    assert result, "every trial scores a result"
    total, scored = tally.sums[RESULT, VALUE], tally.sums[RESULT, WEIGHT]
    return Row(
        result,
        n=tally.trials * game.trial_length(rules),
        trials=tally.trials,
        sd=math.sqrt(Fraction(tally.squares * scored - total**2, scored * max(scored - 1, 1))) / metric.scale,
        trial_sd=result.se * math.sqrt(tally.trials),
        figures=figures,
        breakdowns=breakdowns,
    )


def _comparable(scenario: Scenario, first: Scenario) -> bool:
    return scenario.game.result(scenario.rules).name == first.game.result(first.rules).name


def simulated_rows(
    scenarios: Sequence[Scenario], tallies: Sequence[Tally], in_full: bool = True
) -> list[Row]:
    """The estimates for each scenario, with breakdowns if `in_full`."""
    first, game = scenarios[0], scenarios[0].game
    rows = [_row(first, tallies[0], in_full)]
    for scenario, tally in zip(scenarios[1:], tallies[1:], strict=False):
        row = _row(scenario, tally, in_full)
        if not _comparable(scenario, first):
            rows.append(row)
        elif game.trial_length(scenario.rules) == game.trial_length(first.rules):
            delta = _difference(scenario, tally, first, tallies[0])
            rows.append(replace(row, delta=delta, differing=tally.differing))
        else:
            rows.append(replace(row, delta=_unpaired(row, rows[0])))
    return rows


def exact_row(exact: Exact, measures: Sequence[Measure]) -> Row:
    """A calculation, in the form of an estimate that has no error."""
    labels = {measure.name: measure.rows for measure in measures}
    breakdowns = {
        name: [
            Cell(label, Estimate(share), Estimate(mean) if share else None)
            for label, (share, mean) in zip(labels[name], cells, strict=True)
        ]
        for name, cells in exact.breakdowns.items()
    }
    figures = {
        name: Estimate(float(exact.figures[name]))
        for name in [*labels, *exact.figures]
        if name in exact.figures
    }
    result = Estimate.from_trials(float(exact.mean), exact.se, 10**9)
    return Row(result, sd=exact.sd, figures=figures, breakdowns=breakdowns, caveat=exact.caveat)


def exact_rows(scenarios: Sequence[Scenario], found: Sequence[Exact]) -> list[Row]:
    """Each scenario's calculation, set against the first."""
    pairs = zip(scenarios, found, strict=True)
    first, *others = (exact_row(exact, each.game.measures(each.rules)) for each, exact in pairs)
    return [first] + [
        replace(row, delta=_unpaired(row, first)) if _comparable(scenario, scenarios[0]) else row
        for scenario, row in zip(scenarios[1:], others, strict=True)
    ]


def headline(scenario: Scenario, row: Row) -> tuple[Measure, Estimate]:
    """The figure to lead with: the game's own choice, or else its Result."""
    game = scenario.game
    for measure in game.measures(scenario.rules):
        if measure.name == game.headline and measure.name in row.figures:
            return measure, row.figures[measure.name]
    return game.result(scenario.rules), row.result


def judged(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> Sequence[Row]:
    """The rows as they are to be compared.

    Where the bank passes and all play alike, the Result is level and says nothing. The headline, which is
    what the player loses, then stands in for it, and the rows are compared as if independent.
    """
    name = scenarios[0].game.headline
    if not (
        any(row.trials > 1 and not row.result.se for row in rows) and all(name in r.figures for r in rows)
    ):
        return rows
    first, *others = (replace(row, result=row.figures[name].times(-1), differing=None) for row in rows)
    return [first, *(replace(row, delta=_unpaired(row, first)) for row in others)]


def gap_error(one: Row, other: Row) -> float:
    """The standard error between two rows. Only differences from the first row are known trial by trial,
    so between two others this is an upper bound."""
    through_first = sum(row.delta.se for row in (one, other) if row.delta)
    return min(through_first, one.result.se + other.result.se)


def best_rows(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> list[int]:
    """The best row for the player, then those that are not clearly worse, allowing for every pair."""
    rows = judged(scenarios, rows)
    order = [index for index, row in enumerate(rows) if index == 0 or row.delta]
    order.sort(key=lambda index: -scenarios[0].merit(rows[index].result.mean))
    best = rows[order[0]]
    pairs = max(len(order) * (len(order) - 1) // 2, 1)
    reach = critical_value(best.trials, pairs) if best.trials else 0.0
    return [
        index
        for index in order
        if not abs(best.result.mean - rows[index].result.mean) > reach * gap_error(best, rows[index]) + 1e-12
    ]
