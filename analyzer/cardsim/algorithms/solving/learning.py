"""Learn a large game by regret matching on sampled deals, with later deals counting for more.

The deals come in batches. Threads share each one out, and what they find is added to the book in the order of
the deals, so no digit depends on how many they are.
"""

import math
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np

from cardsim.algorithms.solving import book as books
from cardsim.algorithms.solving import sampling, trail
from cardsim.algorithms.solving.book import Book, grown, has_room, listed
from cardsim.algorithms.solving.plan import Plan
from cardsim.algorithms.solving.sampling import CHANCE, FIGURES, MET, REGRET, SQUARES, TOTAL, VISITS
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.engine.charts.outline import ANY, Outline
from cardsim.engine.charts.playing import BY_SEAT, BY_VIEW
from cardsim.engine.playing.driver import Workspace
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.model.decision import Decision

# Play settles by the number of batches as much as by the number of deals, so they are kept short.
FIRST_BATCH = 16  # deals
GROWTH = 2000  # a later batch has one deal for so many that have gone before
MOST_BATCH_WORK = 200_000  # decisions
FEWEST_EACH = 10_000  # decisions, to be worth a thread
SLOWER = 2000  # plain Python is given this many times less work
# Changing several choices together finds a long bluff, and teaches the answer to it, but takes more plays.
PILOT = 128  # deals in which each choice is changed on its own, to see how many there are
MOST_CHANGES = 4
MOST_PLAYS = 200  # of a deal, on average, for any to be changed together
FEW_PLAYS = 20  # the same, for more than two
# Giving up on a choice saves plays while deals are scarce. Later it would let in long bluffs.
SCARCE = 50  # deals for each view
HOPELESS_IF_SCARCE, HOPELESS = 3, 6  # standard errors


class TooManyViewsError(Exception):
    """One decision has more than can be learnt."""

    def __init__(self, decision: Decision) -> None:
        self.decision = decision


@kernel
def _list_news(book: Book, state: Ints, news: Ints, entry: int) -> int:
    """List the entries from this one on, and give the first that there was no room for."""
    while entry < len(news) and has_room(book):
        listed(book, news, entry, sampling.key_of(state, news, entry), 0)
        entry += trail.HEAD + news[entry + trail.SIZE] + 2 * news[entry + trail.COUNT]
    return entry


@kernel
def _add_gains(figures: Floats, gains: Floats, state: Ints, sign: float) -> None:
    """A negative count marks a turn that counts towards the average play, and 0 one that is only counted."""
    at, weight = 0, float(state[sampling.WEIGHT])
    while at < state[sampling.GAINS_END]:
        first, count = int(gains[at]), int(gains[at + 1])
        for place in range(count):
            gain = sign * weight * gains[at + 2 + place]
            figures[first + place, REGRET] += gain
            figures[first + place, SQUARES] += gain * gain
        for place in range(-count):
            figures[first + place, TOTAL] += weight * figures[first + place, CHANCE]
        figures[first, VISITS] += count > 0
        figures[first, MET] += weight if count == 0 else 0.0
        at += 2 + max(count, 0)


def _match_regrets(line: Floats) -> None:
    """Of choices that have always done alike, as a raise at the limit and a match do, the first gets all."""
    total, best = 0.0, 0
    for place in range(len(line)):
        line[place, CHANCE] = max(line[place, REGRET], 0.0)
        for other in range(place):
            line[place, CHANCE] *= line[other, REGRET] != line[place, REGRET]
        total += line[place, CHANCE]
        best = place if line[place, REGRET] > line[best, REGRET] else best
    for place in range(len(line)):
        line[place, CHANCE] = line[place, CHANCE] / total if total else 1.0 * (place == best)


@kernel
def _update_chances(figures: Floats, gains: Floats, state: Ints) -> None:
    at = 0
    while at < state[sampling.GAINS_END]:
        first, count = int(gains[at]), int(gains[at + 1])
        if count > 0:
            _match_regrets(figures[first : first + count])
        at += 2 + max(count, 0)


