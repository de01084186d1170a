"""Poker hands, of three cards or of the best five."""

from collections.abc import Sequence
from enum import IntEnum

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.primitives.bits import count, highest
from cardsim.compiler.primitives.faults import fault
from cardsim.model.cards import ACE, LOW_ACE, RANK_NAMES, make_card, only


class PokerClass(IntEnum):
    """From the worst of five cards. A royal flush is a straight flush, and five of a kind needs two packs.

    >>> PokerClass.FULL_HOUSE > PokerClass.FLUSH
    True
    """

    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_OF_A_KIND = 9


_CLASSES = tuple(PokerClass)
_HIGH_CARD, _PAIR, _TWO_PAIR, _THREE, _STRAIGHT, _FLUSH, _FULL_HOUSE, _FOUR, _STRAIGHT_FLUSH, _FIVE = range(
    10
)
# A poker rank has four bits for each of: its class's place in the order, its class, and five cards' ranks.
_CLASS_AT, _PLACE_AT = 20, 24
# A tally has four bits for each rank of card: how many there are of it. This is 1 of each.
_EACH = 0x111111111111111
_FIRST, _LAST = make_card(LOW_ACE, 0), make_card(ACE, 3)


@unchecked
def _with_at_least(tally: int, copies: int) -> int:
    """The tally of one card for each rank of which there are so many."""
    return (tally + (8 - copies) * _EACH) >> 3 & _EACH


@unchecked
def _made(kind: int, tally: int, size: int, first: int, second: int) -> int:
    """A hand of `first` cards of one rank, `second` of another, and then the highest that are left."""
    ranks, left = 0, size
    while left:
        copies = first if left == size else second if left == size - first else 1
        rank = highest(_with_at_least(tally, copies)) >> 2
        for _ in range(copies):
            ranks = ranks << 4 | rank
        # A flush may hold one card twice, but nothing else has a second use for a rank.
        tally, left = tally - only(4 * rank) if kind == _FLUSH else tally & ~(15 << 4 * rank), left - copies
    return _rank(kind, ranks, size)


@unchecked
def _rank(kind: int, ranks: int, size: int) -> int:
    """Of three cards, a straight beats a flush, and three of a kind beats both."""
    place = _FLUSH + _THREE - kind if size == 3 and _THREE <= kind <= _FLUSH else kind
    return place << _PLACE_AT | kind << _CLASS_AT | ranks << 4 * (5 - size)


@unchecked
def _straight(kind: int, tally: int, size: int) -> int:
    """The best, or 0. An ace may be high or low."""
    held = _with_at_least(tally, 1)
    tops = held = held | held >> 4 * ACE << 4 * LOW_ACE
    for below in range(1, size):
        tops &= held << 4 * below
    ranks = 0
    for below in range(size):
        ranks = ranks << 4 | (highest(tops) >> 2) - below
    return _rank(kind, ranks, size) if tops else 0


@unchecked
def _by_copies(tally: int, size: int) -> int:
    """The best hand that needs neither a suit nor a run."""
    pairs = count(_with_at_least(tally, 2))
    if _with_at_least(tally, 5):
        return _made(_FIVE, tally, size, 5, 1)
    if _with_at_least(tally, 4):
        return _made(_FOUR, tally, size, 4, 1)
    if _with_at_least(tally, 3):
        return _made(_FULL_HOUSE if pairs > 1 else _THREE, tally, size, 3, min(pairs, 2))
    return _made(min(pairs, _TWO_PAIR), tally, size, 2 if pairs else 1, 2 if pairs > 1 else 1)


def _tally_of(cards: Sequence[int], suit: int) -> int:
    """Of those in one suit or, if that is -1, of them all."""
    tally = 0
    for card in cards:
        if suit < 0 or card & 3 == suit:
            tally += only(4 * ACE if card >> 2 == LOW_ACE else card & ~3)
    return tally


def poker_rank(cards: Sequence[int]) -> int:
    """A number that is higher for a better hand, from a list of 3 cards, or the best five of 5, 6 or 7.

    >>> from cardsim.cards import Cards
    >>> poker_rank(list(Cards("QS 6H 4D"))) > poker_rank(list(Cards("QC 6C 3H")))
    True
    """
    if not (len(cards) == 3 or 5 <= len(cards) <= 7):
        fault("a poker hand has 3, 5, 6 or 7 cards, and this has {}", len(cards))
    size, suits = min(len(cards), 5), 0
    for card in cards:
        if not _FIRST <= card <= _LAST:
            fault("{} cannot be in a poker hand, which takes playing cards and no joker", card)
        suits += only(4 * (card & 3))
    tally = _tally_of(cards, -1)
    best = max(_by_copies(tally, size), _straight(_STRAIGHT, tally, size))
    if _with_at_least(suits, size):
        suited = _tally_of(cards, highest(_with_at_least(suits, size)) >> 2)
        best = max(best, _made(_FLUSH, suited, size, 1, 1), _straight(_STRAIGHT_FLUSH, suited, size))
    return best


def poker_class(cards: Sequence[int]) -> PokerClass:
    """The kind of hand that `poker_rank` finds. Compare hands by that, as three cards have another order.

    >>> from cardsim.cards import Cards
    >>> poker_class(list(Cards("9S 9H 9D 4C 4S KH 2D"))).name
    'FULL_HOUSE'
    """
    return _CLASSES[poker_rank(cards) >> _CLASS_AT & 15]


def poker_name(rank: int) -> str:
    """A `poker_rank` in words, for a decision's `describe`.

    >>> from cardsim.cards import Cards
    >>> [poker_name(poker_rank(list(Cards(each)))) for each in ("QS 6H 4D", "AS 2H 3D")]
    ['Q-6-4', 'straight 3-2-A']
    """
    kind = PokerClass(rank >> _CLASS_AT & 15)
    cards = "-".join(filter(None, (RANK_NAMES[rank >> shift & 15] for shift in range(16, -1, -4))))
    return f"{kind.name.lower().replace('_', ' ')} {cards}" if kind else cards
