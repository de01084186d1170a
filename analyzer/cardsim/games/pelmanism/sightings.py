"""The record of what has been turned up, kept so that a perfect memory needs no search."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]

NOWHERE = -1  # in place of a position
UNSEEN = -1  # in place of a kind
TAKEN = -2  # in place of a kind


class Sightings(NamedTuple):
    """`kinds`, `when` and `unseen` are as in `Layout`."""

    kinds: Ints
    when: Ints
    unseen: Ints
    sizes: Ints  # by kind: how many cards there are in all
    known: Ints  # by kind: how many seen cards are still on the table
    places: Ints  # [kind, index]: where they are, in the order first seen
    paired: Ints  # the kinds that have had two known at once, latest last
    paired_count: Ints  # one number: how many of those there are
    seen_up_to: Ints  # one number: every position below it has been turned


def sightings_of(sizes: list[int]) -> Sightings:
    """Room for cards of kinds with these sizes."""
    cards, kinds = sum(sizes), len(sizes)
    return Sightings(
        kinds=np.zeros(cards, np.int64),
        when=np.zeros(cards, np.int64),
        unseen=np.zeros(kinds, np.int64),
        sizes=np.array(sizes, np.int64),
        known=np.zeros(kinds, np.int64),
        places=np.zeros((kinds, max(sizes)), np.int64),
        paired=np.zeros(cards, np.int64),
        paired_count=np.zeros(1, np.int64),
        seen_up_to=np.zeros(1, np.int64),
    )


def forget_all(seen: Sightings) -> None:
    """Start a game."""
    for position in range(len(seen.kinds)):
        seen.kinds[position] = seen.when[position] = UNSEEN
    for kind in range(len(seen.sizes)):
        seen.unseen[kind], seen.known[kind] = seen.sizes[kind], 0
    seen.paired_count[0] = seen.seen_up_to[0] = 0


def note_card(seen: Sightings, position: int, kind: int, turned_before: int) -> None:
    """Note a card that is turned up."""
    seen.when[position] = turned_before
    if seen.kinds[position] == UNSEEN:
        seen.kinds[position] = kind
        seen.unseen[kind] -= 1
        seen.places[kind, seen.known[kind]] = position
        seen.known[kind] += 1
        # The kind is always written down, and counts only if it has a pair. That spares a branch.
        seen.paired[seen.paired_count[0]] = kind
        seen.paired_count[0] += seen.known[kind] == 2


def note_pair(seen: Sightings, first: int, second: int) -> None:
    """Note a pair that leaves the table."""
    kind, kept = seen.kinds[first], 0
    seen.kinds[first] = seen.kinds[second] = TAKEN
    for index in range(seen.known[kind]):
        position = seen.places[kind, kept] = seen.places[kind, index]
        if seen.kinds[position] != TAKEN:
            kept += 1
    seen.known[kind] = kept


def known_pair(seen: Sightings) -> int:
    """A seen card that pairs with another, or NOWHERE."""
    while seen.paired_count[0] > 0:
        kind = seen.paired[seen.paired_count[0] - 1]
        if seen.known[kind] >= 2:
            return int(seen.places[kind, 0])
        seen.paired_count[0] -= 1
    return NOWHERE


def partner(seen: Sightings, position: int) -> int:
    """Another seen card that pairs with this one, or NOWHERE."""
    kind = seen.kinds[position]
    earliest, next_earliest = seen.places[kind, 0], seen.places[kind, 1]
    other = next_earliest if earliest == position else earliest
    return int(other) if seen.known[kind] >= 2 else NOWHERE


def first_unseen(seen: Sightings) -> int:
    """The first position that has never been turned, or NOWHERE."""
    position = int(seen.seen_up_to[0])
    while position < len(seen.kinds) and seen.kinds[position] != UNSEEN:
        position += 1
    seen.seen_up_to[0] = position
    return position if position < len(seen.kinds) else NOWHERE
