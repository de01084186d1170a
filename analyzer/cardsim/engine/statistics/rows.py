"""From tallies to estimates. Variances are worked out in integers, so none is lost to rounding."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cardsim.engine.playing.whole_shoe import cards_in_shoe
from cardsim.engine.statistics import long_odds
from cardsim.model.estimate import FEW_EVENTS, Cell, Estimate, Row, Z, critical_value, unseen_bound
from cardsim.model.measure import RESULT, Measure, first_cells
from cardsim.model.scenario import Exact, Scenario
from cardsim.model.tally import (
    BY_LENGTH,
    VALUE,
    VALUE_BY_WEIGHT,
    VALUE_SQUARED,
    WEIGHT,
    WEIGHT_SQUARED,
    Tally,
)


def estimate(mean: Fraction, scatter: Fraction, trials: int) -> Estimate:
    """An estimate from the sum of its trials' squared residuals, each as a share of the whole."""
    se = math.sqrt(scatter * trials / (trials - 1)) if trials > 1 else math.nan
    return Estimate.from_trials(float(mean), se, trials)


def mean_of(total: Fraction, squares: Fraction, trials: int) -> Estimate:
    """The mean of one number a trial, from their sum and the sum of their squares."""
    return estimate(total / trials, (squares - total * total / trials) / trials**2, trials)


