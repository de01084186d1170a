"""What a player of Black Maria knows."""

from typing import NamedTuple

from cardsim.compiler.primitives.bits import count
from cardsim.compiler.primitives.rng import Ints
from cardsim.games.tricks.trick import Trick
from cardsim.model.cards import ACE, DIAMONDS, HEARTS, JACK, KING, QUEEN, SPADES, Cards, make_card, of_suit

QUEEN_OF_SPADES, KING_OF_SPADES, ACE_OF_SPADES = (make_card(rank, SPADES) for rank in (QUEEN, KING, ACE))
JACK_OF_DIAMONDS = make_card(JACK, DIAMONDS)


class Deal(NamedTuple):
    """The rules of this deal."""

    players: int
    pack: Cards  # the cards in play
    penalties: Cards  # those that cost something
    queen: int
    king: int
    ace: int
    pass_step: int  # how many seats to the left the passed cards go; 0 if none do
    lowest_club_opens: bool
    clean_first_trick: bool
    break_hearts: bool
    moon: bool
    jack: int = 0  # the bonus for the J♦, which is below 0
    no_tricks: int = 0
    match_to: int = 0  # 0 unless this is a deal of a match
    eldest: int = 0  # the seat on the dealer's left
    scores: tuple[int, int, int, int, int, int] = (0, 0, 0, 0, 0, 0)  # in the match, by seat


class Passing(NamedTuple):
    """Which cards do you pass? Answer with a list or a set of `number` of them."""

    hand: Cards
    number: int
    seat: int
    deal: Deal


class Turn(NamedTuple):
    """Which card do you play? Answer with one of `legal`."""

    hand: Cards
    legal: Cards
    trick: Trick
    passed: Cards
    received: Cards
    deal: Deal
    history: Ints


def penalty(deal: Deal, cards: int) -> int:
    """The points for taking these cards."""
    return (
        count(of_suit(cards, HEARTS))
        + deal.queen * ((cards >> QUEEN_OF_SPADES) & 1)
        + deal.king * ((cards >> KING_OF_SPADES) & 1)
        + deal.ace * ((cards >> ACE_OF_SPADES) & 1)
    )


def receiver(deal: Deal, seat: int) -> int:
    """The seat that this one passes to."""
    ahead = seat + deal.pass_step
    return ahead - deal.players * (ahead >= deal.players)
