"""The game's one decision: what a player can see, and what they may answer."""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints

NOWHERE = -1  # in place of a position
UNSEEN, TAKEN = -1, -2  # in place of a kind

# Short for "turn the last turn's two cards again, and keep on for as long as everybody else does". When all
# have said so the stalemate is certain, and its thousands of turns are counted without being played.
STALL = 1000


class Layout(NamedTuple):
    """All that has been shown. How much of it to remember is up to the strategy. Answer with a position.

    Positions count from 0. Two cards of one *kind* are a pair, and kinds also count from 0.
    """

    first: int  # the position that is face up, or NOWHERE if this is the first card of the turn
    match: int  # a seen card that pairs with `first`, or before that with another seen card; or NOWHERE
    fresh: int  # the first position that has never been turned, or NOWHERE
    turn: int  # how many turns have been finished, by all players
    misses: int  # how many of the latest took no pair. After a miss, STALL may stand for a whole turn
    lead: int  # your pairs, less those of whoever else has most
    kinds: Ints  # by position: the kind that was seen there, or UNSEEN, or TAKEN
    when: Ints  # by position: how many cards had been turned before it last was, or UNSEEN
    unseen: Ints  # by kind: how many cards have never been turned


def is_face_down(layout: Layout, position: int) -> bool:
    """Any card that is still on the table may be turned, seen or not."""
    return 0 <= position < len(layout.kinds) and layout.kinds[position] != TAKEN and position != layout.first


def is_legal(layout: Layout, answer: int) -> bool:
    """A card that is face down, or to stall."""
    return layout.first == NOWHERE and layout.misses > 0 if answer == STALL else is_face_down(layout, answer)


def moves(layout: Layout) -> list[int]:
    """The positions that may be turned, and STALL if it is allowed."""
    return [each for each in [*range(len(layout.kinds)), STALL] if is_legal(layout, each)]


def spell(answer: int) -> str:
    """An answer in words."""
    return "STALL" if answer == STALL else str(answer)


def describe(layout: Layout) -> str:
    """The situation in words."""
    card = "first card" if layout.first == NOWHERE else f"second card, with position {layout.first} face up"
    seen = {position: kind for position, kind in enumerate(layout.kinds.tolist()) if kind >= 0}
    return f"turn {layout.turn + 1}, {card}; the kinds seen, by position: {seen}"


def picture(layout: Layout) -> list[str]:
    """The places that still have a card. What was seen there is for the player to remember."""
    places = [f"{place:>3}" if is_face_down(layout, place) else "  ·" for place in range(len(layout.kinds))]
    return [" ".join(places[start : start + 13]) for start in range(0, len(places), 13)]
