"""One deal of Black Maria."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.black_maria import game
from cardsim.games.black_maria.game import BAND, GAME, PASS, PLAY, deal_of
from cardsim.games.black_maria.law import after, exchange, final_penalty, opening, take, turn_of
from cardsim.games.black_maria.rules import BlackMariaRules
from cardsim.games.black_maria.views import (
    ACE_OF_SPADES,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    penalty,
    receiver,
)
from cardsim.games.tricks.hands import HAND, PASSED, WORLD
from cardsim.games.tricks.trick import Trick, score_of
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import SPADES, Cards, holds, of_suit
from cardsim.model.story import tell
from cardsim.model.table import Table

fill_trick = asker(PLAY, turn_of, after)


class Setup(NamedTuple):
    """The rules, and working space."""

    deal: Deal
    pass_cards: int
    world: Ints
    history: Ints


@GAME.prepare
def prepare(rules: BlackMariaRules) -> Setup:
    """A new setup."""
    return Setup(deal_of(rules), rules.pass_cards, np.zeros(WORLD, np.int64), np.zeros(52, np.int64))


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Deal, pass, play and score."""
    deal, size = setup.deal, count(setup.deal.pack) // table.seats
    for seat in range(table.seats):
        hand = setup.world[HAND + seat] = table.deal_set(seat, size)
        tell("{:Seat} is dealt {:cards}.", seat, hand)
    if setup.pass_cards:
        pass_cards(setup, table)
    trick, takers = opening(deal, setup.world), 0  # each spade's taker: a seat, shifted to the card's bit
    while trick.played != deal.pack:
        trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, penalty(deal, trick.cards))
        takers += of_suit(trick.cards, SPADES) * trick.winner
        trick = take(deal, trick)
    record_spades(deal, table, takers, settle(deal, table, trick))


def pass_cards(setup: Setup, table: Table) -> None:
    """Everybody chooses before anybody receives."""
    for seat in range(table.seats):
        passing = Passing(Cards(setup.world[HAND + seat]), setup.pass_cards, seat, setup.deal)
        cards = setup.world[PASSED + seat] = PASS.ask(table, seat, passing)
        tell("{:Seat} passes {:cards} to {:seat}.", seat, cards, receiver(setup.deal, seat))
    exchange(setup.deal, setup.world)


def settle(deal: Deal, table: Table, trick: Trick) -> int:
    """Score the deal, and give your penalty. The fewest points win it, and those who tie share the win."""
    result = final_penalty(deal, trick, table.you)
    better = equal = 0
    for seat in range(table.seats):
        points = final_penalty(deal, trick, seat)
        better, equal = better + (points < result), equal + (points == result)
        tell("{:Seat} takes {} in penalties and scores {}.", seat, score_of(trick, seat), points)
    share = (better == 0) / equal
    table.score(table.you, result)
    game.WIN.record(table, share)
    game.BY_SEAT.record(table, result, table.you)
    game.SPREAD.record(table, share, (result + BAND - 1) // BAND)
    game.MOON.record(table, score_of(trick, table.you) == penalty(deal, deal.pack))
    return result


def record_spades(deal: Deal, table: Table, takers: int, result: int) -> None:
    """Record who took each spade that has a penalty."""
    game.TAKES_QUEEN.record(table, takers >> QUEEN_OF_SPADES & 7 == table.you)
    game.TAKES_KING.record(table, takers >> KING_OF_SPADES & 7 == table.you)
    game.TAKES_ACE.record(table, takers >> ACE_OF_SPADES & 7 == table.you)
    first_row = 0
    for spade in (QUEEN_OF_SPADES, KING_OF_SPADES, ACE_OF_SPADES):
        if holds(deal.penalties, spade):
            taker = takers >> spade & 7
            to_the_left = taker - table.you + table.seats * (taker < table.you)
            game.TAKERS.record(table, result, first_row + to_the_left)
            first_row += table.seats
