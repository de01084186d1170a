"""The kernel: one whole game, in plain Python that is also compiled.

A *seat* is where a player sits for the game. A *place* is their turn in one round, from 0 on the dealer's
left, so places change as the deal moves on and players go out.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.chase_the_face.rules import ChaseRules
from cardsim.games.chase_the_face.showdown import (
    Showdown,
    exchange,
    is_safe,
    kings_shown,
    losers,
    may_swap,
    showdown_of,
)
from cardsim.games.chase_the_face.story import tell_deal, tell_loss, tell_turn
from cardsim.games.chase_the_face.views import NO_CARD, Turn
from cardsim.model.cards import ACE_LOW_PACK, holds, only, pick, rank_of
from cardsim.model.table import Table, ask, record, score, tell

SWAP = 0  # its place in `ChaseTheFace.decisions`
LOSS, DEALER_EDGE, WIN_BY_SEAT, LOSS_BY_PLACE, LOSS_BY_CARD = range(5)  # and in `ChaseTheFace.measures`


class Setup(NamedTuple):
    """The rules, and working space by place."""

    players: int
    starting_lives: int
    showdown: Showdown
    seats: Ints
    lives: Ints
    dealt: Ints
    cards: Ints


def setup_of(rules: ChaseRules) -> Setup:
    """A new setup. Each thread needs its own."""
    return Setup(rules.players, rules.lives, showdown_of(rules), *np.zeros((4, rules.players + 1), np.int64))


def play(setup: Setup, table: Table) -> None:
    """Play rounds until one player is left."""
    for seat in range(setup.players):
        setup.seats[seat], setup.lives[seat] = seat, setup.starting_lives
    living = setup.players
    while living > 1:
        deal(setup, table, living)
        swapped = take_turns(setup, table, living)
        lost = losers(setup.showdown, setup.cards, living, swapped)
        if would_leave_nobody(setup, living, lost):
            tell("  That would leave nobody in, so no life is lost.")
            lost = 0
        if living == setup.players:
            record_round(setup, table, lost)
        living = take_lives(setup, living, lost)
        pass_the_deal(setup, living)

    tell("{:Seat} wins.", setup.seats[0])
    won = setup.seats[0] == table.hero
    score(table, won)
    record(table, WIN_BY_SEAT, table.hero, won)


def deal(setup: Setup, table: Table, living: int) -> None:
    """A card each, and the cut. That is always drawn, so that compared strategies meet the same next deal."""
    pack = ACE_LOW_PACK
    for place in range(living + 1):
        card = setup.cards[place] = setup.dealt[place] = pick(pack, table.deal)
        pack ^= only(card)
    tell_deal(setup.seats, setup.cards, living)


def take_turns(setup: Setup, table: Table, living: int) -> int:
    """Let each player keep or swap, and say which places swapped."""
    cards, lives = setup.cards, setup.lives[:living]
    kings, swapped = kings_shown(cards, living), 0
    for place in range(living):
        if may_swap(kings, place):
            card = cards[place]
            gave_up = setup.dealt[place] if holds(swapped << 1, place) else NO_CARD
            safe = is_safe(setup.showdown, card, gave_up)
            turn = Turn(card, rank_of(card), gave_up, safe, place, living, kings, swapped, lives)
            swaps = ask(table, setup.seats[place], SWAP, turn)
            exchange(cards, place, swaps)
            swapped |= swaps << place
        tell_turn(setup.seats, cards, living, place, swapped)
    return swapped


def would_leave_nobody(setup: Setup, living: int, lost: int) -> bool:
    """Whether everybody has lost the round, and on their last life."""
    return count(lost) == living and setup.lives[:living].sum() == living


def record_round(setup: Setup, table: Table, lost: int) -> None:
    """Measure a round at a full table. Places mean something else once a player is out."""
    dealer, place = setup.players - 1, 0
    for each in range(setup.players):
        place += each * (setup.seats[each] == table.hero)
    loses = holds(lost, place)
    record(table, LOSS, 0, loses)
    record(table, LOSS_BY_PLACE, place, loses)
    record(table, LOSS_BY_CARD, rank_of(setup.dealt[place]) - 1, loses)
    # The others' average loss less the dealer's, in a scale of the number of others.
    record(table, DEALER_EDGE, 0, count(lost) - setup.players * holds(lost, dealer))


def take_lives(setup: Setup, living: int, lost: int) -> int:
    """Take a life from each loser, close up behind those who are out, and say how many are left."""
    left = 0
    for place in range(living):
        seat, lives = setup.seats[place], setup.lives[place] - holds(lost, place)
        if holds(lost, place):
            tell_loss(seat, setup.cards[place], lives)
        setup.seats[left], setup.lives[left] = seat, lives
        left += lives > 0
    return left


def pass_the_deal(setup: Setup, living: int) -> None:
    """The first player becomes the dealer, and the rest move up a place."""
    seat, lives = setup.seats[0], setup.lives[0]
    for place in range(living - 1, -1, -1):
        setup.seats[place], seat = seat, setup.seats[place]
        setup.lives[place], lives = lives, setup.lives[place]
