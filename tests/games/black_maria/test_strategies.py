import numpy as np
import pytest

from cardsim.cards import card_name, card_names, highest, parse_cards
from cardsim.games.black_maria import GAME, Passing, Turn
from cardsim.games.black_maria.game import after, deal_of, legal_cards, take
from cardsim.games.tricks import first_trick
from cardsim.model.strategy import strategy_of
from cardsim_strategies.black_maria import (
    counter,
    danger,
    duck,
    high_cards,
    high_hearts,
    lowest_card,
    top_spades,
    void_suit,
)
from trick_tables import estimate, scenario

DEAL = deal_of(GAME.preset(), 0, [])


def turn(hand, *before, deal=DEAL, passed=""):
    """The next player's turn after these cards, which start from seat 0."""
    trick = first_trick((1 << deal.players) - 1, 0)
    for name in before:
        trick = after(deal, trick, highest(parse_cards(name)))
        trick = trick if trick.waiting else take(deal, trick)
    cards = parse_cards(hand)
    return Turn(cards, legal_cards(deal, trick, cards), trick, parse_cards(passed), 0, deal, np.zeros(0))


@pytest.mark.parametrize(
    ("strategy", "hand", "passed"),
    [
        (high_cards, "AC KC KD KH KS 2S", "K♠ K♥ A♣"),
        (top_spades, "QS JS AC KC KD 3H", "Q♠ K♦ A♣"),
        (top_spades, "QS JS 9S 8S 7S 6S 5S AC KC 4D 3H", "4♦ A♣ K♣"),
        (void_suit, "QS 9D 8D AC KC 4C AH 3H", "Q♠ 9♦ 8♦"),
        (void_suit, "QS 9D 2D AC KC 4C AH 3H", "Q♠ A♥ A♣"),
        (high_hearts, "AC AD KH QH JH 2S", "K♥ Q♥ A♦"),
    ],
)
def test_passes(strategy, hand, passed):
    assert card_names(strategy(Passing(parse_cards(hand), 3, 0, DEAL))) == passed


@pytest.mark.parametrize(
    ("strategy", "situation", "played"),
    [
        (lowest_card, turn("3S 3H 3D 4C"), "3♦"),
        (lowest_card, turn("3S 9H 8H", "2H"), "8♥"),
        (duck, turn("KD 9D 2D", "10D"), "9♦"),
        (duck, turn("AS QS AH", "10D"), "Q♠"),
        (duck, turn("QS JS 5S", "2S", "3S"), "J♠"),
        (counter, turn("JS 5S 3C 2D"), "J♠"),  # flushes out the Queen
        (counter, turn("KD 4D 2H", "5D", "6D"), "K♦"),  # a free trick, with the 2♥ as an exit
        (counter, turn("KD 4D AH", "5D", "6D"), "4♦"),  # but not without one
        (counter, turn("KD 4D 2H", "AD", "3D", "3C", "5D"), "4♦"),  # nor ahead of a void
    ],
)
def test_plays(strategy, situation, played):
    assert card_name(strategy(situation)) == played


@pytest.mark.parametrize(
    ("hand", "before", "legal"),
    [
        ("QS AH 2H", ["2C"], "Q♠ A♥ 2♥"),
        ("QS AS 2H", ["2C"], "A♠"),
        ("AH 2H", ["2C", "3C", "4C", "5C"], "A♥ 2♥"),
        ("QS 2H", ["2C", "3C", "4C", "5C"], "Q♠"),
        ("3D 2H", ["2C", "3C", "4C", "5C", "2S", "QS", "3S", "4S"], "2♥ 3♦"),
    ],
)
def test_the_bars_of_hearts_give_way_when_there_is_no_choice(hand, before, legal):
    assert card_names(turn(hand, *before, deal=deal_of(GAME.preset("hearts"), 0, [])).legal) == legal


@pytest.mark.parametrize("passing", ["top-spades", "void-suit", "high-hearts", "danger"])
@pytest.mark.parametrize("weaker", ["random@pass", "high-cards"])
def test_each_thoughtful_pass_wins_on_its_own(passing, weaker):
    mean, error = estimate(scenario("black-maria", passing, weaker), 10_000)
    assert mean + 3 * error < 43 / 3


def test_a_danger_score_with_no_weights_passes_the_high_cards():
    unweighted = "danger:" + ",".join(f"{name}=0" for name in strategy_of(danger).parameters)
    assert estimate(scenario("black-maria", unweighted, "danger"), 300) == estimate(
        scenario("black-maria", "high-cards", "danger"), 300
    )
