"""Cards and sets of cards.

A card is `4 × rank + suit`, so cards sort by rank and then ♣ ♦ ♥ ♠. An ace has rank 14, or 1 in a game
where it is low. A set of cards is an integer with bit `card` set for each.
"""

import re
from collections.abc import Iterable
from typing import Self

from cardsim.compiler.decorators import as_its_caller
from cardsim.compiler.primitives.bits import (
    EVERY_BIT,
    Bits,
    Member,
    count,
    counts_without,
    lowest,
    nth,
    only_nth,
    running_counts,
)
from cardsim.compiler.primitives.faults import fault, is_faithful, is_whole
from cardsim.compiler.primitives.rng import Rng
from cardsim.errors import CardsimError
from cardsim.inputs.cards import card_words

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
JACK, QUEEN, KING, ACE = range(11, 15)
PACK = ((1 << 52) - 1) << 8
ACE_LOW_PACK = PACK >> 4

_JOKER = 60  # just above the aces
_LAST_PLACE = 63
TAKE_ONE = "Take one first, as with highest(cards) or 'for card in cards_in(cards)'"

SUIT_SIGNS = "♣♦♥♠"
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
RANK_NAMES = ("", "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
LOW_ACE = 1
_RANKS = {name: rank for rank, name in enumerate(RANK_NAMES) if name} | {"T": 10}
_SUITS = {sign: suit for signs in (SUIT_SIGNS, "CDHS") for suit, sign in enumerate(signs)}


def _named(text: str) -> int:
    """The set of the card with this name. An ace is there twice, high and low."""
    if text in ("Joker", "joker"):
        return only(_JOKER)
    rank, suit = (
        "23456789TJQKA23456789tjqka".find(text[:-1].replace("10", "T")),
        "♣♦♥♠CDHScdhs".find(text[-1:]),
    )
    if min(rank, suit) < 0 or len(text.replace("10", "T")) != 2:
        raise ValueError("a card is named by its rank and then its suit: QS, 10H, 4D")
    card = make_card(rank % 13 + 2, suit % 4)
    low_ace = only(make_card(LOW_ACE, suit % 4))
    return only(card) | low_ace if rank_of(card) == ACE else only(card)


class Card(Member):
    """A card in a view. It is still the integer `4 × rank + suit`.

    >>> queen = Card("QS")
    >>> queen, queen.rank, queen.suit == SPADES, queen == "QS", int(queen)
    (Q♠, 12, True, True, 51)
    """

    named = staticmethod(_named)

    def __new__(cls, card: int | str) -> Self:
        return super().__new__(cls, _one_card(card) if isinstance(card, str) else card)

    @property
    def rank(self) -> int:
        """2 to 10, then `JACK`, `QUEEN`, `KING` and `ACE`; or `LOW_ACE`, in a game where aces are low."""
        return self >> 2

    @property
    def suit(self) -> int:
        """`CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`; or -1 for a joker, or where there is no card."""
        return self & 3 if self >= 4 and self != _JOKER else -1

    @property
    def is_ace(self) -> bool:
        """Whether it is an ace, high or low."""
        return self >> 2 in (LOW_ACE, ACE)

    @property
    def exists(self) -> bool:
        """False where a view has no card, whichever `NO_CARD` its game uses."""
        return self >= 4

    def __repr__(self) -> str:
        return card_name(self) if self.exists else "none"

    def __format__(self, spec: str) -> str:
        return _formatted(self, spec)


class Cards(Bits):
    """A set of cards in a view. It iterates from the lowest, and is still an integer with a bit for each.

    >>> hand = Cards("4D QS 9S")
    >>> hand, len(hand), "QS" in hand, sorted(hand)[-2:], of_suit(hand, SPADES)
    (Q♠ 9♠ 4♦, 3, True, [9♠, Q♠], Q♠ 9♠)
    """

    member, unused = Card, 0b1111

    def __new__(cls, cards: int | str | Iterable[int] = 0) -> Self:
        if isinstance(cards, str):
            return super().__new__(cls, parse_cards(cards))
        if isinstance(cards, int) or not isinstance(cards, Iterable):
            return super().__new__(cls, cards)
        return super().__new__(cls, sum(map(only, set(map(int, cards)))))

    def __repr__(self) -> str:
        return card_names(self)

    def __format__(self, spec: str) -> str:
        return _formatted(self, spec)


JOKER = Card(_JOKER)


def _formatted(cards: int, spec: str) -> str:
    """By name, unless the format is one for numbers."""
    is_for_text = re.fullmatch(r"(.?[<>^])?([1-9]\d*)?s?", spec)
    return format(repr(cards) if is_for_text else int(cards), spec)


@as_its_caller
def _check_is_one(card: int) -> None:
    if is_faithful() and is_whole(card) and card > _LAST_PLACE:
        fault("one card is needed here, and this is a set of them. {}", TAKE_ONE)


@as_its_caller
def make_card(rank: int, suit: int) -> int:
    """The card of this rank and suit."""
    return 4 * rank + suit


@as_its_caller
def rank_of(card: int) -> int:
    """2 to 10, then `JACK`, `QUEEN`, `KING` and `ACE`."""
    _check_is_one(card)
    return card >> 2


@as_its_caller
def suit_of(card: int) -> int:
    """`CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`. A joker has none, and gives -1."""
    _check_is_one(card)
    if is_faithful() and card == _JOKER:
        return -1
    return card & 3


@as_its_caller
def only(card: int) -> int:
    """The set that holds just this card."""
    return 1 << card


def holds(cards: int, card: int) -> bool:
    """Whether the card is in the set."""
    return 0 <= card < 63 and (cards >> card) & 1 == 1


@as_its_caller
def of_suit(cards: int, suit: int) -> int:
    """Those of the cards that are of this suit."""
    return cards & (0x111111111111111 << suit)


@as_its_caller
def of_rank(cards: int, rank: int) -> int:
    """Those of the cards that are of this rank."""
    return cards & (15 << 4 * rank)


@as_its_caller
def above(cards: int, card: int) -> int:
    """Those of the cards that sort above this one."""
    return cards & -(2 << card)


@as_its_caller
def below(cards: int, card: int) -> int:
    """Those of the cards that sort below this one."""
    return cards & ((1 << card) - 1)


def pick(cards: int, rng: Rng) -> int:
    """One of the cards, each as likely as the next. Dealing is picking from what is left of the pack."""
    return nth(cards, rng.integers(count(cards)))


def draw(pack: int, number: int, rng: Rng) -> int:
    """Some of the pack, picked one after another. Taking all that is left needs no chance."""
    left, size = pack, count(pack)
    if number >= size:
        return pack
    counts = running_counts(pack)
    for taken in range(number):
        card = only_nth(left, rng.integers(size - taken), counts)
        left, counts = left ^ card, counts_without(counts, lowest(card))
    return pack ^ left


def cards_in(cards: int) -> list[int]:
    """The members of a set, lowest first.

    >>> [card_name(card) for card in cards_in(parse_cards("QS 4D"))]
    ['4♦', 'Q♠']
    """
    members, left = [], cards & EVERY_BIT
    while left:
        members.append(lowest(left))
        left &= left - 1
    return members


def pack_of(ranks: Iterable[int]) -> int:
    """A stripped pack: the four cards of each of these ranks.

    >>> count(pack_of(range(7, ACE + 1)))
    32
    """
    return sum(15 << 4 * rank for rank in set(ranks))


def card_name(card: int) -> str:
    """Such as 'Q♠'."""
    if card == _JOKER:
        return "Joker"
    return RANK_NAMES[rank_of(card)] + SUIT_SIGNS[suit_of(card)] if 4 <= card < 60 else f"no card ({card:d})"


def card_names(cards: int) -> str:
    """A set of cards as a player would sort it: by suit, high to low."""
    held = [card for card in range(63) if cards >> card & 1]
    return " ".join(map(card_name, sorted(held, key=lambda card: (-suit_of(card), -card)))) or "nothing"


def _one_card(text: str) -> int:
    name = " ".join(card_words(text))
    if name == "JOKER":
        return _JOKER
    if name[:-1] not in _RANKS or name[-1] not in _SUITS:
        cause = "has no suit" if name in _RANKS else "is not a card"
        raise CardsimError(f"'{text[:20]}' {cause}. Write its rank and then its suit: QS, 10H, 4D.")
    return make_card(_RANKS[name[:-1]], _SUITS[name[-1]])


def parse_cards(text: str) -> int:
    """The set of cards in text such as 'QS AS 10d', 'QsAs' or 'Q♠,A♠', as a plain integer. Aces are high."""
    cards = 0
    for card in map(_one_card, card_words(text)):
        if holds(cards, card):
            raise CardsimError(f"The {card_name(card)} is named twice.")
        cards |= only(card)
    return cards


def card_spellings(pack: int = PACK) -> dict[str, int]:
    """Each card of a pack, by each of the ways in which it is typed."""
    names = (
        (rank + suit, card)
        for card in cards_in(pack & ~only(_JOKER))
        for rank in {RANK_NAMES[rank_of(card)], RANK_NAMES[rank_of(card)].replace("10", "T")}
        for suit in (SUIT_SIGNS[suit_of(card)], "CDHS"[suit_of(card)])
    )
    return {**dict(names), "Joker": _JOKER}
