"""The calculation against outside figures, and against the simulator."""

import random

import pytest
from scipy.stats import norm

import cardsim

# By Eric Farmer's calculator (possibly-wrong/blackjack), or by MGP's (Neurobaby/MGPs-BJ-CA). In per cent.
EDGES = {
    "decks=6": 0.40286,
    "surrender=late": 0.33026,
    "resplit-aces=yes": 0.33400,
    "double=9-11": 0.49896,
    "h17=yes,surrender=late": 0.52719,
    "h17=yes,blackjack-pays=6:5": 1.97508,
    "decks=1,h17=yes,das=no,double=10-11": 0.42810,
    "hole-card=none": 0.51406,
    "surrender=early": -0.22414,
    "hit-split-aces=yes": 0.22236,
    "charlie=5": -1.11414,
}
AFTER_A_SPLIT = 0.0001  # the calculators differ by about this in how a split hand is played, with six decks


def edge(game="blackjack", strategy=None, **options):
    return 100 * cardsim.simulate(game, strategy, exact=True, **options).table["house_edge"][0]


@pytest.mark.parametrize(("keys", "published"), EDGES.items())
def test_published_edges(keys, published):
    assert edge(set=keys) == pytest.approx(published, abs=AFTER_A_SPLIT)


def test_basic_strategy_and_spanish_21_by_mgps_calculator():
    assert edge(strategy="basic") == pytest.approx(0.40592, abs=AFTER_A_SPLIT)
    assert edge("spanish-21") == pytest.approx(0.365, abs=0.001)


def test_australian_pontoon_is_near_its_published_edges():
    """Those are from charts, at 0.34% and 0.38%. MGP's calculator gives 0.419% for the second."""
    assert edge("australian-pontoon") == pytest.approx(0.34, abs=0.05)
    assert edge("australian-pontoon", rules="BB+1 SP2") == pytest.approx(0.419, abs=0.05)
    assert edge("australian-pontoon") == edge(
        "spanish-21", rules="8D H17 OBBO SP3 NHSA", set="doubled-ace=one,super-bonus=100"
    )
    assert edge(rules="6D BB+1") == edge(set={"hole-card": "bb+1"}) < edge(rules="OBBO") < edge(rules="ENHC")


def test_pontoons_blackjack_is_the_same_game():
    assert edge(removed="5 5 10") == pytest.approx(
        edge("pontoon", rules="blackjack", removed="5,5,10"), abs=1e-10
    )


def test_insurance_costs_what_counting_the_tens_says():
    on_insurance = 1 - 3 * 96 / 311
    assert 100 * on_insurance == pytest.approx(7.3955, abs=5e-5)
    assert edge(strategy="insure") - edge() == pytest.approx(100 * on_insurance / 13 / 2)


def test_best_play_insures_a_shoe_that_is_rich_in_tens():
    rich = {"set": {"decks": 1}, "removed": "2 2 3 3 4 4 5 5 6 6"}
    assert edge(**rich) == pytest.approx(edge(strategy="insure", **rich))
    assert edge(**rich) == pytest.approx(100 * cardsim.solve("blackjack", **rich).table["house_edge"][0])
    assert edge(**rich) < edge(set={"decks": 1, "insurance": False}, removed=rich["removed"])


CHOICES = {
    "decks": (1, 2, 6, 8),
    "removed": ("none", "none", "5 5 10", "A A 7 7 7 7 K"),
    "blackjack-pays": (1, "6:5", "3:2"),
    "double": ("any", "any", "9-11", "10-11", "none"),
    "max-hands": (1, 2, 3, 4),
    "surrender": ("none", "late", "early", "early-ten"),
    "hole-card": ("peek", "none", "original-bets"),
    "charlie": ("none", "none", 5, 6, 7),
    **dict.fromkeys(("h17", "das", "resplit-aces", "hit-split-aces", "insurance"), (False, True)),
}
SPANISH = {"super-bonus": (0, 20), **dict.fromkeys(("rescue", "redouble", "bonuses"), (False, True))}
TABLES = 8


@pytest.mark.parametrize("number", range(TABLES))
@pytest.mark.slow
def test_the_simulator_agrees_with_the_calculation_at_a_random_table(number, tmp_path):
    game, choices = ("spanish-21", CHOICES | SPANISH) if number % 2 else ("blackjack", CHOICES)
    chance = random.Random(number)
    keys = {key: chance.choice(values) for key, values in choices.items()}
    solved = cardsim.solve(game, set=keys)
    solved.save(tmp_path / "basic.csv")
    ask = {"strategy": ["optimal", "basic", str(tmp_path / "basic.csv") + "+basic@insure"], "set": keys}
    seen, exact = (
        cardsim.simulate(game, **ask, **how).table for how in ({"n": 1e6, "seed": 1}, {"exact": True})
    )
    figures = {"mean": "se", "edge_per_wager": "edge_per_wager_se", "win": "win_se", "push": "push_se"}
    reach = norm.isf(0.001 / (2 * 2 * len(figures) * TABLES))
    for figure, error in figures.items():
        # Where best play insures, only its averages are calculated.
        assert ((seen[figure] - exact[figure]).abs() / seen[error]).dropna().max() < reach, figure
    assert exact["mean"].tolist() == pytest.approx(solved.table["mean"][[0, 1, 1]].tolist(), abs=1e-12)
    assert exact["mean"][0] > exact["mean"][1] - 1e-9


@pytest.mark.parametrize("preset", ["british", "blackjack"])
def test_pontoon_with_cards_removed(preset):
    ask = {
        "rules": preset,
        "set": {"decks": 1, "split": "rank"},
        "removed": "A 2 2 2 2 K K K Q",
        "bank": "rule",
    }
    seen, exact = (
        cardsim.simulate("pontoon", **ask, **how).table.iloc[0]
        for how in ({"n": 2e6, "seed": 1}, {"exact": True})
    )
    assert abs(seen["mean"] - exact["mean"]) < norm.isf(0.001 / 4) * seen["se"]
