"""One deck's Hi-Lo indices, against a direct sum over every shoe that has each count."""

import pytest

from cardsim.games.blackjack import GAME, HI_LO
from cardsim.games.twenty_one.counting.files import as_data
from cardsim.games.twenty_one.counting.indices import best_plays
from cardsim.games.twenty_one.counting.systems import counter_for
from reference.hi_lo import Shoe, is_soft, total

pytestmark = pytest.mark.slow

RULES = GAME.preset().changed({"decks": 1, "penetration": "65%"})
SHOE = Shoe(1, RULES.cut)


@pytest.fixture(scope="module")
def indices():
    plays = (as_data(RULES, each.play) for each in best_plays(RULES, counter_for(RULES, HI_LO)))
    return {(each["hand"], each["dealer"], each["move"]): each["index"] for each in plays}


def best_indices(gained):
    """Those that gain the most. There may be two, since one deck never has a true count of -1."""
    worth = {index: sum(gain for count, gain in gained.items() if count >= index) for index in range(-15, 16)}
    return [index for index, gain in worth.items() if gain == max(worth.values())]


def test_insurance_is_level_at_one_and_wins_from_two(indices):
    """Stanford Wong puts the break at +1.4."""
    often, gained = SHOE.gains("insure", "decline", 1, lambda cards: True)
    on_the_side_bet = {count: 2 * gained[count] / often[count] for count in (0, 1, 2)}
    assert on_the_side_bet[0] < -0.02
    assert abs(on_the_side_bet[1]) < 0.005
    assert on_the_side_bet[2] > 0.02
    assert [indices["insurance", "A", "insure"]] == best_indices(gained) == [2]


@pytest.mark.parametrize(
    ("points", "up", "move"),
    [
        (16, 10, "stand"),
        (16, 9, "stand"),
        (12, 3, "stand"),
        (10, 10, "double"),
        (8, 6, "double"),
        (20, 5, "split"),
    ],
)
def test_an_index_is_within_one_of_the_best(indices, points, up, move):
    def is_the_hand(cards):
        is_split = cards in ((8, 8), (6, 6), (4, 4))
        return total(cards) == points and not is_soft(cards) and not is_split

    other, most_cards = "stand" if move == "split" else "hit", 4 if move == "stand" else 2
    _, gained = SHOE.gains(move, other, up, is_the_hand, most_cards)
    ours = indices["pair 10" if move == "split" else f"hard {points}", str(up), move]
    assert min(abs(ours - best) for best in best_indices(gained)) <= 1
