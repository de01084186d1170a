"""What each rule must be worth beside its neighbours, at any table, and original bets only in particular."""

import random
from functools import cache
from itertools import pairwise

import pytest
from scipy.stats import norm

import cardsim
from cardsim.games import blackjack, spanish_21
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.play import best_of
from games.blackjack.test_figures import CHOICES, SPANISH

GAMES = {"blackjack": blackjack.GAME, "spanish-21": spanish_21.GAME}
ROUNDING = 1e-12
# Each value gives a player all that the one before it does, so best play can only gain.
WORST_TO_BEST = [
    ("hole-card", ("peek", "original-bets")),
    ("hole-card", ("none", "obbo", "bb+1", "original-bets")),
    ("surrender", ("none", "late", "early")),
    ("surrender", ("none", "early-ten", "early")),
    ("double", ("none", "10-11", "9-11", "any")),
    ("max-hands", (1, 2, 3, 4)),
    ("blackjack-pays", (1, "6:5", "3:2")),
    *((key, (False, True)) for key in ("das", "resplit-aces", "hit-split-aces")),
]
OF_ONE_GAME = {
    "blackjack": [("charlie", ("none", 7, 6, 5))],  # in Spanish 21 a Charlie cuts a bonus short
    "spanish-21": [(key, (False, True)) for key in ("rescue", "redouble", "bonuses")],
}


@cache
def profit(rules):
    return best_of(Problem(rules)).first_cards.sum()


def random_table(game, number):
    chance = random.Random(f"{game} {number}")
    choices = CHOICES | (SPANISH if game == "spanish-21" else {})
    return GAMES[game].preset().changed({key: chance.choice(values) for key, values in choices.items()})


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.slow
def test_a_kinder_rule_never_costs_the_player(game, number):
    table = random_table(game, number)
    for key, values in WORST_TO_BEST + OF_ONE_GAME[game]:
        for worse, better in pairwise(values):
            gain = profit(table.changed({key: better})) - profit(table.changed({key: worse}))
            assert gain > -ROUNDING, (key, worse, better)


@pytest.mark.parametrize("number", range(3))
def test_original_bets_only_pays_as_a_peek_does_unless_a_hand_can_win_at_once(number):
    def gain(charlie):
        table = random_table("blackjack", number).changed({"charlie": charlie})
        original, peek = (table.changed({"hole-card": each}) for each in ("original-bets", "peek"))
        return profit(original) - profit(peek)

    assert gain("none") == pytest.approx(0, abs=ROUNDING)
    assert gain(5) > 0.001


def test_spanish_21_pays_a_21_before_the_dealer_draws():
    peek, none, original = cardsim.compare("spanish-21", "PEEK", "ENHC", "OBO", exact=True).table[
        "house_edge"
    ]
    assert original < none < 0 < peek


@pytest.mark.parametrize("hole_card", ["original-bets", "obbo", "bb+1"])
@pytest.mark.parametrize("strategy", ["optimal", "basic"])
@pytest.mark.slow
def test_the_calculation_of_first_bets_meets_the_simulation_where_naturals_abound(strategy, hole_card):
    """With no small cards, one round in ten has a dealer's blackjack, and splits against it are common."""
    keys = {"hole-card": hole_card, "decks": 4, "removed": "2 3 4 5 6 " * 15, "insurance": False}
    seen, exact = (
        cardsim.simulate("spanish-21", strategy, set=keys, **how)
        for how in ({"n": 4e6, "seed": 1}, {"exact": True})
    )
    both = seen.breakdowns.merge(exact.breakdowns, on=["breakdown", "row"], suffixes=("", "_exact"))
    assert {"Split", "Dealer's blackjack"} <= set(both["row"])
    both = both[both["se"] > 0]
    reach = norm.isf(0.001 / (4 * (len(both) + 1)))
    assert "Split" in set(both["row"])
    assert ((both["mean"] - both["mean_exact"]).abs() / both["se"]).max() < reach
    assert abs(seen.table["mean"][0] - exact.table["mean"][0]) < reach * seen.table["se"][0]
    if strategy == "optimal":
        assert profit(spanish_21.GAME.preset().changed(keys)) == pytest.approx(
            exact.table["mean"][0], abs=1e-12
        )
