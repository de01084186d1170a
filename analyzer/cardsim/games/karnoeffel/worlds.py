"""For strategies that search: deal the hidden cards in a way that fits what is known, and play them out."""

from collections.abc import Callable

from cardsim.compiler.primitives.rng import Ints, Rng
from cardsim.games.karnoeffel.game import (
    ALL_CARDS,
    SEATS,
    Turn,
    after,
    face_up,
    is_over,
    profit,
    take,
    turn_of,
)
from cardsim.games.tricks.worlds import deal_hidden, note_held, note_hidden, play_on
from cardsim.model.cards import only


def imagine(turn: Turn, rng: Rng, world: Ints) -> None:
    """Fill `world` with hands that fit the cards played, the face-up cards and any voids shown."""
    deal, trick = turn.deal, turn.trick
    unseen = ALL_CARDS & ~(turn.hand | trick.played)
    for seat in range(SEATS):
        unseen &= ~only(face_up(deal, seat))
    note_hidden(trick, turn.hand, unseen, world)
    for seat in range(SEATS):
        if seat != trick.seat:
            note_held(seat, only(face_up(deal, seat)) & ~trick.played, world)
    deal_hidden(trick, unseen, False, rng, world)


def playout(policy: Callable[[Turn], int]) -> Callable[[Turn, int, Ints], int]:
    """`value(turn, card, world)`: your profit, if you play the card and then all play the policy."""
    finish = play_on(turn_of, after, take, is_over, policy)

    def value(turn: Turn, card: int, world: Ints) -> int:
        return profit(finish(turn.deal, after(turn.deal, turn.trick, card), world), turn.trick.seat)

    return value
