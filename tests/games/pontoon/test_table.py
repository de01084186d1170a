"""Sittings: their errors, the price of the bank, shooting and counting."""

from math import exp, prod

import numpy as np
import pytest
from scipy.stats import binomtest

from cardsim.engine.evenings import history
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.games.pontoon import GAME, shoot_odds
from cardsim.games.twenty_one.remarks import risk_of_ruin
from cardsim.model.blocks import Listing
from games.pontoon.support import rows, scenario

EDGE_AT_16 = 0.16557579  # by enumeration; other punters do not change it while every round is shuffled
ERRORS = 4


def test_the_price_of_the_bank_meets_its_calculated_value():
    """Two punters. The bank passes if either has a pontoon and the banker has not."""
    one, two, three = np.cumprod([2 * (4 - k) * (16 - k) / prod([52 - 2 * k, 51 - 2 * k]) for k in range(3)])
    passes = 2 * (one - two) - (two - three)
    (row,) = rows(scenario(players=2, bank_passes=True), trials=30_000)
    expected = {
        "bank_passes": passes,
        "house_edge": EDGE_AT_16,
        "as_punter": -EDGE_AT_16,
        "as_banker": 2 * EDGE_AT_16,
        "fair_price": 3 * EDGE_AT_16 / passes,
    }
    for name, value in expected.items():
        assert abs(row.figures[name].mean - value) < ERRORS * row.figures[name].se, name
    assert row.result.mean == 0


@pytest.mark.parametrize(
    ("played", "figures"),
    [
        (scenario("optimal", "british-table", sitting=10), ["house_edge", "fair_price", "as_banker"]),
        (scenario("optimal", "shoot", sitting=10, seat=0), ["house_edge", "fair_price", "shoot_return"]),
        (scenario("book+hi-lo", "casino", decks=1, shuffle="75%", max_stake=10, sitting=20), ["house_edge"]),
    ],
    ids=["table", "shoot", "counter"],
)
@pytest.mark.slow
def test_intervals_from_sittings_hold_the_long_run_value_95_times_in_100(played, figures):
    seeds, sittings, runner = 300, 400, Runner([played])
    tallies = [runner.play(seed, 0, sittings)[0] for seed in range(seeds)]
    (truth,) = simulated_rows([played], [sum(tallies[1:], tallies[0])], in_full=False)
    found = [simulated_rows([played], [tally], in_full=False)[0].figures for tally in tallies]
    for name in figures:
        held = sum(each[name].low <= truth.figures[name].mean <= each[name].high for each in found)
        assert binomtest(held, seeds, 0.95).pvalue > 0.001, name


def test_hands_at_one_table_are_not_taken_as_independent():
    (row,) = rows(scenario(players=7, shuffle="after-pontoon"), trials=1000)
    assert row.result.se > 1.4 * row.sd / (7 * row.n) ** 0.5


@pytest.mark.parametrize(
    "keys",
    [
        {"players": 7, "split": "value", "trick_cards": "none", "min_stick": 21},
        {"kitty": 1, "max_stake": 4},
        {"sitting": 1},
        {"kitty": 1000, "players": 1, "pontoon_pays": "3:2"},
    ],
)
def test_counters_are_conserved_in_every_sitting(keys):
    """Each seat is scored in a game of its own, and the games must still add up to nothing."""
    (tally,) = Runner([scenario("random", "shoot", **keys)], fast=False).play(1, 0, 200, keep=True)
    assert not tally.results.any()
    assert tally.squares > 0


def test_a_kitty_that_doubles_and_doubles_cannot_overflow():
    reckless = scenario("threshold:stick=21+odds:above=0,kitties=100", kitty=1000, sitting=10_000)
    rounds = history(reckless, 1, 0, 5, 10_000)
    assert 10_000 <= np.abs(rounds).max() <= 20_002


@pytest.mark.slow
def test_shooting_by_the_odds_wins():
    never, by_odds, always = rows(
        *(scenario(f"optimal+{shots}", kitty=10) for shots in ("no-shoot", "odds", "odds:above=0")),
        trials=3000,
    )
    assert "shoot_return" not in never.figures
    assert by_odds.delta.low > 0 > always.figures["shoot_return"].high


@pytest.mark.parametrize("preset", ["british", "blackjack"])
def test_the_odds_of_a_first_card_are_those_of_play(preset):
    """With ties to the banker and no splits, a round wins just when a shoot bet on it would."""
    played = scenario("optimal", preset, decks="infinite", split="none", ties="banker")
    (row,) = rows(played, trials=4_000_000)
    chance = np.average(shoot_odds(played.rules)[0, 0, 1:11], weights=[1] * 9 + [4])
    assert abs(row.figures["win"].mean - chance) < ERRORS * row.figures["win"].se


COUNTED = {"preset": "blackjack", "decks": 2, "shuffle": "75%", "max_stake": 10}


def test_hi_lo_beats_blackjack_and_its_edge_rises_with_the_count():
    """About half a per cent for each point of true count is the usual rule of thumb."""
    played = scenario("optimal+hi-lo", **COUNTED)
    (row,) = rows(played, trials=40_000)
    assert row.result.low > 0
    edges = {cell.label: cell.average for cell in row.breakdowns["by_true_count"]}
    assert edges["−6 or less"].high < edges["0"].low < edges["0"].high < edges["+6 or more"].low
    risks = next(block for block in GAME.words.remarks(played, row) if isinstance(block, Listing))
    assert risks.rows[0][:2] == ["250", f"{exp(-2 * row.result.mean * 250 / (row.n * row.result.se**2)):.1%}"]


def test_the_breakdown_uses_the_tags_that_the_strategy_counts_with():
    mirrored = "optimal+hi-lo:tags=1/-1/-1/-1/-1/-1/0/0/0/1"
    usual, mirror = rows(scenario("optimal+hi-lo", **COUNTED), scenario(mirrored, **COUNTED), trials=200)
    shares = [[cell.how_often for cell in row.breakdowns["by_true_count"]] for row in (usual, mirror)]
    assert shares[0] == shares[1][::-1] != shares[1]


def test_risk_of_ruin_is_near_the_gamblers_ruin():
    """Even-money bets won with chance p exhaust b units with chance ((1 - p) / p) ** b."""
    assert risk_of_ruin(0.02, 1 - 0.02**2, 50) == pytest.approx((0.49 / 0.51) ** 50, rel=0.001)
    assert risk_of_ruin(-0.01, 1, 10**6) == 1
