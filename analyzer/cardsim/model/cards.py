"""Cards and sets of cards.

A card is `4 × rank + suit`, so cards sort by rank and then ♣ ♦ ♥ ♠. An ace has rank 14, or 1 in a game
where it is low. A set of cards is an integer with bit `card` set for each.
"""

import re
from collections.abc import Iterable

from cardsim.compiler.primitives.bits import count, nth
from cardsim.compiler.primitives.rng import Rng
from cardsim.errors import CardsimError

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
JACK, QUEEN, KING, ACE = range(11, 15)
PACK = ((1 << 52) - 1) << 8
ACE_LOW_PACK = PACK >> 4

SUIT_SIGNS = "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
RANK_NAMES = ("", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
_RANKS = {name: rank for rank, name in enumerate(RANK_NAMES) if name} | {"T": 10}
_SUITS = {sign: suit for signs in (SUIT_SIGNS, "CDHS") for suit, sign in enumerate(signs)}


def make_card(rank: int, suit: int) -> int:
    """The card of this rank and suit."""
    return 4 * rank + suit


def rank_of(card: int) -> int:
    """2 to 10, then `JACK`, `QUEEN`, `KING` and `ACE`."""
    return card >> 2


def suit_of(card: int) -> int:
    """`CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`."""
    return card & 3


def only(card: int) -> int:
    """The set that holds just this card."""
    return 1 << card


def holds(cards: int, card: int) -> bool:
    """Whether the card is in the set."""
    return 0 <= card < 63 and (cards >> card) & 1 == 1


def of_suit(cards: int, suit: int) -> int:
    """Those of the cards that are of this suit."""
    return cards & (0x111111111111111 << suit)


def of_rank(cards: int, rank: int) -> int:
    """Those of the cards that are of this rank."""
    return cards & (15 << 4 * rank)


def above(cards: int, card: int) -> int:
    """Those of the cards that sort above this one."""
    return cards & -(2 << card)


def below(cards: int, card: int) -> int:
    """Those of the cards that sort below this one."""
    return cards & ((1 << card) - 1)


def pick(cards: int, rng: Rng) -> int:
    """One of the cards, each as likely as the next. Dealing is picking from what is left of the pack."""
    return nth(cards, rng.integers(count(cards)))


def draw(pack: int, number: int, rng: Rng) -> int:
    """Some of the pack, picked one after another. Taking all that is left needs no chance."""
    left, size = pack, count(pack)
    if number == size:
        return pack
    for taken in range(number):
        left ^= only(nth(left, rng.integers(size - taken)))
    return pack ^ left


def cards_in(cards: int) -> list[int]:
    """The members of a set, lowest first.

    >>> [card_name(card) for card in cards_in(parse_cards("QS 4D"))]
    ['4♦', 'Q♠']
    """
    return [nth(cards, index) for index in range(count(cards))]


def pack_of(ranks: Iterable[int]) -> int:
    """A stripped pack: the four cards of each of these ranks.

    >>> count(pack_of(range(7, ACE + 1)))
    32
    """
    return sum(15 << 4 * rank for rank in set(ranks))


def card_name(card: int) -> str:
    """Such as 'Q♠'."""
    return RANK_NAMES[rank_of(card)] + SUIT_SIGNS[suit_of(card)] if 4 <= card < 60 else f"no card ({card})"


def card_names(cards: int) -> str:
    """A set of cards as a player would sort it: by suit, high to low."""
    held = [card for card in range(63) if holds(cards, card)]
    return " ".join(map(card_name, sorted(held, key=lambda card: (-suit_of(card), -card)))) or "nothing"


def parse_cards(text: str) -> int:
    """The set of cards in text such as 'QS AS 10d' or 'Q♠,A♠'. Aces are high."""
    cards = 0
    for name in re.findall(r"[^\s,;/]+", text.upper()):
        if name[:-1] not in _RANKS or name[-1] not in _SUITS:
            raise CardsimError(f"'{name[:20]}' is not a card. Write its rank and then its suit: QS, 10H, 4D.")
        card = make_card(_RANKS[name[:-1]], _SUITS[name[-1]])
        if holds(cards, card):
            raise CardsimError(f"The {card_name(card)} is named twice.")
        cards |= only(card)
    return cards
