"""What the counter's report leads with, and what its figures are for."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.games.twenty_one.count_report import verdict
from cardsim.games.twenty_one.count_report.pricing import Ramp, paired, price
from cardsim.games.twenty_one.count_report.shoes import ByCount
from cardsim.games.twenty_one.count_report.study import Priced, System
from cardsim.games.twenty_one.round.counts import COUNTS, MOST
from cardsim.model.blocks import Chart, Listing
from command import succeeds
from pdfs import pages

ROUNDS = 10_000  # in each batch that is made up here


def made_up(name, edge, bet=1, noise=None):
    """A row whose batches all have this edge, give or take a standard deviation of 1 in each round."""
    noise = np.resize([1.0, -1.0], 100) if noise is None else noise
    results = np.zeros((3, len(noise), COUNTS))
    results[0, :, MOST] = results[2, :, MOST] = ROUNDS
    results[1, :, MOST] = edge * ROUNDS + noise * ROUNDS**0.5
    system, ramp = System("hi-lo", (), np.zeros(17), "none", [], ByCount(*results), 1), Ramp((bet,))
    return Priced(system, name, ramp, price(system.results, ramp, 100))


def said_of(*edges):
    first, second = map(made_up, ("1–12", "1–12, sitting out"), edges)
    return verdict.of_the_game([first, second._replace(system=first.system)])


def test_a_win_that_may_be_nothing_is_not_called_a_loss():
    assert said_of(0.0011, 0.01).endswith("makes +0.1 ± 0.2 units in 100 rounds, which is too close to call.")
    assert said_of(-0.01, 0.01).endswith("With bets of 1–12 it loses 1.0 ± 0.2 units in 100 rounds.")
    assert said_of(-0.01, 0.001).startswith("It is too close to call: hi-lo with bets of 1–12, sitting out")
    assert said_of(-0.01, -0.01).startswith("This game is not beaten")


def test_betting_more_wins_more_and_is_no_better():
    small, large = made_up("a", 0.01), made_up("a", 0.01, bet=3)
    assert paired(large.price.means, small.price.means).low > 0
    assert paired(large.price.scores, small.price.scores).mean == pytest.approx(0, abs=1e-9)


def test_a_lead_in_score_is_judged_on_the_same_shoes():
    noise = np.random.default_rng(1).normal(size=100)
    best = made_up("a", 0.011, noise=noise)
    best = best._replace(system=replace(best.system, name="zen"))
    assert verdict.of_the_systems([best, made_up("a", 0.01, noise=noise)]).endswith("a clear margin.")
    assert "too close to call" in verdict.of_the_systems([best, made_up("a", 0.01, noise=noise[::-1])])


@pytest.fixture(scope="module")
def found():
    return cardsim.count("blackjack", ["5:1/A:-1", "ko"], rules="6D 85%", indices="none", n=1e7, seed=1)


@pytest.mark.slow
def test_the_page_leads_with_the_best_system_and_data_keeps_the_order_given(found):
    rows, blocks = found.table, found.blocks()
    compared = next(each for each in blocks if isinstance(each, Listing))
    assert rows["system"].tolist()[1:3] == ["-1/0/0/0/1/0/0/0/0/0", "ko"]
    assert rows["score_delta"][2] == pytest.approx(rows["score"][2] - rows["score"][0])
    assert rows["score_delta_ci_low"][2] > 0
    assert [row[0] for row in compared.rows] == ["ko", "-1/0/0/0/1/0/0/0/0/0"]
    assert "beaten: ko with" in blocks[1].text
    assert "--strategy count:system=ko," in found.text()


@pytest.mark.slow
def test_the_card_says_where_a_running_count_starts(found):
    assert "Tags of ko: start the count at -20" in [
        each.title for each in found.blocks() if isinstance(each, Chart)
    ]
    assert json.loads(found.text("json"))["starting_count"]["ko"] == -20


@pytest.mark.slow
def test_the_ramp_that_was_recommended_can_be_priced_again(found, tmp_path):
    for _, row in found.table.query("system == 'ko'").iterrows():
        settings = dict(re.findall(r"(ramp|start|leave)=([^,]+)", row["strategy"]))
        again = found.price(**settings).table.iloc[-1]
        assert again[["strategy", "mean", "score"]].equals(row[["strategy", "mean", "score"]])
    assert int(settings["start"]) < 1

    asked = 'count blackjack --rules "6D 85%" --system ko --indices none -n 1e5 --seed 1 --format json'
    typed = json.loads(succeeds(f"{asked} --ramp 1-2-4 --start -3"))
    assert (typed["ramp"], typed["ramp_start"]) == ([1, 2, 4], -3)
    study = tmp_path / "study.toml"
    study.write_text(
        'game = "blackjack"\n[[question]]\ncommand = "count"\nn = 1e5\nindices = "none"\n'
        'ramp = "1/2/4"\nstart = -3\n'
    )
    assert "bets of 1/2/4 from a count of -3" in " ".join(succeeds(f"run {study}").split())


@pytest.mark.slow
def test_the_card_has_every_play_behind_the_score_and_what_to_do_otherwise(tmp_path):
    found = cardsim.count("blackjack", rules="6D H17 DAS LS 75%", n=1e5, seed=1)
    card = {each.title: each for each in found.blocks() if isinstance(each, Chart)}
    plays = card["Index plays"]
    assert len(plays.rows) == len(json.loads(found.text("json"))["indices"]) > 20
    lines = {(hand, move): rest for hand, (move, *rest) in zip(plays.rows, plays.cells, strict=True)}
    assert lines["hard 13 v 2", "stand"] == ["≥ -1", "hit"]  # the chart stands at every count
    assert lines["pair 8 v 10", "surrender"][1] == "split"
    assert lines["pair 10 v 6", "split"][1] == "stand"

    found.save(tmp_path / "card.pdf")
    first, *others = pages(tmp_path / "card.pdf")
    for words in "≥ is that count or more", "After v comes the dealer's card", "true count is the sum":
        assert words in first
    assert all(hand in first for hand in plays.rows)
    assert "SCORE" not in first and "SCORE" in others[0]


def test_a_start_needs_a_ramp():
    with pytest.raises(CardsimError, match="--start goes with a --ramp"):
        cardsim.count("blackjack", start=2)


@pytest.mark.slow
def test_two_spots_have_the_edge_of_one():
    """Where a blackjack pays 1 to 1 the house has about 2.7%, which no sample could take for twice that."""
    keys = {"penetration": "75%", "players": 2, "spots": 2, "blackjack-pays": 1}
    found = cardsim.count("blackjack", set=keys, indices="none", n=1e6, seed=1)
    counts = json.loads(found.text("json"))["by_count"]
    edge = sum(each["edge"] * each["how_often"] for each in counts)
    error = sum((each["edge_se"] * each["how_often"]) ** 2 for each in counts) ** 0.5
    exact = cardsim.simulate("blackjack", "basic", set={"blackjack-pays": 1}, exact=True).table["mean"][0]
    assert abs(edge - exact) < 4 * error < abs(exact) / 2
    level = next(each for each in counts if each["count"] == 0)
    assert re.search(rf"\n +0 +\S+ +{level['edge']:.2%} ±", found.text())
