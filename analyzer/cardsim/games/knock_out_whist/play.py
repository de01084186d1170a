"""One whole game of Knock Out Whist."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.knock_out_whist.game import BY_SEAT, ENDING, GAME, PLAY, SECOND_HAND, TRUMPS
from cardsim.games.knock_out_whist.law import after, standings, take, turn_of
from cardsim.games.knock_out_whist.rules import WhistRules
from cardsim.games.knock_out_whist.views import Deal, Naming
from cardsim.games.tricks.hands import HAND, WORLD
from cardsim.games.tricks.trick import NO_CARD, Trick, first_trick, score_of
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import Card, Cards, holds, only, pick, suit_of
from cardsim.model.story import tell
from cardsim.model.table import Table

fill_trick = asker(PLAY, turn_of, after)


class Setup(NamedTuple):
    """The rules, and working space."""

    cards: int
    chosen: bool
    world: Ints
    history: Ints


@GAME.prepare
def prepare(rules: WhistRules) -> Setup:
    """A new setup."""
    return Setup(rules.cards, rules.trumps == "chosen", np.zeros(WORLD, np.int64), np.zeros(52, np.int64))


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Play ever smaller hands until one player is left."""
    seats, leader, size = only(table.seats) - 1, 0, table.given_size() or setup.cards
    ending = tricks = 0
    role = -1
    while count(seats) > 1:
        if size == setup.cards - 1 and holds(seats, table.you):
            role = 2 * (table.seats - count(seats)) + (leader != table.you)
        deal, trick = start_hand(setup, table, seats, leader, size), first_trick(seats, leader)
        for _ in range(size):
            trick = fill_trick(setup, table, deal, trick)
            tell_trick(trick, setup.history, 0)
            trick = take(deal, trick)
        seats, best = standings(trick)
        leader = pick(best, table.chance)
        tell_standings(trick, best, leader)
        ending += (setup.cards - size + 1) * holds(trick.seats ^ seats, table.you)
        tricks += score_of(trick, table.you)
        size -= 1
        table.shuffle()
    tell("{:Seat} wins the game.", leader)
    won = leader == table.you
    table.score(table.you, won)
    BY_SEAT.record(table, won, table.you)
    ENDING.record(table, tricks, ending)
    if role >= 0:
        SECOND_HAND.record(table, won, role)


def start_hand(setup: Setup, table: Table, seats: int, leader: int, size: int) -> Deal:
    """Deal to those who are still in, and settle trumps."""
    tell("The hand of {}.", size)
    waiting = seats
    while waiting:
        seat = lowest(waiting)
        waiting ^= only(seat)
        hand = setup.world[HAND + seat] = table.deal_set(seat, size)
        tell("{:Seat} is dealt {:cards}.", seat, hand)
    if setup.chosen and size < setup.cards:
        trumps = TRUMPS.ask(table, leader, Naming(Cards(setup.world[HAND + leader]), leader, seats))
        tell("{:Seat} names {:suit} as trumps.", leader, trumps)
        return Deal(size, trumps, Card(NO_CARD))
    turned = table.turn_up(0)
    tell("The {:card} is turned up, so {:suit} are trumps.", turned, suit_of(turned))
    return Deal(size, suit_of(turned), Card(turned))


@narrator
def tell_standings(trick: Trick, best: int, leader: int) -> None:
    """Who is out, and who leads next."""
    for seat in range(7):
        if holds(trick.seats, seat) and not score_of(trick, seat):
            tell("{:Seat} took no trick, and is out.", seat)
    how = " after drawing lots" if count(best) > 1 else ""
    tell("{:Seat} took most tricks{}: {}.", leader, how, score_of(trick, leader))
