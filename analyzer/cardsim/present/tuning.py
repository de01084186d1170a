"""`tune`: the winner, what it is worth on fresh deals, and the text that plays it."""

import shlex
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from cardsim.core.blocks import Block, Listing, Text
from cardsim.core.errors import notes
from cardsim.core.registry import find_game
from cardsim.core.values import dashed, parse_count, spell, split_settings
from cardsim.engine.execute import Outcome
from cardsim.engine.options import Options
from cardsim.engine.statistics import headline, judged
from cardsim.engine.tune import Search, Tuner
from cardsim.present.commands import Interrupted
from cardsim.present.comparison import changes
from cardsim.present.progress import progress_bar
from cardsim.present.results import Results
from cardsim.present.summary import written

MOST_LISTED = 6


def _span(values: Sequence[str]) -> str:
    return ", ".join(values) if len(values) <= MOST_LISTED else f"{values[0]} to {values[-1]}"


class Tuning(Results):
    """What `tune` gives back. `table` has a row for the starting values and a row for the tuned ones."""

    def __init__(self, outcome: Outcome, search: Search) -> None:
        super().__init__(outcome)
        self._search = search

    @property
    def strategy(self) -> str:
        """The text that plays the winner."""
        return self._search.scenario.player.text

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
        if (delta.mean > 0) != game.higher_is_better(tuned.rules):
            return "The winner did worse than the starting values: keep those."
        change = changes(tuned, compared)[1]
        if game.banked:
            hundred = f"{game.unit}s" if compared is rows else "first staked"
            return f"The winner beats the starting values: {change} for you in every 100 {hundred}."
        return f"The winner beats the starting values: {game.result(tuned.rules).title.lower()} {change}."

    def _method(self) -> str:
        search, row = self._search, self._found[0][1]
        unit = search.scenario.game.unit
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

    def _findings(self) -> list[Block]:
        leads = [headline(*each) for each in self._found]
        scores = [[name, written(*lead)] for name, lead in zip(("Start", "Tuned"), leads, strict=True)]
        return [
            Text(self._verdict(), strong=True),
            Text(f"--strategy {shlex.quote(self.strategy)}", verbatim=True),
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


def _settings(given: str | Mapping[str, Any] | None) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {dashed(name): spell(value) for name, value in given.items()}
    return split_settings(str(given)) if given else {}


def _carry_out(tuner: Tuner, given: Options) -> Tuning:
    try:
        with progress_bar(given.progress) as update:
            outcome = tuner.run(update)
    except KeyboardInterrupt:
        if tuner.search:
            text = shlex.quote(tuner.search.scenario.player.text)
            notes.warning(f"PARTIAL RESULT, stopped early. The leader, not yet scored: --strategy {text}")
        raise
    assert tuner.search
    if outcome.partial:
        raise Interrupted(Tuning(outcome, tuner.search))
    return Tuning(outcome, tuner.search)


def tuning(
    game: str, budget: Any = None, start: Any = None, ranges: Any = None, **options: Any
) -> Callable[[], Tuning]:
    """Refuse bad input, and give the function that does the work of `tune`."""
    played = find_game(game)
    given = Options.read(played, options)
    plays = None if budget is None else parse_count(budget, "--budget")
    tuner = Tuner(played, given, plays, _settings(start), _settings(ranges))
    return lambda: _carry_out(tuner, given)


def tune(
    game: str,
    strategy: Any = None,
    *,
    ranges: Mapping[str, Any] | None = None,
    start: str | Mapping[str, Any] | None = None,
    budget: float | str | None = None,
    **options: Any,
) -> Tuning:
    """Find the best parameters of a strategy, and score them on fresh deals beside the starting values.

    strategy: text or a function. Ranges in the text say what to search, and a single value is held.
    ranges: such as {"stick": "15..19"}, for a function, which has no text to hold them.
    start: the values to begin from and to compare with, if not the defaults.
    budget: how many deals the search may play, over all candidates. The default is 20 times `n`.
    options: those of `simulate`. `n` and `precision` apply to the scoring.
    """
    return tuning(game, budget, start, ranges, strategy=strategy, **options)()
