"""Whichever kernel plays a scenario, and in whatever company, the tally is the same."""

import re
from unittest.mock import patch

import numpy as np
import pytest

from cardsim import Rng
from cardsim.compiler.jit import assembly
from cardsim.compiler.machine import processor
from cardsim.engine.evenings import history
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import read_scenarios
from cardsim.engine.playing import runner
from cardsim.engine.playing.runner import Runner
from cardsim.games.pontoon import GAME, Action, Hand
from cardsim.games.twenty_one.fast import groups, vector
from cardsim.games.twenty_one.fast.endings import fold
from cardsim.games.twenty_one.fast.lanes import new_work, play_lanes
from cardsim.games.twenty_one.fast.tabulated import Planned
from games.pontoon.support import scenario


def splitter(hand: Hand) -> Action:
    if hand.can_split:
        return Action.SPLIT
    return Action.STICK if hand.total >= 19 else Action.TWIST


def tossing(hand: Hand, rng: Rng) -> Action:
    return Action.STICK if hand.total >= 15 + rng.integers(3) else Action.TWIST


STUDIES = {
    "a sweep": [scenario(f"threshold:stick={total}") for total in range(15, 20)],
    "the presets": [scenario("optimal", preset) for preset in list(GAME.presets)[:5]],
    "payouts in halves and fifths": [
        scenario("book", pontoon_pays=odds, banker_shows=odds == 2) for odds in ("3:2", 2, "6:5")
    ],
    "stakes": [scenario("optimal", max_stake=most, banker_checks=most > 1) for most in (100, 1, 3)],
    "shoes": [scenario("book", decks=decks) for decks in (*range(1, 9), "infinite")],
    "tables": [scenario(splitter, split="value", players=players) for players in (3, 1, 2, 7)],
    "a seat among others": [scenario("book", None, other, 1, players=3) for other in ("mimic", "random")],
    "some asked": [scenario(player) for player in (tossing, "book", "random", "mimic")],
    "sums past 64 bits": [
        scenario("book+flat:units=100", max_stake=100, pontoon_pays=1000, trick_pays="1:200")
    ],
    "sittings": [scenario("book", preset, sitting=2) for preset in ("british-table", "shoot")],
}


@pytest.mark.parametrize("name", STUDIES)
def test_the_runner_gives_what_the_plain_general_kernel_gives(name):
    scenarios, span = STUDIES[name], (77, 20_077)
    expected, played = Runner(scenarios, fast=False).play(3, *span, keep=True), Runner(scenarios)
    kept = played.play(3, *span, keep=True)
    assert kept == expected == played.play(3, *span)
    assert all(np.array_equal(a.results, b.results) for a, b in zip(kept, expected, strict=True))


@pytest.mark.parametrize(
    ("strategy", "bank", "keys"),
    [
        ("equilibrium", "equilibrium", {}),
        ("equilibrium", "rule", {}),
        ("book", "equilibrium", {}),
        ("book", "watchful", {"max_stake": 3}),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("equilibrium", "watchful", {}),
                ("equilibrium", "best-reply", {}),
                ("equilibrium", "equilibrium", {"split": "value", "banker_checks": False, "decks": 2}),
                ("equilibrium", "equilibrium", {"trick_cards": "none", "buys": 0, "ties": "push"}),
            ]
        ),
    ],
)
def test_a_long_runs_own_pass_gives_what_the_plain_round_gives(strategy, bank, keys, monkeypatch):
    monkeypatch.setattr(groups, "WORTH_FOLDING", 0)
    scenarios, span = (
        read_scenarios(GAME, Options.read(GAME, {"strategy": strategy, "bank": bank, "set": keys})),
        (77, 100_077),
    )
    assert groups._own_pass(Planned(scenarios[0]))
    (kept,), (expected,) = (Runner(scenarios, fast=fast).play(3, *span, keep=True) for fast in (True, False))
    assert [kept] == [expected] == Runner(scenarios).play(3, *span)
    assert np.array_equal(kept.results, expected.results)


def test_batches_and_groups_do_not_change_a_tally():
    scenarios = STUDIES["the presets"] + STUDIES["a sweep"] + STUDIES["some asked"]
    expected = Runner(scenarios).play(3, 0, 30_000, keep=True)
    with (
        patch.object(runner, "MOST_HELD", 14_002),
        patch.multiple(groups, MOST_CODES=200, MOST_TOGETHER=4),
        patch.multiple(vector, _MOST_LEFT=1000, _ENOUGH_LEFT=50, _LONGEST_CALL=999),
    ):
        in_pieces = Runner(scenarios)
        assert in_pieces.play(3, 0, 30_000) == expected
        kept = in_pieces.play(3, 0, 30_000, keep=True)
    assert all(np.array_equal(a.results, b.results) for a, b in zip(kept, expected, strict=True))


def rounds_left_to_the_general_kernel(*scenarios):
    with patch.object(Planned, "play", autospec=True, side_effect=Planned.play) as general:
        Runner(scenarios).play(1, 0, 10_000)
    return sum(len(call.args[2]) for call in general.call_args_list)


def test_the_vector_kernel_takes_over_wherever_it_can():
    assert rounds_left_to_the_general_kernel(*STUDIES["a sweep"], scenario(players=7)) == 0
    assert 0 < rounds_left_to_the_general_kernel(scenario("optimal", "casino")) < 200
    assert rounds_left_to_the_general_kernel(scenario(tossing)) == 10_000
    assert rounds_left_to_the_general_kernel(scenario(splitter, players=7)) == 10_000


@pytest.mark.parametrize("preset", ["british", "shoot"])
def test_history_holds_every_round(preset, monkeypatch):
    monkeypatch.setattr("cardsim.games.twenty_one.rules.MOST_OVERTIME", 0)  # an evening ends on time
    played = scenario("book", preset, seat=0)
    length = GAME.sittings.length(played.rules)
    rounds = history(played, 2, 5, 45, length)
    tally = Runner([played]).play(2, 5, 45, keep=True)[0]
    assert rounds.shape == (40, length)
    assert np.array_equal(rounds.sum(axis=1), tally.results)
    assert (rounds**2).sum() == tally.squares


def test_an_evening_is_one_sitting_however_long_the_rules_make_those():
    short, long = (scenario("book", "blackjack", shuffle="75%", sitting=rounds) for rounds in (7, 1000))
    assert np.array_equal(history(short, 1, 0, 20, 200), history(long, 1, 0, 20, 200))


@pytest.mark.skipif("+avx2" not in processor()[1], reason="the instructions looked for are x86's")
def test_the_vector_kernels_loops_are_vector_instructions():
    (lanes,) = fold([vector.entry_of(Planned(scenario()))]).play.args
    room = new_work(), np.zeros(1, np.int64), np.zeros(0, np.uint32), np.zeros(0, np.int64)
    instructions = assembly(play_lanes, lanes, 0, 0, 0, *room)
    for loop, pattern in {"draw": "vpmuludq", "decode": r"vpcmp[a-z]*w", "index": r"vpmin[su]w"}.items():
        assert re.search(rf"{pattern}\s.*%[yz]mm", instructions), loop


def test_rows_that_share_an_answer_tabulate_it_once_but_another_study_asks_again():
    asked = []

    def watched(hand):
        asked.append(hand.total)
        return Action.STICK if hand.total >= 17 else Action.TWIST

    Runner([scenario(watched)])
    once = len(asked)
    Runner([scenario(watched)] * 3)
    assert len(asked) == 2 * once > 0
