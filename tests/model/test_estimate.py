import pytest
from scipy import stats

from cardsim.model.estimate import Estimate, critical_value, unseen_bound


@pytest.mark.parametrize("trials", [2, 10, 30, 100, 10**6])
@pytest.mark.parametrize("comparisons", [1, 10])
def test_critical_values_are_students(trials, comparisons):
    expected = stats.t.ppf(1 - 0.025 / comparisons, trials - 1)
    assert critical_value(trials, comparisons) == pytest.approx(expected, rel=1e-3)


def test_the_unseen_bound_leaves_half_of_one_chance_in_twenty_as_every_end_of_an_interval_does():
    assert stats.binom.pmf(0, 500, unseen_bound(500)) == pytest.approx(0.025)


@pytest.mark.parametrize(
    ("estimate", "style", "text"),
    [
        (Estimate(0.165432, 0.00115, 0.00225), {"percent": True}, "16.5% ± 0.2%"),
        (Estimate(0.165432, 0.00007, 0.00014), {"percent": True}, "16.543% ± 0.014%"),
        (Estimate(-0.0001, 0.01, 0.02), {"signed": True}, "+0.00 ± 0.02"),
        (Estimate(1234.5, 15, 30), {}, "1,234 ± 30"),
        (Estimate(2.0), {"signed": True}, "+2"),
        (Estimate(-0.16557579), {}, "-0.165576"),
        (Estimate(0.0, bound=3e-6), {"percent": True}, "under 0.0003%"),
        (Estimate(1.0, bound=0.003), {"percent": True}, "over 99.7%"),
    ],
)
def test_estimates_are_rounded_to_what_their_intervals_support(estimate, style, text):
    assert estimate.text(**style) == text


def chance(events, trials):
    share = events / trials
    return Estimate.from_trials(share, (share * (1 - share) / (trials - 1)) ** 0.5, trials).as_chance(trials)


@pytest.mark.parametrize("expected", [0.1, 0.5, 1, 2, 3, 3.5, 5, 8, 12, 20, 30, 50, 997])
def test_intervals_of_rare_chances_hold_the_truth_and_stay_between_0_and_1(expected):
    """The coverage is added up exactly, over every count that 1,000 trials can give."""
    found = [chance(events, 1000) for events in range(1001)]
    held = [events for events, each in enumerate(found) if each.low <= expected / 1000 <= each.high]
    assert stats.binom.pmf(held, 1000, expected / 1000).sum() > (0.95 if expected < 20 else 0.93)
    assert all(0 <= each.low <= each.mean <= each.high <= 1 for each in found)


def test_a_rare_chance_is_written_with_both_ends():
    assert chance(3, 10_000).text(percent=True) == "0.03% (0.01% to 0.10%)"
    assert chance(3, 10_000).times(-1).low == -chance(3, 10_000).high