class _Worker:
    """One thread's table, trail and working space. Batches are short, so its calls are made ready once."""

    def __init__(self, learner: "Learner") -> None:
        self._learner, self._match, self._trail = learner, learner.match, trail.new_trail()
        self._loop, self.state = (
            sampling.trier(self._match.seating, self._match.game.checked),
            self._trail.state,
        )
        self._table = self._new_table(learner.is_quick)
        self._worths, self._gains, self.news = (
            np.zeros(trail.POOL),
            np.zeros(1 << 16),
            np.zeros(1 << 16, np.int64),
        )
        self.prepare()

    def _new_table(self, compiled: bool) -> tuple[Any, Workspace]:
        learner, workspace = self._learner, self._match.workspace(self._learner.seed, compiled)
        following = trail.following(workspace, compiled, self._trail, learner.listeners, learner.seats)
        return program(self._match.scenario, compiled)[1], following

    def prepare(self) -> None:
        """This is needed again whenever an array has been replaced."""
        self._space = self.state.ctypes.data, self._worths, self._gains, self.news
        if self._learner.is_quick:
            self._try_choices = self._loop.prepared(*self._table, *self._space)
        found = self._learner.figures, self._gains, self.state
        self.add_gains = _add_gains.prepared(*found, self._match.scenario.merit(1.0))
        self.update_chances = _update_chances.prepared(*found)

    def _again(self) -> None:
        self._loop.py_func(*self._new_table(compiled=False), *self._space)

    def play(self, start: int, stop: int) -> None:
        """Leave what these trials find in its arrays."""
        state, is_quick = self.state, self._learner.is_quick
        state[:] = self._learner.state
        state[sampling.NEXT_TRIAL], state[sampling.STOP] = start, stop
        while True:
            how: Any = {"compiled": is_quick, "again": self._again, "call": lambda *_: self._try_choices()}
            self._match.run(self._loop, *self._table, *self._space, **how)
            if state[sampling.NEXT_TRIAL] == stop:
                return
            self._gains = grown(self._gains, len(self._gains) + 1)
            self.news = grown(self.news, len(self.news) + 1)
            self.prepare()


class Budget(NamedTuple):
    """When to stop. None of it is a time, so the result is the same on any machine."""

    deals: int
    work: int  # decisions, with `sampling.SETTING_UP` more for each play
    views: int  # with more, it gives up
    deals_a_view: int = 0  # more deals, for each view that is met


