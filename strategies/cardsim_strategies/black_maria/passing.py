"""Which cards to pass."""

from typing import Annotated

from cardsim import Between, Rng, strategy
from cardsim.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    PACK,
    SPADES,
    above,
    below,
    count,
    highest,
    lowest,
    make_card,
    of_suit,
    only,
    pick,
    rank_of,
    suit_of,
)
from cardsim.games.black_maria import QUEEN_OF_SPADES, Passing
from cardsim.games.tricks import prefer

LOW_SPADES = below(of_suit(PACK, SPADES), QUEEN_OF_SPADES)
TOP_SPADES = of_suit(PACK, SPADES) ^ LOW_SPADES
# Of each of these groups, only the highest card held can be the most dangerous.
GROUPS = (
    *(of_suit(PACK, suit) for suit in (CLUBS, DIAMONDS, HEARTS)),
    LOW_SPADES,
    only(QUEEN_OF_SPADES),
    above(TOP_SPADES, QUEEN_OF_SPADES),
)

Weight = Annotated[float, Between(-20, 30)]
Rate = Annotated[float, Between(-2, 8)]
Guards = Annotated[int, Between(0, 10)]


def highest_of(passing: Passing, first: int, kept: int) -> int:
    """The highest cards: those of `first` before any others, and those of `kept` only as a last resort."""
    left = passing.hand
    for _ in range(passing.number):
        left ^= only(highest(prefer(prefer(left, ~kept), first)))
    return passing.hand ^ left


@strategy(name="random")
def random_pass(passing: Passing, rng: Rng) -> int:
    """Any legal move, each as likely as the next."""
    left = passing.hand
    for _ in range(passing.number):
        left ^= only(pick(left, rng))
    return passing.hand ^ left


@strategy
def high_cards(passing: Passing) -> int:
    """Pass the highest ranks, ♠ before ♥, ♦ and ♣."""
    return highest_of(passing, 0, 0)


@strategy
def top_spades(passing: Passing, guards: Guards = 4) -> int:
    """Pass the Q♠, K♠ and A♠ unless `guards` lower spades protect them, then high cards of other suits."""
    if count(passing.hand & LOW_SPADES) >= guards:
        return highest_of(passing, 0, LOW_SPADES | TOP_SPADES)
    return highest_of(passing, TOP_SPADES, LOW_SPADES)


@strategy
def void_suit(passing: Passing) -> int:
    """Pass the shortest of clubs, diamonds and hearts, so as to discard sooner, then high cards."""
    shortest = passing.hand
    for suit in (CLUBS, DIAMONDS, HEARTS):
        if 0 < count(of_suit(passing.hand, suit)) < count(shortest):
            shortest = of_suit(passing.hand, suit)
    return highest_of(passing, shortest, LOW_SPADES)


@strategy
def high_hearts(passing: Passing, lowest_rank: Annotated[int, Between(2, 14)] = 10) -> int:
    """Pass hearts of `lowest-rank` and up (jack 11, ace 14), then high cards."""
    return highest_of(passing, above(of_suit(PACK, HEARTS), make_card(lowest_rank, CLUBS)), LOW_SPADES)


@strategy
def danger(
    passing: Passing,
    queen: Weight = 4.0,
    king_or_ace: Weight = 17.0,
    low_spade: Weight = -6.0,
    heart: Rate = 1.0,
    guard: Rate = 2.0,
    length: Rate = 1.5,
    floor: Rate = 0.5,
) -> int:
    """Pass the most dangerous card, one at a time, by a weighted score that starts from its rank.

    `queen`, `king-or-ace` and `low-spade` are added for those spades, and `heart` for a heart. A top spade
    loses `guard` for each lower spade held. Any other card loses `length` for each card of its suit, and
    gains `floor` for each rank of the lowest one, since a suit with no low card cannot duck.
    """
    left = passing.hand
    for _ in range(passing.number):
        guarded = guard * count(left & LOW_SPADES)
        worst, most = highest(left), -1e9
        for group in range(6):
            card = highest(left & GROUPS[group])
            suit = of_suit(left, suit_of(card))
            plain = floor * rank_of(lowest(suit)) - length * count(suit)
            extras = plain, plain, plain + heart, plain + low_spade, queen - guarded, king_or_ace - guarded
            score = rank_of(card) + extras[group]
            if card >= 0 and score > most:
                worst, most = card, score
        left ^= only(worst)
    return passing.hand ^ left
