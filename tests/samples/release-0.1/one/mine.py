import helpers

from cardsim.games.pontoon import Action, Hand


def mine(hand: Hand):
    return Action.STICK if hand.total >= helpers.STICK else Action.TWIST
