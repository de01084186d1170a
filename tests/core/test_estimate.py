import pytest
from scipy import stats

from cardsim.core.estimate import Estimate, critical_value, unseen_bound


@pytest.mark.parametrize("trials", [2, 10, 30, 100, 10**6])
@pytest.mark.parametrize("comparisons", [1, 10])
def test_critical_values_are_students(trials, comparisons):
    expected = stats.t.ppf(1 - 0.025 / comparisons, trials - 1)
    assert critical_value(trials, comparisons) == pytest.approx(expected, rel=1e-3)


def test_the_unseen_bound_leaves_one_chance_in_twenty():
    assert stats.binom.pmf(0, 500, unseen_bound(500)) == pytest.approx(0.05)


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
