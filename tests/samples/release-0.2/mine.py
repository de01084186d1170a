from pathlib import Path

from helpers import MARGIN

from cardsim.games.pontoon import Action, Hand

STICK = int(Path(__file__).with_name("total.txt").read_text()) + MARGIN


def mine(hand: Hand) -> Action:
    return Action.STICK if hand.total >= STICK else Action.TWIST
