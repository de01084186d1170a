"""Advice in the middle of a game, against counting and against plain simulation."""

from itertools import combinations

import numpy as np
import pytest

from command import as_json, succeeds
from command import cardsim as command
from reference import brag

HAND = "QS AS 6S 2S AH JH 8H 5H 4H QD JD 6D"
CLEAR = 4  # standard errors


def rows_of(line):
    return {row["label"]: row for row in as_json(f"solve {line} --seed 1")["results"]}


def test_a_raise_is_read_as_the_opponent_plays():
    """`threshold` raises with a pair or better, and is taken to stray once in 500."""
    rules, ours = {"ranking": "braggers", "braggers": "AD JC 9D"}, brag.read_cards("8S 8H 4D")
    others = [brag.worth(rules, hand) for hand in combinations(set(brag.PACK) - set(ours), 3)]
    weights = [1 if worth[0] >= 2 else 0.002 for worth in others]
    exact = np.average([brag.worth(rules, ours) >= worth for worth in others], weights=weights)
    see = rows_of('brag --players 2 --against threshold --hand "8S 8H 4D" --so-far "raise 2" -n 4e4')["see"]
    assert see["win"] == pytest.approx(exact, abs=CLEAR * see["win_se"])


@pytest.mark.slow
def test_a_first_lead_is_worth_what_fresh_deals_make_it():
    question = f'black-maria --players 4 --set pass-cards=0 --hand "{HAND} 3C" -n 2e4'
    dealt, sampled = rows_of(question), rows_of(f'{question} --so-far ""')
    for card in "2♠", "A♥", "3♣":
        one, other = dealt[f"Lead {card}"], sampled[card]
        assert one["mean"] == pytest.approx(other["mean"], abs=CLEAR * np.hypot(one["se"], other["se"]))


def test_hidden_hands_fit_the_voids():
    """Seat 2 has no club, so its last card beats the 3♣ only if it is one of 12 hearts in 37 cards."""
    line = 'knock-out-whist --players 2 --set cards=2 --turned 4H --hand 3C --so-far "AC 5D" -n 2e4'
    row = rows_of(line)["3♣"]
    after_a_ruff = 0.5  # a trick each, so lots are drawn for the last hand
    assert row["mean"] == pytest.approx(1 - 12 / 37 * after_a_ruff, abs=CLEAR * row["se"])


def test_the_reason_and_the_opponents_are_named():
    out = " ".join(
        succeeds(f'solve hearts --hand "{HAND}" --so-far "2C 5C AC 9C 3S" --move QS -n 2000').split()
    )
    assert "takes the Q♠ in" in out and "for Q♠" in out and "Q♠ (yours)" in out and "danger+defender" in out


def test_a_passed_card_is_where_it_was_passed():
    """The last seat was passed the queen, and drops her on our ace."""
    hand = "AS 2S AH JH 8H 5H 4H QD JD 6D 5D 4D 3D"
    line = f'black-maria --players 4 --set pass-to=left --hand "{hand}" --so-far "3S 4S" -n 2000'
    assert rows_of(f'{line} --passed "QS 2C 3C"')["A♠"]["takes_queen"] == 1
    assert rows_of(line)["A♠"]["takes_queen"] < 0.9


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (f'hearts --hand "{HAND}" --so-far "2C 5C AC 5C 3S"', "Move 4 of --so-far, the 5♣"),
        (f'hearts --hand "{HAND}" --so-far "2C 5C AC 9C QS"', "still in your hand"),
        (f'hearts --hand "{HAND}" --so-far "3C 5C AC 9C 3S"', "must be the 2♣"),
        (f'hearts --hand "{HAND}" --so-far "2C 5C"', "you hold 13"),
        (f'hearts --hand "{HAND}" --so-far "2C 5C AC 9C 3S" --move 6D', "not allowed"),
        ('knock-out-whist --players 2 --trumps h --hand 3C --so-far "AC 5D KS 2S QC 4C"', "Move 6"),
        ('knock-out-whist --players 2 --trumps h --hand 5D --so-far "AD 5S 2C"', "Move 2"),
        ('brag --hand "KS KH 4D" --so-far "match see"', "Move 2"),
        ('brag --hand "KS KH 4D" --so-far "retire retire retire"', "end the play"),
        ('chase-the-face --hand 5H --so-far "swap king keep"', "Move 1"),
        ("chase-the-face --hand 5H --so-far swap", "--gave-up"),
        ('karnoeffel --hand "JS 4S KH 2H 9D" --so-far 3C', "--shown"),
        ("pontoon --so-far twist", "--hand"),
    ],
)
def test_an_impossible_position_is_refused(line, said):
    status, _, err = command(f"solve {line}")
    assert status == 2 and said in err


@pytest.mark.parametrize(
    ("line", "best"),
    [
        ('chase-the-face --hand AH --so-far "keep swap" --gave-up 9C --lives "1 1 1 1 1"', "swap"),
        ('teen-patti --hand "2S 3H 5D" --so-far "look raise 5 look match" --against pot-odds', "retire"),
        pytest.param(
            'karnoeffel --hand "JD 4S KH 2H 9D" --so-far "3C" --shown "5D 6D 7H"', "", marks=pytest.mark.slow
        ),
    ],
)
def test_every_game_ranks_a_position(line, best):
    rows = list(rows_of(f"{line} -n 2000").values())
    assert len(rows) > 1 and best in rows[0]["label"] and rows[-1]["reason"]


def test_a_crib_sheet_prices_each_rule_of_thumb(tmp_path):
    first = as_json(f"solve karnoeffel -n 2000 --seed 1 -o {tmp_path}/crib.pdf")["results"][0]
    plain = as_json("karnoeffel --strategy random --strategy greedy -n 2000 --seed 1")["results"][1]
    assert first["mean"] == plain["delta"] and (tmp_path / "crib.pdf").exists()


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("hearts", "black-maria --rules hearts"),
        ("teen-patti", "brag --rules teen-patti"),
        ("cuckoo", "chase-the-face --rules cuckoo"),
        ("chase-the-ace", "chase-the-face"),
        ("memory", "pelmanism"),
        ("vingt-et-un --bank rule", "pontoon --rules family --bank rule"),
    ],
)
def test_a_game_answers_to_its_other_names(name, meant):
    assert as_json(f"{name} -n 20 --seed 1") == as_json(f"{meant} -n 20 --seed 1")
