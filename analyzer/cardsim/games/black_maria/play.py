"""The kernel: one deal of Black Maria."""

from typing import NamedTuple

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.black_maria.law import after, exchange, final_penalty, opening, take, turn_of
from cardsim.games.black_maria.views import (
    ACE_OF_SPADES,
    KING_OF_SPADES,
    QUEEN_OF_SPADES,
    Deal,
    Passing,
    penalty,
    receiver,
)
from cardsim.games.tricks.hands import HAND, PASSED, draw
from cardsim.games.tricks.trick import Trick, score_of
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import SPADES, holds, of_suit
from cardsim.model.table import Table, ask, record, score, tell

PASS = 1
WIN, BY_SEAT, SPREAD, TAKERS, FIRST_SPADE = range(5)  # the last two only if a spade costs; then the moon
WHOLE_WIN = 60  # any number of winners can share it
BAND = 5  # points in a row of the spread

fill_trick = asker(turn_of, after)


class Setup(NamedTuple):
    """The rules, the question of `solve --hand` if there is one, and working space."""

    deal: Deal
    pass_cards: int
    given_hand: int
    given_pass: int
    forced_hand: int
    forced_move: int
    world: Ints
    history: Ints


def deal_hands(setup: Setup, table: Table) -> None:
    """Share out the pack."""
    pack, size = setup.deal.pack ^ setup.given_hand, count(setup.deal.pack) // setup.deal.players
    for seat in range(setup.deal.players):
        hand = setup.given_hand if setup.given_hand and seat == table.hero else draw(pack, size, table.deal)
        pack &= ~hand
        setup.world[HAND + seat] = hand
        tell("{:Seat} is dealt {:cards}.", seat, hand)


def pass_cards(setup: Setup, table: Table) -> None:
    """Everybody chooses before anybody receives."""
    for seat in range(setup.deal.players):
        cards = setup.given_pass
        if not (cards and seat == table.hero):
            cards = ask(
                table, seat, PASS, Passing(setup.world[HAND + seat], setup.pass_cards, seat, setup.deal)
            )
        setup.world[PASSED + seat] = cards
        tell("{:Seat} passes {:cards} to {:seat}.", seat, cards, receiver(setup.deal, seat))
    exchange(setup.deal, setup.world)


def play_tricks(setup: Setup, table: Table) -> tuple[Trick, int]:
    """Play out the hands. Also say who took each spade, as a seat's number shifted to the card's bit."""
    deal, trick, takers = setup.deal, opening(setup.deal, setup.world), 0
    while trick.played != deal.pack:
        trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, penalty(deal, trick.cards))
        takers += of_suit(trick.cards, SPADES) * trick.winner
        trick = take(deal, trick)
    return trick, takers


def record_spades(deal: Deal, table: Table, takers: int, result: int) -> int:
    """Record who took each spade that has a penalty, and say how many of those there are."""
    spades = 0
    for spade in (QUEEN_OF_SPADES, KING_OF_SPADES, ACE_OF_SPADES):
        if holds(deal.penalties, spade):
            taker = (takers >> spade) & 7
            to_the_left = taker - table.hero + deal.players * (taker < table.hero)
            record(table, TAKERS, spades * deal.players + to_the_left, result)
            record(table, FIRST_SPADE + spades, 0, taker == table.hero)
            spades += 1
    return spades


def settle(setup: Setup, table: Table, trick: Trick, takers: int) -> None:
    """Score the deal. The fewest points win it, and those who tie share the win."""
    deal, result = setup.deal, final_penalty(setup.deal, trick, table.hero)
    better = equal = 0
    for seat in range(deal.players):
        points = final_penalty(deal, trick, seat)
        better, equal = better + (points < result), equal + (points == result)
        tell("{:Seat} takes {} in penalties and scores {}.", seat, score_of(trick, seat), points)
    share = WHOLE_WIN // equal * (better == 0)
    score(table, result)
    record(table, WIN, 0, share)
    record(table, BY_SEAT, table.hero, result)
    record(table, SPREAD, (result + BAND - 1) // BAND, share)
    spades = record_spades(deal, table, takers, result)
    if deal.moon:
        moon = FIRST_SPADE + spades if spades else TAKERS
        record(table, moon, 0, score_of(trick, table.hero) == penalty(deal, deal.pack))


def play(setup: Setup, table: Table) -> None:
    """Deal, pass, play and score."""
    deal_hands(setup, table)
    if setup.pass_cards:
        pass_cards(setup, table)
    trick, takers = play_tricks(setup, table)
    settle(setup, table, trick, takers)
