"""Go through every deal of a game, by playing it once for each way that its draws can fall.

The draws of a deal are the wheels of an odometer. Each deal is played from the start, and the last wheel that
has a value left is then turned.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.faults import fault
from cardsim.compiler.primitives.rng import Floats, Ints, Rng
from cardsim.engine.playing.driver import Seating, Workspace, forget_trial, start_trial
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.engine.playing.trust import retrying
from cardsim.errors import CardsimError
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.scenario import Exact, Scenario
from cardsim.model.table import TOUCHED, Table
from cardsim.model.tally import VALUE, WEIGHT

MOST_DEALS = 150_000_000  # from one seat
MOST_SLOW_DEALS = 300_000  # the same, in plain Python
MOST_DRAWS = 20_000  # in one deal
MOST_RESULTS = 256  # different ones, whose chances are listed
PROBES = 3000  # deals drawn at random, from which their number is estimated
BATCH = 1 << 19

CHOICE, LIMIT = range(2)  # the columns of `Odometer.wheels`
DEPTH, SET, IS_SAMPLING, RESULTS, IS_DONE = range(5)  # the entries of `Odometer.place`


class Odometer(NamedTuple):
    """Stands in for a table's chance."""

    state: Ints  # for sampling
    wheels: Ints
    place: Ints  # how many wheels this deal has read, how many are set, and so on
    odds: Floats

    def integers(self, limit: int) -> int:
        """What the next wheel shows. A new one starts at 0, or anywhere when deals are being sampled."""
        depth = self.place[DEPTH]
        if depth == self.place[SET]:
            if depth == len(self.wheels):
                fault("one deal makes over {:,} draws, which is too many to go through", MOST_DRAWS)
            self.wheels[depth, CHOICE] = Rng(self.state).integers(limit) if self.place[IS_SAMPLING] else 0
            self.wheels[depth, LIMIT] = limit
            self.place[SET] += 1
        self.place[DEPTH] += 1
        self.odds[0] /= limit
        return int(self.wheels[depth, CHOICE])


class Totals(NamedTuple):
    """Sums over deals, each weighted by its chance."""

    cells: Floats  # [cell, VALUE or WEIGHT]
    results: Ints  # the different Results, as they are met
    chances: Floats  # of each
    sizes: Floats  # the squares of the Results; the deals that the samples suggest


Watcher = Callable[[Any, int, float], None]  # is given its notes, and each deal's score and chance


def ignore(notes: Any, score: int, chance: float) -> None:
    """The watcher that does nothing."""


@unchecked
def _add_deal(totals: Totals, table: Table, odometer: Odometer, score: int) -> None:
    chance = odometer.odds[0]
    for index in range(-1, table.state[TOUCHED]):
        cell = RESULT if index < 0 else table.touched[index]
        totals.cells[cell, VALUE] += chance * table.cells[cell, VALUE]
        totals.cells[cell, WEIGHT] += chance * table.cells[cell, WEIGHT]
    totals.sizes[0] += chance * score * score
    place = 0
    while place < odometer.place[RESULTS] and totals.results[place] != score:
        place += 1
    if place < MOST_RESULTS:
        totals.results[place], odometer.place[RESULTS] = score, max(odometer.place[RESULTS], place + 1)
        totals.chances[place] += chance


@unchecked
def _turn(odometer: Odometer, totals: Totals) -> None:
    """Go on to the next deal."""
    wheels, depth = odometer.wheels, odometer.place[DEPTH]
    if odometer.place[IS_SAMPLING]:
        # The product of a random deal's limits is, on average, the number of deals.
        deals = 1.0
        for wheel in range(depth):
            deals = min(deals * wheels[wheel, LIMIT], 1e30)
        totals.sizes[1] += deals
        depth = 0
    else:
        while depth and wheels[depth - 1, CHOICE] + 1 == wheels[depth - 1, LIMIT]:
            depth -= 1
        odometer.place[IS_DONE] = depth == 0
        if depth:
            wheels[depth - 1, CHOICE] += 1
    odometer.place[SET] = depth


@lru_cache(maxsize=16)
def _enumerator(play_seating: Seating, watch: Watcher, checked: bool) -> Kernel[..., int]:
    def play_deals(
        setup: Any, workspace: Workspace, seating: int, most: int, totals: Totals, notes: Any
    ) -> int:
        odometer: Any = workspace.table.chance
        for deal in range(most):
            odometer.place[DEPTH], odometer.odds[0] = 0, 1.0
            table = start_trial(workspace, deal, seating)
            score = play_seating(setup, table)
            _add_deal(totals, table, odometer, score)
            watch(notes, score, odometer.odds[0])
            forget_trial(table)
            _turn(odometer, totals)
            if odometer.place[IS_DONE]:
                return deal + 1
        return most

    return Kernel(play_deals, checked=checked)


