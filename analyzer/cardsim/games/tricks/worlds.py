"""Dealing the hands that a player imagines, and playing them out.

A `world` is an array that starts with every seat's hand. Cards stay in it when they are played.
"""

from collections.abc import Callable
from typing import Any

from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.tricks.trick import MOST_SEATS, Trick, seat_after, void_suits
from cardsim.model.cards import CLUBS, PACK, draw, of_suit, only

# The parts of a world, each with a place for every seat.
HAND = 0
PASSED = MOST_SEATS
RECEIVED = 2 * MOST_SEATS
KNOWN = 3 * MOST_SEATS  # the cards that a seat is known to hold
POSSIBLE = 4 * MOST_SEATS  # the unseen cards that it may hold
UNKNOWN = 5 * MOST_SEATS  # how many of those it does hold
WORLD = 6 * MOST_SEATS


def note_hidden(trick: Trick, hand: int, unseen: int, world: Ints) -> None:
    """Write down your hand, and what is known of the others, which began this trick as large."""
    note_others(trick, count(hand), unseen, world)
    world[HAND + trick.seat] = hand


def note_others(trick: Trick, size: int, unseen: int, world: Ints) -> None:
    """Write down how many cards each other seat holds, and which of the unseen ones its voids allow."""
    seat = trick.seat
    for place in range(1, count(trick.seats | only(trick.seat))):
        seat = seat_after(trick, seat)
        lacked = void_suits(trick, seat) * of_suit(PACK, CLUBS)  # the same four bits for every rank
        world[KNOWN + seat], world[POSSIBLE + seat] = 0, unseen & ~lacked
        has_played = place >= trick.waiting
        world[UNKNOWN + seat] = size - 1 if has_played else size


def note_held(seat: int, cards: int, world: Ints) -> None:
    """Write down that another seat holds these cards, which are not among the unseen."""
    world[KNOWN + seat] = cards
    world[UNKNOWN + seat] -= count(cards)


def _tightest(seats: int, left: int, world: Ints) -> int:
    """The seat with the fewest cards to spare."""
    tightest, fewest = 0, count(PACK) + 1
    while seats:
        seat = lowest(seats)
        seats ^= only(seat)
        spare = count(world[POSSIBLE + seat] & left) - world[UNKNOWN + seat]
        if spare < fewest:
            tightest, fewest = seat, spare
    return tightest


def _possible_for(seats: int, world: Ints) -> int:
    cards = 0
    while seats:
        cards |= world[POSSIBLE + lowest(seats)]
        seats &= seats - 1
    return cards


def deal_hidden(trick: Trick, unseen: int, all_dealt: bool, rng: Rng, world: Ints) -> None:
    """Deal the other seats hands that fit the notes, the tightest first, starting again at a dead end."""
    others = trick.seats & ~only(trick.seat)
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


def play_on(
    turn_of: Callable[[Any, Trick, Any, Ints], Any],
    after: Callable[[Any, Trick, int], Trick],
    take: Callable[[Any, Trick], Trick],
    is_over: Callable[[Any, Trick], bool],
    policy: Callable[[Any], int],
) -> Callable[[Any, Trick, Ints], Trick]:
    """A function that finishes a deal by a game's rules. Every seat plays the policy, shown no history."""

    def finish(deal: Any, trick: Trick, world: Ints) -> Trick:
        history = world[:0]
        while not is_over(deal, trick):
            while trick.waiting:
                trick = after(deal, trick, policy(turn_of(deal, trick, world, history)))
            trick = take(deal, trick)
        return trick

    return finish
