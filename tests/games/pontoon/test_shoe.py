"""The deal is a fair shuffle. The vector kernel deals the same cards, as test_runner shows."""

from itertools import combinations

import numpy as np
import pytest
from scipy.stats import chisquare

from cardsim import Rng, kernel
from cardsim.compiler.primitives.rng import stream_key, word
from cardsim.games.pontoon import PontoonRules
from cardsim.games.twenty_one.round.shoe import ANYONE, BANKER, HERO, draw, new_shoe, reserve, shuffle

POSITIONS = 13  # the ten that are reserved, and three from the rest
SHOES = [*range(1, 9), 0]
LEVEL = 0.001 / len(SHOES) / (POSITIONS * (POSITIONS + 1) // 2)  # over every test of this file together


@kernel
def deal_into(cards, shoe, deal, key):
    for trial in range(len(cards)):
        deal.state[0] = word(key, trial)
        shuffle(shoe)
        reserve(shoe, deal)
        for position in range(cards.shape[1]):
            cards[trial, position] = draw(
                shoe, deal, HERO if position < 5 else BANKER if position < 10 else ANYONE
            )


def deals(packs, trials, positions=POSITIONS):
    cards = np.zeros((trials, positions), np.int64)
    deal_into(
        cards,
        new_shoe(PontoonRules.of({"decks": packs or "infinite"}), False),
        Rng(np.zeros(1, np.int64)),
        stream_key(1, "deal"),
    )
    return np.ascontiguousarray(cards.T) - 1


@pytest.mark.parametrize("packs", SHOES)
def test_every_rank_and_pair_of_ranks_comes_as_often_as_a_shuffle_demands(packs):
    cards = deals(packs, 300_000)
    for position in cards:
        assert chisquare(np.bincount(position, minlength=13)).pvalue > LEVEL
    ways = (4 * packs - np.eye(13) if packs else np.ones((13, 13))).ravel()
    for one, other in combinations(cards, 2):
        found = np.bincount(13 * one + other, minlength=169)
        assert chisquare(found, ways / ways.sum() * found.sum()).pvalue > LEVEL


@pytest.mark.parametrize("packs", SHOES[:-1])
def test_a_whole_shoe_holds_every_card_once(packs):
    for shoe in deals(packs, 20, 52 * packs).T:
        assert np.bincount(shoe).tolist() == [4 * packs] * 13


def test_six_packs_and_eight_deal_nearly_the_same_cards():
    assert (deals(6, 10_000)[:10] == deals(8, 10_000)[:10]).mean() > 0.98
