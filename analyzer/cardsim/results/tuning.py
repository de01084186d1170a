"""`tune`: the winner, what it is worth on fresh deals, and the text that plays it."""

import shlex
from collections.abc import Sequence
from typing import Any

from cardsim.engine.execute import Outcome
from cardsim.engine.statistics.rows import headline, judged
from cardsim.engine.tuning.tuner import Search
from cardsim.model.blocks import Block, Listing, Text
from cardsim.model.scenario import Scenario
from cardsim.results.comparison import changes
from cardsim.results.simulation import Results
from cardsim.results.summary import written

MOST_LISTED = 6


def _span(values: Sequence[str]) -> str:
    return ", ".join(values) if len(values) <= MOST_LISTED else f"{values[0]} to {values[-1]}"


def options_for(scenario: Scenario) -> str:
    """The options that play a tuned scenario's own side."""
    player = scenario.player
    bank = [f"--bank {shlex.quote(part.text)}" for part in player.parts if part.is_bank]
    return " ".join(bank if scenario.for_banker else [f"--strategy {shlex.quote(player.text)}", *bank])


class Tuning(Results):
    """What `tune` gives back. `table` has a row for the starting values and a row for the tuned ones."""

    def __init__(self, outcome: Outcome, search: Search) -> None:
        super().__init__(outcome)
        self._search = search

    @property
    def strategy(self) -> str:
        """The text that plays the winner."""
        scenario = self._search.scenario
        return scenario.player.bank if scenario.for_banker else scenario.player.text

    @property
    def parameters(self) -> dict[str, Any]:
        """The winner's tuned parameters, by the names that its function gives them."""
        tuned = {axis.name for axis in self._search.space.axes}
        return {
            each.name: each.parse(part.settings[name])
            for part in self._search.scenario.player.parts
            for name, each in part.parameters.items()
            if name in tuned and name in part.settings
        }

    def _verdict(self) -> str:
        (start, tuned), rows = self.outcome.study.scenarios, self.outcome.rows
        compared = judged([start, tuned], rows)
        game, delta = tuned.game, compared[1].delta
        assert delta
        if start.player == tuned.player:
            return "The starting values are the best that were found."
        if not delta.is_clear:
            return "The winner is not clearly better than the starting values."
        if tuned.merit(delta.mean) < 0:
            return "The winner did worse than the starting values: keep those."
        change = changes(tuned, compared)[1]
        if game.banked:
            hundred = f"{game.unit}s" if compared is rows else "first staked"
            return f"The winner beats the starting values: {change} for you in every 100 {hundred}."
        return f"The winner beats the starting values: {game.result(tuned.rules).title.lower()} {change}."

    def _method(self) -> str:
        search, row = self._search, self._found[0][1]
        unit = search.scenario.unit
        tried = (
            f"all {search.tried:,} allowed settings"
            if search.whole
            else f"{search.tried:,} settings by CMA-ES"
        )
        if not row.trials:
            return f"The search calculated {tried}."
        return (
            f"The search tried {tried}, on {search.plays:,} {unit}s in all. The figures come from other"
            f" {unit}s, so luck in the search does not flatter them. ± gives the 95% interval."
        )

    def _parameters(self) -> Listing:
        space = self._search.space
        rows: dict[tuple[int, str], list[str]] = {}
        for axis, value in zip(space.axes, space.values(self._search.winner), strict=True):
            if row := rows.get((axis.part, axis.name)):  # a further item of a tuple
                row[2:] = f"{row[2]}/{axis.start}", f"{row[3]}/{value}"
            else:
                rows[axis.part, axis.name] = [axis.name, _span(axis.values), axis.start, value]
        return Listing(["Parameter", "Searched", "Start", "Tuned"], list(rows.values()))

    def _findings(self, terminal: bool) -> list[Block]:
        leads = [headline(*each) for each in self._found]
        scores = [[name, written(*lead)] for name, lead in zip(("Start", "Tuned"), leads, strict=True)]
        return [
            Text(self._verdict(), strong=True),
            Text(options_for(self._search.scenario), verbatim=True),
            Listing(["Values", leads[0][0].title], scores),
            self._parameters(),
            Text(self._method(), aside=True),
        ]

    def _fields(self) -> dict[str, Any]:
        search = self._search
        method = {
            "method": "race" if search.whole else "cma-es",
            "tried": search.tried,
            "played": search.plays,
        }
        return super()._fields() | {"tuned": self.strategy, "search": method}
