"""The chart that is being learnt, and the strategy that plays it while trying one other move."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple, Self

import numpy as np

from cardsim.compiler.primitives.faults import fault
from cardsim.compiler.primitives.pointers import ints_at
from cardsim.compiler.primitives.rng import HALF_WORD, Ints, word
from cardsim.engine.planning.players import assemble, part_of
from cardsim.engine.planning.view_charts import MOST_FIELDS, Fields, key_of, outline
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.player import Player
from cardsim.model.strategy import DEFER, Strategy

MOST_VIEWS = 8000  # under half the lines of the hash table, which keeps it quick
MOST_CHOICES = 16
MOST_TRAIL = 200  # a deal's later decisions are played, and nothing is learnt from them
MOST_PLANNED = 12
LINES = 1 << 14  # of a hash table, with line 0 for whatever does not fit
NONE = -1

# The columns of `Notebook.views`. A choice is known by its place among the view's own.
KEY, DECISION, CHOSEN, COUNT, FIELDS = range(5)
CHOICES = FIELDS + MOST_FIELDS
COLUMNS = CHOICES + MOST_CHOICES
# The entries of `Notebook.state`.
(
    FILLED,  # how many views have been met
    ASKS,  # how many decisions the learner has had in this seating
    WANDER,  # how many of the first are answered at random, so that more views are met
    SALT,  # which random answers those are
    TARGET,  # the decision at which another choice is tried, or NONE
    TRIED,
    PLANS,  # whether every choice is that of a plan
    PLAN,  # from here on, its choice for each decision in turn
) = range(8)
TRAIL = PLAN + MOST_PLANNED  # from here on, the line of each decision's view


class Notebook(NamedTuple):
    """Every view that has been met, and how to play the next seating."""

    views: Ints
    state: Ints

    @classmethod
    def new(cls) -> Self:
        """An empty one."""
        views = np.zeros((LINES, COLUMNS), np.int64)
        views[:, CHOSEN] = NONE
        return cls(views, np.zeros(TRAIL + MOST_TRAIL, np.int64))

    def player(self, game: Game[Any], decisions: list[Decision]) -> Player:
        """The player who answers these decisions from it."""
        part = part_of(game, "learner", [_learner(decision) for decision in decisions])
        addresses = {name: str(array.ctypes.data) for name, array in self._asdict().items()}
        return assemble(game, [replace(part, settings=addresses)])

    def lines(self, decision: Decision) -> dict[Fields, int]:
        """The line of each of a decision's views."""
        size = len(outline(decision).names)
        met = np.flatnonzero((self.views[:, COUNT] > 0) & (self.views[:, DECISION] == decision.number))
        return {tuple(self.views[line, FIELDS : FIELDS + size].tolist()): line for line in met.tolist()}


def _line_of(book: Notebook, key: int) -> int:
    """Where a view is written, or would be."""
    line = key % (LINES - 1) + 1
    while book.views[line, COUNT] and book.views[line, KEY] != key:
        line = line % (LINES - 1) + 1
    return line


def _write(book: Notebook, line: int, fields: Any, choices: Any) -> None:
    for place, field in enumerate(fields):
        book.views[line, FIELDS + place] = field
    for choice in choices:
        if book.views[line, COUNT] == MOST_CHOICES:
            fault("solve compares up to {} moves. Give the decision a coarse= view with fewer", MOST_CHOICES)
        book.views[line, CHOICES + book.views[line, COUNT]] = int(choice)
        book.views[line, COUNT] += 1
    book.state[FILLED] += 1


def _choose(book: Notebook, line: int) -> int:
    """The place of the choice to play at this view, or NONE to leave it to the default strategy."""
    state, count = book.state, book.views[line, COUNT]
    ask = state[ASKS]
    state[ASKS] += 1
    if ask < MOST_TRAIL and (state[TARGET] == NONE or state[TARGET] == ask):
        state[TRAIL + ask] = line
    if state[PLANS] and count:
        return int(state[PLAN + ask] % count) if ask < MOST_PLANNED else 0
    if ask == state[TARGET] and state[TRIED] < count:
        return int(state[TRIED])
    if ask < state[WANDER] and count:
        return int((word(state[SALT], ask) & HALF_WORD) % count)
    return int(book.views[line, CHOSEN])


@cache
def _learner(decision: Decision) -> Strategy:
    number, (_, _, fields, choices, move) = decision.number, outline(decision)

    def learner(view: Any, views: int = 0, state: int = 0) -> int:
        book = Notebook(ints_at(views, (LINES, COLUMNS)), ints_at(state, (TRAIL + MOST_TRAIL,)))
        key = key_of((number, key_of(fields(view))))
        line = _line_of(book, key)
        if not book.views[line, COUNT]:
            if book.state[FILLED] == MOST_VIEWS:
                line = 0
            else:
                book.views[line, KEY], book.views[line, DECISION] = key, number
                _write(book, line, fields(view), choices(view))
        place = _choose(book, line)
        return DEFER if place == NONE else int(move(view, book.views[line, CHOICES + place]))

    learner.__annotations__["view"] = decision.view
    return Strategy(learner, "learner", defers=True)
