"""Which cards to pass."""

from typing import Annotated

from cardsim import Between, Rng, Says, strategy
from cardsim.cards import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    PACK,
    RANK_NAMES,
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
Rank = Annotated[int, Between(2, 14), Says("from {} up", lambda rules, rank: RANK_NAMES[rank])]
Guards = Annotated[int, Between(0, 10), Says("keep top spades with {} lower ones")]


def highest_of(passing: Passing, wanted: int, guards: int) -> int:
    """Top spades with fewer than `guards` below them, then the wanted cards, then other high ones."""
    left, spades = passing.hand, LOW_SPADES | TOP_SPADES
    exposed = TOP_SPADES if count(left & LOW_SPADES) < guards else 0
    for _ in range(passing.number):
        left ^= only(highest(prefer(prefer(prefer(left, exposed), wanted), ~spades)))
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
    left = passing.hand
    for _ in range(passing.number):
        left ^= only(highest(left))
    return passing.hand ^ left


@strategy
def top_spades(passing: Passing, guards: Guards = 6) -> int:
    """Pass the Q♠, K♠ and A♠ unless `guards` lower spades protect them, then high cards of other suits."""
    return highest_of(passing, 0, guards)


@strategy
def void_suit(passing: Passing, guards: Guards = 6, lowest_rank: Rank = 8) -> int:
    """Pass unguarded top spades, then a short suit with nothing below `lowest-rank`, then high cards."""
    room = passing.number - count(top_spades(passing, guards) & TOP_SPADES)
    shortest = 0
    for suit in (HEARTS, DIAMONDS, CLUBS):
        cards = of_suit(passing.hand, suit)
        if count(cards) <= room and rank_of(lowest(cards)) >= lowest_rank:
            shortest, room = cards, count(cards) - 1
    return highest_of(passing, shortest, guards)


@strategy
def high_hearts(passing: Passing, guards: Guards = 6, lowest_rank: Rank = 12) -> int:
    """Pass unguarded top spades, then hearts from the `lowest-rank` up, then high cards of other suits."""
    return highest_of(passing, above(of_suit(PACK, HEARTS), make_card(lowest_rank, CLUBS)), guards)


@strategy
def danger(
    passing: Passing,
    queen: Weight = 24.5,
    king_or_ace: Weight = 23.5,
    low_spade: Weight = -15.0,
    heart: Rate = 1.5,
    guard: Rate = 1.7,
    length: Rate = 1.15,
    floor: Rate = 0.4,
) -> int:
    """Pass the most dangerous cards: unguarded top spades, and high cards from short suits with no low ones.

    It picks them one at a time, by a score that starts from the rank.
    `queen`, `king-or-ace` and `low-spade` are added for those spades, and `heart` for a heart. A top spade
    loses `guard` for each lower spade held. Any other card loses `length` for each card of its suit, and
    gains `floor` for each rank of the lowest one, since a suit with no low card cannot duck.
    The defaults were found by `cardsim tune`, under the standard rules against `danger+counter`.
    """
    left = passing.hand
    for _ in range(passing.number):
        guarded = guard * count(left & LOW_SPADES)
        worst, most = highest(left), -1e9
        for group in range(6):
            card = highest(left & GROUPS[group])
            suit = of_suit(left, min(group, SPADES))
            plain = floor * rank_of(lowest(suit)) - length * count(suit)
            extras = plain, plain, plain + heart, plain + low_spade, queen - guarded, king_or_ace - guarded
            score = rank_of(card) + extras[group] - (0.0 if left & GROUPS[group] else 1e12)
            worst, most = card if score >= most else worst, max(most, score)
        left ^= only(worst)
    return passing.hand ^ left
