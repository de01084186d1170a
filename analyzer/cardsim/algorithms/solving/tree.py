"""Walk a small game once, through every draw and every choice, and keep what is needed to solve it.

That is each leaf's chance and scores, and the slot of each seat's last choice. A slot stands for all that the
seat has seen and done, so it remembers even where its views do not.
"""

from collections.abc import Callable, Collection
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from cardsim.algorithms.solving import book as books
from cardsim.algorithms.solving.book import FOUND, KEY, Book, grown, grown_index, listed, place_of
from cardsim.algorithms.solving.trail import (
    ASKS,
    CHOSEN,
    COUNT,
    ENTRY,
    FIRST,
    RECALL,
    SEAT,
    UNLISTED,
    VIEW,
    Trail,
    choice_at,
    following,
    is_quick,
    move_at,
    new_trail,
    noter,
    trail_at,
)
from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.faults import fault
from cardsim.compiler.primitives.pointers import ints_at
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.engine.charts.outline import Outline, outline, recall_after, spot_key, stir
from cardsim.engine.playing.enumeration import Enumeration, Piece, digest
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.odometer import IS_SAMPLING, TOO_MANY_DRAWS, odometer_at
from cardsim.engine.playing.trust import retrying
from cardsim.engine.watching import listeners
from cardsim.errors import CardsimError
from cardsim.model import strategy
from cardsim.model.scenario import Scenario
from cardsim.model.table import Table

MOST_PLAYS = 50_000_000  # which take about ten seconds
MOST_LONE_PLAYS = 500_000_000  # for one seat, whose tree is quickly solved once it is walked
MOST_SLOW_PLAYS = 200_000  # the same, in plain Python
MOST_WORDS = 300_000_000  # in the book and the leaves together, which with the solver's own keeps under 4 GB
NO_TURN = -1
_NO_ROOM = "a deal has too many turns, or a turn too many choices, to be walked"


class Tree(NamedTuple):
    """Leaves that differ in nothing that any seat has seen or done are one."""

    book: Book
    slots: Ints  # [leaf, seat]
    worths: Floats  # [leaf, seat]: its score, times the chance of its draws
    odds: Floats  # [leaf]: that chance


class _Notes(NamedTuple):
    trail: Trail
    tree: Tree
    finder: Ints  # of the leaves
    leaves: Ints  # one entry: how many
    last_turns: Ints  # by seat
    last_slots: Ints


@cache
def _walker(chart: Outline) -> listeners.Listener:
    """The listener that makes each choice a wheel of the odometer."""
    note = noter(chart)

    def walk(view: Any, seat: int, data: int) -> int:
        own = ints_at(data, (listeners.WORDS,))
        trail = trail_at(own[listeners.ADDRESS])
        odometer = odometer_at(ints_at(seat, (strategy.MEMORY,))[strategy.ODOMETER])
        turn = trail.state[ASKS]
        if odometer.is_at_new_wheel() and not note(trail, turn, own[listeners.SEAT], view):
            fault(_NO_ROOM)
        trail.state[ASKS] += 1
        entry = trail.rows[turn, ENTRY]
        if odometer.place[IS_SAMPLING]:  # a view that shows suits needs a line for each of them
            digest(odometer, trail.pool[entry + VIEW])
        trail.rows[turn, CHOSEN] = chosen = odometer.branch(trail.pool[entry + COUNT])
        return move_at(trail.pool, entry, chosen)

    return walk


@unchecked
def _list_turn(notes: _Notes, turn: int, seat: int) -> None:
    rows, pool, last = notes.trail.rows, notes.trail.pool, notes.last_turns[seat]
    rows[turn, RECALL] = 0
    if last != NO_TURN:
        choice = choice_at(pool, rows[last, ENTRY], rows[last, CHOSEN])
        rows[turn, RECALL] = recall_after(rows[last, RECALL], pool[rows[last, ENTRY] + VIEW], choice)
    key = spot_key(seat, rows[turn, RECALL], pool[rows[turn, ENTRY] + VIEW])
    rows[turn, FIRST] = listed(notes.tree.book, pool, rows[turn, ENTRY], key, notes.last_slots[seat])


