def twists(hand):
    return hand.total < 16
