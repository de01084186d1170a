"""Cards for strategies. A card is an integer, and a set of cards is an integer with a bit for each.

A view gives them as a `Card` and as `Cards`, which behave as Python's own values do. These functions take
either those or plain integers.

>>> queen = make_card(QUEEN, SPADES)
>>> card_name(queen), rank_of(queen), suit_of(queen) == SPADES
('Q♠', 12, True)
>>> hand = parse_cards("AS 4S KH 4D") | only(queen)
>>> count(hand), holds(hand, queen), card_names(of_suit(hand, SPADES)), card_names(of_rank(hand, 4))
(5, True, 'A♠ Q♠ 4♠', '4♠ 4♦')
>>> card_names(above(hand, queen)), card_names(below(hand, queen))
('A♠ K♥', '4♠ 4♦')
>>> [card_name(card) for card in (lowest(hand), nth(hand, 2), highest(hand))]
['4♦', 'Q♠', 'A♠']
"""

from cardsim.compiler.primitives.bits import count, highest, lowest, nth
from cardsim.model.cards import (
    ACE,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACK,
    JOKER,
    KING,
    LOW_ACE,
    PACK,
    QUEEN,
    RANK_NAMES,
    SPADES,
    SUIT_NAMES,
    Card,
    Cards,
    above,
    below,
    card_name,
    card_names,
    cards_in,
    holds,
    make_card,
    of_rank,
    of_suit,
    only,
    pack_of,
    parse_cards,
    pick,
    rank_of,
    suit_of,
)
from cardsim.model.poker import PokerClass, poker_class, poker_name, poker_rank

__all__ = [
    "ACE",
    "CLUBS",
    "DIAMONDS",
    "HEARTS",
    "JACK",
    "JOKER",
    "KING",
    "LOW_ACE",
    "PACK",
    "QUEEN",
    "RANK_NAMES",
    "SPADES",
    "SUIT_NAMES",
    "Card",
    "Cards",
    "PokerClass",
    "above",
    "below",
    "card_name",
    "card_names",
    "cards_in",
    "count",
    "highest",
    "holds",
    "lowest",
    "make_card",
    "nth",
    "of_rank",
    "of_suit",
    "only",
    "pack_of",
    "parse_cards",
    "pick",
    "poker_class",
    "poker_name",
    "poker_rank",
    "rank_of",
    "suit_of",
]
