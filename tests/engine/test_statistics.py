"""Estimates against numpy on the same trials, and intervals against exact values."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

import cardsim
import toy
from cardsim.engine.league import standings
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import Job
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.model.measure import RESULT, Measure
from cardsim.model.tally import VALUE_SQUARED

# The punter's profit under `british`, by exact enumeration of the rules.
STICK_16, STICK_18 = -0.16557579, -0.17472569


def play(study):
    return Job(study).play(0, study.n, keep=True).tallies


def test_means_errors_and_paired_differences_are_numpys():
    scenarios = (
        toy.scenario(toy.coin),
        toy.scenario(toy.coin, players=5),
        toy.scenario(toy.threshold, seat=0),
    )
    tallies = play(Study(scenarios, seed=1, n=5000))
    samples = [tally.results / seats for tally, seats in zip(tallies, (3, 5, 1), strict=True)]
    rows = simulated_rows(scenarios, tallies)
    for row, sample in zip(rows, samples, strict=True):
        assert (row.result.mean, row.result.se) == pytest.approx((sample.mean(), stats.sem(sample)))
    for row, sample in zip(rows[1:], samples[1:], strict=True):
        gaps = sample - samples[0]
        assert (row.delta.mean, row.delta.se) == pytest.approx((gaps.mean(), stats.sem(gaps)))
        assert row.differing == np.count_nonzero(np.round(gaps, 9))
    assert rows[2].sd == pytest.approx(samples[2].std(ddof=1))


def test_a_leagues_gaps_are_measured_deal_by_deal():
    players = (toy.coin, toy.threshold)
    scenarios = tuple(toy.scenario(one, other) for one in players for other in players)
    study = Study(scenarios, seed=1, n=3000, pools=((0, 1), (2, 3)))
    tallies = play(study)
    lead = (tallies[2].results + tallies[3].results - tallies[0].results - tallies[1].results) / 6
    top, _ = standings(study, tallies)
    assert (top.entrant, top.clear) == (1, True)
    assert (top.lead.mean, top.lead.se) == pytest.approx((lead.mean(), stats.sem(lead)))


# Results so large that their squares overflow 64 bits within a few hundred trials.
WAGERS = cardsim.Game("wagers", toy.ToyRules, result=Measure("profit", "Profit"), checked=False)
PER_STAKE = WAGERS.measure("per_stake", scale=10**8)
WAGERS.measure("never", rows=["a"])


@WAGERS.play
def wager(rules, table):
    stake = table.roll(9)
    profit = stake * (table.roll(3) - 2)
    table.score(table.you, profit * 10**8)
    PER_STAKE.record(table, profit, weight=stake)


def test_huge_results_do_not_overflow_and_a_ratio_gets_a_ratios_error():
    scenario = replace(toy.scenario(toy.threshold, seat=0), game=WAGERS)
    (tally,) = play(Study((scenario,), seed=1, n=100_000))
    assert tally.sums[RESULT, VALUE_SQUARED] == tally.cross == sum(int(x) ** 2 for x in tally.results) > 2**64
    (row,) = simulated_rows([scenario], [tally])
    # Profit per unit staked: the variance of a profit is 2/3 × E[stake²], and the mean stake is 5.
    assert row.figures["per_stake"].se == pytest.approx((2 / 3 * 95 / 3 / 100_000) ** 0.5 / 5, rel=0.01)
    (never,) = row.breakdowns["never"]
    assert never.average is None
    assert never.how_often.high == pytest.approx(3.69 / 100_000, rel=0.01)


@pytest.mark.parametrize("length", [{"n": 20_000}, {"precision": 0.008}])
@pytest.mark.slow
def test_about_95_in_100_intervals_hold_the_exact_value(length):
    seeds, held = 300, np.zeros(2)
    for seed in range(seeds):
        results = cardsim.simulate("pontoon", stick="16,18", seed=seed, jobs=1, **length)
        first, second = results._records()
        held[0] += first["ci_low"] <= STICK_16 <= first["ci_high"]
        held[1] += abs(second["delta"] - (STICK_18 - STICK_16)) <= 1.96 * second["delta_se"]
    assert np.abs(held / seeds - 0.95).max() < 3.5 * (0.95 * 0.05 / seeds) ** 0.5