def _ratio(tally: Tally, cell: int, measure: Measure) -> Estimate | None:
    """A cell's total value over its total weight, with the error that a ratio has."""
    sums = tally.sums[cell]
    if not sums[WEIGHT]:
        return None
    ratio = Fraction(sums[VALUE], sums[WEIGHT])
    residuals = sums[VALUE_SQUARED] - 2 * ratio * sums[VALUE_BY_WEIGHT] + ratio**2 * sums[WEIGHT_SQUARED]
    # Only the trials that met this cell say anything of it, and there were at least this many.
    met = tally.trials if cell == RESULT else min(tally.trials, sums[WEIGHT] ** 2 // sums[WEIGHT_SQUARED])
    found = estimate(ratio / measure.scale, residuals / (sums[WEIGHT] * measure.scale) ** 2, met)
    return found.as_chance(met) if measure.is_chance else found


def per_result(tally: Tally, cell: int, side: int, scale: int = 1) -> Estimate:
    """A cell's total VALUE or WEIGHT, for each result that was scored."""
    total, length = tally.sums[cell, side], tally.sums[RESULT, WEIGHT]
    squares = tally.sums[cell, VALUE_SQUARED if side == VALUE else WEIGHT_SQUARED]
    by_length = (
        Fraction(total * length, tally.trials) if tally.by_length is None else tally.by_length[cell, side]
    )
    ratio = Fraction(total, length)
    residuals = squares - 2 * ratio * by_length + ratio**2 * tally.sums[RESULT, WEIGHT_SQUARED]
    return estimate(ratio / scale, residuals / (length * scale) ** 2, tally.trials)


class Ratio(NamedTuple):
    """A Result, as the totals of the trials' results and of their lengths."""

    total: int
    length: int
    scale: int

    @property
    def mean(self) -> Fraction:
        """The average Result."""
        return Fraction(self.total, self.length * self.scale)

    def scatter(self, other: "Ratio", products: Any) -> Fraction:
        """The sum of the products of two Results' residuals, from `products[our side, their side]`."""
        ours, theirs = ([Fraction(1), -Fraction(each.total, each.length)] for each in (self, other))
        residuals = sum(ours[i] * theirs[j] * products[i][j] for i in range(2) for j in range(2))
        return Fraction(residuals, self.length * self.scale * other.length * other.scale)

    def even_products(self, other: "Ratio", cross: int, trials: int) -> list[list[Fraction]]:
        """Those products where neither's trials vary in length, so that only `cross` had to be kept."""
        return [
            [Fraction(cross), Fraction(self.total * other.length, trials)],
            [Fraction(self.length * other.total, trials), Fraction(self.length * other.length, trials)],
        ]


def _own_scatter(ratio: Ratio, tally: Tally) -> Fraction:
    sums = tally.sums[RESULT]
    mixed = sums[VALUE_BY_WEIGHT]
    return ratio.scatter(ratio, [[sums[VALUE_SQUARED], mixed], [mixed, sums[WEIGHT_SQUARED]]])


def _difference(scenario: Scenario, tally: Tally, first: Scenario, base: Tally) -> Estimate:
    """This Result less the first's, trial by trial."""
    ours = Ratio(tally.sums[RESULT, VALUE], tally.sums[RESULT, WEIGHT], scenario.scale)
    theirs = Ratio(base.sums[RESULT, VALUE], base.sums[RESULT, WEIGHT], first.scale)
    cross = (
        ours.even_products(theirs, tally.cross, tally.trials)
        if tally.length_cross is None
        else tally.length_cross
    )
    scatter = _own_scatter(ours, tally) + _own_scatter(theirs, base) - 2 * ours.scatter(theirs, cross)
    return estimate(ours.mean - theirs.mean, scatter, tally.trials)


def _for_few_differences(delta: Estimate, differing: int, row: Row) -> Estimate:
    """A difference rests only on the trials that differed, so its interval is wider when those are few."""
    if not differing:  # they may yet differ, very seldom, and by about the swing of one result
        margin = unseen_bound(row.trials) * (row.sd or 1)
        return Estimate(delta.mean, margin / Z, margin)
    if differing < min(FEW_EVENTS, row.trials):
        return replace(delta, margin=delta.se * critical_value(differing + 1))
    return delta


def unpaired(row: Row, first: Row) -> Estimate:
    """One Result less another, as if they shared no deals."""
    return row.result.minus(first.result)


def _breakdown(tally: Tally, start: int, measure: Measure) -> list[Cell]:
    return [
        Cell(label, per_result(tally, cell, WEIGHT).as_chance(tally.trials), _ratio(tally, cell, measure))
        for cell, label in enumerate(measure.rows, start)
    ]


def _groups(tally: Tally, metric: Measure, measures: Sequence[Measure]) -> list[Cell]:
    """The rows of `--by`. Each is worked out as if its sums were further cells, after the Result's."""
    cells, figures = [], [each for each in measures if not each.rows]
    for name in sorted(tally.groups, key=json.loads):
        sums = np.vstack([[*tally.sums[RESULT], 0], tally.groups[name]])
        own = Tally(sums, tally.trials, by_length=sums[:, [BY_LENGTH, BY_LENGTH]])
        found = {each.name: _ratio(own, cell, each) for cell, each in enumerate(figures, 2)}
        how_often = per_result(own, 1, WEIGHT).as_chance(tally.trials)
        cells.append(
            Cell(
                json.loads(name)[-1], how_often, _ratio(own, 1, metric), {k: v for k, v in found.items() if v}
            )
        )
    return cells


def _without_the_impossible(scenario: Scenario, row: Row) -> Row:
    """What cannot happen has a chance of exactly 0, and no bound."""
    chances = [
        *row.figures.values(),
        *(cell.how_often for cells in row.breakdowns.values() for cell in cells),
    ]
    if not any(each.bound for each in chances):
        return row
    never, zero = scenario.game.bank.impossible(scenario), Estimate(0.0)
    figures = {
        name: zero if each.bound and (name, "") in never else each for name, each in row.figures.items()
    }
    breakdowns = {
        name: [
            cell._replace(how_often=zero) if not cell.average and (name, cell.label) in never else cell
            for cell in cells
        ]
        for name, cells in row.breakdowns.items()
    }
    return replace(row, figures=figures, breakdowns=breakdowns)


def _row(scenario: Scenario, tally: Tally, in_full: bool) -> Row:
    game, rules = scenario.game, scenario.rules
    measures, metric = game.measures(rules), game.result(rules)
    figures, breakdowns = {}, {}
    for measure, start in zip(measures, first_cells(measures), strict=False):
        if not measure.rows and (found := _ratio(tally, start, measure)):
            figures[measure.name] = found
        elif measure.rows and in_full:
            breakdowns[measure.name] = _breakdown(tally, start, measure)
    if scenario.by and in_full:
        breakdowns[scenario.by.name] = _groups(tally, metric, measures)
    result = _ratio(tally, RESULT, metric)
    assert result, "every trial scores a result"
    total, scored = tally.sums[RESULT, VALUE], tally.sums[RESULT, WEIGHT]
    even = tally.by_length is None
    return Row(
        result,
        n=tally.trials * game.sittings.length(rules) if even else scored // len(game.seatings(scenario)),
        trials=tally.trials,
        sd=math.sqrt(Fraction(tally.squares * scored - total**2, scored * max(scored - 1, 1))) / metric.scale,
        trial_sd=result.se * math.sqrt(tally.trials),
        figures=figures,
        breakdowns=breakdowns,
    )


def _whole_shoe(scenario: Scenario) -> list[str]:
    """The warning for a game against the house whose one deal goes through a whole shoe."""
    if not (cards := cards_in_shoe(scenario)):
        return []
    return [
        f"One {scenario.unit} takes about {cards:,} cards and can lose several stakes, so it is taken for"
        " a shoe of bets. For the house edge, have play make one bet, and give the rules a key penetration."
    ]


def _finished(scenario: Scenario, tally: Tally, row: Row) -> Row:
    """The row as it is shown, with its warnings."""
    row = long_odds.allowed_for(scenario, tally, row)
    warnings = [*row.warnings, *scenario.game.words.cautions(scenario, row), *_whole_shoe(scenario)]
    return replace(_without_the_impossible(scenario, row), warnings=warnings)


def _comparable(scenario: Scenario, first: Scenario) -> bool:
    return bool(scenario.game.result(scenario.rules).name == first.game.result(first.rules).name)


def simulated_rows(
    scenarios: Sequence[Scenario], tallies: Sequence[Tally], in_full: bool = True, as_saved: bool = False
) -> list[Row]:
    """The estimates for each scenario, with breakdowns if `in_full`. `as_saved` goes by the tallies alone."""
    first, game = scenarios[0], scenarios[0].game
    rows = [_row(first, tallies[0], in_full)]
    for scenario, tally in zip(scenarios[1:], tallies[1:], strict=False):
        row = _row(scenario, tally, in_full)
        if not _comparable(scenario, first):
            rows.append(row)
        elif game.sittings.length(scenario.rules) == game.sittings.length(first.rules):
            delta = _for_few_differences(
                _difference(scenario, tally, first, tallies[0]), tally.differing, row
            )
            rows.append(replace(row, delta=delta, differing=tally.differing))
        else:
            rows.append(replace(row, delta=unpaired(row, rows[0])))
    return list(map(_finished, scenarios, tallies, rows)) if in_full and not as_saved else rows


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
        name: Estimate(float(exact.figures[name]), proved=exact.figure_bounds.get(name))
        for name in [*labels, *exact.figures]
        if name in exact.figures
    }
    result = replace(Estimate.from_trials(float(exact.mean), exact.se, 10**9), proved=exact.bounds)
    return Row(result, sd=exact.sd, figures=figures, breakdowns=breakdowns, caveat=exact.caveat)


