"""Knock Out Whist. Each hand is one card smaller than the last, and a player who takes no trick is out.

Whoever took most tricks names trumps for the next hand, and leads. The last player in wins.
"""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim import Game, Measure, Rules, Table, key, narrator
from cardsim.cards import SUIT_NAMES, Card, Cards, count, holds, lowest, nth, only, suit_of
from cardsim.games.tricks import (
    NO_CARD,
    History,
    Trick,
    first_trick,
    following,
    gather,
    new_history,
    play_card,
    play_decision,
    prefer,
    score_of,
    seat_after,
    show_card,
    tell_trick,
    with_turn,
)

MOST_PLAYERS = 7
MOST_CARDS = 7

Hands = NDArray[np.int64]  # a set of cards for each seat


class WhistRules(Rules):
    """The rules of Knock Out Whist."""

    players: int = key(4, "2–7", "How many start.", ge=2, le=MOST_PLAYERS)
    cards: int = key(7, "1–7", "How many cards each gets in the first hand.", ge=1, le=MOST_CARDS)
    trumps: Literal["chosen", "turned"] = key(
        "chosen",
        "chosen, turned",
        "After the first hand, whether the leader names trumps or a card is turned up for them.",
    )
    dogs_life: bool = key(
        False, "yes, no", "The first to take no trick stay in for one more hand, with a single card."
    )

    @property
    def leader_names_trumps(self) -> bool:
        """Whether trumps are named in the hands after the first."""
        return self.trumps == "chosen"


# What a player knows


class Deal(NamedTuple):
    """What is settled for this hand."""

    size: int  # the cards dealt to each
    trumps: int  # a suit
    turned: Card  # the card turned up, or NO_CARD if trumps were named
    dogs: int = 0  # the seats that have just one card, as a set. `Trick.seats` and `waiting` leave them out
    mercy: int = 0  # the seats that would get the dog's life for taking no trick, as a set


class Naming(NamedTuple):
    """Which suit do you name as trumps? You will lead."""

    hand: Cards
    seat: int
    seats: int  # the full players who are still in, as a set
    dogs: int = 0  # these two are as in `Deal`
    mercy: int = 0


class Turn(NamedTuple):
    """Which card do you play? Answer with one of `legal`."""

    hand: Cards
    legal: Cards
    trick: Trick
    deal: Deal
    history: History
    dogs_to_come: int = 0  # the dogs that have a turn later in this trick, as a set


class Dog(NamedTuple):
    """Do you play your one card to this trick? Answer True to play it, or False to knock."""

    card: Card
    seat: int
    tricks_left: int  # after this one. You are not asked at the last
    trick: Trick
    deal: Deal
    dogs_to_come: int = 0  # the dogs that have a turn later in this trick, as a set
    dogs_with_cards: int = 0  # those that have not played, you included


# What is asked, and what is measured

GAME = Game(
    "knock-out-whist",
    WhistRules,
    title="Knock Out Whist",
    result=Measure("win", "Win", percent=True),
    par=lambda rules: 1 / rules.players,
    unit="game",
    default_n=100_000,
    default_strategy="longest-suit+trick-first",
)
PLAY = play_decision(
    GAME, Turn, lambda deal: f"{SUIT_NAMES[deal.trumps]} are trumps; ", omit=("deal.mercy", "dogs_to_come")
)
TRUMPS = GAME.decision(
    "trumps",
    Naming,
    question="Which suit do you name as trumps?",
    moves=lambda naming: range(4),
    names={name: suit for names in (SUIT_NAMES, "♣♦♥♠", "CDHS") for suit, name in enumerate(names)},
    when=lambda rules: rules.leader_names_trumps and rules.cards > 1,
    omit=("dogs", "mercy"),
)
DOG = GAME.decision(
    "dog",
    Dog,
    question="Do you play your card, or knock?",
    moves=lambda dog: (False, True),
    names={"knock": False, "play": True},
    when=lambda rules: rules.dogs_life,
    omit=(
        "trick.voids",
        "trick.scores",
        "trick.prized",
        "trick.earlier",
        "deal.mercy",
        "dogs_to_come",
        "dogs_with_cards",
    ),
)


