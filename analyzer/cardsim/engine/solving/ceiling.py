"""The most that any player could get, who remembers every view and move of the deal.

A chart that no single change improves may still fall short, so only one that reaches this is the best reply.
Every deal is played with every run of choices, and the best choice is then taken from the last back.
"""

from collections import defaultdict
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints, mix, step
from cardsim.engine.playing.enumeration import Enumeration
from cardsim.engine.playing.match import Match
from cardsim.engine.solving.notebook import (
    ASKS,
    COUNT,
    FILLED,
    LINES,
    MOST_PLANNED,
    MOST_VIEWS,
    PLAN,
    PLANS,
    TRAIL,
    Notebook,
)

MOST_PLANS = 1000
MOST_ENDINGS = LINES // 2  # with one plan, so that their hash table always has room
# The columns of `_Endings.trails`, and the entries of `_Endings.counts`.
KEY, LENGTH, FIRST_LINE = range(3)
FOUND, LONGEST = range(2)

History = tuple[tuple[int, int], ...]  # the line of each view, and the choice made there


class _Endings(NamedTuple):
    """Each run of views that one plan met, with its share of the Result."""

    book: Notebook
    trails: Ints
    totals: Floats
    counts: Ints


def _note(endings: _Endings, score: int, chance: float) -> None:
    state, trails, counts = endings.book.state, endings.trails, endings.counts
    asks, key = state[ASKS], 0
    state[ASKS], counts[LONGEST] = 0, max(counts[LONGEST], asks)
    if asks > MOST_PLANNED or counts[FOUND] == MOST_ENDINGS:
        return
    for ask in range(asks):
        key = mix(step(key ^ state[TRAIL + ask], 1))
    key = key & (1 << 62) - 1 | 1 << 62  # never 0, which marks an empty row
    row = key % LINES
    while trails[row, KEY] not in (0, key):
        row = (row + 1) % LINES
    if not trails[row, KEY]:
        trails[row, KEY], trails[row, LENGTH], endings.totals[row] = key, asks, 0.0
        counts[FOUND] += 1
        for ask in range(asks):
            trails[row, FIRST_LINE + ask] = state[TRAIL + ask]
    endings.totals[row] += chance * score


def _played(every_deal: Enumeration, endings: _Endings, plan: tuple[int, ...]) -> dict[History, float]:
    """What each history adds to the Result, when the player's choices are these in turn."""
    book, padded = endings.book, [*plan, *[0] * (MOST_PLANNED - len(plan))]
    book.state[PLAN : PLAN + MOST_PLANNED] = padded
    endings.trails[:, KEY] = endings.counts[FOUND] = 0
    every_deal.run()
    if book.state[FILLED] == MOST_VIEWS:  # some views have no line
        return {}
    found = {}
    for row in np.flatnonzero(endings.trails[:, KEY]):
        lines = endings.trails[row, FIRST_LINE : FIRST_LINE + endings.trails[row, LENGTH]].tolist()
        choices = (choice % int(book.views[line, COUNT]) for line, choice in zip(lines, padded, strict=False))
        found[tuple(zip(lines, choices, strict=True))] = float(endings.totals[row])
    return found


def _best(totals: dict[History, float], sign: float) -> float:
    """The total, with the best choice at every view after every history."""
    worths = defaultdict(float, {history: sign * total for history, total in totals.items()})
    for length in range(max(map(len, totals)), 0, -1):
        by_view: dict[tuple[History, int], list[float]] = defaultdict(list)
        for history, worth in worths.items():
            if len(history) == length:
                by_view[history[:-1], history[-1][0]].append(worth)
        for (before, _), choices in by_view.items():
            worths[before] += max(choices)
    return sign * worths[()]


def ceiling(match: Match, book: Notebook, most_plans: float, progress: Callable[[], None]) -> float | None:
    """That Result, or None if it needs too many rounds through every deal."""
    trails = np.zeros((LINES, FIRST_LINE + MOST_PLANNED), np.int64)
    endings = _Endings(book, trails, np.zeros(LINES), np.zeros(2, np.int64))
    every_deal, totals = Enumeration(match, _note, endings), dict[History, float]()
    tried, needed = (0, 0), (1, 1)  # the most choices at a view, and the most views in a deal
    book.state[ASKS], book.state[PLANS] = 0, True
    try:
        while tried != needed:  # new lines of play may turn out to be wider or longer
            width, length = tried = needed
            if length > MOST_PLANNED or width**length > min(most_plans, MOST_PLANS):
                return None
            for plan in product(range(width), repeat=length):
                totals |= _played(every_deal, endings, plan)
                if endings.counts[FOUND] == MOST_ENDINGS or book.state[FILLED] == MOST_VIEWS:
                    return None
                progress()
            needed = int(book.views[:, COUNT].max()), int(endings.counts[LONGEST])
    finally:
        book.state[PLANS] = False
    return _best(totals, match.scenario.merit(1.0)) / len(match.heroes) / match.scenario.scale
