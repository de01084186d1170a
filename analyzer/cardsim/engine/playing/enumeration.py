"""Go through every deal of a game, by playing it once for each way that its draws can fall."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import Floats, Ints, word
from cardsim.compiler.refusals import users_functions
from cardsim.engine.playing.driver import Seating, Workspace, forget_trial, start_trial
from cardsim.engine.playing.match import Match, Watch, unwatched
from cardsim.engine.playing.odometer import (
    DEPTH,
    IS_DONE,
    IS_SAMPLING,
    Odometer,
    deals_suggested,
    new_odometer,
    turn,
)
from cardsim.engine.playing.program import program
from cardsim.engine.playing.trust import retrying
from cardsim.errors import CardsimError
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.scenario import Exact, Scenario
from cardsim.model.strategy import CHANCE, ODOMETER
from cardsim.model.table import TOUCHED, Table
from cardsim.model.tally import VALUE, WEIGHT

MOST_DEALS = 150_000_000  # from one seat
MOST_SLOW_DEALS = 300_000  # the same, in plain Python
MOST_RESULTS = 256  # different ones, whose chances are listed
PROBES = 3000  # deals drawn at random, from which their number is estimated
BATCH = 1 << 19
USED_RNG = -1  # in place of the number of deals that were played


class UnlistedChanceError(CardsimError):
    """Something that is not a draw of the table's decides how a deal goes."""


class Totals(NamedTuple):
    """Sums over deals, each weighted by its chance."""

    cells: Floats  # [cell, VALUE or WEIGHT]
    results: Ints  # the different Results, as they are met
    chances: Floats  # of each, and 0 after the last
    squares: Floats  # one entry


# Is given its notes, and each deal's table, score and chance. It says whether the notes have room for more.
Watcher = Callable[[Any, Table, int, float], bool]


@unchecked
def add_deal(totals: Totals, table: Table, score: int, chance: float) -> bool:
    """The watcher that adds up the Result and the measures."""
    for index in range(-1, table.state[TOUCHED]):
        cell = RESULT if index < 0 else table.touched[index]
        totals.cells[cell, VALUE] += chance * table.cells[cell, VALUE]
        totals.cells[cell, WEIGHT] += chance * table.cells[cell, WEIGHT]
    totals.squares[0] += chance * score * score
    place = 0
    while place < MOST_RESULTS and totals.chances[place] and totals.results[place] != score:
        place += 1
    if place < MOST_RESULTS:
        totals.results[place] = score
        totals.chances[place] += chance
    return True


@unchecked
def _has_used_rng(workspace: Workspace) -> bool:
    for seat in range(workspace.table.seats if workspace.uses_state else 0):
        if workspace.table.seat_states[seat, CHANCE] != word(workspace.seat_keys[seat], 0):
            return True
    return False


@lru_cache(maxsize=16)
def _enumerator(play_seating: Seating, watcher: Watcher, checked: bool) -> Kernel[..., int]:
    def play_deals(
        setup: Any, workspace: Workspace, seating: int, most: int, size: Floats, notes: Any
    ) -> int:
        odometer: Any = workspace.table.chance
        for deal in range(most):
            odometer.place[DEPTH], odometer.odds[0] = 0, 1.0
            table = start_trial(workspace, 0, seating)
            score = play_seating(setup, table)
            if _has_used_rng(workspace):
                return USED_RNG
            if odometer.place[IS_SAMPLING]:
                size[0] += deals_suggested(odometer)
            has_room = watcher(notes, table, score, odometer.odds[0])
            forget_trial(table)
            turn(odometer)
            if odometer.place[IS_DONE] or not has_room:
                return deal + 1
        return most

    return Kernel(play_deals, checked=checked)


