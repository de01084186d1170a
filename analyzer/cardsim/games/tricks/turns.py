"""A turn to play a card: asking for it, telling of it, and playing on from it in an imagined world.

Every game's `Turn` has `hand`, `legal`, `trick`, `deal` and `history`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.tricks.trick import (
    NO_CARD,
    History,
    Trick,
    card_at,
    move_of,
    score_of,
    seat_at,
    seat_to_play,
)
from cardsim.model.cards import Card, card_name, card_names, cards_in, holds, pick
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.story import announce_in_play, tell
from cardsim.model.table import Table


def is_legal(turn: Any, card: int) -> bool:
    """Whether the card may be played."""
    return holds(turn.legal, card)


def any_legal(turn: Any, rng: Rng) -> int:
    """One of the cards that may be played."""
    return pick(turn.legal, rng)


def has_seen(view: Any, place: int, card: int) -> bool:
    """Whether a card is in the player's hand or has been played."""
    trick = getattr(view, "trick", None)
    return holds(getattr(view, "hand", 0) | (trick.played if trick else 0), card)


def about_the_trick(trick: Trick, history: Ints, setting: str) -> list[str]:
    """Lines for the player whose turn it is."""
    laid = [card_name(card_at(history, i)) for i in range(len(history) - count(trick.cards), len(history))]
    taken = ", ".join(str(score_of(trick, seat)) for seat in cards_in(trick.seats))
    now = f"On the table: {' '.join(laid)}, with the {trick.best} winning." if laid else "You lead."
    return [f"You are seat {trick.seat + 1}; {setting}taken so far, by seat: {taken}.", now]


def play_decision(
    game: Game[Any],
    view: type,
    describe_deal: Callable[[Any], str] = lambda deal: "",
    omit: Sequence[str] = (),
) -> Decision:
    """Declare the decision of which card to play."""

    def describe(turn: Any) -> str:
        trick = turn.trick
        so_far = f"the {card_name(trick.led)} was led and the {card_name(trick.best)} is winning"
        return (
            f"{describe_deal(turn.deal)}seat {trick.seat + 1} holds {card_names(turn.hand)};"
            f" {'it leads' if trick.led == NO_CARD else so_far}."
        )

    def picture(turn: Any) -> list[str]:
        return [
            *about_the_trick(turn.trick, turn.history, describe_deal(turn.deal)),
            f"Your hand: {turn.hand}",
        ]

    return game.decision(
        "play",
        view,
        question="Which card do you play?",
        moves=lambda turn: cards_in(turn.legal),
        legal=is_legal,
        draw=any_legal,
        choices=lambda turn: card_names(turn.legal),
        answer=Card,
        omit=("history", "trick.voids", "trick.scores", "trick.prized", "trick.earlier", *omit),
        describe=describe,
        picture=picture,
    )


def asker(
    decision: Decision,
    turn_of: Callable[[Any, Trick, Ints, Ints], Any],
    after: Callable[[Any, Trick, int], Trick],
) -> Callable[[Any, Table, Any, Trick], Trick]:
    """A function that fills a trick by a game's rules, asking each seat in turn for its card."""
    ask = decision.ask

    def next_card(setup: Any, table: Table, deal: Any, trick: Trick) -> Trick:
        seat, played = seat_to_play(trick), count(trick.played)
        card = natural(ask(table, seat, turn_of(deal, trick, setup.world, setup.history[:played])))
        setup.history[played] = move_of(seat, card)
        announce_in_play("{:Seat} plays {:card}.", seat, card)
        return after(deal, trick, card)

    def fill(setup: Any, table: Table, deal: Any, trick: Trick) -> Trick:
        trick = next_card(
            setup, table, deal, trick
        )  # the lead, compiled apart so that neither tests which it is
        while trick.waiting:
            trick = next_card(setup, table, deal, trick)
        return trick

    return fill


def show_card(table: Table, seat: int, card: int, trick: Trick, history: History) -> None:
    """Let everybody see a card that is about to join the trick, and enter it in the history."""
    table.show(card)
    table.announce_in_play("{:Seat} plays {:card}.", seat, card)
    history[count(trick.played)] = move_of(seat, card)


@narrator
def tell_trick(trick: Trick, history: Ints, points: int = 0, number: int = 0) -> None:
    """One line for a full trick."""
    end, size = count(trick.played), count(trick.cards)
    cards = " ".join(card_name(card_at(history, index)) for index in range(end - size, end))
    leader, cost = seat_at(history, end - size), f", for {points}" if points else ""
    number = number or end // size
    tell("Trick {}, led by {:seat}: {}. {:Seat} takes it{}.", number, leader, cards, trick.winner, cost)
    announce_in_play("{:Seat} takes the trick{}.", trick.winner, cost)


def play_on(
    turn_of: Callable[[Any, Trick, Ints, Ints], Any],
    after: Callable[[Any, Trick, int], Trick],
    take: Callable[[Any, Trick], Trick],
    is_over: Callable[[Any, Trick], bool],
    policy: Callable[[Any], int],
) -> Callable[[Any, Trick, Ints], Trick]:
    """A function that finishes a deal by a game's rules. Every seat plays the policy, shown no history."""

    def finish(deal: Any, trick: Trick, world: Ints) -> Trick:
        history = world[:0]
        while not is_over(deal, trick):
            while trick.waiting:
                trick = after(deal, trick, policy(turn_of(deal, trick, world, history)))
            trick = take(deal, trick)
        return trick

    return finish
