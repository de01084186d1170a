"""What sort of hand was dealt, for `--by`."""

from cardsim.cards import SPADES, of_suit
from cardsim.games.black_maria import Passing


def low_spades(passing: Passing) -> int:
    """How many spades below the queen it has, counting five or more as five."""
    return min(sum(card.rank < 12 for card in of_suit(passing.hand, SPADES)), 5)
