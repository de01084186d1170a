"""Dealing hands, both real ones and those that a player imagines.

A `world` is an array that starts with every seat's hand. Cards stay in it when they are played.
"""

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.tricks.trick import MOST_SEATS, Trick, seat_after, seat_to_play, void_suits
from cardsim.model.cards import CLUBS, PACK, Cards, draw, of_suit, only

# The parts of a world, each with a place for every seat.
HAND, PASSED, RECEIVED, KNOWN, POSSIBLE, UNKNOWN = range(0, 6 * MOST_SEATS, MOST_SEATS)
WORLD = 6 * MOST_SEATS


def hand_of(trick: Trick, world: Ints) -> Cards:
    """The cards that the seat which is to play has left."""
    return Cards(world[HAND + seat_to_play(trick)] & ~trick.earlier)


def note_hidden(trick: Trick, hand: int, unseen: int, world: Ints) -> None:
    """Write down how many cards each other seat holds, and which of the unseen ones its voids allow."""
    seat = trick.seat
    for place in range(1, count(trick.seats)):
        seat = seat_after(trick, seat)
        lacked = void_suits(trick, seat) * of_suit(PACK, CLUBS)  # the same four bits for every rank
        world[KNOWN + seat], world[POSSIBLE + seat] = 0, unseen & ~lacked
        world[UNKNOWN + seat] = count(hand) - (place >= trick.waiting)
    world[HAND + trick.seat] = hand


def note_held(seat: int, cards: int, world: Ints) -> None:
    """Write down that another seat holds these cards, which are not among the unseen."""
    world[KNOWN + seat] = cards
    world[UNKNOWN + seat] -= count(cards)


def _tightest(seats: int, left: int, world: Ints) -> int:
    """The seat with the fewest cards to spare."""
    best = 1 << 16
    while seats:
        seat = lowest(seats)
        seats ^= only(seat)
        best = min(best, (count(world[POSSIBLE + seat] & left) - world[UNKNOWN + seat]) * MOST_SEATS + seat)
    return best & (MOST_SEATS - 1)


def _possible_for(seats: int, world: Ints) -> int:
    cards = 0
    while seats:
        cards |= world[POSSIBLE + lowest(seats)]
        seats &= seats - 1
    return cards


def deal_hidden(trick: Trick, unseen: int, all_dealt: bool, rng: Rng, world: Ints) -> None:
    """Deal the other seats hands that fit the notes, the tightest first, starting again at a dead end."""
    others = trick.seats ^ only(trick.seat)
    seats, left = others, unseen
    while seats:
        seat = _tightest(seats, left, world)
        seats ^= only(seat)
        possible = world[POSSIBLE + seat] & left
        forced = left & ~_possible_for(seats, world) if all_dealt else 0
        free = world[UNKNOWN + seat] - count(forced)
        if forced & ~possible or not 0 <= free <= count(possible ^ forced):
            seats, left = others, unseen
            continue
        cards = forced | draw(possible ^ forced, free, rng)
        world[HAND + seat] = world[KNOWN + seat] | cards
        left ^= cards
