"""Karnoeffel, for two pairs, with partners opposite and no aces in the pack.

Everybody gets five cards, the first face up, and the lowest of those chooses a suit. Seven cards of that
suit have names and special powers. The first side to take three tricks wins a stake from each of the others.
"""

from typing import NamedTuple

import numpy as np

from cardsim import Game, Measure, Rules, Table, key
from cardsim.cards import (
    JACK,
    KING,
    QUEEN,
    RANK_NAMES,
    SUIT_NAMES,
    Cards,
    count,
    make_card,
    of_suit,
    only,
    pack_of,
    rank_of,
    suit_of,
)
from cardsim.games.tricks import (
    NO_CARD,
    History,
    Trick,
    first_trick,
    following,
    gather,
    lay,
    new_history,
    play_decision,
    score_of,
    show_card,
    tell_trick,
)

SEATS = 4
EVERYBODY = 0b1111  # the seats, as a set
CARDS_EACH = 5
TRICKS_TO_WIN = 3
ALL_CARDS = pack_of(range(2, KING + 1))


class KarnoeffelRules(Rules):
    """The rules of Karnoeffel."""

    follow_suit: bool = key(
        False, "yes, no", "Whether you must follow suit. A trump belongs to the suit printed on it."
    )
    devil_opens: bool = key(True, "yes, no", "Whether the Devil may be led to the first trick.")


# Which card beats which

KARNOEFFEL = JACK
DEVIL = 7
POPE = 6
EMPEROR = 2
OVER_TAKER = 3
UNDER_TAKER = 4
SUIT_TAKER = 5
NAMES = {
    KARNOEFFEL: "Karnoeffel",
    DEVIL: "Devil",
    POPE: "Pope",
    EMPEROR: "Emperor",
    OVER_TAKER: "Over-taker",
    UNDER_TAKER: "Under-taker",
    SUIT_TAKER: "Suit-taker",
}
NAMED_RANKS = pack_of(NAMES)  # those ranks in all four suits


def ranking(chosen: int, suit_led: int) -> list[int]:
    """The cards that can win a trick, strongest first. The Devil comes second, but only if it was led."""
    return [
        make_card(KARNOEFFEL, chosen),
        make_card(POPE, chosen),
        make_card(EMPEROR, chosen),
        make_card(KING, suit_led),
        make_card(OVER_TAKER, chosen),
        make_card(QUEEN, suit_led),
        make_card(UNDER_TAKER, chosen),
        make_card(JACK, suit_led),
        make_card(SUIT_TAKER, chosen),
        *(make_card(rank, suit_led) for rank in (10, 9, 8, 7, 6, 5, 4, 3, 2)),
    ]


def cards_above(chosen: int, suit_led: int) -> list[int]:
    """For every card, the set of those that rank above it. That is all of them, if it cannot win."""
    order = ranking(chosen, suit_led)
    return [Cards(order[: order.index(card)] if card in order else order) for card in range(64)]


# This is worked out once, and only looked up in play.
CARDS_ABOVE = np.array([[cards_above(chosen, led) for led in range(4)] for chosen in range(4)], np.int64)


def beaters(chosen: int, led: int, card: int) -> int:
    """The cards that would beat this one, played after it to a trick to which `led` was led."""
    if card == led == make_card(DEVIL, chosen):
        return only(make_card(KARNOEFFEL, chosen))
    return int(CARDS_ABOVE[chosen, suit_of(led), card])


def named_cards(chosen: int) -> int:
    """The seven cards that have names."""
    return of_suit(NAMED_RANKS, chosen)


def trumps(chosen: int) -> int:
    """The six cards that can win a trick of another suit. The Devil is not one: it must be led."""
    return named_cards(chosen) & ~only(make_card(DEVIL, chosen))


# What a player knows


class Deal(NamedTuple):
    """The rules, and what the face-up cards have settled."""

    chosen: int  # a suit
    shown: int  # the face-up cards, a byte for each seat. `face_up` reads them
    follow_suit: bool
    devil_opens: bool


class Turn(NamedTuple):
    """Which card do you play? Answer with one of `legal`."""

    hand: Cards
    legal: Cards
    trick: Trick
    deal: Deal
    history: History


def face_up(deal: Deal, seat: int) -> int:
    """The card that was dealt face up to a seat. It may have been played since."""
    return (deal.shown >> 8 * seat) & 63


def partner(seat: int) -> int:
    """The seat opposite."""
    return seat ^ 2


# What is asked, and what is measured

GAME = Game(
    "karnoeffel",
    KarnoeffelRules,
    pack=ALL_CARDS,
    result=Measure("profit", "Profit", signed=True, units="stakes a deal"),
    par=0.0,
    seats=lambda rules: SEATS,
    partners=lambda seat: [partner(seat)],
    default_strategy="partner",
)
PLAY = play_decision(GAME, Turn, lambda deal: f"{SUIT_NAMES[deal.chosen]} are chosen; ")

