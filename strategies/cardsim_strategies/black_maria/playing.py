"""Simple ways to play the cards."""

from cardsim import Rng, strategy
from cardsim.cards import highest, lowest, only, pick
from cardsim.games.black_maria import QUEEN_OF_SPADES, Turn
from cardsim.games.tricks import prefer
from cardsim_strategies.black_maria.passing import TOP_SPADES


@strategy(name="random")
def random_card(turn: Turn, rng: Rng) -> int:
    """Any legal move, each as likely as the next."""
    return pick(turn.legal, rng)


@strategy(name="lowest")
def lowest_card(turn: Turn) -> int:
    """Play the lowest legal rank, ♣ before ♦, ♥ and ♠."""
    return lowest(turn.legal)


def costliest(turn: Turn, cards: int) -> int:
    """The card to be rid of: the Q♠ if it costs, then the other top spades, then the highest."""
    return highest(prefer(prefer(cards, TOP_SPADES), turn.deal.penalties & only(QUEEN_OF_SPADES)))


@strategy
def duck(turn: Turn) -> int:
    """Lead low, play the highest card that loses the trick, and discard top spades and high cards."""
    trick, cheap = turn.trick, prefer(turn.legal, ~(TOP_SPADES & turn.deal.penalties))
    losers = turn.legal & ~trick.beaters
    if losers:
        return costliest(turn, losers)
    return highest(cheap) if trick.waiting == 1 else lowest(cheap)
