"""Results read back from their JSON, into the rows and scenarios from which fresh ones are shown.

Nothing that a file names is imported or run, but a built-in game. A file does not say whose side the
reader is on, nor how the rows were paired, so no row is named as the best.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cardsim.engine.planning.registry import GAMES, find_game
from cardsim.errors import CardsimError, unknown
from cardsim.inputs.files import read_text
from cardsim.inputs.values import counted
from cardsim.model.blocks import Block, Heading, Text
from cardsim.model.estimate import Row
from cardsim.model.game import Game
from cardsim.model.measure import Measure
from cardsim.model.player import Player
from cardsim.model.rules import Rules
from cardsim.model.scenario import Scenario, Split
from cardsim.model.usual import HOUSE_EDGE, PER_WAGER, usual_measures
from cardsim.results import summary
from cardsim.results.comparison import figures_table
from cardsim.results.output import JSON_FORMAT, Output
from cardsim.results.pictures import breakdown_plot, headline_bars
from cardsim.results.records import DAMAGED, Record, records_table, row_of
from cardsim.results.splits import measure_of, results_table, split_table

if TYPE_CHECKING:
    import pandas as pd

MOST_BYTES = 200_000_000
MOST_COLUMNS = 8  # of a table of records that are not estimates

_NOBODY = Player("", (), {})


def _called(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _list_of_records(data: Record, name: str) -> list[Record]:
    records = data.get(name) or []
    if not (isinstance(records, list) and all(isinstance(each, dict) for each in records)):
        raise CardsimError(DAMAGED)
    return records


def _plain_table(records: Sequence[Record]) -> Block:
    names = [name for name, value in records[0].items() if not isinstance(value, dict | list)][:MOST_COLUMNS]
    return replace(records_table(records, names), columns=list(map(_called, names)))


class _Description:
    """How a file's game is named and measured: in its own words if it is built in, or else plainly."""

    def __init__(self, name: object, records: Sequence[Record]) -> None:
        self.title = str(name or "Results")
        self.unit = "trial"
        self.higher_is_better = True
        measures = [*filter(None, usual_measures(Measure("", ""), seats=1, banked=True)), PER_WAGER]
        if isinstance(name, str) and name in GAMES and all(isinstance(r.get("rules"), dict) for r in records):
            game = find_game(name)
            rule_sets = [game.rules.of(each["rules"]) for each in records]
            house = game.house
            is_fixed = not house or all(each.get("bank") in (None, house.default) for each in records)
            self.title = summary.rules_line(game, rule_sets, is_fixed)
            self.unit = game.unit_under(rule_sets[0])
            self.higher_is_better = game.higher_is_better(rule_sets[0])
            measures = [each for rules in rule_sets for each in (*game.measures(rules), game.result(rules))]
        self._measures = {each.name: each for each in measures}

    def stand_in(self, metric: str, row: Row, by: str | None) -> Game[Any]:
        """A game that has only these words and the measures of this row. It cannot be played."""
        game = Game(
            "saved",
            Rules,
            banked=HOUSE_EDGE in row.figures,
            result=self._measures.get(metric, Measure(metric, _called(metric))),
            higher_is_better=self.higher_is_better,
            unit=self.unit,
        )
        for name in row.figures:
            game.measure(**vars(self._measures.get(name, Measure(name, _called(name)))))
        for name, cells in row.breakdowns.items():
            if name != by:
                usual = Measure(name, "Average", rows_are=_called(name), how_often=True)
                labels = tuple(cell.label for cell in cells)
                game.measure(**vars(replace(self._measures.get(name, usual), rows=labels)))
        return game


