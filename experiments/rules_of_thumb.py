"""The advice in docs/how-to-win.md, as strategies, so that studies can say what it is worth."""

from cardsim import strategy
from cardsim.cards import count
from cardsim.games.chase_the_face import NO_CARD, Turn
from cardsim.games.pontoon import Action, Hand


@strategy
def chase(turn: Turn) -> bool:
    """Chase the Face in three rules."""
    passed = turn.gave_up != NO_CARD
    if turn.safe or count(turn.kings) + passed == turn.players - 1:
        return not turn.safe
    if count(turn.swapped & ~(turn.swapped >> 1)) > passed:  # an earlier run of swaps has stopped
        return turn.rank <= 3
    return turn.rank <= (7 if turn.players <= 3 else 6 if turn.players == 4 else 5)


@strategy
def pontoon(hand: Hand) -> Action:
    """British Pontoon in three rules."""
    if hand.pair in (6, 7, 8):
        return Action.SPLIT
    if hand.soft and hand.cards == 2 and hand.total >= 19:
        return Action.STICK
    if hand.can_buy and (hand.soft or hand.total <= (16 if hand.cards == 4 else 11)):
        return Action.BUY_MAX
    sticks_on = 22 if hand.soft and hand.cards == 4 else 21 if hand.soft else 18 if hand.cards == 4 else 15
    return Action.STICK if hand.total >= sticks_on else Action.TWIST
