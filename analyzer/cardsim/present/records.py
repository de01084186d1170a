"""Rows as plain data, for JSON, CSV and pandas. Scripts rely on these names."""

from typing import Any

from cardsim.core.estimate import Row
from cardsim.core.game import Game, Scenario
from cardsim.core.rules import Rules


def record(game: Game[Any], rules: Rules, row: Row, label: str, strategy: str) -> dict[str, Any]:
    """A Result and its figures."""
    result, delta = row.result, row.delta
    fields = {
        "label": label,
        "strategy": strategy,
        "rules": rules.settings(),
        "n": row.n,
        "metric": game.result(rules).name,
        "mean": result.mean,
        "se": result.se,
        "sd": row.sd,
        "ci_low": result.low,
        "ci_high": result.high,
        "delta": delta.mean if delta else None,
        "delta_se": delta.se if delta else None,
    }
    for name, figure in row.figures.items():
        fields |= {name: figure.mean, f"{name}_se": figure.se}
    return fields | {"approximation": row.caveat or None}


def result_record(scenario: Scenario, row: Row) -> dict[str, Any]:
    """One scenario's record, with who else played and where."""
    fields = record(scenario.game, scenario.rules, row, scenario.label, scenario.player.text)
    return fields | {
        "against": scenario.against.text,
        "seat": None if scenario.seat is None else scenario.seat + 1,
    }


def breakdown_records(scenario: Scenario, row: Row) -> list[dict[str, Any]]:
    """One scenario's breakdowns, a record for each of their rows."""
    return [
        {
            "label": scenario.label,
            "breakdown": name,
            "row": cell.label,
            "how_often": cell.how_often.mean,
            "how_often_se": cell.how_often.se,
            "mean": cell.average.mean if cell.average else None,
            "se": cell.average.se if cell.average else None,
        }
        for name, cells in row.breakdowns.items()
        for cell in cells
    ]