class Saved(Output):
    """What `load` gives back."""

    def __init__(self, data: Record) -> None:
        self._data = data
        self._results = _list_of_records(data, "results")
        self._cells = _list_of_records(data, "breakdowns")
        self._lists = [_list_of_records(data, name) for name in ("ranking", "indices")]
        if not self._results:
            raise CardsimError(DAMAGED)
        self.seed = data.get("seed")
        self.partial = bool(data.get("partial"))
        self._description = _Description(data.get("game"), self._results)
        # Only the estimates of one Result can be shown as a study's are.
        self._scenarios: list[Scenario] = []
        self._rows: list[Row] = []
        metric, *others = {str(each.get("metric", "mean")) for each in self._results}
        if not others and all(each.get("mean") is not None for each in self._results):
            self._read_rows(metric)

    def _read_rows(self, metric: str) -> None:
        cells: dict[str, list[Record]] = {}
        for cell in self._cells:
            cells.setdefault(str(cell.get("label", "")), []).append(cell)
        # Only the groups of `--by` have an interval of their own.
        by = next((str(cell.get("breakdown")) for cell in self._cells if "ci_low" in cell), None)
        for record in self._results:
            label = str(record.get("label", ""))
            row = row_of(record, cells.get(label, []))
            game = self._description.stand_in(metric, row, by)
            split = Split(by, decision=0, function=str) if by and by in row.breakdowns else None
            self._scenarios.append(Scenario(game, Rules(), _NOBODY, _NOBODY, label=label, by=split))
            self._rows.append(row)

    @cached_property
    def breakdowns(self) -> "pd.DataFrame":
        """One row for each row of each breakdown."""
        import pandas as pd

        return pd.DataFrame(self._cells)

    @cached_property
    def ranking(self) -> "pd.DataFrame":
        """A league's ranking."""
        import pandas as pd

        return pd.DataFrame(self._data.get("ranking", []))

    def title(self) -> str:
        parts = [self._description.title]
        for name in "strategy", "bank", "against", "seat":
            value = self._results[0].get(name)
            if value and all(each.get(name) == value for each in self._results):
                parts.append(f"{name}: {value}")
        return " · ".join(parts)

    def _findings(self) -> list[Block]:
        scenarios, rows = self._scenarios, self._rows
        if not rows:
            return [_plain_table(self._results)]
        splits = [
            split_table(each, row, each.label if len(rows) > 1 else "")
            for each, row in zip(scenarios, rows, strict=True)
            if each.by
        ]
        if len(rows) == 1:
            return summary.one_result(scenarios[0], rows[0], splits)
        return [results_table(scenarios, rows, "Less the first"), *figures_table(scenarios, rows), *splits]

    def _source(self) -> str:
        parts = [f"Saved by cardsim {self._data.get('version')}"]
        if fewest := min((row.n for row in self._rows), default=0):
            parts.append(counted(fewest, self._description.unit))
        if self.seed is not None:
            parts.append(f"seed {self.seed}")
        if self.partial:
            parts.append("PARTIAL: stopped early")
        return " · ".join([*parts, "± gives the 95% interval"])

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        said = (
            each.get(name) for each in self._results for name in ("warning", "assumption", "approximation")
        )
        return [
            Heading(self.title()),
            *map(_plain_table, filter(None, self._lists)),
            *self._findings(),
            *([] if terminal else self._pictures(None)),
            *map(Text, dict.fromkeys(str(each) for each in said if each)),
            Text(self._source(), aside=True),
        ]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        if not self._rows:
            return []
        first, row = self._scenarios[0], self._rows[0]
        measures = [*([measure_of(first)] if first.by else []), *first.game.measures(first.rules)]
        drawable = {
            each.name.replace("_", "-"): each
            for each in measures
            if any(cell.average for cell in row.breakdowns.get(each.name, ()))
        }
        if kind is None:
            kind = next(iter(drawable), "comparison") if len(self._rows) == 1 else "comparison"
        if kind in drawable:
            return [replace(breakdown_plot(first, row, drawable[kind]), note=self.title())]
        if kind != "comparison":
            raise unknown("plot for saved results:", kind, ["comparison", *drawable])
        plot = headline_bars("", self._scenarios, self._rows)
        return [replace(plot, title=f"{plot.series.name} of each row", note=self.title())]

    def _records(self) -> list[Record]:
        return [dict(each) for each in self._results]

    def _fields(self) -> Record:
        return {"game": None, "seed": None} | {k: v for k, v in self._data.items() if k != "results"}


def read_saved(path: Path) -> Saved:
    """The results in a file. It is refused whole if any part cannot be shown."""
    text = read_text(path, MOST_BYTES)
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        data = None
    if not (isinstance(data, dict) and "format" in data and "results" in data):
        raise CardsimError(f"{path} is not a file of results. Save one with -o FILE.json.")
    if data["format"] != JSON_FORMAT:
        raise CardsimError(
            f"{path} has format {data['format']!s:.20}, and this cardsim reads {JSON_FORMAT}. Upgrade it."
        )
    try:
        return Saved(data)
    except CardsimError as error:
        raise CardsimError(f"{path}: {error}") from None