def endings(rules: WhistRules) -> list[str]:
    """The ways in which a player's game can end."""
    return ["You win", *(f"Out in hand {hand + 1}" for hand in range(rules.cards))]


def roles(rules: WhistRules) -> list[str]:
    """How a player can stand at the start of the second hand."""
    return [f"{left} left, you {role}" for left in range(rules.players, 1, -1) for role in ("lead", "follow")]


BY_SEAT = GAME.breakdown("by_seat", lambda rules: range(1, rules.players + 1), rows_are="Seat")
ENDING = GAME.measure("ending", "Tricks taken", rows=endings, rows_are="How it ends", how_often=True)
SECOND_HAND = GAME.breakdown("second_hand", roles, how_often=True)
IS_DOG = GAME.measure("dog", "Get the dog's life", percent=True, when=lambda rules: rules.dogs_life)
DOG_SURVIVES = GAME.measure("dog_survives", "Survive it", percent=True, when=lambda rules: rules.dogs_life)


# The rules of play. The hands that `search` imagines obey these too


def legal_cards(deal: Deal, trick: Trick, hand: int) -> int:
    """You must follow suit if you can."""
    return following(hand, trick)


def turn_of(deal: Deal, trick: Trick, hands: Hands, history: History, dogs_to_come: int) -> Turn:
    """What the seat that is to play knows. `hands` are as they were dealt."""
    hand = hands[trick.seat] & ~trick.earlier
    return Turn(Cards(hand), Cards(legal_cards(deal, trick, hand)), trick, deal, history, dogs_to_come)


def after(deal: Deal, trick: Trick, card: int) -> Trick:
    """The trick with one more card. The highest trump wins, or else the highest card of the suit led."""
    return play_card(trick, card, deal.trumps)


def take(deal: Deal, trick: Trick) -> Trick:
    """The winner of a full trick counts it, and leads. If that is a dog, the next full player is to play."""
    taken = gather(trick, 1)
    if holds(deal.dogs, trick.winner):
        return with_turn(taken, seat_after(trick, trick.winner), taken.waiting)
    return taken


def dogs_with_cards(deal: Deal, trick: Trick, hands: Hands) -> int:
    """The dogs that have not played. Each has a turn in every trick until it does."""
    dogs, found = deal.dogs, 0
    while dogs:
        seat = lowest(dogs)
        dogs ^= only(seat)
        if hands[seat] & ~trick.played:
            found |= only(seat)
    return found


def next_to_act(trick: Trick, dogs_to_come: int, seat: int) -> int:
    """The first from this seat leftwards whose turn is to come. A dog who won has none, so cannot lead."""
    seats = dogs_to_come | (only(trick.seat) if trick.waiting else 0)
    return lowest(prefer(seats, -only(seat)))


def dogs_turn(trick: Trick, seat: int) -> Trick:
    """The trick with a turn for a dog, in between those of the full players."""
    return with_turn(trick, seat, trick.waiting + 1)


def dog_of(deal: Deal, trick: Trick, hands: Hands, seat: int, dogs_to_come: int) -> Dog:
    """What a dog knows at its turn."""
    card, holders = Card(lowest(hands[seat])), dogs_with_cards(deal, trick, hands)
    return Dog(card, seat, deal.size - tricks_taken(trick) - 1, trick, deal, dogs_to_come, holders)


def tricks_taken(trick: Trick) -> int:
    """How many tricks came before this one."""
    taken = 0
    for seat in range(MOST_PLAYERS):
        taken += score_of(trick, seat)
    return taken


