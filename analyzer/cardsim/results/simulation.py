"""The results of a study."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cardsim.engine.execute import Outcome
from cardsim.model.blocks import Block, Heading
from cardsim.results import summary
from cardsim.results.comparison import comparison
from cardsim.results.output import Output
from cardsim.results.pictures import picture
from cardsim.results.records import breakdown_records, result_record

if TYPE_CHECKING:
    import pandas as pd


class Results(Output):
    """What `simulate` and `compare` give back."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome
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

        return pd.DataFrame(self._fields()["breakdowns"])

    def title(self) -> str:
        return summary.setting(self.outcome.study.scenarios)

    def _findings(self) -> list[Block]:
        if len(self._found) == 1:
            return summary.one_result(*self._found[0])
        return comparison(self.outcome.study.scenarios, self.outcome.rows)

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        outcome = self.outcome
        return [
            *summary.stories(outcome),
            Heading(self.title()),
            *self._findings(),
            *([] if terminal else self._pictures(None)),
            *summary.footer(outcome, timed=terminal),
        ]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        return [picture(self.outcome, kind)]

    def _records(self) -> list[dict[str, Any]]:
        return [result_record(*each) for each in self._found]

    def _fields(self) -> dict[str, Any]:
        return {
            "game": self.outcome.study.game.name,
            "seed": self.seed if self.outcome.rows[0].trials else None,
            "partial": self.partial,
            "breakdowns": [record for each in self._found for record in breakdown_records(*each)],
        } | (
            {"shown": [{"trial": t, "lines": lines} for t, lines in self.outcome.stories]}
            if self.outcome.stories
            else {}
        )
