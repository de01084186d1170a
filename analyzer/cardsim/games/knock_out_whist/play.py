"""The kernel: one whole game of Knock Out Whist."""

from typing import NamedTuple

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count, lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.knock_out_whist.law import after, standings, take, turn_of
from cardsim.games.knock_out_whist.views import Deal, Naming
from cardsim.games.tricks.hands import HAND, draw
from cardsim.games.tricks.trick import NO_CARD, Trick, first_trick, score_of
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import PACK, holds, only, pick, suit_of
from cardsim.model.table import Table, ask, record, score, tell

TRUMPS = 1
BY_SEAT, ENDING, SECOND_HAND = range(3)
NO_SUIT = -1

fill_trick = asker(turn_of, after)


class Given(NamedTuple):
    """What `solve --hand` fixes about the first hand that is played. Seat 0 leads it."""

    hand: int = 0
    turned: int = NO_CARD
    named: int = NO_SUIT


class Setup(NamedTuple):
    """The rules, the question of `solve --hand` if there is one, and working space."""

    players: int
    cards: int
    chosen: bool
    given: Given
    forced_hand: int
    forced_move: int
    world: Ints
    history: Ints


def deal_hands(setup: Setup, table: Table, seats: int, size: int, given: Given) -> int:
    """Deal to those who are still in, and return the rest of the pack."""
    pack = PACK ^ given.hand
    if given.turned != NO_CARD:
        pack ^= only(given.turned)
    while seats:
        seat = lowest(seats)
        seats ^= only(seat)
        hand = given.hand if given.hand and seat == 0 else draw(pack, size, table.deal)
        setup.world[HAND + seat], pack = hand, pack & ~hand
        tell("{:Seat} is dealt {:cards}.", seat, hand)
    return pack


def start_hand(setup: Setup, table: Table, seats: int, leader: int, size: int, given: Given) -> Deal:
    """Deal, and settle trumps."""
    tell("The hand of {}.", size)
    pack = deal_hands(setup, table, seats, size, given)
    if setup.chosen and size < setup.cards:
        trumps = given.named
        if trumps == NO_SUIT:
            trumps = ask(table, leader, TRUMPS, Naming(setup.world[HAND + leader], leader, seats))
        tell("{:Seat} names {:suit} as trumps.", leader, trumps)
        return Deal(size, trumps, NO_CARD)
    turned = pick(pack, table.deal) if given.turned == NO_CARD else given.turned
    tell("The {:card} is turned up, so {:suit} are trumps.", turned, suit_of(turned))
    return Deal(size, suit_of(turned), turned)


def play_hand(setup: Setup, table: Table, deal: Deal, trick: Trick) -> Trick:
    """Play every trick of a hand."""
    for _ in range(deal.size):
        trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, 0)
        trick = take(deal, trick)
    return trick


@narrator
def tell_standings(trick: Trick, best: int, leader: int) -> None:
    """Who is out, and who leads next."""
    for seat in range(7):
        if holds(trick.seats, seat) and not score_of(trick, seat):
            tell("{:Seat} took no trick, and is out.", seat)
    how = " after drawing lots" if count(best) > 1 else ""
    tell("{:Seat} took most tricks{}: {}.", leader, how, score_of(trick, leader))


def play(setup: Setup, table: Table) -> None:
    """Play ever smaller hands until one player is left."""
    seats, leader, given = only(setup.players) - 1, 0, setup.given
    size = count(given.hand) if given.hand else setup.cards
    ending = tricks = 0
    role = -1
    while count(seats) > 1:
        if size == setup.cards - 1 and holds(seats, table.hero):
            role = 2 * (setup.players - count(seats)) + (leader != table.hero)
        deal = start_hand(setup, table, seats, leader, size, given)
        trick = play_hand(setup, table, deal, first_trick(seats, leader))
        seats, best = standings(trick)
        leader = pick(best, table.deal)
        tell_standings(trick, best, leader)
        ending += (setup.cards - size + 1) * holds(trick.seats ^ seats, table.hero)
        tricks += score_of(trick, table.hero)
        size, given = size - 1, Given(0, NO_CARD, NO_SUIT)
    tell("{:Seat} wins the game.", leader)
    won = int(leader == table.hero)
    score(table, won)
    record(table, BY_SEAT, table.hero, won)
    record(table, ENDING, ending, tricks)
    if role >= 0:
        record(table, SECOND_HAND, role, won)
