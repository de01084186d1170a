"""A long-run figure does not depend on `sitting`, on who banks first, or on a lucky lack of rare payouts."""

import csv

import pytest
from scipy.stats import binomtest

import cardsim
from cardsim.errors import CardsimError
from cardsim.games.pontoon import HI_LO, true_count
from cardsim.games.twenty_one.round.bags import bag_of
from command import as_json, succeeds
from games.pontoon.support import rows, scenario

pytestmark = pytest.mark.slow

ERRORS = 4
SHOE = {"shuffle": "75%", "max-stake": 12}
LONG_ODDS = {"strategy": "threshold", "set": {"trick-cards": 7, "trick-pays": 1000}, "jobs": 1}


def assert_agree(one, other):
    assert abs(one.mean - other.mean) < ERRORS * (one.se**2 + other.se**2) ** 0.5


@pytest.mark.parametrize("sitting", [1, 20, 100, 1000])
def test_the_share_of_rounds_at_a_count_of_0_is_that_of_whole_shoes(sitting):
    """A plain C program that deals 1e8 rounds of whole shoes finds 45.5%."""
    results = cardsim.simulate(
        "pontoon", "hi-lo", rules="blackjack", set={**SHOE, "sitting": sitting}, n=1e6, seed=1
    )
    zero = results.breakdowns.set_index("row").loc["0"]
    assert abs(zero["how_often"] - 0.455) < ERRORS * zero["how_often_se"] + 0.0005
    assert 1e6 <= results.table["n"][0] < 1.05e6


@pytest.mark.parametrize(
    ("keys", "figure"),
    [
        ({"shuffle": "after-pontoon", "players": 3}, "house_edge"),
        ({"preset": "british-table"}, "fair_price"),
        ({"preset": "shoot"}, "house_edge"),
        ({"preset": "shoot"}, "fair_price"),
        ({"kitty": 10, "players": 3}, "house_edge"),
    ],
)
def test_a_figure_is_the_same_from_short_sittings_as_from_long_ones(keys, figure):
    (short,) = rows(scenario("optimal", sitting=1, **keys), trials=60_000)
    (long,) = rows(scenario("optimal", sitting=1000, **keys), trials=1500)
    assert_agree(short.figures[figure], long.figures[figure])


@pytest.mark.parametrize("seat", [0, 2])
def test_banking_first_gains_nothing_in_the_long_run(seat):
    (row,) = rows(scenario(players=2, bank_passes=True, sitting=3, seat=seat), trials=20_000)
    assert abs(row.result.mean) < ERRORS * row.result.se


def test_intervals_from_sittings_of_unequal_length_hold_the_truth_95_times_in_100():
    """With an infinite shoe nothing carries over but the bank, so each seat's share of it is a third."""
    played = [
        scenario(
            player, against="threshold", decks="infinite", players=2, bank_passes=True, sitting=2, seat=0
        )
        for player in ("threshold", "threshold:stick=21")
    ]
    long_run = rows(*played, trials=300_000)[1].delta.mean
    found = [rows(*played, trials=400, seed=seed) for seed in range(2, 302)]
    banking = [
        next(cell.how_often for cell in first.breakdowns["by_hand"] if cell.label == "As banker")
        for first, _ in found
    ]
    for estimates, truth in (banking, 1 / 3), ([row.delta for _, row in found], long_run):
        assert binomtest(sum(each.low <= truth <= each.high for each in estimates), 300, 0.95).pvalue > 0.001


def test_a_league_of_sittings_has_the_gaps_of_a_comparison():
    options = {
        "strategy": ["book", "mimic"],
        "set": {"shuffle": "after-pontoon", "sitting": 5},
        "n": 5000,
        "seed": 1,
    }
    ranking, table = (
        cardsim.league("pontoon", **options).ranking,
        cardsim.simulate("pontoon", **options).table,
    )
    assert (ranking["lead"][0], ranking["lead_se"][0]) == pytest.approx(
        (-table["delta"][1], table["delta_se"][1])
    )
    assert list(ranking["se"]) == pytest.approx(list(table["se"]))


def test_the_file_of_trials_says_how_long_each_sitting_was(tmp_path):
    (row,) = as_json(f"pontoon --set shuffle=75% --stick 16 -n 5000 --seed 1 --trials {tmp_path}/t.csv")[
        "results"
    ]
    trials = list(csv.DictReader((tmp_path / "t.csv").read_text().splitlines()))
    assert sum(int(each["rounds"]) for each in trials) == row["n"]
    assert sum(float(each["profit"]) * int(each["rounds"]) for each in trials) == pytest.approx(
        row["mean"] * row["n"]
    )


