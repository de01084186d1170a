"""Brag's and Chase the Face's fast paths give the plain round's tallies, trial for trial, or decline."""

import numpy as np
import pytest

from cardsim.cards import SPADES, of_suit
from cardsim.engine.planning.options import SPECIAL, Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import read_scenarios
from cardsim.engine.playing.runner import Runner


def likes_spades(turn):
    return turn.stake if of_suit(turn.cards, SPADES) and turn.circuit < 2 else 0


def keeps_if_safe(turn):
    return not turn.safe and turn.card % 3 + turn.place < turn.players


def counts_lives(turn):
    return turn.rank < 4 + turn.lives[turn.place]


def counts_kings_by_position(turn):
    return turn[1] < 7 + turn[6]


def scenarios_of(name, **options):
    game = find_game(name)
    return read_scenarios(game, Options.read(game, options, SPECIAL))


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("brag", {"strategy": "threshold", "against": "threshold", "seat": 1}),
        ("brag", {"strategy": ["threshold", "slow-play"], "against": "percentile"}),
        ("brag", {"strategy": likes_spades, "against": "threshold", "players": 2, "set": "ante=3"}),
        (
            "brag",
            {
                "strategy": "percentile",
                "against": "threshold",
                "rules": "pub",
                "set": "blind=no",
                "players": 3,
            },
        ),
        ("brag", {"strategy": "threshold", "against": "threshold", "players": 5, "set": "braggers=none"}),
        ("chase-the-face", {"strategy": "threshold", "against": "threshold", "seat": 1}),
        ("chase-the-face", {"strategy": "by-seat", "against": "threshold", "players": [2, 3, 10]}),
        *(
            (
                "chase-the-face",
                {
                    "strategy": keeps_if_safe,
                    "against": "by-seat",
                    "players": 4,
                    "set": {"ties": ties, "cut-king": ["counts", "void", "loses"], "lives": [1, 3]},
                },
            )
            for ties in ("suit", "all", "first")
        ),
    ],
)
def test_the_tallies_are_the_plain_rounds(game, options):
    scenarios = scenarios_of(game, **options)
    assert len(scenarios[0].game.fast_path(scenarios)) == len(scenarios)
    fast, plain = Runner(scenarios, most_trials=10**9), Runner(scenarios, fast=False)
    for seed, start, stop in (1, 7, 9), (1, 9, 20_000), (2, 10**12, 10**12 + 5000):
        for ours, theirs in zip(
            fast.play(seed, start, stop, True), plain.play(seed, start, stop, True), strict=True
        ):
            assert ours == theirs and np.array_equal(ours.results, theirs.results)


@pytest.mark.parametrize(
    ("game", "options"),
    [
        ("brag", {"strategy": "bluffer", "against": "threshold"}),
        ("brag", {"strategy": "threshold", "against": "threshold", "rules": "pub"}),
        ("brag", {"strategy": "threshold", "against": "threshold", "players": 8}),
        ("chase-the-face", {"strategy": "threshold", "against": "random"}),
        ("chase-the-face", {"strategy": "threshold", "against": "careful"}),
        ("chase-the-face", {"strategy": counts_lives, "against": "threshold"}),
        ("chase-the-face", {"strategy": counts_kings_by_position, "against": "threshold"}),
    ],
)
def test_what_cannot_be_tabulated_is_declined(game, options):
    scenarios = scenarios_of(game, **options)
    assert not scenarios[0].game.fast_path(scenarios)


def test_a_failure_is_left_to_the_plain_game_only_in_a_users_strategy():
    def fails_out_of_play(turn):
        return turn.safe and 1 // (turn.card - 4) > 0  # the A♣ is never safe, but a table has every case

    scenarios = scenarios_of("chase-the-face", strategy=fails_out_of_play, against="threshold")
    assert not scenarios[0].game.fast_path(scenarios)
    fails_out_of_play.__module__ = "cardsim_strategies.chase_the_face"
    with pytest.raises(ZeroDivisionError):
        scenarios[0].game.fast_path(scenarios)


def test_brag_leaves_a_failure_to_the_plain_round_only_in_a_users_strategy(monkeypatch):
    def fail(*arguments):
        raise RuntimeError("the bug")

    monkeypatch.setattr("cardsim.games.brag.fast._ask_each", fail)
    users = scenarios_of("brag", strategy=likes_spades, against="threshold", players=2)
    assert not users[0].game.fast_path(users)
    ours = scenarios_of("brag", strategy="threshold", against="threshold")
    with pytest.raises(RuntimeError, match="the bug"):
        ours[0].game.fast_path(ours)


def test_rows_that_would_take_too_much_memory_are_left_to_the_plain_round(monkeypatch):
    monkeypatch.setattr("cardsim.games.brag.fast.MOST_BYTES", 1)
    scenarios = scenarios_of("brag", strategy=["threshold", "percentile"], against="threshold")
    assert [group.places for group in scenarios[0].game.fast_path(scenarios)] == [[0]]