@unchecked
def _add_leaf(notes: _Notes, table: Table, score: int, chance: float) -> bool:
    trail, tree, seats, key = notes.trail, notes.tree, len(notes.last_slots), 0
    if not chance:
        trail.state[ASKS] = 0
        return True
    for seat in range(seats):
        notes.last_turns[seat], notes.last_slots[seat] = NO_TURN, seat
    for turn in range(trail.state[ASKS]):
        seat = trail.pool[trail.rows[turn, ENTRY] + SEAT]
        if trail.rows[turn, FIRST] == UNLISTED:
            _list_turn(notes, turn, seat)
        notes.last_turns[seat], notes.last_slots[seat] = (
            turn,
            trail.rows[turn, FIRST] + trail.rows[turn, CHOSEN],
        )
    trail.state[ASKS] = 0
    for slot in notes.last_slots:
        key = stir(key, slot)
    key = spot_key(0, 0, key)
    place = place_of(notes.finder, key)
    if not notes.finder[place, KEY]:
        notes.finder[place, KEY], notes.finder[place, FOUND] = key, notes.leaves[0]
        notes.leaves[0] += 1
    leaf = notes.finder[place, FOUND]
    tree.odds[leaf] += chance
    for seat in range(seats):
        tree.slots[leaf, seat] = notes.last_slots[seat]
        tree.worths[leaf, seat] += chance * table.scores[seat]
    return bool(notes.leaves[0] < min(len(tree.odds), len(notes.finder) // 2)) and books.has_room(tree.book)


def _with_room(notes: _Notes, more: int = 1) -> _Notes:
    (book, slots, worths, odds), size = notes.tree, int(notes.leaves[0]) + more
    tree = Tree(books.with_room(book), grown(slots, size), grown(worths, size), grown(odds, size))
    return notes._replace(tree=tree, finder=grown_index(notes.finder, size))


def _new_notes(trail: Trail, seats: int) -> _Notes:
    tree = Tree(books.new_book(seats), np.zeros((0, seats), np.int64), np.zeros((0, seats)), np.zeros(0))
    index, leaves = np.zeros((1, 2), np.int64), np.zeros(1, np.int64)
    return _with_room(_Notes(trail, tree, index, leaves, *np.zeros((2, seats), np.int64)), 4096)


def _words(notes: _Notes) -> int:
    lines, slots, words = notes.tree.book.counts.tolist()
    return int(12 * lines + 6 * slots + words + notes.leaves[0] * (2 * len(notes.last_slots) + 5))


def can_be_walked(scenario: Scenario) -> bool:
    """Whether every decision lists its moves. A coarse view says that its own views are too many."""
    decisions = scenario.game.asked(scenario.rules)
    return bool(decisions) and all(each.moves and not each.coarse for each in decisions)


@retrying
def walked(
    match: Match, seats: Collection[int], progress: Callable[[float], None], most: int = 0
) -> Tree | None:
    """The tree in which these seats make every choice, and the rest follow their strategies.

    None if it is too large. The match is of one seating.
    """
    game, rules, trail = match.game, match.scenario.rules, new_trail()
    walkers = {outline(each): _walker(outline(each)) for each in game.asked(rules)}
    compiled, notes = is_quick(match, walkers), _new_notes(trail, game.seats(rules))
    enumeration = Enumeration(
        match,
        _add_leaf,
        compiled,
        lambda workspace, compiled: following(workspace, compiled, trail, walkers, [(0, s) for s in seats]),
    )

    def with_room() -> _Notes:
        nonlocal notes
        return (notes := _with_room(notes))

    most = most or (MOST_PLAYS if game.seats(rules) > 1 else MOST_LONE_PLAYS)
    most = most if compiled else min(most, MOST_SLOW_PLAYS)
    try:
        if (survey := enumeration.survey(notes)._replace(ways=1)).size > most:
            return None
        for plays in accumulate(enumeration.batches(survey, Piece(0), with_room)):
            if plays > 2 * most or _words(notes) > MOST_WORDS:
                return None
            progress(min(plays / survey.size, 1))
    except CardsimError as error:
        if getattr(error.__cause__, "template", None) in (_NO_ROOM, TOO_MANY_DRAWS):
            return None
        raise
    (book, slots, worths, odds), leaves = notes.tree, notes.leaves[0]
    worths = worths[:leaves]
    worths *= match.scenario.merit(1.0)
    return Tree(books.closed(book), slots[:leaves], worths, odds[:leaves])