def exact_rows(scenarios: Sequence[Scenario], found: Sequence[Exact]) -> list[Row]:
    """Each scenario's calculation, set against the first."""
    pairs = zip(scenarios, found, strict=True)
    first, *others = (exact_row(exact, each.game.measures(each.rules)) for each, exact in pairs)
    return [first] + [
        replace(row, delta=unpaired(row, first)) if _comparable(scenario, scenarios[0]) else row
        for scenario, row in zip(scenarios[1:], others, strict=True)
    ]


def titled(scenario: Scenario, measure: Measure) -> Measure:
    """A measure as it is shown. The loss on a whole shoe is no house edge."""
    if measure.name == scenario.game.headline and cards_in_shoe(scenario):
        return replace(measure, title=f"Loss per {scenario.unit}", percent=False)
    return measure


def headline(scenario: Scenario, row: Row) -> tuple[Measure, Estimate]:
    """The figure to lead with: the game's own choice, or else its Result."""
    game = scenario.game
    for measure in game.measures(scenario.rules):
        if measure.name == game.headline and measure.name in row.figures:
            return titled(scenario, measure), row.figures[measure.name]
    return game.result(scenario.rules), row.result


def judged(scenarios: Sequence[Scenario], rows: Sequence[Row]) -> Sequence[Row]:
    """The rows as they are to be compared.

    Where the bank passes and all play alike, the Result is level and says nothing. The headline, which is
    what the player loses, then stands in for it, and the rows are compared as if independent.
    """
    name = scenarios[0].game.headline
    are_level = [row.trials > 1 and not row.result.se for row in rows]
    if len({each.rules for each in scenarios}) == 1 and not all(are_level):
        return rows  # those who differ from the table show in the Result what that gains them
    if not (any(are_level) and all(name in row.figures for row in rows)):
        return rows
    first, *others = (replace(row, result=row.figures[name].times(-1), differing=None) for row in rows)
    return [first, *(replace(row, delta=unpaired(row, first)) for row in others)]


def gap_error(one: Row, other: Row) -> float:
    """The standard error between two rows. Only differences from the first row are known trial by trial,
    so between two others this is an upper bound."""
    through_first = sum(row.delta.se for row in (one, other) if row.delta)
    apart = one.result.se + other.result.se
    return min(through_first, apart) if one.delta or other.delta else apart


def reach_for_pairs(trials: int, rows: int) -> float:
    """How many standard errors make a gap real, when any two of so many rows might have been compared."""
    return critical_value(trials, max(math.comb(rows, 2), 1))


def best_rows(scenarios: Sequence[Scenario], rows: Sequence[Row], among: Sequence[int] = ()) -> list[int]:
    """The best row for the player, then those that are not clearly worse, allowing for every pair."""
    rows = judged(scenarios, rows)
    order = list(among) or [index for index, row in enumerate(rows) if index == 0 or row.delta]
    order.sort(key=lambda index: -scenarios[index].merit(rows[index].result.mean))
    best = rows[order[0]]
    reach = reach_for_pairs(best.trials, len(order)) if best.trials else 0.0

    def is_close(row: Row) -> bool:
        gap = best.result.minus(row.result)
        if gap.proved:
            return not gap.is_clear
        return not abs(gap.mean) > reach * gap_error(best, row) + 1e-12

    return [index for index in order if is_close(rows[index])]
