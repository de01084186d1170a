"""Poker hands, against treys and against the standard counts."""

import itertools
import random
from collections import Counter

import numpy as np
import pytest
import treys

from cardsim import kernel
from cardsim.cards import JOKER, PACK, Card, PokerClass, cards_in, poker_class, poker_name, poker_rank
from cardsim.compiler.primitives.faults import FaultError

CARDS = cards_in(PACK)
THEIRS = {card: treys.Card.new("23456789TJQKA"[card // 4 - 2] + "cdhs"[card % 4]) for card in CARDS}
EVALUATOR = treys.Evaluator()


def hand(text):
    return [Card(each) for each in text.split()]


@kernel
def rank_all(hands, ranks):
    for index in range(len(hands)):
        ranks[index] = poker_rank(hands[index])


def compiled_ranks(hands):
    ranks = np.zeros(len(hands), np.int64)
    rank_all(np.array(hands, np.int64), ranks)
    return ranks


@pytest.mark.parametrize("size", [5, 6, 7])
def test_hands_are_ordered_and_classed_as_treys_has_them(size):
    rng = random.Random(size)
    # Short packs make the rare hands common.
    packs = CARDS, CARDS[:20] + CARDS[-4:], CARDS[-20:], [card for card in CARDS if card % 4 < 2]
    hands = [rng.sample(pack, size) for pack in packs for _ in range(2500)]
    theirs = [EVALUATOR.evaluate([THEIRS[card] for card in each], []) for each in hands]
    ours = compiled_ranks(hands)
    assert ours[::10].tolist() == list(map(poker_rank, hands[::10]))
    assert (
        np.unique(ours, return_inverse=True)[1] == np.unique(np.negative(theirs), return_inverse=True)[1]
    ).all()
    names = [EVALUATOR.class_to_string(EVALUATOR.get_rank_class(each)) for each in theirs]
    names = [name.replace("Royal", "Straight").upper().replace(" ", "_") for name in names]
    assert [poker_class(each).name for each in hands] == names and len(set(names)) == 9


@pytest.mark.slow
def test_five_cards_make_7462_different_hands():
    ranks = compiled_ranks(list(itertools.combinations(CARDS, 5)))
    assert len(np.unique(ranks)) == 7462


def test_three_cards_have_their_own_order():
    hands = sorted(itertools.combinations(CARDS, 3), key=poker_rank, reverse=True)
    runs = [(kind.name, len(list(run))) for kind, run in itertools.groupby(map(poker_class, hands))]
    assert runs == [
        *[("STRAIGHT_FLUSH", 48), ("THREE_OF_A_KIND", 52), ("STRAIGHT", 720)],
        *[("FLUSH", 1096), ("PAIR", 3744), ("HIGH_CARD", 16440)],
    ]
    assert len(Counter(map(poker_rank, hands))) == 741
    rising = ["AS KH JD", "2S 2H AD", "3S 3H 2D", "3S 3H 4D", "5S 3S 2S", "AS 2H 3D", "2S 3H 4D", "AS KH QD"]
    assert (np.diff([poker_rank(hand(each)) for each in rising]) > 0).all()


@pytest.mark.parametrize(
    ("cards", "name"),
    [
        ("AS AS AH AD AC KD KD", "five of a kind A-A-A-A-A"),
        ("9S 9S 4S 4S 2S", "flush 9-9-4-4-2"),
        ("9S 9S 9S 4S 4S", "full house 9-9-9-4-4"),
        ("9S 9S 9H 4S 4H 4D KD", "full house 9-9-9-4-4"),
        ("9S 9H 4S 4H 3D 3C 2D", "two pair 9-9-4-4-3"),
        ("AS 2H 3D 4C 5C", "straight 5-4-3-2-A"),
        ("7H 7H 7H", "three of a kind 7-7-7"),
    ],
)
def test_a_hand_is_named_and_may_come_from_several_packs(cards, name):
    assert poker_name(poker_rank(hand(cards))) == name


def test_a_low_ace_is_an_ace():
    assert poker_class([4, *hand("AD KS KH KD")]) == PokerClass.FULL_HOUSE


@pytest.mark.parametrize("cards", [hand("AS KS"), hand("AS KS QS JS"), CARDS[:8], [JOKER, 8, 9], [0, 8, 9]])
def test_what_is_no_poker_hand_is_refused(cards):
    with pytest.raises(FaultError):
        poker_rank(cards)
