"""Judging the decks left, the well-known plays, and money."""

import json
import math

import numpy as np
import pytest

import cardsim
from cardsim.games.blackjack import GAME, HI_LO
from cardsim.games.twenty_one.count_report import money
from cardsim.games.twenty_one.counting.systems import counter_for
from cardsim.games.twenty_one.counting.tables import index_plays
from cardsim.games.twenty_one.counting.well_known import calculated_plays
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.counts import count_of
from command import cardsim as run

TABLE = GAME.preset().changed({"penetration": "75%", "surrender": "late"})
REACH = 3.5  # standard errors


@pytest.mark.parametrize(
    ("neutral", "exact", "half", "whole"),
    # After 24 low cards, and then none, 40 or 64 of the 7s, 8s and 9s: 5.54, 4.77 and 4.31 decks are left.
    [(0, 4, 4, 4), (40, 5, 4, 4), (64, 5, 5, 6)],
)
def test_the_count_is_divided_by_the_decks_as_they_are_judged(neutral, exact, half, whole):
    seen = 24 * bag_of(5) + sum(bag_of(7 + card % 3) for card in range(neutral))
    found = [count_of(counter_for(TABLE, HI_LO, "floor", each), seen) for each in ("exact", "half", "whole")]
    assert found == [exact, half, whole]


def test_the_last_few_cards_are_judged_as_the_least_step():
    one_deck = TABLE.changed({"decks": 1})
    seen = sum(4 * bag_of(value) for value in range(1, 10)) + 12 * bag_of(10)
    assert [count_of(counter_for(one_deck, HI_LO, "floor", each), seen) for each in ("half", "whole")] == [
        8,
        4,
    ]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("The Illustrious 18", "illustrious-18"),
        ("I18", "illustrious-18"),
        ("i18 & Fab Four", "illustrious-18-fab-4"),
        ("Top 10", "top-10"),
        ("BEST", "best"),
        ("fab4.csv", None),
    ],
)
def test_a_set_is_known_by_its_usual_names(typed, name):
    assert calculated_plays(typed) == name


@pytest.mark.slow
def test_a_set_has_its_own_hands_with_the_systems_own_indices():
    def plays(name, system="hi-lo"):
        return {(e.row, e.banker, e.move): e.at for e in index_plays(TABLE, system, "floor", name)}

    sizes = {"illustrious-18": 18, "fab-4": 4, "illustrious-18-fab-4": 22, "sweet-16": 16, "catch-22": 22}
    assert {name: len(plays(name)) for name in sizes} == sizes
    assert list(plays("top-5").items()) == list(plays("best").items())[:5]
    hi_lo, zen = (plays("illustrious-18", system) for system in ("hi-lo", "zen"))
    assert hi_lo.keys() == zen.keys() and max(zen.values()) > max(hi_lo.values()) + 2


@pytest.mark.parametrize(("mean", "bankroll", "rounds"), [(0.02, 30, 2000), (-0.02, 60, 2000), (0, 30, 500)])
def test_the_formulas_meet_a_walk_that_is_summed_exactly(mean, bankroll, rounds):
    """Steps of one unit never overshoot, so only their being few parts the two."""
    up, sd = (1 + mean) / 2, math.sqrt(1 - mean**2)
    chances = np.zeros(bankroll + rounds + 2)
    chances[bankroll] = 1
    for _ in range(rounds):
        lost, chances[0] = chances[0], 0
        chances = up * np.roll(chances, 1) + (1 - up) * np.roll(chances, -1)
        chances[0] += lost
    assert money.trip_ruin(mean, sd, bankroll, rounds) == pytest.approx(chances[0], abs=1 / rounds)
    gamblers_ruin = 1 / (1 + ((1 - up) / up) ** bankroll)
    assert money.doubles_first(mean, sd, bankroll) == pytest.approx(gamblers_ruin, abs=1e-3)


def test_a_huge_bankroll_overflows_nothing():
    assert (money.trip_ruin(-0.05, 1, 10**9, 2000), money.doubles_first(-0.05, 1, 10**9)) == (0, 0)
    assert money.trip_ruin(-0.05, 1, 10_000, 10**6) == pytest.approx(1)


