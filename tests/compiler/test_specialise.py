"""A kernel that is compiled for one run gives the very tallies of the general one."""

from pathlib import Path

import numpy as np
import pytest

from cardsim import CardsimError
from cardsim.compiler import specialise
from cardsim.engine.planning.options import SPECIAL, Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.engine.playing import pace
from cardsim.engine.playing.match import Match
from cardsim.engine.running.job import Job
from cardsim.engine.watching.splits import Splitter

EXAMPLES = Path(__file__).parents[2] / "examples"
slow = pytest.mark.slow


def match_of(game, **options):
    played = find_game(game)
    return Match(read_scenarios(played, Options.read(played, options, SPECIAL))[0])


def as_in_a_long_run(match, monkeypatch):
    """The same match, with a list that gains each specialised kernel that it calls."""
    used, find = [], specialise.specialised
    monkeypatch.setattr(specialise, "specialised", lambda *args: used.append(find(*args)) or used[-1])
    match.pace.expected = 10**12
    match.play(0, np.arange(100))
    return used


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("black-maria", {"rules": "hearts-match", "strategy": "random"}),
        ("brag", {"rules": "pub", "seats": ["random", "bluffer", "stay-blind"]}),
        pytest.param("knock-out-whist", {"set": "dogs-life=yes", "against": "random"}, marks=slow),
        pytest.param("karnoeffel", {"strategy": "search:playouts=8"}, marks=slow),
        pytest.param("chase-the-face", {"against": "random"}, marks=slow),
        pytest.param("pelmanism", {"strategy": "fading"}, marks=slow),
        pytest.param("pontoon", {"rules": "shoot", "strategy": "random"}, marks=slow),
        pytest.param(EXAMPLES / "thirty_one.py", {"against": "random"}, marks=slow),
    ],
)
def test_the_tallies_are_the_same(game, options, monkeypatch):
    general, match = match_of(game, **options).play(5, np.arange(300)), match_of(game, **options)
    used = as_in_a_long_run(match, monkeypatch)
    special = match.play(5, np.arange(300))
    assert used[-1] is not None
    assert special == general and special.results.tolist() == general.results.tolist()


def test_the_groups_are_the_same(monkeypatch):
    general, match = Splitter(match_of("brag", by="hand_class")), match_of("brag", by="hand_class")
    expected = general.play(5, 0, 3000, False)
    used = as_in_a_long_run(match, monkeypatch)
    assert Splitter(match).play(5, 0, 3000, False) == expected and used[-1] is not None


def late_slip(turn):
    return 99 if turn.percentile > 99.99 else 0


def test_an_illegal_answer_is_still_explained(monkeypatch):
    match = match_of("brag", strategy=late_slip, seat=1)
    used = as_in_a_long_run(match, monkeypatch)
    with pytest.raises(CardsimError, match="a stake of 99"):
        match.play(1, np.arange(300_000))
    assert used[-1] is not None


@pytest.mark.parametrize(
    "options",
    [
        {"strategy": "random", "bank": "rule"},
        pytest.param({"stick": 16, "by": "total"}, marks=slow),
        pytest.param({"stick": 16, "set": "shuffle=75%"}, marks=slow),
    ],
)
def test_chunks_that_are_dealt_ahead_share_one_kernel(options, monkeypatch):
    layouts, lay_out = set(), specialise.layout_of
    monkeypatch.setattr(specialise, "layout_of", lambda *args: noted(lay_out(*args)))
    monkeypatch.setattr(pace, "WORTH_LOADING", -1)

    def noted(layout):
        layouts.add(layout.fingerprint())
        return layout

    given = Options.read(game := find_game("pontoon"), {"n": 10**6, **options}, SPECIAL)
    job = Job(plan(read_scenarios(game, given), given, 0))
    job.play(0, 20_000)
    before = set(layouts)
    job.play(20_000, 100_000)
    assert layouts == before != set()
