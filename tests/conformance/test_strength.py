"""Thought pays, and each game's default is its strongest quick strategy."""

import numpy as np

from conformance.protocol import Way
from conformance.subject import results_of

CLEAR = 3  # standard errors


def lead(subject, text, over):
    """By how many standard errors a strategy does better than `over` would, at a table of `over`."""
    way = subject.case.ways.get(text.partition(":")[0], Way())
    rules, trials = way.rules or subject.case.arena, way.trials or subject.case.contest
    ours, theirs = (subject.scenario(rules, each, over) for each in (text, over))
    gains = np.subtract(results_of(ours, trials), results_of(theirs, trials))
    if not subject.game.higher_is_better(ours.rules):
        gains = -gains
    return gains.mean() / max(gains.std(ddof=1) / trials**0.5, 1e-12)


def test_thoughtful_strategies_clearly_beat_random_and_the_simplest(subject):
    assert subject.case.thoughtful
    leads = {
        f"{text} over {weaker}": lead(subject, text, weaker)
        for text in subject.case.thoughtful
        for weaker in ("random", subject.case.simplest)
    }
    assert {contest: errors for contest, errors in leads.items() if errors < CLEAR} == {}


def test_no_quick_strategy_clearly_beats_the_default(subject):
    case, default = subject.case, subject.game.default_strategy
    slow = {name for name, way in case.ways.items() if way.trials}
    slow |= {name for name, functions in subject.strategies.items() if any(each.slow for each in functions)}
    rivals = sorted(set(subject.strategies) - slow - set(case.may_beat_default))
    leads = {name: lead(subject, subject.way(name).text, default) for name in rivals}
    assert {name: errors for name, errors in leads.items() if errors > CLEAR} == {}
    assert min(leads.values()) < -CLEAR, "too few trials to tell any strategy from the default"
