from cardsim.cards import highest
from cardsim.games.black_maria import Turn


def play_high(turn: Turn):
    return highest(turn.legal)