@pytest.fixture(scope="module")
def found():
    options = {"estimate": "whole", "top": 3, "unit": "$25", "per_hour": 80, "hours": 50, "bankroll": 300}
    return cardsim.count("blackjack", rules="6D LS 75%", spread=8, n=2e7, seed=1, **options)


@pytest.mark.slow
def test_trips_that_are_played_out_bear_out_the_formulas(found):
    row, played = found.table.iloc[0], json.loads(found.text("json"))["money"]
    for name in "trip_ruin", "doubles_first":
        arms = (each[f"{n}_ci_high"] - each[n] for each, n in ((row, name), (played, f"played_{name}")))
        assert played[f"played_{name}"] == pytest.approx(row[name], abs=REACH * math.hypot(*arms) / 1.96)
    assert 0.05 < row["trip_ruin"] < row["risk_of_ruin"]


@pytest.mark.slow
def test_money_is_units_times_the_unit_and_a_unit_has_the_risk_that_it_is_listed_for(found):
    row, by_risk = found.table.iloc[0], json.loads(found.text("json"))["money"]["by_risk"]
    assert row["win_per_hour"] == pytest.approx(25 * 80 * row["mean"])
    for each in by_risk:
        units = round(300 * 25 / each["unit"])
        assert found.price(bankroll=units).table["risk_of_ruin"][0] == pytest.approx(each["risk"], rel=0.01)
    assert len(by_risk) == 5 and "a bankroll of $7,500" in str(found)
    assert found.price(unit=50, per_hour=80).table["win_per_hour"][0] == pytest.approx(
        2 * row["win_per_hour"]
    )


@pytest.mark.slow
def test_each_shortcut_is_priced_as_its_own_run_would_be(found):
    costs = json.loads(found.text("json"))["shortcuts"]
    kinds = [(each["estimate"], each["indices"]) for each in costs]
    assert kinds == [("exact", "best"), ("whole", "best"), ("exact", "top-3"), ("whole", "top-3")]
    assert costs[-1]["score"] == found.table["score"][0] and costs[-1]["cost_ci_low"] > 0
    assert costs[1]["cost"] == pytest.approx(costs[0]["score"] - costs[1]["score"])


@pytest.mark.slow
def test_the_strategy_that_is_offered_plays_as_it_was_priced(found):
    row = found.table.iloc[0]
    assert "estimate=whole" in row["strategy"] and "indices=top-3" in row["strategy"]
    views = cardsim.decisions("blackjack", row["strategy"], rules="6D LS 75%", n=500, seed=1)
    exact = cardsim.decisions(
        "blackjack", row["strategy"].replace("whole", "exact"), rules="6D LS 75%", n=500, seed=1
    )
    assert (views["true_count"][:200] != exact["true_count"][:200]).any()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("blackjack --top 0", "--top cannot be '0'"),
        ("blackjack --top 5 --indices none", "leave out --indices"),
        ("blackjack --indices top-99", "from 1 to 40"),
        ("blackjack --estimate quarter", "exact, half"),
        ("blackjack --unit 1,5", "--unit cannot be '1,5'"),
        ("blackjack --hours 0", "--hours cannot be '0'"),
        ("blackjack --per-hour nan", "--per-hour cannot be 'nan'"),
        ("pontoon --indices illustrious-18", "a set of blackjack's plays"),
    ],
)
def test_bad_options_are_refused(line, cause):
    ended = run(f"count {line}")
    assert ended.status == 2 and cause in ended.err


@pytest.mark.slow
def test_a_game_that_is_named_by_its_preset_is_counted_under_it():
    rules = cardsim.count("australian-pontoon", indices="none", n=1e4, seed=1).table["rules"][0]
    assert (rules["decks"], rules["hole-card"]) == (8, "obbo")


@pytest.mark.slow
def test_bets_that_no_table_takes_are_priced_and_not_played_out(found):
    assert str(found.price(ramp="1/2/5000")).count("out of reach") == 2
