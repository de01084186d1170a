"""The record of what has been turned up, kept so that a perfect memory needs no search."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.pelmanism.views import NOWHERE, TAKEN, UNSEEN


class Sightings(NamedTuple):
    """`kinds`, `when` and `unseen` are as in `Layout`."""

    kinds: Ints
    when: Ints
    unseen: Ints
    known: Ints  # by kind: how many seen cards are still on the table
    places: Ints  # [kind, index]: where they are, in the order first seen
    paired: Ints  # how many kinds have had two known at once, and then those kinds, latest last
    seen_up_to: Ints  # one number: every position below it has been turned


def sightings_of(sizes: list[int]) -> Sightings:
    """Workspace for cards of kinds with these sizes."""
    cards, kinds = sum(sizes), len(sizes)
    shapes = cards, cards, kinds, kinds, (kinds, max(sizes)), cards + 1, 1
    return Sightings(*(np.zeros(shape, np.int64) for shape in shapes))


def forget_all(seen: Sightings, sizes: Ints) -> None:
    """Start a game."""
    for position in range(len(seen.kinds)):
        seen.kinds[position] = seen.when[position] = UNSEEN
    for kind in range(len(sizes)):
        seen.unseen[kind], seen.known[kind] = sizes[kind], 0
    seen.paired[0] = seen.seen_up_to[0] = 0


def show(seen: Sightings, position: int, kind: int, turned: int) -> None:
    """Note a card that is turned up."""
    position, kind = natural(position), natural(kind)
    seen.when[position] = turned
    if seen.kinds[position] == UNSEEN:
        seen.kinds[position] = kind
        seen.unseen[kind] -= 1
        seen.places[kind, natural(seen.known[kind])] = position
        seen.known[kind] += 1
        seen.paired[natural(seen.paired[0]) + 1] = kind
        seen.paired[0] += seen.known[kind] == 2


def take(seen: Sightings, first: int, second: int) -> None:
    """Note a pair that leaves the table."""
    kind, kept = natural(seen.kinds[first]), 0
    seen.kinds[first] = seen.kinds[second] = TAKEN
    for index in range(seen.known[kind]):
        position = seen.places[kind, natural(kept)] = natural(seen.places[kind, index])
        kept += seen.kinds[position] != TAKEN
    seen.known[kind] = kept


def known_pair(seen: Sightings) -> int:
    """A seen card that pairs with another, or NOWHERE."""
    while seen.paired[0]:
        kind = natural(seen.paired[natural(seen.paired[0])])
        if seen.known[kind] >= 2:
            return int(seen.places[kind, 0])
        seen.paired[0] -= 1
    return NOWHERE


def partner(seen: Sightings, position: int) -> int:
    """Another seen card that pairs with this one, or NOWHERE."""
    kind = natural(seen.kinds[position])
    other = int(seen.places[kind, int(seen.places[kind, 0] == position)])
    return other if seen.known[kind] >= 2 else NOWHERE


def first_unseen(seen: Sightings) -> int:
    """The first position that has never been turned, or NOWHERE."""
    position = natural(seen.seen_up_to[0])
    while position < len(seen.kinds) and seen.kinds[position] != UNSEEN:
        position += 1
    seen.seen_up_to[0] = position
    return position if position < len(seen.kinds) else NOWHERE
