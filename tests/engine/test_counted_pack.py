"""The wheels of a counted pack, in plain Python, against dealing every copy in every order."""

import itertools
from collections import Counter
from fractions import Fraction

import pytest

from cardsim.cards import JOKER, cards_in, only, pack_of
from cardsim.engine.playing import odometer as wheels
from cardsim.engine.playing.counted_pack import counted_pack

TWO_RANKS = pack_of([2, 3])
SWAPS = list(itertools.permutations(range(4)))


def first_of_its_kind(hands):
    """One name for all the deals that differ only by their suits."""
    return min(
        tuple(tuple(sorted(c if c == JOKER else c - c % 4 + swap[c % 4] for c in hand)) for hand in hands)
        for swap in SWAPS
    )


def by_brute_force(cards, sizes, is_endless, name):
    orders = (
        itertools.product(cards, repeat=sum(sizes))
        if is_endless
        else itertools.permutations(cards, sum(sizes))
    )
    ends = list(itertools.pairwise([0, *itertools.accumulate(sizes)]))
    deals = Counter(tuple(tuple(sorted(order[low:high])) for low, high in ends) for order in orders)
    found = Counter()
    for deal, times in deals.items():
        found[name(deal)] += Fraction(times, deals.total())
    return found


def by_the_wheels(pack, sizes, name):
    odometer, found, played = pack.odometer, Counter(), 0
    while not odometer.place[wheels.IS_DONE]:
        odometer.begin(), pack.begin(), pack.fill(0)
        swaps = pack.swaps()
        deal = tuple(tuple(pack.choose(None, place, size) for place in range(size)) for size in sizes)
        if not odometer.place[wheels.IS_VOID]:
            ways, out_of = (Fraction(odometer.odds[each]) for each in (wheels.WAYS, wheels.OUT_OF))
            found[name(deal)] += ways / out_of * Fraction(int(swaps), int(pack.swaps()))
            played += 1
        wheels.turn(odometer)
    return found, played


@pytest.mark.parametrize("is_symmetric", [False, True])
@pytest.mark.parametrize(
    ("declared", "packs", "sizes"),
    [
        (TWO_RANKS, 1, (3, 2)),
        (TWO_RANKS, 1, (1, 3, 1)),
        (TWO_RANKS, 1, (1, 6)),
        (TWO_RANKS | only(JOKER), 1, (2, 2)),
        (pack_of([2, 3, 4]), 1, (2, 1, 1)),
        (TWO_RANKS, 2, (3, 1)),
        (pack_of([2]), 2, (4, 2)),
        (TWO_RANKS, 0, (1, 3)),
        (pack_of([2]), 0, (6,)),
    ],
)
def test_each_kind_of_deal_is_played_once_with_its_whole_chance(declared, packs, sizes, is_symmetric):
    name = first_of_its_kind if is_symmetric else tuple
    found, played = by_the_wheels(
        counted_pack(wheels.new_odometer(), declared, packs, is_symmetric), sizes, name
    )
    assert found == by_brute_force(cards_in(declared) * (packs or 1), sizes, not packs, name)
    assert played == len(found)


def test_a_suit_that_has_lost_a_card_stands_for_no_other():
    declared = TWO_RANKS ^ only(9)

    def name(deal):
        return first_of_its_kind([*deal, [9]])

    found, played = by_the_wheels(counted_pack(wheels.new_odometer(), declared, 1, True), (2, 2), name)
    assert found == by_brute_force(cards_in(declared), (2, 2), False, name) and played == len(found)
