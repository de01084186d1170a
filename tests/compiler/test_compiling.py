"""Users' functions, compiled and interpreted."""

import random
import sys
from enum import IntEnum
from fractions import Fraction

import numpy as np
import pytest

import toy
from cardsim import CardsimError, Rng, strategy
from cardsim.cards import rank_of
from cardsim.engine.playing.match import Match

TRIALS = np.arange(300)


def tally(player, compiled=True):
    return Match(toy.scenario(player)).play(1, TRIALS, compiled)


class Mood(IntEnum):
    CALM = 0
    WILD = 1


def make_limits(rules):
    return np.arange(rules.players * 2.0).reshape(-1, 2)


@strategy(prepare=make_limits, memory=4)
def everything(holding: toy.Holding, rng: Rng, memory, table, tags=(1.0, 2.5), mood=Mood.WILD, cap=None):
    memory[3] += 1
    limit = table[holding.seat, 1] + tags[1] + rng.integers(4) + rng.random() + memory[3] + np.ones(2).sum()
    if cap is not None:
        limit = min(limit, cap)
    return mood == Mood.WILD and rank_of(holding.card) < limit + holding.swapped.sum()


def test_every_kind_of_argument_means_the_same_compiled_and_interpreted(caplog):
    assert tally(everything) == tally(everything, compiled=False) != tally(toy.threshold)
    assert "cannot be compiled" not in caplog.text


def test_memory_is_wiped_for_each_trial():
    def first_time_only(holding, memory):
        memory[0] += 1
        return memory[0] == 1 and rank_of(holding.card) < 8

    assert tally(first_time_only) == tally(toy.threshold)


def test_an_edit_to_a_helper_in_another_file_is_seen(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import my_limits\ndef mine(holding):\n    return holding.card < my_limits.limit()\n"
    )
    found = []
    for rank in (8, 12):
        (tmp_path / "my_limits.py").write_text(f"RANK = {rank}\ndef limit():\n    return 4 * RANK\n")
        for name in [name for name in sys.modules if name.startswith(("my_limits", "cardsim_plugin_"))]:
            del sys.modules[name]
        found.append(tally(f"{tmp_path}/mine.py:mine"))
    assert found[0] == tally(toy.threshold) != found[1]


def test_a_function_that_will_not_compile_still_plays_and_says_why(caplog):
    def fussy(holding):
        return Fraction(rank_of(holding.card), 8) < 1

    assert tally(fussy) == tally(toy.threshold)
    assert f"test_compiling.py, line {fussy.__code__.co_firstlineno + 1}" in caplog.text
    assert "Fraction" in caplog.text


def illegal(holding):
    return 7 if holding.card == 20 else 0


def silent(holding):
    if holding.card != 20:
        return True
    return None


def out_of_bounds(holding):
    return holding.swapped[holding.card]


def meddler(holding):
    holding.swapped[0] = 1
    return True


def gambler(holding):
    return random.random() < 0.5


def numpy_gambler(holding):
    return np.random.rand() < 0.5


@pytest.mark.parametrize(
    ("player", "message"),
    [
        (illegal, r"(?s)'illegal'.*answered 7.*card=20.*legal answers: True, False"),
        (silent, "answered None"),
        (out_of_bounds, rf"test_compiling.py, line {out_of_bounds.__code__.co_firstlineno + 1}: IndexError"),
        (meddler, "read-only"),
        (gambler, "argument named rng"),
        (numpy_gambler, "argument named rng"),
    ],
)
def test_a_faulty_strategy_is_named_with_its_fault(player, message):
    with pytest.raises(CardsimError, match=message):
        tally(player)
