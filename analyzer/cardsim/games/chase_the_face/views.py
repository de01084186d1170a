"""The game's one decision: what a player can see, and what they may answer."""

from typing import NamedTuple

from cardsim.compiler.primitives.rng import Ints
from cardsim.model.cards import LOW_ACE, Card, card_name, holds

NO_CARD = 0
__all__ = ["LOW_ACE", "NO_CARD", "Turn", "describe"]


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


def describe(turn: Turn) -> str:
    """The situation in words."""

    def places(members: int) -> list[int]:
        return [place for place in range(turn.players) if holds(members, place)]

    gave_up = f", having given up the {card_name(turn.gave_up)}" if turn.gave_up else ""
    return (
        f"you hold the {card_name(turn.card)}{gave_up}, at place {turn.place} of places 0 to"
        f" {turn.players - 1}; kings at {places(turn.kings)}, swaps by {places(turn.swapped)},"
        f" lives {turn.lives.tolist()}"
    )


def picture(turn: Turn) -> list[str]:
    """What a player can see."""
    kings = [str(place + 1) for place in range(turn.players) if holds(turn.kings, place)]
    lives = ", ".join(map(str, turn.lives.tolist()))
    place = "You are the dealer" if turn.place == turn.players - 1 else f"You are number {turn.place + 1}"
    return [
        f"{place}, of {turn.players}. Lives, in order of play: {lives}."
        + f" Kings: {', '.join(kings)}." * bool(kings),
        f"Your card: {turn.card}" + f", for which you gave up the {turn.gave_up}" * turn.gave_up.exists,
    ]
