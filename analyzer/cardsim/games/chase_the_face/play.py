"""One whole game of Chase the Face.

A *seat* is where a player sits for the game. A *place* is their turn in one round, from 0 on the dealer's
left, so places change as the deal moves on and players go out.
"""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.chase_the_face.game import (
    DEALER_EDGE,
    GAME,
    LOSS,
    LOSS_BY_CARD,
    LOSS_BY_PLACE,
    SWAP,
    WIN_BY_SEAT,
)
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
from cardsim.games.chase_the_face.story import tell_deal, tell_loss, tell_showdown, tell_turn
from cardsim.games.chase_the_face.views import NO_CARD, Turn
from cardsim.model.cards import KING, Card, holds, rank_of
from cardsim.model.story import announce
from cardsim.model.table import NOBODY, Table


class Setup(NamedTuple):
    """The rules, and working space by place."""

    players: int
    starting_lives: int
    showdown: Showdown
    seats: Ints
    lives: Ints
    dealt: Ints
    cards: Ints


@GAME.prepare
def prepare(rules: ChaseRules) -> Setup:
    """A new setup."""
    return Setup(rules.players, rules.lives, showdown_of(rules), *np.zeros((4, rules.players + 1), np.int64))


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Play rounds until one player is left."""
    for seat in range(setup.players):
        setup.seats[seat], setup.lives[seat] = seat, table.given(seat, setup.starting_lives)
    living = setup.players
    while living > 1:
        deal(setup, table, living)
        swapped = take_turns(setup, table, living)
        for place in range(living):
            table.show(setup.cards[place])
        tell_showdown(setup.seats, setup.cards, living)
        lost = losers(setup.showdown, setup.cards, living, swapped)
        if would_leave_nobody(setup, living, lost):
            announce("  That would leave nobody in, so no life is lost.")
            lost = 0
        if living == setup.players:
            record_round(setup, table, lost)
        living = take_lives(setup, living, lost)
        pass_the_deal(setup, living)

    announce("{:Seat} wins.", setup.seats[0])
    won = setup.seats[0] == table.you
    table.score(table.you, won)
    WIN_BY_SEAT.record(table, won, table.you)


def deal(setup: Setup, table: Table, living: int) -> None:
    """A card each, and the cut. That is always drawn, so that compared strategies meet the same next deal."""
    table.shuffle()
    for place in range(living + 1):
        card = setup.cards[place] = setup.dealt[place] = table.draw(
            setup.seats[place] if place < living else NOBODY
        )
        if rank_of(card) == KING and place < living:
            table.show(card)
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
            turn = Turn(Card(card), rank_of(card), Card(gave_up), safe, place, living, kings, swapped, lives)
            swaps = SWAP.ask(table, setup.seats[place], turn)
            if swaps:
                table.show(cards[place], cards[place + 1])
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
        place += each * (setup.seats[each] == table.you)
    loses = holds(lost, place)
    LOSS.record(table, loses)
    LOSS_BY_PLACE.record(table, loses, place)
    LOSS_BY_CARD.record(table, loses, rank_of(setup.dealt[place]) - 1)
    dealer_loses = holds(lost, dealer)
    DEALER_EDGE.record(table, (count(lost) - dealer_loses) / (setup.players - 1) - dealer_loses)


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
