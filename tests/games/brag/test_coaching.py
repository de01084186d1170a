"""Advice between two is calculated against the equilibrium."""

import io
from itertools import combinations

import numpy as np
import pytest

import cardsim
from reference import brag

SMALL = {"players": 2, "set": {"max-stake": 3, "circuits": 2}}


def profits(hand, so_far, **options):
    table = cardsim.solve("brag", hand=hand, so_far=so_far, seed=1, **options).table
    return table.set_index("label")


@pytest.mark.slow
def test_a_pair_of_fours_matches_a_raise():
    table = profits("4S 4H KD", "raise 2", players=2)
    assert table.index[0] == "match" and table["mean"]["match"] == pytest.approx(2.3, abs=0.05)


def test_a_bet_that_the_equilibrium_never_makes_is_no_clue():
    rules, ours = {"ranking": "braggers", "braggers": "AD JC 9D"}, brag.read_cards("4S 4H KD")
    others = [brag.worth(rules, hand) for hand in combinations(set(brag.PACK) - set(ours), 3)]
    own = brag.worth(rules, ours)
    lead = np.mean([(own > each) - (own < each) for each in others])
    table = profits("4S 4H KD", "raise 3", **SMALL)
    # The dealer has paid 1 and pays 4 to see, and the other has paid 3.
    assert table["mean"]["see"] == pytest.approx(4 * lead - 1) and table["mean"]["retire"] == -1
    assert "no clue" in table["assumption"].iloc[0]


@pytest.mark.parametrize(("hand", "so_far"), [("4S 4H KD", "match"), ("AS KH 9C", "match match")])
def test_on_its_own_lines_the_calculation_is_what_playing_out_gives(hand, so_far):
    calculated = profits(hand, so_far, **SMALL)
    # Under another name, the same strategy is played out on imagined deals.
    played = profits(hand, so_far, against=cardsim.player("optimal", name="twin"), n=20_000, **SMALL)
    assert calculated["n"].max() == 0 < played["n"].min()
    strays = 0.01  # imagined opponents leave their strategy once in 500
    assert calculated["mean"]["see"] == pytest.approx(
        played["mean"]["see"], abs=4 * played["se"]["see"] + strays
    )
    assert (calculated["mean"] > (played["mean"] - 4 * played["se"] - strays)[calculated.index]).all()


def test_the_coach_and_the_drill_use_it_too():
    for drill in False, True:
        moves, shown = ["raise 3", "retire"] * 2, io.StringIO()
        played = cardsim.play("brag", moves=moves, drill=drill, n=2, seed=3, file=shown, **SMALL)
        assert "the others play optimal" in shown.getvalue()
        assert "against the equilibrium" in played.table["assumption"][0]


@pytest.mark.slow
def test_rules_that_the_solver_lacks_get_a_learnt_equilibrium():
    keys = {"tied-see": "asker-loses", "max-stake": 1, "circuits": 1}
    assert (
        "The others play equilibrium"
        in profits("4S 4H KD", "match", players=2, set=keys, n=100)["assumption"].iloc[0]
    )
