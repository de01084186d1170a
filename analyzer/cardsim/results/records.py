"""Rows as plain data, for JSON, CSV and pandas, and back again. Scripts rely on these names."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from cardsim.engine.playing.whole_shoe import cards_in_shoe
from cardsim.engine.statistics.long_odds import never_varied
from cardsim.errors import CardsimError
from cardsim.inputs.values import spell
from cardsim.model.blocks import Listing
from cardsim.model.estimate import Cell, Estimate, Row, Z, unseen_bound
from cardsim.model.game import Game
from cardsim.model.rules import Rules
from cardsim.model.scenario import Scenario
from cardsim.model.usual import HOUSE_EDGE
from cardsim.results.wording import assumptions

Record = dict[str, Any]

DAMAGED = "its results are damaged, and not as cardsim writes them."
_LARGEST = 1e100  # no figure is near it, and sums of such numbers are still finite


def interval(name: str, estimate: Estimate) -> dict[str, float]:
    """The ends of a chance's interval. A rare one is lopsided, so they do not follow from its error."""
    return {f"{name}_ci_low": estimate.low, f"{name}_ci_high": estimate.high}


def record(game: Game[Any], rules: Rules, row: Row, label: str, strategy: str) -> dict[str, Any]:
    """A Result and its figures."""
    result, delta = row.result, row.delta
    fields = {
        "label": label,
        "strategy": strategy,
        "rules": rules.settings(),
        "n": None if result.se and not row.n else row.n,  # 0 would say that it was calculated
        "metric": game.result(rules).name,
        "mean": result.mean,
        "se": result.error,
        "sd": row.sd,
        "ci_low": result.low,
        "ci_high": result.high,
        "delta": delta.mean if delta else None,
        "delta_se": delta.se if delta else None,
    }
    for name, figure in row.figures.items():
        fields |= {name: figure.mean, f"{name}_se": figure.error}
    for name, figure in {"value": result, **row.figures}.items():
        if figure.proved:
            fields |= {f"{name}_low": figure.low, f"{name}_high": figure.high}
    return fields | {"approximation": row.caveat or None}


def _intervals(scenario: Scenario, row: Row) -> dict[str, float]:
    chances = (each.name for each in scenario.game.measures(scenario.rules) if each.is_chance)
    return {
        k: v for name in chances if name in row.figures for k, v in interval(name, row.figures[name]).items()
    }


def _with_some_error(scenario: Scenario, row: Row) -> Row:
    """An error of 0 means a calculation. Results that were all alike get the least that they may have."""

    def unsure(estimate: Estimate) -> Estimate:
        margin = unseen_bound(row.trials) * max(abs(estimate.mean), 1)
        return estimate if estimate.error else Estimate(estimate.mean, margin / Z, margin)

    lead = scenario.game.headline
    figures = {name: unsure(each) if name == lead else each for name, each in row.figures.items()}
    return replace(row, result=unsure(row.result), figures=figures)


def _figures_to_give(scenario: Scenario, figures: Mapping[str, Estimate]) -> dict[str, Estimate]:
    """A shoe of bets has no house edge. Its loss is the mean, with the other sign."""
    return {name: each for name, each in figures.items() if name != HOUSE_EDGE or not cards_in_shoe(scenario)}


def result_record(scenario: Scenario, row: Row) -> dict[str, Any]:
    """One scenario's record, with who else played and where."""
    row = _with_some_error(scenario, row) if never_varied(scenario, row) else row
    row = replace(row, figures=_figures_to_give(scenario, row.figures))
    fields = record(scenario.game, scenario.rules, row, scenario.label, scenario.player.text)
    assumed = " ".join(assumptions(scenario))
    if scenario.game.house:
        fields["bank"] = scenario.player.bank
    if scenario.game.house or assumed:
        fields["assumption"] = assumed or None
    return (
        fields
        | {
            "against": scenario.against.text,
            "seat": None if scenario.seat is None else scenario.seat + 1,
            "warning": " ".join(row.warnings) or None,
        }
        | _intervals(scenario, row)
        | ({"seats": " | ".join(each.text for each in scenario.others)} if scenario.others else {})
    )