def took_most(trick: Trick, seats: int) -> int:
    """Those of a set of seats that have taken most tricks."""
    most = best = 0
    for seat in range(MOST_PLAYERS):
        if holds(seats, seat):
            most = max(most, score_of(trick, seat))
    for seat in range(MOST_PLAYERS):
        if score_of(trick, seat) == most:
            best |= only(seat)
    return best & seats


# One game

# The facts that `solve --so-far` may fix, by their places.
GIVEN_SIZE = 0  # the size of the hand that it asks about
GIVEN_NAMED = 1  # whether that hand's trumps were named
GIVEN_DOGS = 2  # its dogs, as a set
GIVEN_MERCY = 3  # whether the dog's life is still to be had


class Standing(NamedTuple):
    """Who is in the game, between one hand and the next."""

    seats: int  # the full players, as a set
    dogs: int
    leader: int
    has_mercy: bool  # whether the dog's life is still to be had


class Progress(NamedTuple):
    """How the game has gone for the player under study. It is kept only for the measures."""

    tricks: int
    ending: int  # a row of `endings`
    role: int  # a row of `roles`, or -1 without a second hand
    was_dog: bool


@GAME.play
def play(rules: WhistRules, table: Table) -> None:
    """Play ever smaller hands until one player is left."""
    size = table.given_size() or table.given(GIVEN_SIZE, rules.cards)
    dogs, has_mercy = table.given(GIVEN_DOGS, 0), rules.dogs_life and table.given(GIVEN_MERCY, 1) == 1
    standing = Standing((only(table.seats) - 1) ^ dogs, dogs, 0, has_mercy)
    progress = Progress(0, 0, -1, False)
    while count(standing.seats) > 1:
        hands = deal_hands(table, standing, size)
        deal = settle_trumps(rules, table, standing, hands, size)
        trick = play_tricks(table, standing, deal, hands)
        before, standing = standing, knock_out(table, standing, trick)
        progress = record_hand(table, progress, rules.cards - size + 1, before, standing, trick)
        size -= 1
        table.shuffle()

    winner = standing.leader
    table.announce("{:Seat} wins the game.", winner)
    for seat in range(table.seats):
        table.score(seat, seat == winner)
    record_game(table, progress, winner == table.you)


def deal_hands(table: Table, standing: Standing, size: int) -> Hands:
    """A full player gets a whole hand, a dog one card, and a player who is out nothing."""
    table.announce("The hand of {}.", size)
    hands = np.zeros(table.seats, np.int64)
    waiting = standing.seats | standing.dogs
    for _ in range(count(waiting)):
        seat = lowest(waiting)
        waiting ^= only(seat)
        hands[seat] = table.deal_set(seat, 1 if holds(standing.dogs, seat) else size)
        table.whisper(seat, "{:Seat} is dealt {:cards}.", seat, hands[seat])
    return hands


def settle_trumps(rules: WhistRules, table: Table, standing: Standing, hands: Hands, size: int) -> Deal:
    """A card is turned up for the first hand. After that, the leader looks at the new cards and chooses."""
    is_named = rules.leader_names_trumps and size < rules.cards
    dogs, mercy = standing.dogs, standing.seats if standing.has_mercy else 0
    if is_named or (size == table.given(GIVEN_SIZE, 0) and table.given(GIVEN_NAMED, 0)):
        leader = standing.leader
        trumps = TRUMPS.ask(table, leader, Naming(Cards(hands[leader]), leader, standing.seats, dogs, mercy))
        table.announce("{:Seat} names {:suit} as trumps.", leader, trumps)
        return Deal(size, trumps, Card(NO_CARD), dogs, mercy)
    turned = table.turn_up(0)
    table.announce("The {:card} is turned up, so {:suit} are trumps.", turned, suit_of(turned))
    return Deal(size, suit_of(turned), Card(turned), dogs, mercy)


