"""Search for a strategy's best parameters on some deals, and score the winner on others."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import Any

from cardsim.compiler.primitives.rng import stream_key
from cardsim.engine.execute import Outcome, execute
from cardsim.engine.forecast import Forecast
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.players import assemble, expand, read_bank, read_parts, read_player
from cardsim.engine.planning.study import Study, plan, seated
from cardsim.engine.planning.variants import read_variants
from cardsim.engine.statistics.rows import best_rows, judged
from cardsim.engine.tuning.search import MOST_RACED, Heat, evolve, search_whole
from cardsim.engine.tuning.space import Point, Space
from cardsim.errors import CardsimError, ForbiddenError
from cardsim.model.game import Game
from cardsim.model.scenario import Scenario

BUDGET_PER_DEAL = 20  # the default budget, for each deal on which the winner is scored
FEWEST_TRIALS = 10  # that a candidate plays in a heat, however small the budget


@dataclass(frozen=True)
class Search:
    """What a search tried, and the point that it ended on."""

    space: Space
    winner: Point
    scenario: Scenario
    tried: int
    plays: int

    @property
    def whole(self) -> bool:
        """Whether every point was tried."""
        return self.space.size <= MOST_RACED


class Tuner:
    """One tuning. Making it refuses bad input. After an interruption, `search` has the leader so far."""

    def __init__(
        self,
        game: Game[Any],
        options: Options,
        budget: int | None,
        start: dict[str, str],
        ranges: dict[str, str],
    ) -> None:
        variant, *others = read_variants(game, options)
        if others or len(options.strategy) > 1 or len(options.bank) > 1:
            raise CardsimError("tune takes one strategy and one set of rules at a time.")
        if options.checkpoint:
            raise CardsimError(
                "tune keeps no checkpoint. To go on from an earlier winner, give it as --start."
            )
        self._game = game
        self._rules = variant.rules
        self._options = options
        self._against = None if options.against is None else read_player(game, options.against)
        parts = read_parts(game, (options.strategy or [game.default_strategy])[0])
        banks = tuple(read_bank(game, bank) for bank in options.bank)
        # Only one side is tuned. Where the bank passes, both are the player's own.
        own, self._held = (banks, parts) if options.for_banker else (parts, banks)
        if game.house and game.house.passes(self._rules):
            own, self._held = parts + banks, ()
        if not own:
            raise CardsimError("Name the banker to tune, as in --bank watchful.")
        if len(list(expand(self._held))) > 1:
            raise CardsimError(
                "tune searches one side at a time: the bank's with --role banker. Give the other single"
                " values."
            )
        self.space = Space(own, start, ranges, game.asked(self._rules))
        try:
            self._start = replace(self._scenario(None), label="start")
        except ForbiddenError as error:
            raise ForbiddenError(f"{error} To begin from other values, give --start key=value.") from None
        self._final = plan([self._start], options)
        self._budget = budget or BUDGET_PER_DEAL * plan([self._start], replace(options, precision=None)).n
        self._tried: set[Point] = set()
        self._heats = self._plays = 0
        self._forecast = Forecast("The search will take up to {}. A smaller --budget is quicker.")
        self._on_progress: Callable[[float], None] = lambda share: None
        self.search: Search | None = None

    def _scenario(self, point: Point | None) -> Scenario:
        player = assemble(self._game, (*self.space.parts(point), *self._held))
        options = self._options
        return seated(self._game, self._rules, player, self._against, options.seat, options.for_banker)

    def _report(self, plays: float) -> None:
        """Move the progress bar, and say once if the search will be long."""
        self._on_progress(plays / self._budget)
        self._forecast.update(plays, self._budget)

    def _judge(self, points: Sequence[Point], plays: float) -> Heat:
        field = {}
        for point in points:
            try:
                field[point] = self._scenario(point)
            except ForbiddenError:
                continue
        if not field:
            return Heat({}, set(), 0)
        self._heats += 1
        deals = max(int(plays / len(field)), FEWEST_TRIALS * self._game.sittings.length(self._rules))
        study = Study(tuple(field.values()), self._seed(f"heat {self._heats}"), deals)
        options = replace(self._options, precision=None, show=0, trials=None)
        outcome = execute(
            study, options, lambda share: self._report(self._plays + share * deals * len(field))
        )
        if outcome.partial:
            raise KeyboardInterrupt
        self._plays += deals * len(field)
        self._tried |= field.keys()
        self._report(self._plays)
        allowed, rows = list(field), judged(study.scenarios, outcome.rows)
        scores = {point: self._start.merit(row.result.mean) for point, row in zip(allowed, rows, strict=True)}
        return Heat(
            scores, {allowed[at] for at in best_rows(study.scenarios, outcome.rows)}, outcome.rows[0].n
        )

    def _seed(self, stream: str) -> int:
        """Only the scoring uses the user's own seed, so the search never sees its deals."""
        return stream_key(self._options.seed, stream) % 10**18

    def run(self, on_progress: Callable[[float], None] = lambda share: None) -> Outcome:
        """Search, then play the start and the winner."""
        self._on_progress = on_progress
        with ExitStack() as stack:
            if self._options.cluster and not self._options.exact:
                from cardsim.engine.cluster.scheduler import scheduler

                address = stack.enter_context(scheduler(self._options.cluster, self._options.jobs))
                self._options = replace(self._options, cluster=address)
            if self.space.size <= MOST_RACED:
                leaders = search_whole(self.space, self._budget, self._judge)
            else:
                leaders = evolve(self.space, self._budget, self._judge, self._seed("evolution"))
            for leader in leaders:
                tuned = replace(self._scenario(leader), label="tuned")
                self.search = Search(self.space, leader, tuned, len(self._tried), self._plays)
            if self.search is None:
                self._scenario(self.space.home)  # the rules forbid every point, and this says why
            assert self.search
            return execute(replace(self._final, scenarios=(self._start, self.search.scenario)), self._options)
