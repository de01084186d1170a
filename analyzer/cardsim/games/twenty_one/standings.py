"""What a finished hand counts as.

A standing is a total, or one of these. Up to a pontoon, higher is better.
"""

BUST = 0
TRICK = 22  # in a casino, a Charlie
PONTOON = 23  # in a casino, a blackjack
BANKERS_STANDINGS = 24  # his are all below this
SURRENDERED, RESCUED = range(24, 26)
FIVE_CARD_21, SIX_CARD_21, SEVEN_CARD_21 = range(26, 29)
MIXED_SUITS, ONE_SUIT, SPADES, SUPER = range(29, 33)  # what a 6-7-8 or a 7-7-7 comes to
SIX_SEVEN_EIGHT, SEVENS, SPLIT_SEVENS = range(33, 36)  # those hands, until their suits are known
STANDINGS = 36
STAKES = 9  # a hand ends with fewer first stakes than this
VALUES = range(1, 11)