def play_tricks(table: Table, standing: Standing, deal: Deal, hands: Hands) -> Trick:
    """Every trick of one hand."""
    history = new_history()
    trick = first_trick(standing.seats, standing.leader)
    for number in range(1, deal.size + 1):
        if deal.dogs:
            trick = go_round_with_dogs(table, deal, hands, history, trick)
        else:
            trick = take_turn(table, deal, hands, history, trick, 0)  # the lead
            for _ in range(trick.waiting):
                trick = take_turn(table, deal, hands, history, trick, 0)
        tell_trick(trick, history, 0, number)
        trick = take(deal, trick)
    return trick


def take_turn(table: Table, deal: Deal, hands: Hands, history: History, trick: Trick, to_come: int) -> Trick:
    """The full player whose turn it is plays a card."""
    card = PLAY.ask(table, trick.seat, turn_of(deal, trick, hands, history[: count(trick.played)], to_come))
    show_card(table, trick.seat, card, trick, history)
    return after(deal, trick, card)


def go_round_with_dogs(table: Table, deal: Deal, hands: Hands, history: History, trick: Trick) -> Trick:
    """One trick. A dog that still has its card plays it or knocks, and must play it to the last trick."""
    seat, to_come = trick.winner, dogs_with_cards(deal, trick, hands)
    while trick.waiting or to_come:
        seat = next_to_act(trick, to_come, seat)
        to_come &= ~only(seat)
        if holds(trick.seats, seat):
            trick = take_turn(table, deal, hands, history, trick, to_come)
        else:
            dog = dog_of(deal, trick, hands, seat, to_come)
            if dog.tricks_left == 0 or DOG.ask(table, seat, dog):
                show_card(table, seat, dog.card, trick, history)
                trick = after(deal, dogs_turn(trick, seat), dog.card)
            else:
                table.announce("{:Seat} knocks.", seat)
    return trick


def knock_out(table: Table, before: Standing, trick: Trick) -> Standing:
    """Those who took a trick stay in, and whoever took most leads next. Lots settle a tie."""
    failed = (before.seats | before.dogs) & ~trick.takers
    dogs = failed if before.has_mercy and count(trick.takers) > 1 else 0
    most = took_most(trick, trick.takers)
    leader = nth(most, table.roll(count(most)) - 1)
    tell_standing(table, trick, failed, dogs, leader)
    return Standing(trick.takers, dogs, leader, before.has_mercy and failed == 0)


@narrator
def tell_standing(table: Table, trick: Trick, failed: int, dogs: int, leader: int) -> None:
    """Who is out, and who leads next."""
    for seat in range(table.seats):
        if holds(failed, seat):
            table.announce("{:Seat} took no trick, and is {}.", seat, "a dog" if holds(dogs, seat) else "out")
    how = " after drawing lots" if count(took_most(trick, trick.takers)) > 1 else ""
    table.announce("{:Seat} took most tricks{}: {}.", leader, how, score_of(trick, leader))


def record_hand(
    table: Table, so_far: Progress, number: int, before: Standing, now: Standing, trick: Trick
) -> Progress:
    """Add the hand with this number to the progress of the player under study."""
    you, ending, role = table.you, so_far.ending, so_far.role
    were_in = before.seats | before.dogs
    if holds(were_in & ~(now.seats | now.dogs), you):
        ending = number
    if number == 2 and holds(were_in, you):
        role = 2 * (table.seats - count(were_in)) + (0 if before.leader == you else 1)
    if holds(before.dogs, you):
        DOG_SURVIVES.record(table, holds(now.seats, you))
    was_dog = so_far.was_dog or holds(now.dogs, you)
    return Progress(so_far.tricks + score_of(trick, you), ending, role, was_dog)


def record_game(table: Table, progress: Progress, has_won: bool) -> None:
    """Record how the whole game went for the player under study."""
    BY_SEAT.record(table, has_won, table.you)
    ENDING.record(table, progress.tricks, progress.ending)
    IS_DOG.record(table, progress.was_dog)
    if progress.role >= 0:
        SECOND_HAND.record(table, has_won, progress.role)
