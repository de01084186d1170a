"""The kernel: one deal of Karnoeffel."""

from typing import NamedTuple

from cardsim.compiler.primitives.bits import lowest
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.karnoeffel.law import after, is_over, profit, take, turn_of
from cardsim.games.karnoeffel.ranking import NAMES
from cardsim.games.karnoeffel.views import CARDS_EACH, SEATS, Deal, face_up, partner, show
from cardsim.games.tricks.hands import HAND, draw
from cardsim.games.tricks.trick import Trick, first_trick
from cardsim.games.tricks.turns import asker, tell_trick
from cardsim.model.cards import CLUBS, make_card, only, pick, rank_of, suit_of
from cardsim.model.table import Table, record, score, tell

WIN, LEADERS_WIN, BY_SEAT, NAMED_CARDS = range(4)
_NAMED_CLUBS = sum(only(make_card(rank, CLUBS)) for rank in NAMES)
_ROW_OF_RANK = sum(row << 4 * rank for row, rank in enumerate(NAMES))  # four bits for each rank

fill_trick = asker(turn_of, after)


class Setup(NamedTuple):
    """The rules, the question of `solve --hand` if there is one, and working space."""

    known: Deal  # its `shown` has any face-up cards that are given
    pack: int  # without the cards that are given
    forced_hand: int  # seat 0's
    forced_move: int
    world: Ints
    history: Ints


def deal_hands(setup: Setup, table: Table) -> Deal:
    """One card face up to each seat, of which the lowest chooses a suit, and then four more each."""
    pack, shown, least = setup.pack, 0, 63
    for seat in range(SEATS):
        card = face_up(setup.known, seat)
        if not card:
            card = pick(pack, table.deal)
        pack, shown = pack & ~only(card), shown | show(seat, card)
        least = card if rank_of(card) < rank_of(least) else least
    deal = Deal(suit_of(least), shown, setup.known.follow_suit, setup.known.devil_opens)
    for seat in range(SEATS):
        hand = (
            setup.forced_hand if setup.forced_hand and seat == 0 else draw(pack, CARDS_EACH - 1, table.deal)
        )
        setup.world[HAND + seat], pack = hand | only(face_up(deal, seat)), pack & ~hand
        tell(
            "{:Seat} is dealt {:cards}, with the {:card} face up.",
            seat,
            setup.world[HAND + seat],
            face_up(deal, seat),
        )
    tell("The {:card} is lowest, so {:suit} are chosen.", least, deal.chosen)
    return deal


def play_tricks(setup: Setup, table: Table, deal: Deal) -> Trick:
    """Play until a side has three tricks."""
    trick = first_trick(only(SEATS) - 1, 0)
    while not is_over(deal, trick):
        trick = fill_trick(setup, table, deal, trick)
        tell_trick(trick, setup.history, 0)
        trick = take(deal, trick)
    return trick


def record_named_cards(setup: Setup, table: Table, deal: Deal, result: int) -> None:
    """Only face-down cards count. A face-up one may have chosen the suit, which tells of the others."""
    named = 0
    for seat in (table.hero, partner(table.hero)):
        named |= (setup.world[HAND + seat] ^ only(face_up(deal, seat))) & _NAMED_CLUBS << deal.chosen
    while named:
        record(table, NAMED_CARDS, (_ROW_OF_RANK >> 4 * rank_of(lowest(named))) & 15, result)
        named &= named - 1


def play(setup: Setup, table: Table) -> None:
    """Deal, play and score."""
    deal = deal_hands(setup, table)
    trick = play_tricks(setup, table, deal)
    tell("{:Seat} and {:seat} take the pot.", trick.winner & 1, partner(trick.winner & 1))
    result = profit(trick, table.hero)
    score(table, result)
    record(table, WIN, 0, result > 0)
    record(table, LEADERS_WIN, 0, profit(trick, 0) > 0)
    record(table, BY_SEAT, table.hero & 1, result)
    record_named_cards(setup, table, deal, result)
