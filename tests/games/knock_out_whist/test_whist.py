from fractions import Fraction
from itertools import permutations

import numpy as np
import pytest

from cardsim.cards import CLUBS, HEARTS, SPADES, card_name, highest, parse_cards
from cardsim.games.knock_out_whist import Deal, Naming, Turn
from cardsim.games.knock_out_whist.game import after
from cardsim.games.tricks import first_trick, following
from cardsim_strategies.knock_out_whist import (
    draw_trumps,
    longest_suit,
    strongest_suit,
    trick_first,
    win_cheaply,
)
from trick_tables import estimate, scenario


def test_the_lead_in_a_game_of_one_card_is_worth_what_counting_says():
    """Two players. The follower wins with a higher card of the suit led, or with a trump on a plain card."""
    deals = list(permutations([(rank, suit) for rank in range(13) for suit in range(4)], 3))
    losses = sum(
        theirs > ours if theirs[1] == ours[1] else theirs[1] == turned[1] for ours, theirs, turned in deals
    )
    mean, error = estimate(scenario("knock-out-whist", keys={"players": 2, "cards": 1}, seat=0), 200_000)
    assert abs(mean - (1 - Fraction(losses, len(deals)))) < 4 * error


def test_length_and_strength_can_name_different_suits():
    naming = Naming(parse_cards("AS KS 4C 3C 2C"), 0, 0b11)
    assert (longest_suit(naming), strongest_suit(naming)) == (CLUBS, SPADES)


@pytest.mark.parametrize(
    ("strategy", "hand", "led", "played"),
    [
        (win_cheaply, "KH 9S 3D", "", "9♠"),
        (draw_trumps, "KH 9S 3D", "", "K♥"),
        (trick_first, "KH 9S 3D", "", "K♥"),
        (trick_first, "9H 9S 3D", "", "9♠"),
        (win_cheaply, "AS 9S 3S", "8S", "9♠"),
        (trick_first, "AS 9S 3S", "8S", "A♠"),
        (win_cheaply, "KH 2H 3D", "8S", "2♥"),
    ],
)
def test_plays_with_hearts_as_trumps(strategy, hand, led, played):
    deal, trick, cards = Deal(3, HEARTS, -1), first_trick(0b111, 0), parse_cards(hand)
    if led:
        trick = after(deal, trick, highest(parse_cards(led)))
    assert card_name(strategy(Turn(cards, following(cards, trick), trick, deal, np.zeros(0)))) == played
