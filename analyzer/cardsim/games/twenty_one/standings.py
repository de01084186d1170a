"""What a finished hand counts as.

A standing is a total, or one of these. Up to a pontoon, higher is better.
"""

BUST, TRICK, PONTOON = 0, 22, 23  # in a casino a trick is a Charlie, and a pontoon is a blackjack
BANKERS_STANDINGS = 24  # his are all below this
SURRENDERED, RESCUED = 24, 25
FIVE_CARD_21, SIX_CARD_21, SEVEN_CARD_21 = 26, 27, 28
MIXED_SUITS, ONE_SUIT, SPADES, SUPER = 29, 30, 31, 32  # what a 6-7-8 or a 7-7-7 comes to
SIX_SEVEN_EIGHT, SEVENS, SPLIT_SEVENS = 33, 34, 35  # those hands, until their suits are known
STANDINGS = 36
STAKES = 9  # a hand ends with fewer first stakes than this
VALUES = range(1, 11)