def _of_a_group(scenario: Scenario, cell: Cell) -> dict[str, float]:
    fields = {"ci_low": cell.average.low, "ci_high": cell.average.high} if cell.average else {}
    for name, figure in _figures_to_give(scenario, cell.figures).items():
        fields |= {name: figure.mean, f"{name}_se": figure.error}
    return fields


def breakdown_records(scenario: Scenario, row: Row) -> list[dict[str, Any]]:
    """One scenario's breakdowns, a record for each of their rows."""
    return [
        {
            "label": scenario.label,
            "breakdown": name,
            "row": cell.label,
            "how_often": cell.how_often.mean,
            "how_often_se": cell.how_often.error,
            "mean": cell.average.mean if cell.average else None,
            "se": cell.average.error if cell.average else None,
            **interval("how_often", cell.how_often),
            **(_of_a_group(scenario, cell) if scenario.by and name == scenario.by.name else {}),
        }
        for name, cells in row.breakdowns.items()
        for cell in cells
    ]


def _number(record: Record, name: str) -> float | None:
    value = record.get(name)
    if value is not None and not (isinstance(value, int | float) and abs(value) < _LARGEST):
        raise CardsimError(DAMAGED)
    return value


def _estimate_of(record: Record, name: str = "") -> Estimate | None:
    """A saved figure, or else the Result, with the interval that it was saved with if it has one."""
    prefix = f"{name}_" if name else ""
    mean = _number(record, name or "mean")
    if mean is None:
        return None
    se = _number(record, f"{prefix}se") if f"{prefix}se" in record else 0.0
    if se is None:  # too few trials to tell
        return Estimate(mean, math.nan, math.nan)
    low, high = (_number(record, f"{name or 'value'}_{end}") for end in ("low", "high"))
    if low is not None and high is not None and not se:
        return Estimate(mean, proved=(low, high))
    low, high = (_number(record, f"{prefix}ci_{end}") for end in ("low", "high"))
    if low is None or high is None:
        return Estimate(mean, se, Z * se)
    if mean in (0, 1) and mean in (low, high):  # a chance that was never seen, or never missed
        return Estimate(mean, bound=high - low)
    is_lopsided = abs(high + low - 2 * mean) > 1e-6 * (high - low) + 1e-12
    return Estimate(mean, se, max(high - mean, mean - low), ends=(low, high) if is_lopsided else None)


def _figures_of(record: Record) -> dict[str, Estimate]:
    names = (name for name in record if f"{name}_se" in record and name not in ("delta", "how_often"))
    return {name: figure for name in names if (figure := _estimate_of(record, name))}


def row_of(record: Record, cells: Sequence[Record]) -> Row:
    """The row that gave a record, and those of its breakdowns, as far as they tell."""
    breakdowns: dict[str, list[Cell]] = {}
    for each in cells:
        how_often = _estimate_of(each, "how_often")
        if how_often is None:
            raise CardsimError(DAMAGED)
        cell = Cell(str(each.get("row")), how_often, _estimate_of(each), _figures_of(each))
        breakdowns.setdefault(str(each.get("breakdown")), []).append(cell)
    result, n = _estimate_of(record), int(_number(record, "n") or 0)
    assert result, "the caller has seen its mean"
    return Row(
        result,
        n=n,
        trials=n or (1 if result.se else 0),  # an estimate that was sampled is not to be called exact
        sd=_number(record, "sd"),
        figures=_figures_of(record),
        breakdowns=breakdowns,
        delta=_estimate_of(record, "delta"),
        caveat=str(record.get("approximation") or ""),
    )


def _as_text(value: Any) -> str:
    if value is None:
        return ""
    return f"{value:.6g}" if isinstance(value, float) else spell(value)


def records_table(records: Sequence[Record], names: Sequence[str], title: str = "") -> Listing:
    """Some fields of any records, as they stand."""
    return Listing(names, [[_as_text(each.get(name)) for name in names] for each in records], title)