WIN = GAME.measure("win", percent=True)
LEADERS_WIN = GAME.measure("leaders_win", "The side that leads wins", percent=True)
BY_SEAT = GAME.breakdown("by_seat", ["1 and 3", "2 and 4"], rows_are="Seats")
NAMED_CARDS = GAME.breakdown(
    "named_cards",
    [f"{name} ({RANK_NAMES[rank]})" for rank, name in NAMES.items()],
    rows_are="Your side's hidden card",
    how_often=True,
)
ROW_OF_RANK = np.array([list(NAMES).index(rank) if rank in NAMES else -1 for rank in range(KING + 1)])


# The rules of play. The deals that `search` imagines obey these too


def settle_deal(rules: KarnoeffelRules, face_up_cards: list[int]) -> Deal:
    """What the face-up cards settle."""
    shown = 0
    for seat, card in enumerate(face_up_cards):
        shown |= card << 8 * seat
    return Deal(suit_of(choosing_card(face_up_cards)), shown, rules.follow_suit, rules.devil_opens)


def choosing_card(face_up_cards: list[int]) -> int:
    """The lowest face-up card chooses the suit. Between equals, it is the one dealt first."""
    least = face_up_cards[0]
    for card in face_up_cards:
        if rank_of(card) < rank_of(least):
            least = card
    return least


def legal_cards(deal: Deal, trick: Trick, hand: int) -> int:
    """The cards of a hand that may be played."""
    if not trick.played and not deal.devil_opens:
        return hand & ~only(make_card(DEVIL, deal.chosen))
    return following(hand, trick) if deal.follow_suit else hand


def turn_of(deal: Deal, trick: Trick, hands: list[int], history: History) -> Turn:
    """What the seat that is to play knows. `hands` are as they were dealt."""
    hand = hands[trick.seat] & ~trick.earlier
    return Turn(Cards(hand), Cards(legal_cards(deal, trick, hand)), trick, deal, history)


def after(deal: Deal, trick: Trick, card: int) -> Trick:
    """The trick with one more card."""
    led = card if trick.led == NO_CARD else trick.led
    return lay(trick, card, beaters(deal.chosen, led, card), deal.follow_suit)


def take(deal: Deal, trick: Trick) -> Trick:
    """The winner of a full trick counts it, and leads to the next."""
    return gather(trick, 1)


def has_won(trick: Trick, seat: int) -> bool:
    """Whether a seat and its partner have the tricks that take the pot."""
    return score_of(trick, seat) + score_of(trick, partner(seat)) == TRICKS_TO_WIN


def is_over(deal: Deal, trick: Trick) -> bool:
    """Whether a side has taken the pot."""
    return has_won(trick, trick.winner)


def profit(trick: Trick, seat: int) -> int:
    """What a seat makes from a deal that is over."""
    return 1 if has_won(trick, seat) else -1


# One deal


@GAME.play
def play(rules: KarnoeffelRules, table: Table) -> None:
    """Deal, and play until a side has three tricks."""
    face_up_cards = [table.turn_up(seat, to=seat) for seat in range(SEATS)]
    hands = [deal_hand(table, seat, face_up_cards[seat]) for seat in range(SEATS)]
    deal = settle_deal(rules, face_up_cards)
    table.announce("The {:card} is lowest, so {:suit} are chosen.", choosing_card(face_up_cards), deal.chosen)

    history = new_history()
    trick = first_trick(EVERYBODY, 0)
    while not is_over(deal, trick):
        trick = take_turn(table, deal, hands, history, trick)  # the lead
        for _ in range(trick.waiting):
            trick = take_turn(table, deal, hands, history, trick)
        tell_trick(trick, history)
        trick = take(deal, trick)

    table.announce("{:Seat} and {:seat} take the pot.", trick.winner % 2, partner(trick.winner % 2))
    for seat in range(SEATS):
        table.score(seat, profit(trick, seat))
    record_deal(table, deal, hands, trick)


def deal_hand(table: Table, seat: int, face_up_card: int) -> int:
    """A seat's face-up card stays in its hand, and the rest are dealt face down."""
    hand = only(face_up_card) | table.deal_set(seat, CARDS_EACH - 1)
    table.tell("{:Seat} is dealt {:cards}, with the {:card} face up.", seat, hand, face_up_card)
    table.announce_in_play("{:Seat} has the {:card} face up.", seat, face_up_card)
    return hand


def take_turn(table: Table, deal: Deal, hands: list[int], history: History, trick: Trick) -> Trick:
    """The seat whose turn it is plays a card."""
    card = PLAY.ask(table, trick.seat, turn_of(deal, trick, hands, history[: count(trick.played)]))
    show_card(table, trick.seat, card, trick, history)
    return after(deal, trick, card)


def record_deal(table: Table, deal: Deal, hands: list[int], trick: Trick) -> None:
    """Record how the deal went for the side under study."""
    you = table.you
    WIN.record(table, has_won(trick, you))
    LEADERS_WIN.record(table, has_won(trick, 0))
    BY_SEAT.record(table, profit(trick, you), you % 2)
    # Only face-down cards count. A face-up one may have chosen the suit, which tells of the others.
    shown = only(face_up(deal, you)) | only(face_up(deal, partner(you)))
    hidden = (hands[you] | hands[partner(you)]) & ~shown
    for card in Cards(hidden & named_cards(deal.chosen)):
        NAMED_CARDS.record(table, profit(trick, you), ROW_OF_RANK[card.rank])
