"""Results read back from their JSON. Nothing that they name is imported or run, but a built-in game."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.engine.planning.registry import GAMES, find_game
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import read_text
from cardsim.inputs.values import counted, spell
from cardsim.model.blocks import Block, Heading, Listing, Plot, Text
from cardsim.model.estimate import Estimate, Z
from cardsim.model.measure import Measure
from cardsim.results import summary
from cardsim.results.comparison import MOST_FIGURES, column
from cardsim.results.output import JSON_FORMAT, Output
from cardsim.results.pictures import bars

if TYPE_CHECKING:
    import pandas as pd

MOST_BYTES = 200_000_000
Record = dict[str, Any]


def _estimate(record: Record, name: str = "") -> Estimate | None:
    """A saved figure, with the interval that it was saved with if it has one."""
    prefix = f"{name}_" if name else ""
    mean, se = record.get(name or "mean"), record.get(f"{prefix}se", 0)
    se = math.nan if se is None else se  # too few trials to tell
    if mean is None:
        return None
    proved = record.get(f"{name or 'value'}_low"), record.get(f"{name or 'value'}_high")
    if proved[0] is not None and proved[1] is not None and not se:
        return Estimate(mean, proved=(proved[0], proved[1]))
    low, high = record.get(f"{prefix}ci_low"), record.get(f"{prefix}ci_high")
    if low is None or high is None:
        return Estimate(mean, se, Z * se)
    is_lopsided = abs(high + low - 2 * mean) > 1e-6 * (high - low) + 1e-12
    return Estimate(mean, se, max(high - mean, mean - low), ends=(low, high) if is_lopsided else None)


def _plain_table(records: Sequence[Record]) -> Listing:
    names = [name for name, value in records[0].items() if not isinstance(value, dict | list)][:8]
    cells = ([each.get(name) for name in names] for each in records)
    texts = [
        ["" if c is None else f"{c:.5g}" if isinstance(c, float) else spell(c) for c in row] for row in cells
    ]
    return Listing([name.replace("_", " ").capitalize() for name in names], texts)


class Saved(Output):
    """What `load` gives back."""

    def __init__(self, data: Record) -> None:
        self._data, self._rows = data, data["results"]
        self.seed, self.partial = data.get("seed"), bool(data.get("partial"))
        self._measures: dict[str, Measure] = {}
        self._title, self._unit, self._lead = str(data.get("game") or "Results"), "trial", ""
        self._is_high_good = True
        if data.get("game") in GAMES and all("rules" in row for row in self._rows):
            game = find_game(data["game"])
            rules = [game.rules.of(row["rules"]) for row in self._rows]
            self._measures = {m.name: m for each in rules for m in (*game.measures(each), game.result(each))}
            house = game.house
            is_fixed = not house or all(row.get("bank") in (None, house.default) for row in self._rows)
            self._title, self._unit, self._lead = (
                summary.rules_line(game, rules, is_fixed),
                game.unit_under(rules[0]),
                game.headline,
            )
            self._is_high_good = game.higher_is_better(rules[0])

    @cached_property
    def breakdowns(self) -> "pd.DataFrame":
        """One row for each row of each breakdown."""
        import pandas as pd

        return pd.DataFrame(self._data.get("breakdowns", []))

    @cached_property
    def ranking(self) -> "pd.DataFrame":
        """A league's ranking."""
        import pandas as pd

        return pd.DataFrame(self._data.get("ranking", []))

    def title(self) -> str:
        shared = {
            name: {row.get(name) for row in self._rows} for name in ("strategy", "bank", "against", "seat")
        }
        parts = (f"{k}: {next(iter(v))}" for k, v in shared.items() if len(v) == 1 and any(v))
        return " · ".join([self._title, *parts])

    def _measure(self, name: str) -> Measure:
        return self._measures.get(name) or Measure(name, name.replace("_", " ").capitalize())

    def _metric(self, row: Record) -> Measure:
        return self._measure(str(row.get("metric", "mean")))

    def _main_table(self) -> Listing:
        rows, metric = self._rows, self._metric(self._rows[0])
        if not all("mean" in row and self._metric(row) == metric for row in rows):
            return _plain_table(rows)
        names = [name for name in rows[0] if f"{name}_se" in rows[0] and name != "delta"]
        names = [name for name in names if not self._measure(name).detail][: MOST_FIGURES - 1]
        shown = [("", metric), *((name, self._measure(name)) for name in names)]
        if any(row.get("delta") is not None for row in rows):
            shown[1:2] = [
                ("delta", Measure("delta", "Less the first", percent=metric.percent, signed=True)),
                *shown[1:2],
            ]
        columns = [column([_estimate(row, name) for row in rows], m.percent, m.signed) for name, m in shown]
        labels = [str(row.get("label", "")) for row in rows]
        return Listing(["", *(m.title for _, m in shown)], list(zip(labels, *columns, strict=True)))

    def _breakdowns(self) -> dict[tuple[str, str], tuple[Measure, list[Record]]]:
        found = {}
        for (label, name), cells in groupby(
            self._data.get("breakdowns", []), lambda c: (c["label"], c["breakdown"])
        ):
            heading = name.replace("_", " ").capitalize()
            measure = self._measures.get(name) or self._metric(self._rows[0]).by(name, heading, (), True)
            found[label, name] = measure, [cell for cell in cells if cell["mean"] is not None]
        return found

    def _breakdown_tables(self) -> list[Block]:
        tables: list[Block] = []
        for (label, _), (measure, cells) in self._breakdowns().items():
            if cells and not measure.detail and (len(self._rows) == 1 or not measure.rows):
                often = column([_estimate(cell, "how_often") for cell in cells], True, False)
                means = column(list(map(_estimate, cells)), measure.percent, measure.signed)
                lines = list(zip((str(cell["row"]) for cell in cells), often, means, strict=True))
                heads = [measure.rows_are, "How often", measure.title]
                tables.append(Listing(heads, lines, label * (len(self._rows) > 1)))
        return tables

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        said = (row.get(name) for row in self._rows for name in ("warning", "assumption", "approximation"))
        lists = [self._data[name] for name in ("ranking", "indices") if self._data.get(name)]
        count = min(row.get("n") or 0 for row in self._rows)
        source = [
            f"Saved by cardsim {self._data.get('version')}",
            *[counted(count, self._unit)] * (count > 0),
        ]
        source += [f"seed {self.seed}"] * (self.seed is not None) + ["PARTIAL: stopped early"] * self.partial
        return [
            Heading(self.title()),
            *map(_plain_table, lists),
            self._main_table(),
            *self._breakdown_tables(),
            *([] if terminal else self._pictures(None)),
            *(Text(str(each)) for each in dict.fromkeys(filter(None, said))),
            Text(" · ".join([*source, "± gives the 95% interval"]), aside=True),
        ]

    def _bars(self, title: str, measure: Measure, found: Sequence[tuple[Any, Estimate | None]]) -> list[Plot]:
        known = [(str(label), value) for label, value in found if value]
        if not known:
            return []
        is_high_good = measure.name != self._lead and self._is_high_good
        return [replace(bars(title, measure, known, ()), note=self.title(), higher_is_better=is_high_good)]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        first = self._rows[0]
        kinds = {
            n.replace("_", "-"): v
            for (label, n), v in self._breakdowns().items()
            if label == first.get("label")
        }
        own = [name for name, (measure, _) in kinds.items() if not measure.rows]
        kind = kind or next(iter(own or kinds if len(self._rows) == 1 else ()), "comparison")
        if kind in kinds:
            measure, cells = kinds[kind]
            found = [(cell["row"], _estimate(cell)) for cell in cells]
            return self._bars(f"{measure.title}, by {measure.rows_are.lower()}", measure, found)
        if kind != "comparison":
            raise unknown("plot for saved results:", kind, ["comparison", *kinds])
        lead = self._lead if all(row.get(self._lead) is not None for row in self._rows) else ""
        measure = self._measure(lead) if lead else self._metric(first)
        found = [(row.get("label", ""), _estimate(row, lead)) for row in self._rows]
        return self._bars(f"{measure.title} of each row", measure, found)

    def _records(self) -> list[Record]:
        return [dict(row) for row in self._rows]

    def _fields(self) -> Record:
        return {"game": None, "seed": None} | {k: v for k, v in self._data.items() if k != "results"}


def read_saved(path: Path) -> Saved:
    """The results in a file. It is refused whole if any part cannot be shown."""
    try:
        data = json.loads(read_text(path, MOST_BYTES))
        version = data["format"] if "results" in data else None
    except CardsimError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError):
        version = None
    if version is None:
        raise CardsimError(f"{path} is not a file of results. Save one with -o FILE.json.")
    if version != JSON_FORMAT:
        raise CardsimError(
            f"{path} has format {version!s:.20}, and this cardsim reads {JSON_FORMAT}. Upgrade it."
        )
    try:
        saved = Saved(data)
        saved.blocks()
    except CardsimError as error:
        raise CardsimError(f"{path}: {error}") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise CardsimError(f"{path} is damaged: its results are not as cardsim writes them.") from None
    return saved
