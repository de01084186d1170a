"""One whole game of Knock Out Whist."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.knock_out_whist.game import (
    BY_SEAT,
    DOG,
    DOG_SURVIVES,
    ENDING,
    GAME,
    IS_DOG,
    PLAY,
    SECOND_HAND,
    TRUMPS,
)
from cardsim.games.knock_out_whist.law import after, after_dog, standings, take, turn_of
from cardsim.games.knock_out_whist.rules import WhistRules
from cardsim.games.knock_out_whist.views import Deal, Dog, Naming
from cardsim.games.tricks.hands import HAND, WORLD
from cardsim.games.tricks.trick import NO_CARD, Trick, first_trick, move_of, score_of
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import Card, Cards, holds, only, pick, suit_of
from cardsim.model.story import announce, announce_in_play, whisper
from cardsim.model.table import Table

fill_trick = asker(PLAY, turn_of, after)


FIRST_SIZE, IS_NAMED = range(2)  # the facts that a question about the middle of a game may give


class Setup(NamedTuple):
    """The rules, and working space."""

    cards: int
    chosen: bool
    dogs_life: bool
    world: Ints
    history: Ints


@GAME.prepare
def prepare(rules: WhistRules) -> Setup:
    """A new setup."""
    world, history = np.zeros(WORLD, np.int64), np.zeros(52, np.int64)
    return Setup(rules.cards, rules.trumps == "chosen", rules.dogs_life, world, history)


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Play ever smaller hands until one player is left."""
    seats, leader = only(table.seats) - 1, 0
    size = table.given_size() or table.given(FIRST_SIZE, setup.cards)
    ending = tricks = dogs = 0
    role, has_mercy, was_dog = -1, setup.dogs_life, False
    while count(seats) > 1:
        still_in = seats | dogs
        if size == setup.cards - 1 and holds(still_in, table.you):
            role = 2 * (table.seats - count(still_in)) + (leader != table.you)
        trick = play_hand(setup, table, start_hand(setup, table, seats, dogs, leader, size), seats, leader)
        seats, best = standings(trick, dogs)
        if holds(dogs, table.you):
            DOG_SURVIVES.record(table, holds(seats, table.you))
        dogs = still_in ^ seats if has_mercy and count(seats) > 1 else 0
        has_mercy &= seats == still_in
        leader = pick(best, table.chance)
        tell_standings(trick, still_in, dogs, best, leader)
        ending += (setup.cards - size + 1) * holds(still_in ^ seats ^ dogs, table.you)
        tricks += score_of(trick, table.you)
        was_dog |= holds(dogs, table.you)
        size -= 1
        table.shuffle()
    announce("{:Seat} wins the game.", leader)
    won = leader == table.you
    table.score(table.you, won)
    BY_SEAT.record(table, won, table.you)
    ENDING.record(table, tricks, ending)
    IS_DOG.record(table, was_dog)
    if role >= 0:
        SECOND_HAND.record(table, won, role)


def start_hand(setup: Setup, table: Table, seats: int, dogs: int, leader: int, size: int) -> Deal:
    """Deal to those who are still in, and settle trumps."""
    announce("The hand of {}.", size)
    waiting = seats | dogs
    while waiting:
        seat = lowest(waiting)
        waiting ^= only(seat)
        hand = setup.world[HAND + seat] = table.deal_set(seat, 1 if holds(dogs, seat) else size)
        whisper(seat, "{:Seat} is dealt {:cards}.", seat, hand)
    if (setup.chosen and size < setup.cards) or (
        size == table.given(FIRST_SIZE, 0) and table.given(IS_NAMED, 0)
    ):
        trumps = TRUMPS.ask(table, leader, Naming(Cards(setup.world[HAND + leader]), leader, seats))
        announce("{:Seat} names {:suit} as trumps.", leader, trumps)
        return Deal(size, trumps, Card(NO_CARD), dogs)
    turned = table.turn_up(0)
    announce("The {:card} is turned up, so {:suit} are trumps.", turned, suit_of(turned))
    return Deal(size, suit_of(turned), Card(turned), dogs)


def play_hand(setup: Setup, table: Table, deal: Deal, seats: int, leader: int) -> Trick:
    """Every trick of one hand."""
    trick = first_trick(seats, leader)
    for number in range(1, deal.size + 1):
        if deal.dogs:
            trick = fill_with_dogs(setup, table, deal, trick, leader, deal.size - number)
        else:
            trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, 0, number)
        leader = trick.winner + holds(deal.dogs, trick.winner)  # a dog has no card left to lead
        trick = take(deal, trick)
    return trick


def fill_with_dogs(setup: Setup, table: Table, deal: Deal, trick: Trick, leader: int, left: int) -> Trick:
    """Go once round the table. A dog may knock, until the last trick."""
    for step in range(table.seats):
        seat, played = (leader + step) % table.seats, count(trick.played)
        card = Card(lowest(setup.world[HAND + seat] & ~trick.played))
        if holds(trick.seats, seat):
            card = Card(PLAY.ask(table, seat, turn_of(deal, trick, setup.world, setup.history[:played])))
            trick = after(deal, trick, card)
        elif not (holds(deal.dogs, seat) and card.exists):
            continue
        elif left == 0 or DOG.ask(table, seat, Dog(card, seat, left, trick, deal)):
            trick = after_dog(deal, trick, seat, card)
        else:
            announce("{:Seat} knocks.", seat)
            continue
        setup.history[played] = move_of(seat, card)
        announce_in_play("{:Seat} plays {:card}.", seat, card)
    return trick


@narrator
def tell_standings(trick: Trick, still_in: int, dogs: int, best: int, leader: int) -> None:
    """Who is out, and who leads next."""
    for seat in range(7):
        if holds(still_in, seat) and not score_of(trick, seat):
            announce("{:Seat} took no trick, and is {}.", seat, "a dog" if holds(dogs, seat) else "out")
    how = " after drawing lots" if count(best) > 1 else ""
    announce("{:Seat} took most tricks{}: {}.", leader, how, score_of(trick, leader))
