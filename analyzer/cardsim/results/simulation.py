"""The results of a study."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.engine.execute import Outcome
from cardsim.engine.second_bank import Second, second_figures
from cardsim.model.blocks import Block, Heading
from cardsim.model.scenario import Scenario
from cardsim.results import summary
from cardsim.results.comparison import comparison, finding
from cardsim.results.labels import what_differs, worded
from cardsim.results.output import Output
from cardsim.results.pictures import picture
from cardsim.results.records import breakdown_records, result_record
from cardsim.results.splits import seats_table, split_tables

if TYPE_CHECKING:
    import pandas as pd

    from cardsim.engine.statistics.observed import Verdict


def _bounds(scenario: Scenario) -> dict[str, float]:
    """Of an equilibrium's value. They hold whether it was calculated or simulated."""
    house = scenario.game.house
    proved = house.bounds(scenario) if house else None
    return {"value_low": proved[0], "value_high": proved[1]} if proved else {}


class Results(Output):
    """What `simulate` and `compare` give back."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
        self.observed: Verdict | None = None
        self._found = list(zip(outcome.study.scenarios, outcome.rows, strict=True))

    @property
    def seed(self) -> int:
        """The seed that gives these results again."""
        return self.outcome.study.seed

    @property
    def partial(self) -> bool:
        """Whether Ctrl-C cut the study short."""
        return self.outcome.partial

    @cached_property
    def breakdowns(self) -> "pd.DataFrame":
        """The results by seat, by kind of hand and so on: one row for each row of each breakdown."""
        import pandas as pd

        return pd.DataFrame(self._breakdowns())

    def _breakdowns(self) -> list[dict[str, Any]]:
        return [record for each in self._found for record in breakdown_records(*each)]

    @cached_property
    def _seconds(self) -> dict[int, Second]:
        """They may need a bank to be solved, so a script that only reads `table` never waits for them."""
        return second_figures(self.outcome)

    def title(self) -> str:
        return summary.setting(self.outcome.study.scenarios)

    def _findings(self, terminal: bool) -> list[Block]:
        """A terminal's rows are named as they were typed, and a page's in words."""
        scenarios, rows = self.outcome.study.scenarios, self.outcome.rows
        named = scenarios if terminal else worded(scenarios)
        if len(rows) == 1:
            return summary.one_result(
                scenarios[0], rows[0], split_tables(scenarios, rows), self._seconds.get(0)
            )
        if scenarios[0].others:
            blocks = seats_table(named, rows, finding(named, rows))
        else:
            blocks = comparison(named, rows, self._seconds)
        return [*blocks, *split_tables(named, rows), *([] if terminal else what_differs(scenarios))]

    def _of_the_observed(self) -> list[Block]:
        if not self.observed:
            return []
        from cardsim.results.observed import verdict_blocks

        return verdict_blocks(self._found[0][0], self.observed)

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        outcome = self.outcome
        return [
            *summary.stories(outcome),
            Heading(self.title()),
            *self._of_the_observed(),
            *self._findings(terminal),
            *([] if terminal else self._pictures(None)),
            *summary.footer(outcome, timed=terminal),
        ]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        return [picture(self.outcome, kind)]

    def _records(self) -> list[dict[str, Any]]:
        return [result_record(scenario, row) | _bounds(scenario) for scenario, row in self._found]

    def _fields(self) -> dict[str, Any]:
        seconds = [result_record(*each) for each in self._seconds.values()]
        return {
            "game": self.outcome.study.game.name,
            "seed": self.seed if self.outcome.rows[0].trials else None,
            "partial": self.partial,
            "breakdowns": self._breakdowns(),
            **({"second_bank": seconds} if seconds else {}),
            **({"observed": self.observed._asdict()} if self.observed else {}),
        } | (
            {"shown": [{"trial": t, "lines": lines} for t, lines in self.outcome.stories]}
            if self.outcome.stories
            else {}
        )
