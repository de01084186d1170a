"""A result depends on the scenario, the seed and the trial, and on nothing else."""

from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import reduce
from itertools import pairwise
from multiprocessing import get_context
from operator import add

import numpy as np
import pytest

from cardsim.engine.playing.match import Match
from cardsim.engine.playing.runner import Runner
from conformance.replay import SEED
from conformance.subject import playing, results_in_order, tally_of


@pytest.mark.slow
def test_compiled_and_interpreted_play_agree(subject):
    scenarios = [scenario for scenario, _ in subject.each_strategy()]
    scenarios += [subject.scenario(rules, against="random", seat=0) for rules in subject.main_variants()]
    for scenario in scenarios:
        with playing(scenario):
            match = Match(scenario)
            trials = np.arange(max(subject.case.deals // len(match.heroes), 1), dtype=np.int64)
            assert match.play(SEED, trials) == match.play(SEED, trials, compiled=False)


@pytest.mark.slow
def test_chunks_and_threads_do_not_change_a_tally(subject):
    scenarios = [*subject.each_strategy()]
    scenarios += [
        (subject.scenario(rules, "random"), subject.case.trials) for rules in subject.main_variants()
    ]
    for scenario, trials in scenarios:
        whole, play = tally_of(scenario, trials), Runner([scenario]).play
        cuts = sorted({0, 1, trials // 7, trials // 2, trials - 1, trials})
        with playing(scenario), ThreadPoolExecutor(3) as pool:
            chunks = [pool.submit(play, SEED, start, stop) for start, stop in reversed([*pairwise(cuts)])]
            assert reduce(add, (chunk.result()[0] for chunk in chunks)) == whole


@pytest.mark.slow
def test_rules_played_earlier_leave_no_trace(subject):
    """A new process plays the same rules in the opposite order, so no cache can hide a stale value."""
    here = results_in_order(subject.game.name, backwards=False)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        there = fresh.submit(results_in_order, subject.game.name, backwards=True).result()
    assert [ours[0] for ours, theirs in zip(here, there, strict=True) if ours != theirs] == []


def test_a_scenario_gives_in_company_what_it_gives_alone(subject):
    for _, before, after, trials in subject.each_rule_change():
        if subject.game.sittings.length(before.rules) == subject.game.sittings.length(after.rules):
            trials = min(trials, 50)
            with playing(after):
                together = Runner([before, after]).play(SEED, 0, trials)[1]
                assert together.sums.tolist() == tally_of(after, trials).sums.tolist()
