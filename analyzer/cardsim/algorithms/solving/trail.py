"""The decisions of one deal, written down as it is played, so that it can be played again with others."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.faults import fault
from cardsim.compiler.primitives.pointers import ints_at, whole
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.charts.outline import Outline
from cardsim.engine.playing.driver import Workspace
from cardsim.engine.playing.match import Match
from cardsim.engine.watching.listeners import ADDRESS, WORDS, Listener, address_of, can_compile, listening

MOST_ASKS = 1000  # in one deal
MOST_CHOICES = 1000  # at one view
MOST_WORDS = 1000  # in one view
POOL = 1 << 16  # words, for all the entries of a deal

# An entry describes a turn. After these words come its view's, then its choices, and then their moves.
SEAT, DECISION, VIEW, SIZE, COUNT, HEAD = range(6)
LONGEST_ENTRY = HEAD + MOST_WORDS + 2 * MOST_CHOICES
# The columns of `Trail.rows`, which has a row for each turn.
(
    ENTRY,  # where its entry is, in the pool
    END,  # and where the next may begin
    CHOSEN,  # the place of the choice that is made
    FIRST,  # the book's slot for its first choice, or UNLISTED
    RECALL,  # a digest of the seat's earlier turns
    CHANGES,  # how many earlier choices are being tried, and were not drawn
    DRAWN,  # the choice that was drawn
    COLUMNS,
) = range(8)
UNLISTED = -1
ASKS = 0  # the entry of `Trail.state` that counts the rows. An algorithm has the others to itself
STATE = 24


class Trail(NamedTuple):
    """Its arrays are one block, which listeners reach by the address of `state`."""

    state: Ints
    rows: Ints
    pool: Ints


def new_trail() -> Trail:
    """One for each thread."""
    block = np.zeros(STATE + MOST_ASKS * COLUMNS + POOL, np.int64)
    return Trail(block[:STATE], block[STATE:-POOL].reshape(MOST_ASKS, COLUMNS), block[-POOL:])


def trail_at(address: int) -> Trail:
    """The trail at an address."""
    rows_at = address + 8 * STATE
    pool = ints_at(rows_at + 8 * MOST_ASKS * COLUMNS, (POOL,))
    return Trail(ints_at(address, (STATE,)), ints_at(rows_at, (MOST_ASKS, COLUMNS)), pool)


@unchecked
def choice_at(pool: Ints, entry: int, place: int) -> int:
    """One of an entry's choices."""
    return int(pool[entry + HEAD + pool[entry + SIZE] + place])


@unchecked
def move_at(pool: Ints, entry: int, place: int) -> int:
    """The move that one of an entry's choices stands for."""
    return choice_at(pool, entry, pool[entry + COUNT] + place)


@unchecked
def next_entry(trail: Trail, turn: int) -> int:
    """Where a turn's entry would go, or UNLISTED if the trail has no room for it."""
    if turn >= MOST_ASKS:
        return UNLISTED
    entry = trail.rows[turn - 1, END] if turn else 0
    return int(entry) if entry + LONGEST_ENTRY <= POOL else UNLISTED


@unchecked
def _add_choice(pool: Ints, start: int, count: int, choice: int) -> int:
    """A move that is listed twice counts once."""
    for place in range(start, start + min(count, MOST_CHOICES)):
        if pool[place] == choice:
            return count
    pool[start + min(count, MOST_CHOICES)] = choice
    return count + 1


@unchecked
def _close(trail: Trail, turn: int, entry: int, seat: int, size: int, count: int) -> None:
    pool, row = trail.pool, trail.rows[turn]
    pool[entry + SEAT], pool[entry + SIZE], pool[entry + COUNT] = seat, size, count
    row[ENTRY], row[END], row[FIRST] = entry, entry + HEAD + size + 2 * count, UNLISTED


@cache
def noter(outline: Outline) -> Callable[[Trail, int, int, Any], bool]:
    """`note(trail, turn, seat, view)` writes a turn down, and says whether there was room."""
    seen, key, write, choices, move = outline.seen, outline.key, outline.write, outline.choices, outline.move
    number, legal, is_coarse = outline.decision.number, outline.decision.legal, outline.coarse is not None

    def note(trail: Trail, turn: int, seat: int, view: Any) -> bool:
        entry, pool, charted = next_entry(trail, turn), trail.pool, seen(view)
        if entry == UNLISTED:
            return False
        size, count = write(charted, pool[entry + HEAD : entry + HEAD + MOST_WORDS]), 0
        if size > MOST_WORDS:
            return False
        start = entry + HEAD + size
        for choice in choices(view):
            count = _add_choice(pool, start, count, whole(choice))
            if count > MOST_CHOICES:
                return False
        if not count:
            fault("the decision has no legal move")
        for place in range(start, start + count):
            pool[place + count] = meant = whole(move(view, pool[place]))
            if is_coarse and not legal(view, meant):
                fault(
                    "choice {} of its coarse view gives the move {}, which is not legal", pool[place], meant
                )
        pool[entry + DECISION], pool[entry + VIEW] = number, key(charted)
        _close(trail, turn, entry, seat, size, count)
        return True

    return note


def following(
    workspace: Workspace,
    compiled: bool,
    trail: Trail,
    listeners: Mapping[Outline, Listener],
    seats: Iterable[tuple[int, int]],
) -> Workspace:
    """The workspace, with every seat's score kept, and listeners at each (seating, seat)."""
    by_number = {outline.decision.number: outline for outline in listeners}
    data = np.zeros(WORDS, np.int64)
    data[ADDRESS], trail.state[ASKS] = trail.state.ctypes.data, 0

    def code(number: int) -> int:
        return address_of(listeners[by_number[number]], by_number[number].decision, compiled)

    places = [(seating, seat, number) for seating, seat in seats for number in by_number]
    return workspace._replace(
        table=workspace.table._replace(scores=np.zeros(workspace.table.seats)),
        answers=listening(workspace.answers, places, code, data),
    )


def is_quick(match: Match, listeners: Mapping[Outline, Listener]) -> bool:
    """Whether the game, its strategies and these listeners all have machine code."""
    return not match.is_slow and all(can_compile(each, chart.decision) for chart, each in listeners.items())