class Enumeration:
    """Every deal of one scenario, from each of its seats. Its `notes` may be replaced between batches."""

    def __init__(self, match: Match, watcher: Watcher, notes: Any, watch: Watch = unwatched) -> None:
        self.match, self.notes, self._watch = match, notes, watch
        self._loop, self._size = _enumerator(match.seating, watcher, match.game.checked), np.zeros(1)
        if any("trial" in each.__code__.co_names for each in users_functions(match.game.playing)):
            raise _unlisted(match, "while it goes by table.trial")

    def _workspace(self, odometer: Odometer, compiled: bool) -> Workspace:
        workspace = self._watch(self.match.workspace(0, compiled), compiled)
        workspace.table.seat_states[:, ODOMETER] = odometer.state.ctypes.data
        return workspace._replace(table=workspace.table._replace(chance=odometer, odds=odometer.odds))  # type: ignore[arg-type]

    def batches(self, compiled: bool, sampling: bool = False) -> Iterator[int]:
        """Play from each seat in turn, and give the size of each batch."""
        match, odometer = self.match, new_odometer()
        odometer.place[IS_SAMPLING] = sampling
        setup, workspace = program(match.scenario, compiled)[1], self._workspace(odometer, compiled)
        size = (PROBES if compiled else PROBES // 10) if sampling else BATCH

        def again() -> None:
            fresh = self._workspace(odometer, compiled=False)
            self._loop.py_func(program(match.scenario, False)[1], fresh, seating, 1, self._size, self.notes)

        for seating in range(len(match.heroes)):
            odometer.place[IS_DONE] = 0
            while not odometer.place[IS_DONE]:
                args = seating, size, self._size, self.notes
                played = match.run(self._loop, setup, workspace, *args, compiled=compiled, again=again)
                if played == USED_RNG:
                    raise _unlisted(match, "with a strategy that uses rng, such as random")
                odometer.place[IS_DONE] |= sampling
                yield played

    def size(self, compiled: bool) -> float:
        """About how many deals there are from one seat. The watcher is shown those that are sampled."""
        self._size[0] = 0
        probes = sum(self.batches(compiled, sampling=True))
        return float(self._size[0]) / probes


def _unlisted(match: Match, cause: str) -> CardsimError:
    return UnlistedChanceError(
        f"{match.game.title} cannot be calculated exactly {cause}. Leave out --exact to simulate it."
    )


def _too_many(match: Match, deals: str, most: int) -> CardsimError:
    return CardsimError(
        f"{match.game.title} cannot be calculated exactly: it has {deals} deals, and --exact goes through"
        f" {most:,} at most. Leave out --exact to simulate it."
    )


def _new_totals(match: Match) -> Totals:
    cells = np.zeros((first_cells(match.measures)[-1], 2))
    return Totals(cells, np.zeros(MOST_RESULTS, np.int64), np.zeros(MOST_RESULTS), np.zeros(1))


@retrying
def _all_if_few(match: Match, progress: Callable[[float], None]) -> Totals:
    enumeration, seatings = Enumeration(match, add_deal, _new_totals(match)), len(match.heroes)
    most = MOST_SLOW_DEALS if match.is_slow else MOST_DEALS
    if (size := enumeration.size(match.compiles)) > most:
        raise _too_many(match, f"about {size:.0e}" if size < 1e25 else "over 1e25", most)
    totals = enumeration.notes = _new_totals(match)
    for deals in accumulate(enumeration.batches(match.compiles)):
        if deals > 2 * most * seatings:
            raise _too_many(match, f"over {2 * most:,}", most)
        progress(min(deals / size / seatings, 1))
    return totals


def every_deal(scenario: Scenario, progress: Callable[[float], None] = lambda share: None) -> Exact:
    """A scenario's Result and measures, with no error but rounding."""
    match = Match(scenario)
    totals = _all_if_few(match, progress)
    match.check_pays(totals.cells)
    seatings, scale = len(match.heroes), scenario.scale
    figures, breakdowns = {}, {}
    for measure, start in zip(match.measures, first_cells(match.measures), strict=False):
        cells = totals.cells[start : start + (len(measure.rows) or 1)].tolist()
        rows = [
            (weight / seatings, round(value / weight / measure.scale, 10) if weight else 0.0)
            for value, weight in cells
        ]
        if measure.rows:
            breakdowns[measure.name] = rows
        elif rows[0][0]:
            figures[measure.name] = round(rows[0][1], 12)
    mean = float(totals.cells[RESULT, VALUE]) / seatings / scale
    variance = float(totals.squares[0]) / seatings / scale**2 - mean**2
    chances = zip((totals.results / scale).tolist(), (totals.chances / seatings).tolist(), strict=True)
    listed = {} if totals.chances.all() else {result: chance for result, chance in chances if chance}
    return Exact(round(mean, 12), max(variance, 0) ** 0.5, figures, breakdowns, chances=listed)


def exact(scenario: Scenario, progress: Callable[[float], None] = lambda share: None) -> Exact:
    """A scenario by its game's own calculation, or else by going through every deal."""
    own: Callable[[Scenario], Exact] | None = scenario.game.solver.exact
    return own(scenario) if own else every_deal(scenario, progress)
