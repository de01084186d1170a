"""The counter's command and strategy: against outside figures, and against one another."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import read_scenarios
from cardsim.engine.playing.match import Match
from cardsim.games import blackjack, pontoon
from cardsim.games.blackjack import GAME, Bet
from cardsim.games.twenty_one.counting.effects import correlation
from cardsim.games.twenty_one.counting.files import read_indices
from cardsim.games.twenty_one.counting.systems import SYSTEMS, counter_for
from cardsim.games.twenty_one.fast.tabulated import Planned
from cardsim.games.twenty_one.round.bags import bag_of
from cardsim.games.twenty_one.round.counts import count_of
from command import succeeds

pytestmark = pytest.mark.slow

SHOE = {"penetration": "75%"}
SAMPLE = Path(__file__).parents[2] / "samples/indices-version-1.csv"
REACH = 3.7  # standard errors: one chance in 500 over the ten comparisons here


@pytest.fixture(scope="module")
def found():
    return cardsim.count("blackjack", ["hi-lo", "best"], set=SHOE, n=2e7, seed=1, bankroll=1000)


@pytest.fixture(scope="module")
def data(found):
    return json.loads(found.text("json"))


def test_the_effects_of_removal_are_those_of_farmers_calculator(data):
    published = [-0.0945, 0.0636, 0.0734, 0.0991, 0.1263, 0.0728, 0.0446, -0.0057, -0.0338, -0.0831]
    assert [100 * each for each in data["effects_of_removal"]] == pytest.approx(published, abs=0.0001)


def test_betting_correlations_with_griffins_effects_are_the_published_ones():
    griffin = np.array([-0.61, 0.38, 0.44, 0.55, 0.69, 0.46, 0.28, 0.00, -0.18, -0.51])
    ours = [correlation(GAME.preset(), SYSTEMS[name], griffin) for name in ("hi-lo", "ko", "halves")]
    assert np.round(ours, 2).tolist() == [0.97, 0.98, 0.99]


def test_the_indices_are_within_one_of_the_illustrious_18(data):
    ours = {(each["hand"], each["dealer"], each["move"]): each["index"] for each in data["indices"]}
    published = {
        ("insurance", "A", "insure"): 3,
        ("hard 16", "10", "stand"): 0,
        ("hard 15", "10", "stand"): 4,
        ("hard 12", "3", "stand"): 2,
        ("hard 11", "A", "double"): 1,
        ("pair 10", "5", "split"): 5,
    }
    assert [ours[play] for play in published] == pytest.approx(list(published.values()), abs=1)
    assert {each["hand"] for each in data["indices"][:2]} == {"insurance", "hard 16"}


def test_the_best_tags_balance_and_follow_the_effects_better_than_any_named(data):
    best, effects = data["tags"]["best"], np.array(data["effects_of_removal"])
    assert sum(best) + 3 * best[9] == 0
    named = (
        correlation(GAME.preset(), SYSTEMS[name], effects) for name in ("hi-lo", "hi-opt-2", "omega-2", "zen")
    )
    assert correlation(GAME.preset(), best, effects) > max(named)


def test_the_figures_follow_their_definitions(found):
    row = found.table.iloc[0]
    assert row["score"] == pytest.approx(1e6 * row["mean"] ** 2 / row["sd"] ** 2)
    assert row["n0"] == pytest.approx(row["sd"] ** 2 / row["mean"] ** 2)
    assert row["risk_of_ruin"] == pytest.approx(math.exp(-2 * row["mean"] * 1000 / row["sd"] ** 2))
    assert row["score_ci_low"] < row["score"] < row["score_ci_high"] < found.table["score"][1]


def test_a_ramp_that_is_priced_agrees_with_the_same_ramp_played(found):
    for row in found.table.iloc[0], found.price(ramp="1/3/5/8", leave=-2).table.iloc[0]:
        played = cardsim.simulate("blackjack", row["strategy"], set=SHOE, n=2e7, seed=2).table.iloc[0]
        assert abs(played["mean"] - row["mean"]) < REACH * math.hypot(played["se"], row["se"])
        assert played["sd"] == pytest.approx(row["sd"], rel=0.02)
        assert played["se"] * played["n"] ** 0.5 == pytest.approx(
            row["se"] * row["n"] ** 0.5, rel=REACH / 384**0.5
        )


def test_the_indices_earn_about_what_is_calculated(found, data):
    ramp = found.table["strategy"][0].partition("indices=best,")[2]
    table = cardsim.simulate(
        "blackjack", [f"count:{ramp}", f"count:indices=best,{ramp}"], set=SHOE | {"sitting": 1}, n=1e8, seed=3
    ).table
    calculated = sum(each["earns"] for each in data["indices"])
    assert abs(table["delta"][1] - calculated) < REACH * table["delta_se"][1] < calculated


def test_a_cut_card_costs_what_others_found():
    """By hhoppe/blackjack the edge is 0.427% ± 0.002%. A C program finds 45.5% of rounds at a count of 0."""
    results = cardsim.simulate("blackjack", "basic", set={"penetration": 234}, n=1e8, seed=1)
    row, level = (
        results.table.iloc[0],
        results.breakdowns.query("breakdown == 'by_true_count' and row == '0'").iloc[0],
    )
    assert abs(row["house_edge"] - 0.00427) < REACH * math.hypot(row["house_edge_se"], 0.00001)
    assert abs(level["how_often"] - 0.455) < 0.0005 + REACH * level["how_often_se"]


def by_the_count(view: Bet) -> int:
    return max(min(2 * view.true_count, 9), 0)


@pytest.mark.parametrize(
    ("game", "strategy", "keys"),
    [
        (blackjack.GAME, f"count:indices={SAMPLE},leave=-2", {**SHOE, "surrender": "late", "h17": True}),
        (blackjack.GAME, "count:system=ko", {**SHOE, "decks": 8, "sitting": 1}),
        (blackjack.GAME, "count:system=halves,rounding=nearest", {**SHOE, "removed": "A 5", "charlie": 5}),
        (blackjack.GAME, by_the_count, {**SHOE, "surrender": "early"}),
        (pontoon.GAME, "count:leave=-1", {"shuffle": "50%", "decks": 4, "max-stake": 8}),
        (pontoon.GAME, "optimal", {"shuffle": "50%", "decks": 4, "max-stake": 3, "banker-checks": False}),
    ],
)
def test_whole_shoes_from_tables_give_the_plain_rounds_tally(game, strategy, keys):
    (scenario,) = read_scenarios(game, Options.read(game, {"strategy": strategy, "set": keys}))
    planned, trials = Planned(scenario), np.arange(300)
    assert planned.shoes
    assert planned.play(1, trials).plain() == Match(scenario).play(1, trials).plain()


@pytest.mark.parametrize(
    ("system", "rounding", "count"),
    [("hi-lo", "floor", -1), ("hi-lo", "truncate", 0), ("hi-lo", "nearest", -1), ("ko", "floor", -24)],
)
def test_a_count_is_rounded_as_asked_and_ko_starts_where_it_should(system, rounding, count):
    """Four ten-cards from six decks make a true count of -0.68."""
    assert count_of(counter_for(GAME.preset(), SYSTEMS[system], rounding), 4 * bag_of(10)) == count


def plays(tmp_path, text):
    (tmp_path / "mine.csv").write_text(text)
    return read_indices(GAME.preset(), tmp_path / "mine.csv")


@pytest.mark.parametrize(
    "text",
    [
        "Hand,Upcard,Count,Move\nInsurance,,+3,insure\n16,T,0,S\n13,2,-1,hit\nTT,6,4+,P\n17,A,<1,R\n",
        "play;index;action\nins.;3;insurance\n16 vs 10;>=0;stand\n13 v 2;-2 or less;H\n10,10 v"
        " 6;>3;split\n17 v A;<=0;surrender\n",
    ],
)
def test_indices_are_read_as_people_type_them(tmp_path, text):
    assert plays(tmp_path, text) == read_indices(GAME.preset(), SAMPLE)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("16,10,soon,stand", "line 2: 'soon' is not an index"),
        ("16,10,0,fold", "'fold' is not a move"),
        ("16,Z,0,stand", "'Z' is not a card of the dealer's"),
        ("16,10,0,split", "not a pair"),
        ("10,10,6,4,split", "more cells than the header"),
        ("16,10,0,stand\n16,10,1,stand", "a second index"),
        ("", "holds no indices"),
    ],
)
def test_a_faulty_index_is_refused(tmp_path, line, cause):
    with pytest.raises(CardsimError, match=cause):
        plays(tmp_path, f"hand,dealer,index,move\n{line}\n")


def test_a_side_that_is_not_known_is_refused(tmp_path):
    with pytest.raises(CardsimError, match="'up-ish' is not a side"):
        plays(tmp_path, "hand,dealer,index,move,when\n16,10,0,stand,up-ish\n")


def test_saved_indices_play_as_the_best_do(found, tmp_path):
    found.save(tmp_path / "best.csv")
    table = cardsim.simulate(
        "blackjack",
        ["count:indices=best", f"count:indices={tmp_path / 'best.csv'}", "count"],
        set=SHOE,
        n=1e5,
    ).table
    assert table["mean"][0] == table["mean"][1] != table["mean"][2]


def test_an_edited_file_of_indices_refuses_its_checkpoint(tmp_path):
    ask = {
        "strategy": f"count:indices={tmp_path / 'mine.csv'}",
        "set": SHOE,
        "checkpoint": tmp_path / "run.json",
    }
    (tmp_path / "mine.csv").write_text(SAMPLE.read_text())
    cardsim.simulate("blackjack", n=1e4, **ask)
    (tmp_path / "mine.csv").write_text(SAMPLE.read_text().replace("stand,0", "stand,2"))
    with pytest.raises(CardsimError, match="the data that it is made from"):
        cardsim.simulate("blackjack", n=2e4, **ask)


def test_a_martingale_doubles_until_it_wins_and_changes_no_edge():
    told = succeeds("blackjack --strategy martingale --set sitting=40 --show 1 -n 40 --seed 1")
    bets = [int(line.split()[4]) for line in told.splitlines() if " bets " in line]
    lost = [
        sum(
            float(each.split()[-1][:-1]) * (-1 if "loses" in each else 1)
            for each in part.splitlines()
            if " wins " in each or " loses " in each
        )
        for part in told.split("Round ")[1:40]
    ]
    assert bets[1:40] == [
        1 if won > 0 else min(2 * bet, 100) if won < 0 else bet for bet, won in zip(bets, lost, strict=False)
    ]
    row = cardsim.simulate("blackjack", "martingale", set={"sitting": 100}, n=2e6, seed=1).table.iloc[0]
    assert abs(row["house_edge"] - 0.0040286) < REACH * row["house_edge_se"]


def test_a_bettor_who_remembers_is_warned_where_rounds_stand_alone():
    def chaser(view: Bet):
        return 2 if view.last < 0 else 1

    assert "always 0" in cardsim.simulate("blackjack", chaser, n=100).table["warning"][0]


def test_the_best_tags_for_pontoon_are_the_best_of_all_that_balance():
    counted = cardsim.count(
        "pontoon", "best-1", rules="casino", set={"decks": 2}, indices="none", n=4e6, seed=1
    )
    effects = json.loads(counted.text("json"))["effects_of_removal"]
    tags = np.array(list(itertools.product((-1, 0, 1), repeat=10)))[:, [*range(10), 9, 9, 9]]
    tags = tags[(tags.sum(axis=1) == 0) & tags.any(axis=1)]
    best = max(np.corrcoef(each, effects + 3 * effects[9:])[0, 1] for each in tags)
    assert counted.table["betting_correlation"][0] == pytest.approx(best)
    assert counted.table["ci_low"][0] > 0


@pytest.mark.parametrize(
    ("command", "options", "cause"),
    [
        (cardsim.count, {"set": {"decks": "infinite"}}, "nothing to count"),
        (cardsim.count, {"system": "hilow"}, "hi-lo"),
        (cardsim.count, {"system": "1/2/3"}, "ten numbers"),
        (cardsim.count, {"spread": 0}, "--spread cannot be"),
        (cardsim.count, {"ramp": "1/x"}, "ramp cannot be"),
        (cardsim.count, {"indices": "nowhere.csv"}, "indices cannot be"),
        (cardsim.count, {"exact": True}, "no use for --exact"),
        (cardsim.simulate, {"strategy": "count"}, "nothing to count"),
        (cardsim.simulate, {"strategy": "count:ramp=1/200", "set": SHOE}, "max-bet=200"),
        (cardsim.simulate, {"strategy": "paroli"}, "sitting=100"),
    ],
)
def test_bad_input_is_refused(command, options, cause):
    with pytest.raises(CardsimError, match=cause):
        command("blackjack", **options)
