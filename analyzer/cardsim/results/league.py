"""A league as a ranking, a table and a heat map."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.engine.execute import Outcome
from cardsim.engine.league import Standing, standings, standings_of_rows
from cardsim.engine.statistics.rows import judged
from cardsim.model.blocks import Block, Heat, Listing, Text
from cardsim.model.estimate import Estimate, number
from cardsim.model.measure import Measure
from cardsim.results.labels import what_they_do
from cardsim.results.output import Output
from cardsim.results.pictures import bars
from cardsim.results.simulation import Results
from cardsim.results.summary import setting, written

if TYPE_CHECKING:
    import pandas as pd


# Where the bank passes and all play alike, everybody breaks even, so this is ranked instead.
AS_PUNTER = Measure("as_punter", "Gain as punter, on first stakes", percent=True, signed=True)


def _margin(estimate: Estimate, percent: bool) -> str:
    return f"± {number(estimate.margin, estimate.places(percent), percent)}"


class League(Results):
    """What `league` gives back. `table` has a row for each strategy and opponent."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        study = outcome.study
        self._ranking = standings(study, outcome.progress.tallies)
        self._metric = study.game.result(study.scenarios[0].rules)
        if (rows := judged(study.scenarios, outcome.rows)) is not outcome.rows:
            self._ranking, self._metric = standings_of_rows(rows), AS_PUNTER
        self._entrants = [study.scenarios[study.pools[each.entrant][0]] for each in self._ranking]
        self._names = [each.player.name(each.rules) for each in self._entrants]
        columns = [each.entrant for each in self._ranking] if len(study.pools[0]) > 1 else [0]
        self._grid = [
            [outcome.rows[study.pools[each.entrant][c]].result for c in columns] for each in self._ranking
        ]

    @cached_property
    def ranking(self) -> "pd.DataFrame":
        """The strategies, best first, by their average over all opponents."""
        import pandas as pd

        return pd.DataFrame(self._fields()["ranking"])

    def title(self) -> str:
        return setting(self.outcome.study.scenarios, with_players=False)

    def _winner(self) -> str:
        doubt = (
            ""
            if self._ranking[0].clear or len(self._names) < 2
            else f", but not clearly ahead of {self._names[1]}"
        )
        return f"{self._names[0]} tops the league{doubt}"

    def _beaten_by(self) -> list[Block]:
        """An average over weak opponents can hide that the winner loses to a strong one."""
        if len(self._grid[0]) == 1:
            return []
        first, own = self._entrants[0], self._grid[0][0]
        gaps = (row[0].minus(own) for row in self._grid[1:])
        names = [
            name
            for name, gap in zip(self._names[1:], gaps, strict=True)
            if gap.is_clear and first.merit(gap.mean) > 0
        ]
        said = f"That is an average over all opponents. At a table of {self._names[0]}, you do better with"
        return [Text(f"{said} {' or '.join(names)}.")] if names else []

    def _gap(self, standing: Standing) -> list[str]:
        if standing.lead is None:
            return ["", ""]
        return [standing.lead.text(self._metric.percent), "real" if standing.clear else "no clear difference"]

    def _findings(self, terminal: bool) -> list[Block]:
        ranked = list(enumerate(zip(self._names, self._ranking, strict=True), 1))
        lines = [
            [f"{place}. {name}", written(self._metric, each.average), *self._gap(each)]
            for place, (name, each) in ranked
        ]
        blocks: list[Block] = [
            Text(f"{self._winner()}.", strong=True),
            *self._beaten_by(),
            Listing(["Strategy", self._metric.title, "Lead over the next", "The gap is"], lines),
            *what_they_do(self._entrants),
        ]
        note = (
            "± gives the 95% interval. A gap is called real only after allowing for every pair of strategies."
        )
        first = self.outcome.study.scenarios[0]
        if len(first.game.asked(first.rules)) > 1:
            note += f" Decisions that a strategy leaves out are made by {first.game.default_strategy}."
        if len(self._grid[0]) == 1:
            return [*blocks, Text(note, aside=True)]
        widest = max((cell for row in self._grid for cell in row), key=lambda cell: cell.margin)
        places = widest.places(self._metric.percent)
        margin = _margin(widest, self._metric.percent)
        rows = [[line[0], *texts] for line, texts in zip(lines, self._texts(places), strict=True)]
        title = f"{self._metric.title} of the row, when every other seat plays the column (at worst {margin})"
        blocks.append(Listing(["", *(str(place) for place, _ in ranked)], rows, title, plotted=True))
        return [*blocks, Text(f"The ranking is by the average of each row. {note}", aside=True)]

    def _texts(self, places: int) -> list[list[str]]:
        metric = self._metric
        return [
            [number(cell.mean, places, metric.percent, metric.signed) for cell in row] for row in self._grid
        ]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        if kind is not None:
            return Output._pictures(self, kind)
        metric, first = self._metric, self.outcome.study.scenarios[0]
        if len(self._grid[0]) == 1:
            averages = [(name, each.average) for name, each in zip(self._names, self._ranking, strict=True)]
            return [bars(self._winner(), metric, averages, self.outcome.study.scenarios)]
        widest = max((cell for row in self._grid for cell in row), key=lambda cell: cell.margin)
        values = [[cell.mean for cell in row] for row in self._grid]
        par = first.game.par(first.rules)
        heat = Heat(
            self._winner(),
            "What every other seat plays",
            "What you play",
            self._names,
            self._names,
            values,
            self._texts(widest.places(metric.percent)),
            sum(values[i][i] for i in range(len(values))) / len(values) if par is None else par,
            first.game.higher_is_better(first.rules),
            percent=metric.percent,
            note=f"{self.title()} · {metric.title}, at worst {_margin(widest, metric.percent)}",
        )
        return [heat]

    def _fields(self) -> dict[str, Any]:
        ranking = [
            {
                "place": place,
                "strategy": entrant.player.text,
                "mean": each.average.mean,
                "se": each.average.se,
                "lead": each.lead.mean if each.lead else None,
                "lead_se": each.lead.se if each.lead else None,
                "lead_is_clear": each.clear,
            }
            for place, (entrant, each) in enumerate(zip(self._entrants, self._ranking, strict=True), 1)
        ]
        return super()._fields() | {"ranking": ranking}
