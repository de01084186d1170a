"""Chase the Face: everybody has one card, and may swap it with the next player. The lowest loses a life.

A *seat* is where a player sits for the whole game. A *place* is their turn in one round, from 0 on the
dealer's left, so places change as the deal moves on and players go out. A set of places has a bit for each.
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim import Game, Measure, Rules, Table, key, narrator
from cardsim.cards import (
    KING,
    LOW_ACE,
    RANK_NAMES,
    SPADES,
    Card,
    card_name,
    count,
    holds,
    make_card,
    only,
    pack_of,
    rank_of,
)
from cardsim.scenes import Listing, Scene, seat_label, set_scene

Ints = NDArray[np.int64]

RANKS = range(LOW_ACE, KING + 1)
NO_CARD = 0


class Showdown(NamedTuple):
    """The rules that settle a round."""

    suits_count: bool
    all_who_tie_lose: bool
    cut_king_is_void: bool
    cut_king_loses: bool


class ChaseRules(Rules):
    """The rules of Chase the Face."""

    players: int = key(5, "2–20", "How many play.", ge=2, le=20)
    lives: int = key(3, "1–10", "How many lives each player starts with.", ge=1, le=10)
    ties: Literal["suit", "all", "first"] = key(
        "suit",
        "suit, all, first",
        "Who loses when the lowest rank is shared: the lowest suit, everybody who holds it,"
        " or the first of them from the dealer's left.",
    )
    cut_king: Literal["counts", "void", "loses"] = key(
        "counts",
        "counts, void, loses",
        "What a king cut by the dealer does: becomes the dealer's card, leaves the old card in place,"
        " or costs the dealer alone a life.",
    )

    @property
    def showdown(self) -> Showdown:
        """`ties` and `cut_king` as truth values, which compiled code tests faster than words."""
        return Showdown(
            suits_count=self.ties == "suit",
            all_who_tie_lose=self.ties == "all",
            cut_king_is_void=self.cut_king == "void",
            cut_king_loses=self.cut_king == "loses",
        )


PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "cuckoo": {"ties": "all"},
    "le-her": {"players": 2, "lives": 1, "ties": "first", "cut-king": "void"},
}


class Turn(NamedTuple):
    """What a player knows when asked to keep or swap. Answer True to swap, or as dealer to cut.

    A *place* counts those still in, from 0 on the dealer's left to `players - 1` for the dealer.
    """

    card: Card  # the card that you hold now
    rank: int  # its rank, from LOW_ACE, which is 1, to 12 for a queen: you are not asked about a king
    gave_up: Card  # the card that the player before took from you, or NO_CARD
    safe: bool  # whether your card beats that one, so that keeping it cannot lose
    place: int
    players: int  # how many are still in
    kings: int  # the places that show a king, a bit for each
    swapped: int  # the places that have swapped in this round, a bit for each
    lives: Ints  # by place


def seat_names(rules: ChaseRules) -> list[str]:
    """The seats as players number them."""
    return [*map(str, range(1, rules.players)), f"{rules.players} (dealer)"]


GAME = Game(
    "chase-the-face",
    ChaseRules,
    title="Chase the Face",
    presets=PRESETS,
    pack=pack_of(RANKS),
    result=Measure("win", "Games won", percent=True),
    par=lambda rules: 1 / rules.players,
    unit="game",
    default_n=100_000,
    default_strategy="shrewd",
)
SWAP = GAME.decision(
    "swap",
    Turn,
    question="Keep your card, or swap it?",
    moves=lambda turn: (False, True),  # a player who has no choice is not asked
    choices=lambda turn: "True to swap or cut, False to keep",
    names={"keep": False, "stand": False, "stick": False, "swap": True, "cut": True, "change": True},
)

LOSS = GAME.measure("round_loss", "Rounds lost", percent=True)
DEALER_EDGE = GAME.measure(
    "dealer_edge", "Dealer's advantage", scale=lambda rules: rules.players - 1, percent=True, signed=True
)
WIN_BY_SEAT = GAME.breakdown("win_by_seat", seat_names, rows_are="Seat at the start")
LOSS_BY_PLACE = GAME.breakdown("loss_by_seat", seat_names, rows_are="Seat in the round", of=LOSS)
LOSS_BY_CARD = GAME.breakdown(
    "loss_by_card", [RANK_NAMES[rank] for rank in RANKS], rows_are="Card dealt", of=LOSS
)


@GAME.play
def play(rules: ChaseRules, table: Table) -> None:
    """Play rounds until one player is left."""
    seats = np.arange(rules.players)  # of those still in, by place
    lives = np.array([table.given(seat, rules.lives) for seat in range(rules.players)])  # by place
    cards = np.zeros(rules.players + 1, np.int64)  # by place, and then the card that the dealer would cut
    while len(seats) > 1:
        deal(table, seats, cards)
        your_place = place_of(seats, table.you)
        your_card = cards[your_place]
        swapped = take_turns(rules.showdown, table, seats, lives, cards)
        show_cards(table, seats, cards)
        lost = losers(rules.showdown, cards, len(seats), swapped)
        if count(lost) == len(seats) and max(lives) == 1:
            table.announce("  That would leave nobody in, so no life is lost.")
            lost = 0
        if len(seats) == rules.players:  # places mean something else once a player is out
            record_round(table, rules.players, lost, your_place, your_card)
        left = take_lives(table, seats, lives, cards, lost)
        seats, lives = seats[:left], lives[:left]
        pass_the_deal(seats, lives)

    winner = seats[0]
    table.announce("{:Seat} wins.", winner)
    for seat in range(rules.players):
        table.score(seat, seat == winner)
    WIN_BY_SEAT.record(table, table.you == winner, table.you)


def deal(table: Table, seats: Ints, cards: Ints) -> None:
    """A card each, with kings face up. The cut is always drawn, so that no move changes the next deal."""
    table.shuffle()
    for place, seat in enumerate(seats):
        cards[place] = table.draw(seat)
        if rank_of(cards[place]) == KING:
            table.show(cards[place])
    cards[len(seats)] = table.draw()
    tell_deal(table, seats, cards)


def take_turns(showdown: Showdown, table: Table, seats: Ints, lives: Ints, cards: Ints) -> int:
    """Let each player keep or swap, and give the places that swapped. To cut is to swap with the pack."""
    kings, swapped, gave_up = kings_shown(cards, len(seats)), 0, NO_CARD
    for place, seat in enumerate(seats):
        card, next_card, swaps = cards[place], cards[place + 1], 0
        if may_swap(kings, place):
            safe = is_safe(showdown, card, gave_up)
            turn = Turn(
                Card(card), rank_of(card), Card(gave_up), safe, place, len(seats), kings, swapped, lives
            )
            swaps = SWAP.ask(table, seat, turn)
        if swaps:
            table.show(next_card, to=seat)
            if place + 1 < len(seats):
                table.show(card, to=seats[place + 1])
        exchange(cards, place, swaps)
        swapped |= swaps << place
        gave_up = NO_CARD + swaps * (next_card - NO_CARD)
        tell_turn(table, seat, card, next_card, swaps, place == len(seats) - 1)
    return swapped


def kings_shown(cards: Ints, players: int) -> int:
    """The places that were dealt a king."""
    kings = 0
    for place in range(players):
        if rank_of(cards[place]) == KING:
            kings |= only(place)
    return kings


def may_swap(kings: int, place: int) -> bool:
    """A king stays where it is, so neither its holder nor the player before has a choice."""
    return not holds(kings | kings >> 1, place)


def is_safe(showdown: Showdown, card: int, gave_up: int) -> bool:
    """Whether a card beats the one given up for it, which stays with the player before."""
    if showdown.suits_count:
        beats = card > gave_up
    elif showdown.all_who_tie_lose:
        beats = rank_of(card) > rank_of(gave_up)
    else:
        beats = rank_of(card) >= rank_of(gave_up)  # of two who tie, the player before loses
    return beats & (gave_up != NO_CARD)


def exchange(cards: Ints, place: int, swaps: int) -> None:
    """Swap with the next place, or not. It goes by arithmetic, because a processor cannot guess a swap."""
    change = (cards[place] ^ cards[place + 1]) & -int(swaps)
    cards[place] ^= change
    cards[place + 1] ^= change


def show_cards(table: Table, seats: Ints, cards: Ints) -> None:
    """Everybody turns their card face up."""
    for place in range(len(seats)):
        table.show(cards[place])
    tell_showdown(table, seats, cards)


def losers(showdown: Showdown, cards: Ints, players: int, swapped: int) -> int:
    """The places that lose a round, once all have had their turn. A cut that is void is undone first."""
    dealer = players - 1
    if rank_of(cards[dealer]) == KING and holds(swapped, dealer):
        if showdown.cut_king_loses:
            return only(dealer)
        exchange(cards, dealer, showdown.cut_king_is_void)

    lowest = cards[0]
    for place in range(1, players):
        lowest = min(lowest, cards[place])
    highest_to_lose = lowest if showdown.suits_count else make_card(rank_of(lowest), SPADES)
    lost = 0
    for place in range(players):
        if cards[place] <= highest_to_lose:
            lost |= only(place)
    return lost if showdown.all_who_tie_lose else lost & -lost  # the lowest bit is the first place


def take_lives(table: Table, seats: Ints, lives: Ints, cards: Ints, lost: int) -> int:
    """Take a life from each loser, close up behind those who are out, and say how many are left."""
    left = 0
    for place, seat in enumerate(seats):
        remaining = lives[place]
        if holds(lost, place):
            remaining -= 1
            tell_loss(table, seat, cards[place], remaining)
        seats[left], lives[left] = seat, remaining
        if remaining > 0:
            left += 1
    return left


def pass_the_deal(seats: Ints, lives: Ints) -> None:
    """The first player becomes the dealer, and the rest move up a place."""
    seat, remaining = seats[0], lives[0]
    for place in range(len(seats) - 1, -1, -1):
        seats[place], seat = seat, seats[place]
        lives[place], remaining = remaining, lives[place]


def place_of(seats: Ints, seat: int) -> int:
    """The place of a seat that is still in."""
    found = 0
    for place in range(len(seats)):
        if seats[place] == seat:
            found = place
    return found


def record_round(table: Table, players: int, lost: int, your_place: int, your_card: int) -> None:
    """Measure a round at a full table."""
    you_lose, dealer_loses = holds(lost, your_place), holds(lost, players - 1)
    LOSS.record(table, you_lose)
    LOSS_BY_PLACE.record(table, you_lose, your_place)
    LOSS_BY_CARD.record(table, you_lose, rank_of(your_card) - LOW_ACE)
    DEALER_EDGE.record(table, (count(lost) - dealer_loses) / (players - 1) - dealer_loses)


# What `--show` and `cardsim play` say. None of it is compiled.


@narrator
def tell_deal(table: Table, seats: Ints, cards: Ints) -> None:
    """Who deals, and what."""
    dealt = ", ".join(f"{card_name(cards[place])} to seat {seat + 1}" for place, seat in enumerate(seats))
    table.tell("{:Seat} deals: {}.", seats[-1], dealt)
    table.announce_in_play("{:Seat} deals.", seats[-1])
    set_scene(lambda decision, turn: picture(seats.tolist(), turn))
    if table.you in seats:
        table.announce_in_play("You are dealt the {:card}.", cards[place_of(seats, table.you)])


@narrator
def tell_turn(table: Table, seat: int, card: int, next_card: int, swaps: int, is_dealer: bool) -> None:
    """What a player has done with their card."""
    if swaps and is_dealer:
        table.tell("  {:Seat} gives up the {:card} and cuts the {:card}.", seat, card, next_card)
        table.announce_in_play("  {:Seat} cuts.", seat)
    elif swaps:
        table.tell("  {:Seat} swaps the {:card} for the {:card}.", seat, card, next_card)
        table.announce_in_play("  {:Seat} swaps.", seat)
    elif rank_of(card) == KING:
        table.announce("  {:Seat} shows the {:card}.", seat, card)
    elif rank_of(next_card) == KING and not is_dealer:
        table.tell("  {:Seat} must keep the {:card}, for a king is next.", seat, card)
        table.announce_in_play("  {:Seat} must keep, for a king is next.", seat)
    else:
        table.tell("  {:Seat} keeps the {:card}.", seat, card)
        table.announce_in_play("  {:Seat} keeps.", seat)


@narrator
def tell_showdown(table: Table, seats: Ints, cards: Ints) -> None:
    """Everybody's card, at the end of a round."""
    shown = ", ".join(f"seat {seat + 1} {card_name(cards[place])}" for place, seat in enumerate(seats))
    table.announce_in_play("  The cards are shown: {}.", shown)


@narrator
def tell_loss(table: Table, seat: int, card: int, lives: int) -> None:
    """Who has lost, and with what."""
    fate = f"has {lives_in_words(lives)} left" if lives else "is out"
    table.announce("  {:Seat} loses with the {:card}, and {}.", seat, card, fate)


def picture(seats: Sequence[int], turn: Turn) -> Scene:
    """Those who are still in, in order of play. `seats` gives each place's seat."""
    rows = []
    for place, seat in enumerate(seats):
        name = seat_label(seat, place == turn.place and "you", place == turn.players - 1 and "dealer")
        done = "swapped" if holds(turn.swapped, place) else "kept" if place < turn.place else ""
        rows.append([name, str(turn.lives[place]), "shows a king" if holds(turn.kings, place) else done])
    gave_up = f", for which you gave up the {turn.gave_up}" if turn.gave_up.exists else ""
    return [Listing(["", "Lives", ""], rows), f"Your card: {turn.card}{gave_up}"]


def lives_in_words(lives: int) -> str:
    """Such as '3 lives'."""
    return "1 life" if lives == 1 else f"{lives} lives"
