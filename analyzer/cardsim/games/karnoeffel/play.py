"""One deal of Karnoeffel."""

from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.bits import lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.karnoeffel.game import BY_SEAT, GAME, LEADERS_WIN, NAMED_CARDS, PLAY, WIN
from cardsim.games.karnoeffel.law import after, is_over, profit, take, turn_of
from cardsim.games.karnoeffel.ranking import NAMES
from cardsim.games.karnoeffel.rules import KarnoeffelRules
from cardsim.games.karnoeffel.views import CARDS_EACH, SEATS, Deal, face_up, partner, show
from cardsim.games.tricks.hands import HAND, WORLD
from cardsim.games.tricks.trick import first_trick
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import CLUBS, make_card, only, rank_of, suit_of
from cardsim.model.story import announce, announce_in_play, tell
from cardsim.model.table import Table

_NAMED_CLUBS = sum(only(make_card(rank, CLUBS)) for rank in NAMES)
_ROW_OF_RANK = sum(row << 4 * rank for row, rank in enumerate(NAMES))  # four bits for each rank

fill_trick = asker(PLAY, turn_of, after)


class Setup(NamedTuple):
    """The rules, and working space."""

    follow_suit: bool
    devil_opens: bool
    world: Ints
    history: Ints


@GAME.prepare
def prepare(rules: KarnoeffelRules) -> Setup:
    """A new setup."""
    return Setup(rules.follow_suit, rules.devil_opens, np.zeros(WORLD, np.int64), np.zeros(20, np.int64))


@GAME.play
def play(setup: Setup, table: Table) -> None:
    """Deal, and play until a side has three tricks."""
    deal, trick = deal_hands(setup, table), first_trick(only(SEATS) - 1, 0)
    while not is_over(deal, trick):
        trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, 0)
        trick = take(deal, trick)
    announce("{:Seat} and {:seat} take the pot.", trick.winner & 1, partner(trick.winner & 1))
    result = profit(trick, table.you)
    table.score(table.you, result)
    WIN.record(table, result > 0)
    LEADERS_WIN.record(table, profit(trick, 0) > 0)
    BY_SEAT.record(table, result, table.you & 1)
    record_named_cards(setup, table, deal, result)


def deal_hands(setup: Setup, table: Table) -> Deal:
    """One card face up to each seat, of which the lowest chooses a suit, and then four more each."""
    shown, least = 0, 63
    for seat in range(SEATS):
        card = table.turn_up(seat, to=seat)
        shown |= show(seat, card)
        least = card if rank_of(card) < rank_of(least) else least
    deal = Deal(suit_of(least), shown, setup.follow_suit, setup.devil_opens)
    for seat in range(SEATS):
        hand = setup.world[HAND + seat] = table.deal_set(seat, CARDS_EACH - 1) | only(face_up(deal, seat))
        tell("{:Seat} is dealt {:cards}, with the {:card} face up.", seat, hand, face_up(deal, seat))
        announce_in_play("{:Seat} has the {:card} face up.", seat, face_up(deal, seat))
    announce("The {:card} is lowest, so {:suit} are chosen.", least, deal.chosen)
    return deal


def record_named_cards(setup: Setup, table: Table, deal: Deal, result: int) -> None:
    """Only face-down cards count. A face-up one may have chosen the suit, which tells of the others."""
    named = 0
    for seat in (table.you, partner(table.you)):
        named |= (setup.world[HAND + seat] ^ only(face_up(deal, seat))) & _NAMED_CLUBS << deal.chosen
    while named:
        NAMED_CARDS.record(table, result, (_ROW_OF_RANK >> 4 * rank_of(lowest(named))) & 15)
        named &= named - 1