class Enumeration:
    """Every deal of one scenario, from each of its seats."""

    def __init__(self, match: Match, watch: Watcher = ignore, notes: Any = 0) -> None:
        self.match, self._notes = match, notes
        self._loop = _enumerator(match.seating, watch, match.game.checked)

    @property
    def most(self) -> int:
        """The most deals that it will go through."""
        return MOST_SLOW_DEALS if self.match.is_slow else MOST_DEALS

    def _totals(self) -> Totals:
        cells = np.zeros((first_cells(self.match.measures)[-1], 2))
        return Totals(cells, np.zeros(MOST_RESULTS, np.int64), np.zeros(MOST_RESULTS), np.zeros(2))

    def _workspace(self, odometer: Odometer, compiled: bool) -> Workspace:
        workspace = self.match.workspace(0, compiled)
        return workspace._replace(table=workspace.table._replace(chance=odometer, odds=odometer.odds))  # type: ignore[arg-type]

    def _batches(self, totals: Totals, sampling: bool) -> Iterator[int]:
        """Play from each seat in turn, and give the size of each batch."""
        match, compiled = self.match, self.match.compiles
        place = np.array([0, 0, sampling, 0, 0], np.int64)
        odometer = Odometer(np.zeros(1, np.int64), np.zeros((MOST_DRAWS, 2), np.int64), place, np.ones(1))
        setup, workspace = program(match.scenario, compiled)[1], self._workspace(odometer, compiled)
        size = (PROBES if compiled else PROBES // 10) if sampling else BATCH

        def again() -> None:
            fresh = self._workspace(odometer, compiled=False)
            self._loop.py_func(program(match.scenario, False)[1], fresh, seating, 1, totals, self._notes)

        for seating in range(len(match.heroes)):
            place[IS_DONE] = 0
            while not place[IS_DONE]:
                args = seating, size, totals, self._notes
                yield match.run(self._loop, setup, workspace, *args, compiled=compiled, again=again)
                place[IS_DONE] |= sampling

    @retrying
    def size(self) -> float:
        """About how many deals there are from one seat, by Knuth's (1975) estimate."""
        totals = self._totals()
        probes = sum(self._batches(totals, sampling=True))
        return float(totals.sizes[1]) / probes

    def run(self, progress: Callable[[int], None] = lambda deals: None) -> Totals:
        """The totals over all the seats."""
        totals, deals = self._totals(), 0
        for batch in self._batches(totals, sampling=False):
            deals += batch
            if deals > 2 * self.most * len(self.match.heroes):
                raise _too_many(self.match, f"over {2 * self.most:,}", self.most)
            progress(deals)
        return totals


def _too_many(match: Match, deals: str, most: int) -> CardsimError:
    return CardsimError(
        f"{match.game.title} cannot be calculated exactly: it has {deals} deals, and --exact goes through"
        f" {most:,} at most. Leave out --exact to simulate it."
    )


@retrying
def _all_if_few(enumeration: Enumeration, progress: Callable[[float], None]) -> Totals:
    match = enumeration.match
    if (size := enumeration.size()) > enumeration.most:
        raise _too_many(match, f"about {size:.0e}" if size < 1e25 else "over 1e25", enumeration.most)
    return enumeration.run(lambda deals: progress(min(deals / size / len(match.heroes), 1)))


def every_deal(scenario: Scenario, progress: Callable[[float], None] = lambda share: None) -> Exact:
    """A scenario's Result and measures, with no error but rounding."""
    match = Match(scenario)
    if "rng" in match.supplied:
        raise CardsimError(
            f"{match.game.title} cannot be calculated exactly with a strategy that uses rng, such as random."
            " Leave out --exact to simulate it."
        )
    totals = _all_if_few(Enumeration(match), progress)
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
    variance = float(totals.sizes[0]) / seatings / scale**2 - mean**2
    chances = zip((totals.results / scale).tolist(), (totals.chances / seatings).tolist(), strict=True)
    listed = {} if totals.chances.all() else {result: chance for result, chance in chances if chance}
    return Exact(round(mean, 12), max(variance, 0) ** 0.5, figures, breakdowns, chances=listed)


def exact(scenario: Scenario, progress: Callable[[float], None] = lambda share: None) -> Exact:
    """A scenario by its game's own calculation, or else by going through every deal."""
    own: Callable[[Scenario], Exact] | None = scenario.game.solver.exact
    return own(scenario) if own else every_deal(scenario, progress)
