"""What `count` found."""

from collections.abc import Sequence
from typing import Any

from cardsim.errors import unknown
from cardsim.model.blocks import Block, Chart, Heading
from cardsim.model.parts import CountFindings
from cardsim.results.output import Output

PLOTS = ("edge", "card")


def check_plot(kind: str | None) -> None:
    """Refuse a kind of plot that a counter's report lacks."""
    if kind is not None and kind not in PLOTS:
        raise unknown("plot for this study:", kind, PLOTS)


class Counted(Output):
    """A counter's report. `table` has a row for each system and ramp. A .csv file gets the index plays."""

    _is_document = True

    def __init__(self, found: CountFindings) -> None:
        self._found = found

    def price(
        self,
        spread: Any = None,
        ramp: Any = None,
        leave: Any = None,
        bankroll: Any = None,
        start: Any = None,
        *,
        unit: Any = None,
        per_hour: Any = None,
        hours: Any = None,
    ) -> "Counted":
        """The report for other spreads, ramps, bankrolls or money, from the shoes already played."""
        bets = {"spread": spread, "ramp": ramp, "start": start, "leave": leave, "bankroll": bankroll}
        counted = Counted(self._found.priced(**bets, unit=unit, per_hour=per_hour, hours=hours))
        counted.cautions = self.cautions
        return counted

    def title(self) -> str:
        return self._found.title()

    def blocks(self, terminal: bool = False) -> Sequence[Block]:
        return [Heading(self.title()), *self._found.blocks(terminal)]

    def _pictures(self, kind: str | None) -> Sequence[Block]:
        check_plot(kind)
        return self._found.pictures(kind)

    def _cover(self) -> Sequence[Chart]:
        return [each for each in self._pictures("card") if isinstance(each, Chart)]

    def _records(self) -> list[dict[str, Any]]:
        return self._found.records()

    def _fields(self) -> dict[str, Any]:
        return self._found.fields()

    def _file_text(self, suffix: str) -> str:
        return self._found.indices_csv() if suffix == ".csv" else super()._file_text(suffix)
