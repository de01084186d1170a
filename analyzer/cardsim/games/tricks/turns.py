"""A turn to play a card: asking for it, showing it, and telling of the trick.

Every game's `Turn` has `hand`, `legal`, `trick`, `deal` and `history`.
"""

from collections.abc import Callable, Sequence
from typing import Any

from cardsim.compiler.decorators import narrator
from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Rng
from cardsim.games.tricks.trick import (
    NO_CARD,
    History,
    Trick,
    card_at,
    move_of,
    score_of,
    seat_at,
)
from cardsim.model.blocks import Listing
from cardsim.model.cards import Card, card_name, card_names, cards_in, holds, pick
from cardsim.model.decision import Decision
from cardsim.model.game import Game
from cardsim.model.scene import Scene, seat_label
from cardsim.model.story import announce_in_play, tell
from cardsim.model.table import Table


def is_legal(turn: Any, card: int) -> bool:
    """Whether the card may be played."""
    return holds(turn.legal, card)


def any_legal(turn: Any, rng: Rng) -> int:
    """One of the cards that may be played."""
    return pick(turn.legal, rng)


def seats_at(game: Game[Any], turn: Any, name: Callable[[int], str] = card_name) -> Listing:
    """Each seat with its card in this trick, and what it has taken."""
    trick, history = turn.trick, turn.history
    laid = {
        seat_at(history, i): card_at(history, i)
        for i in range(len(history) - count(trick.cards), len(history))
    }
    rows = [
        [
            seat_label(seat, seat == trick.seat and "you", seat in game.partners(trick.seat) and "partner"),
            f"{name(laid[seat])}{' (winning)' * (laid[seat] == trick.best)}" if seat in laid else "",
            str(score_of(trick, seat)),
        ]
        for seat in sorted({*cards_in(trick.seats), *laid})
    ]
    return Listing(["", "Played", "Taken"], rows)


def about_the_lead(trick: Trick, setting: str) -> str:
    """What holds for the whole deal, and then what was led."""
    said = setting + ("you lead." if trick.led == NO_CARD else f"the {card_name(trick.led)} was led.")
    return said[0].upper() + said[1:]


def play_decision(
    game: Game[Any],
    view: type,
    describe_deal: Callable[[Any], str] = lambda deal: "",
    omit: Sequence[str] = (),
) -> Decision:
    """Declare the decision of which card to play.

    `describe_deal(turn.deal)` starts a sentence about a turn, as in 'hearts are trumps; '.
    `omit` names further fields that a table of decisions leaves out.
    """

    def describe(turn: Any) -> str:
        trick = turn.trick
        so_far = f"the {card_name(trick.led)} was led and the {card_name(trick.best)} is winning"
        return (
            f"{describe_deal(turn.deal)}seat {trick.seat + 1} holds {card_names(turn.hand)};"
            f" {'it leads' if trick.led == NO_CARD else so_far}."
        )

    def picture(turn: Any) -> Scene:
        return [
            seats_at(game, turn),
            about_the_lead(turn.trick, describe_deal(turn.deal)),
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


def show_card(table: Table, seat: int, card: int, trick: Trick, history: History) -> None:
    """Let everybody see a card that is about to join the trick, and enter it in the history."""
    table.show(card)
    table.announce_in_play("{:Seat} plays {:card}.", seat, card)
    history[count(trick.played)] = move_of(seat, card)


@narrator
def tell_trick(trick: Trick, history: History, points: int = 0, number: int = 0) -> None:
    """One line for a full trick. Give its `number` only if tricks differ in size."""
    end, size = count(trick.played), count(trick.cards)
    cards = " ".join(card_name(card_at(history, index)) for index in range(end - size, end))
    leader = seat_at(history, end - size)
    cost = f", for {points}" if points else ""
    number = number or end // size
    tell("Trick {}, led by {:seat}: {}. {:Seat} takes it{}.", number, leader, cards, trick.winner, cost)
    announce_in_play("{:Seat} takes the trick{}.", trick.winner, cost)