class Learner:
    """Learns some decisions of a match: for the seats under study, or in self-play for every seat."""

    def __init__(
        self, match: Match, outlines: Collection[Outline], seed: int, is_self_play: bool, is_by_seat: bool
    ) -> None:
        self.match, self.seed, self.listeners = (
            match,
            seed,
            {each: sampling.sampler(each) for each in outlines},
        )
        self.is_quick = trail.is_quick(match, self.listeners)
        self._size, self._is_self_play = match.game.seats(match.scenario.rules), is_self_play
        sides = [range(self._size)] if is_self_play else match.sides
        self.seats = [(seating, seat) for seating, side in enumerate(sides) for seat in side]
        self.book, self.figures = books.new_book(self._size), np.zeros((self._size, FIGURES))
        self.state = np.zeros(trail.STATE, np.int64)
        self.state[sampling.IS_SELF_PLAY], self.state[sampling.IS_BY_SEAT] = is_self_play, is_by_seat
        self.state[sampling.MOST_CHANGES] = 1
        self.deals = self._work = self._plays = 0
        self._reviewed = 0, 0  # the deals and plays, when they were last reviewed
        self._point_at_book()

    @property
    def lines(self) -> Ints:
        """Those of the book."""
        return self.book.lines[: self.book.counts[books.LINES]]

    def _point_at_book(self) -> None:
        state, index = self.state, self.book.finder
        state[sampling.INDEX_AT], state[sampling.INDEX_SIZE] = index.ctypes.data, len(index)
        state[sampling.FIGURES_AT], state[sampling.SLOTS] = self.figures.ctypes.data, len(self.figures)

    def _list(self, news: Ints) -> None:
        """A new line's choices start out equally likely."""
        known, entry = len(self.lines), 0
        while entry < len(news):
            self.book = books.with_room(self.book)
            entry = _list_news(self.book, self.state, news, entry)
        counts, end = self.lines[known:, books.COUNT], self.book.counts[books.SLOTS]
        self.figures = grown(self.figures, end)
        self.figures[end - counts.sum() : end, CHANCE] = np.repeat(1 / counts, counts)
        self._point_at_book()

    def _play(self, pool: ThreadPoolExecutor, workers: list[_Worker], size: int) -> None:
        """In self-play the seats take turns to learn, which settles far sooner than learning all at once."""
        state = self.state
        state[sampling.LEARNER] = (state[sampling.LEARNER] + 1) % self._size if self._is_self_play else ANY
        state[sampling.HOPELESS] = HOPELESS_IF_SCARCE if self.deals < SCARCE * len(self.lines) else HOPELESS
        state[sampling.WEIGHT] = self.deals + size
        ends = [self.deals + size * place // len(workers) for place in range(len(workers) + 1)]
        futures = [
            pool.submit(workers[place].play, *ends[place : place + 2]) for place in range(1, len(workers))
        ]
        workers[0].play(*ends[:2])
        for future in futures:
            future.result()
        self.deals += size

    def _take_in(self, workers: list[_Worker]) -> None:
        for each in workers:
            each.add_gains()
            self._work += int(each.state[sampling.WORK])
            self._plays += int(each.state[sampling.PLAYS])
        for each in workers:
            each.update_chances()
        for each in workers:
            if end := each.state[sampling.NEWS_END]:
                self._list(each.news[:end])

    def _review(self) -> None:
        """Settle how many choices are changed together, from the plays since the last review."""
        deals, plays = self._reviewed
        each, changes = (self._plays - plays) / (self.deals - deals), self.state[sampling.MOST_CHANGES]
        if not deals:
            afforded = (n for n in range(MOST_CHANGES, 1, -1) if each**n / math.factorial(n) <= MOST_PLAYS)
            changes = next(afforded, 1)
        elif changes > 2 and each > FEW_PLAYS:
            changes -= 1
        self.state[sampling.MOST_CHANGES], self._reviewed = changes, (self.deals, self._plays)

    def learn(self, budget: Budget, jobs: int, progress: Callable[[float], None]) -> None:
        """Play batch after batch."""
        workers = [
            _Worker(self) for _ in range(min(jobs, MOST_BATCH_WORK // FEWEST_EACH) if self.is_quick else 1)
        ]
        most_work, done = budget.work if self.is_quick else max(budget.work // SLOWER, FEWEST_EACH), 0.0
        with ThreadPoolExecutor(len(workers)) as pool:
            while done < 1:
                each, figures = max(self._work // max(self.deals, 1), 1), self.figures
                size = max(min(self.deals // GROWTH, MOST_BATCH_WORK // each), FIRST_BATCH)
                busy = workers[: max(size * each // FEWEST_EACH, 1)]
                self._play(pool, busy, size)
                self._take_in(busy)
                for worker in workers if self.figures is not figures else ():
                    worker.prepare()
                if len(self.lines) > budget.views:
                    widest = np.bincount(self.lines[:, books.DECISION]).argmax()
                    raise TooManyViewsError(self.match.game.decisions[widest])
                if self.deals >= max(2 * self._reviewed[0], PILOT):
                    self._review()
                deals = budget.deals + budget.deals_a_view * len(self.lines)
                progress(done := min(max(self.deals / deals, self._work / most_work), 1))

    def figure(self, column: int) -> Floats:
        """One of `sampling`'s figures, for each slot."""
        return self.figures[: self.book.counts[books.SLOTS], column].copy()

    def plan(self, chances: Floats, weights: Floats) -> Plan:
        """The book, with these chances. Lines that have no weight are left to the default."""
        book, kind = books.closed(self.book), BY_SEAT if self.state[sampling.IS_BY_SEAT] else BY_VIEW
        is_kept = np.concatenate([np.zeros(self._size), np.repeat(weights > 0, self.lines[:, books.COUNT])])
        return Plan(book.lines, book.choices, book.words, chances * is_kept, weights, kind)