def test_a_kitty_that_never_empties_is_said_to_have_no_long_run():
    losing, winning = rows(
        *(scenario(f"optimal+{shots}", kitty=10) for shots in ("odds:above=0,kitties=1", "odds")), trials=40
    )
    assert "not for the long run" in losing.warnings[0]
    assert not winning.warnings


def test_a_blackjack_bet_comes_before_the_cards():
    line = "pontoon --rules blackjack --set max-stake=12"
    (exact,) = as_json(f"{line} --exact")["results"]
    assert exact["house_edge"] == pytest.approx(0.0040286, abs=5e-7)  # by Eric Farmer's calculator
    assert (
        as_json(f"{line} -n 1e4 --seed 1")["results"][0]["mean"]
        == as_json("pontoon --rules blackjack -n 1e4 --seed 1")["results"][0]["mean"]
    )
    assert "max-stake=5 helps" not in succeeds("report pontoon --rules blackjack -n 1000")
    assert as_json(f"{line} --set stake-first=no --exact")["results"][0]["house_edge"] < 0


def test_a_precision_waits_for_rare_large_payouts():
    truth = cardsim.simulate("pontoon", exact=True, **LONG_ODDS).table["mean"][0]
    found = [
        cardsim.simulate("pontoon", precision="1%", seed=seed, **LONG_ODDS).outcome.rows[0]
        for seed in range(200)
    ]
    assert (
        binomtest(sum(row.result.low <= truth <= row.result.high for row in found), 200, 0.95).pvalue > 0.001
    )
    assert not any(row.warnings for row in found)


def test_a_run_that_is_too_short_for_its_payouts_says_so():
    assert "too short for its rare large payouts" in str(
        cardsim.simulate("pontoon", n=64_000, seed=244, **LONG_ODDS)
    )
    assert cardsim.simulate("pontoon", bank="rule", n=500, seed=244).table["warning"][0] is None


def test_unbalanced_tags_count_an_average_shoe_as_0():
    a_pack = sum(bag_of(value) * (16 if value == 10 else 4) for value in range(1, 11))
    knock_out = (-1, 1, 1, 1, 1, 1, 1, 0, 0, -1)
    assert true_count(3 * a_pack, 6, knock_out) == true_count(3 * a_pack, 6, HI_LO) == 0
    assert true_count(bag_of(5), 1, HI_LO) == 52 / 51


@pytest.mark.parametrize(
    ("tags", "remedy"),
    [
        ("1/1/1/1/1/0/0/0/-1/-1", "write tags=-1/1/1/1/1/1/0/0/0/-1 instead"),
        ("1/1/2/2/1/1/0/0/-2/0", "write tags=0/1/1/2/2/1/1/0/0/-2 instead"),
        ("0.5/1/1/1.5/1/0.5/0/-0.5/-1/-1", "write tags=-1/0.5/1/1/1.5/1/0.5/0/-0.5/-1 instead"),
        ("1/1/1/1/1/1/0/0/-1/-1", "write tags=-1/1/1/1/1/1/1/0/0/-1 instead"),
        ("-1/-1/0/0/0/0/0/1/1/-3", "write tags=-3/-1/-1/0/0/0/0/0/1/1 instead"),
    ],
)
def test_tags_typed_from_two_are_refused(tags, remedy):
    with pytest.raises(CardsimError, match=f"(?i){remedy}"):
        rows(scenario(f"book+hi-lo:tags={tags}", shuffle="75%", max_stake=2), trials=2)


@pytest.mark.parametrize(
    ("tags", "warning"),
    [
        ("-1/1/1/1/1/1/1/0/0/-1", "unbalanced: a pack adds up to +4"),
        ("-3/-1/-1/0/0/0/0/0/1/1", None),
        ("0/1/1/2/2/2/1/0/-1/-2", None),
    ],
)
def test_unbalanced_tags_bring_a_warning(tags, warning):
    (row,) = rows(scenario(f"book+hi-lo:tags={tags}", shuffle="75%", max_stake=2), trials=2)
    assert warning in row.warnings[0] if warning else not row.warnings
