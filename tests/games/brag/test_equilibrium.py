"""Brag for three or more: its learnt equilibrium, its crib, and the advice that goes by it."""

import pytest

import cardsim
from cardsim.games.brag import RETIRE, Turn
from cardsim_strategies.brag import sound
from command import as_json, succeeds

pytestmark = pytest.mark.slow
CLEAR = 4  # standard errors


@pytest.mark.parametrize(
    "table", ["random", "threshold", "percentile", "bluffer", "slow-play", "pot-odds", "sound"]
)
def test_it_wins_from_a_table_of_each_strategy(table):
    (row,) = as_json(f"brag --strategy equilibrium --against {table} -n 1e5 --seed 1")["results"]
    assert row["mean"] > CLEAR * row["se"]


def test_a_learnt_reply_takes_little_and_the_crib_speaks_of_hands():
    solved = cardsim.solve("brag", players=4, n=500_000, seed=1)
    table, text = solved.table, " ".join(solved.text().split())
    assert list(table["seat"]) == [1, 2, 3, 4] and table["mean"].sum() == pytest.approx(0, abs=1e-9)
    assert table["exploitability"][0] < 0.02 and not table["exploitability_is_exact"][0]
    assert "Nobody in, 3 to come" in text and "pair of" in text and "they give up 0.0" in text


def stealing(turn: Turn, to: int = 2) -> int:
    move = sound(turn)
    return to if move == RETIRE and turn.stake == 1 and turn.still_in == 2 else move


def test_no_size_of_raise_steals_from_it():
    thief = cardsim.player(stealing, to=[2, 3, 4, 5])
    table = cardsim.simulate("brag", thief, against="equilibrium", n=200_000, seed=1).table
    assert (table["mean"] < -CLEAR * table["se"]).all()


def test_the_rules_of_thumb_keep_most_of_its_value():
    line = "brag --strategy sound --strategy pot-odds --against equilibrium -n 3e5 --seed 1"
    thumbs, usual = as_json(line)["results"]
    assert usual["mean"] / 2 + CLEAR * thumbs["se"] < thumbs["mean"] < 0


def test_advice_goes_by_it_and_says_where_other_opponents_reverse_it():
    """pot-odds raises with far too much, so against it two kings are worth many times more."""
    line = 'solve brag --hand "KS KH 4D" --so-far "match raise 3 retire" --seed 1'
    found, robbing = as_json(line), as_json(f"{line} --against pot-odds")["results"][0]
    best = found["results"][0]
    assert best["against"] == "equilibrium" and best["mean"] < 5 and robbing["mean"] > 10
    assert "reverses if the others play pot-odds: raise to" in found["advice"]
    assert "The equilibrium was learnt" in found["assumption"]


def test_each_word_is_a_move_of_its_own():
    said = succeeds(
        'solve brag --hand "KS KH 4D" --so-far "matches raise 3 retire" --against pot-odds -n 100'
    )
    assert "Seat 4 (you, dealer)" in said and said.count("retired") == 1 and "The pool is 5," in said


def test_a_first_move_is_played_out_against_it():
    said = succeeds('solve brag --hand "KS KH 4D" --seat 1 -n 20000 --seed 1')
    assert "The others play equilibrium" in said and "The advice reverses" in said
