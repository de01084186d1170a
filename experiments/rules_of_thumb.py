"""The advice in docs/how-to-win.md, as strategies, so that studies can say what it is worth."""

from cardsim import strategy
from cardsim.cards import count
from cardsim.games.chase_the_face import NO_CARD, Turn


@strategy
def chase(turn: Turn) -> bool:
    """Chase the Face in three rules."""
    passed = turn.gave_up != NO_CARD
    if turn.safe or count(turn.kings) + passed == turn.players - 1:
        return not turn.safe
    if count(turn.swapped & ~(turn.swapped >> 1)) > passed:  # an earlier run of swaps has stopped
        return turn.rank <= 3
    return turn.rank <= (7 if turn.players <= 3 else 6 if turn.players == 4 else 5)
