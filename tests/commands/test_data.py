"""Tables of deals and decisions, `--by`, `--seats` and `--observed`, each against another way of counting."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binom

import cardsim
from cardsim.cards import SPADES, of_suit
from cardsim.engine.playing.match import Match
from cardsim.games.black_maria import Passing, Turn
from cardsim.model.blocks import Listing
from command import as_json, succeeds
from command import cardsim as command

HIGHER = str(Path(__file__).parents[2] / "examples/higher.py")
slow = pytest.mark.slow
TABLES = [
    ("black-maria", {}),
    ("pontoon", {"stick": 16}),
    (HIGHER, {}),
    pytest.param("pontoon", {"rules": "british-table", "stick": 16}, marks=slow),
    pytest.param("blackjack", {"set": {"penetration": "75%"}, "strategy": "count"}, marks=slow),
    *(
        pytest.param(game, {}, marks=slow)
        for game in ("spanish-21", "brag", "chase-the-face", "knock-out-whist", "pelmanism", "karnoeffel")
    ),
]


@pytest.mark.parametrize(("game", "options"), TABLES)
def test_the_tables_agree_with_the_summary(game, options):
    options = options | {"n": 400, "seed": 5}
    summary, deals = cardsim.simulate(game, **options).table.iloc[0], cardsim.deals(game, **options)
    assert deals["result"].mean() == pytest.approx(summary["mean"], abs=1e-12)
    for name in (each for each in deals if f"{each}_se" in summary):
        weights = deals.get(f"{name}_weight", deals[name].notna())
        assert (deals[name] * weights).sum() / weights.sum() == pytest.approx(summary[name], abs=1e-12), name
    keys = [name for name in ("trial", "seat", "round") if name in deals]
    joined = cardsim.decisions(game, **options).merge(deals[[*keys, "result"]], on=keys, validate="m:1")
    assert len(joined) > 100 and joined["result_x"].equals(joined["result_y"])
    assert isinstance(joined["move"].dtype, pd.CategoricalDtype)


def test_the_cards_are_those_that_show_tells():
    told = as_json("black-maria -n 1 --seed 2 --seat 2 --show 1")["shown"][0]["lines"]
    hand = cardsim.deals("black-maria", n=1, seed=2, seat=2)["hand"][0]
    passed = cardsim.decisions("black-maria", n=1, seed=2, seat=2).iloc[0]
    assert f"Seat 2 (you) is dealt {hand}." in told and passed["hand"] == hand
    assert f"Seat 2 (you) passes {passed['move']} to seat 1." in told


def test_files_hold_the_same_rows(tmp_path):
    succeeds(f"decisions black-maria -n 3000 --seed 1 -o {tmp_path}/a.csv -o {tmp_path}/a.parquet")
    held = cardsim.decisions("black-maria", n=3000, seed=1)
    for read in pd.read_csv(tmp_path / "a.csv"), pd.read_parquet(tmp_path / "a.parquet"):
        assert list(read) == list(held) and read["result"].sum() == held["result"].sum()
        assert read["move"].tolist() == held["move"].tolist()


def test_a_label_stays_text_in_csv(tmp_path):
    players = [cardsim.player("duck", name=name) for name in ("=1+1", "b")]
    cardsim.deals("black-maria", players, n=2, output=tmp_path / "a.csv")
    assert pd.read_csv(tmp_path / "a.csv")["label"][0] == "'=1+1"


def spades(passing: Passing):
    return len(of_suit(passing.hand, SPADES))


def test_by_is_a_group_by_of_the_deals():
    found = cardsim.simulate("black-maria", by=spades, n=3000, seed=4, seat=1)
    deals = cardsim.deals("black-maria", n=3000, seed=4, seat=1)
    groups = deals.groupby(deals["hand"].str.count("♠"))
    rows = found.breakdowns.query("breakdown == 'spades'")
    assert rows["row"].tolist() == [str(each) for each in groups.groups]
    np.testing.assert_allclose(rows["mean"], groups["result"].mean())
    np.testing.assert_allclose(rows["takes_queen"], groups["takes_queen"].mean())
    np.testing.assert_allclose(rows["how_often"], groups.size() / 3000)
    common = (groups.size() > 30).to_numpy()
    np.testing.assert_allclose(rows["se"][common], groups["result"].sem()[common], rtol=1e-9)
    assert found.table["mean"][0] == cardsim.simulate("black-maria", n=3000, seed=4, seat=1).table["mean"][0]


def test_by_has_a_row_for_rounds_without_the_decision():
    rows = cardsim.simulate("pontoon", stick=16, by="total", n=2000, seed=1).breakdowns
    rows = rows.query("breakdown == 'total'")
    assert rows["row"].iloc[-1] == "(never asked)" and rows["how_often"].sum() == pytest.approx(1)


def test_by_resumes_only_its_own_checkpoint(tmp_path):
    line = f"black-maria --seed 1 --checkpoint {tmp_path}/c.json"
    succeeds(f"{line} --by seat -n 300")
    resumed, whole = as_json(f"{line} --by seat -n 600"), as_json("black-maria --seed 1 --by seat -n 600")
    assert resumed["breakdowns"] == whole["breakdowns"]
    assert "--by" in command(f"{line} -n 900").err


def test_a_mixed_table_shares_out_every_point():
    table = cardsim.simulate("black-maria", "duck", seats=["lowest", "random"], n=500, seed=1).table
    assert table["strategy"].tolist() == ["duck", "lowest", "random"]
    assert table["mean"].sum() == pytest.approx(43)
    alike = cardsim.simulate("black-maria", "duck", seats=["lowest", "lowest"], n=500, seed=1).table
    assert (
        alike["mean"][0]
        == cardsim.simulate("black-maria", "duck", against="lowest", n=500, seed=1).table["mean"][0]
    )


@slow
def test_a_cluster_plays_by_and_seats(tmp_path):
    (tmp_path / "by.py").write_text("def short(turn):\n    return len(turn.legal) < 3\n")
    line = f"black-maria --seats duck --seats random --by {tmp_path}/by.py:short -n 2000 --seed 1"
    assert as_json(f"{line} --cluster local") == as_json(line)


def my_pass(passing: Passing, skip: int = 0):
    return sorted(passing.hand, reverse=True)[skip : skip + 3]


def my_play(turn: Turn):
    return min(turn.legal)


def test_players_are_joined_named_and_swept(caplog):
    def means(*given, **options):
        return cardsim.simulate("black-maria", *given, n=200, seed=1, **options).table

    swept = means(cardsim.player(my_pass, "lowest", name="mine", skip=[0, 1]))
    assert swept["strategy"].tolist() == ["mine:skip=0", "mine:skip=1"]
    assert swept["mean"][0] == means("high-cards+lowest")["mean"][0]
    assert swept["mean"][0] == means(pass_=my_pass, play=my_play)["mean"][0]
    assert len(means(my_pass, play="duck")) == 2 and "cardsim.player" in caplog.text


def test_observed_agrees_with_the_binomial():
    found = as_json(f"{HIGHER} --observed 0.8 --over 10 -n 1e5 --seed 1")["observed"]
    exact = 2 * binom.sf(5, 10, 1 / 3)  # an average of 0.8 is six wins in ten
    assert found["p_value"] == pytest.approx(exact, abs=4 * 2 * (exact / 2 / 40_000) ** 0.5)
    assert found["is_noise"] and found["trials_needed"] == 25


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("black-maria --by nothing", "Unknown field"),
        ("pontoon --by total --exact", "leave out --exact"),
        ("black-maria --by hand -n 1000", "over 200 different"),
        ("black-maria --seats duck", "2 other seats"),
        ("black-maria --observed 3", "go together"),
        ("chase-the-face --observed 31 --over 9", "share of games"),
        ("deals brag -o x.png", "kind of file"),
    ],
)
def test_refusals(line, said):
    status, _, err = command(line)
    assert status == 2 and said in err


def test_saved_results_come_back(tmp_path):
    results = cardsim.simulate("black-maria", ["duck", "lowest"], n=200, seed=1, by="seat")
    results.save(tmp_path / "r.json")
    loaded = cardsim.load(tmp_path / "r.json")
    assert loaded.text("json") == results.text("json") and loaded.text("csv") == results.text("csv")
    assert loaded.breakdowns["mean"].equals(results.breakdowns["mean"]) and "duck" in str(loaded)


@pytest.mark.parametrize(
    "options", [{}, {"by": "total"}, {"stick": "15,17"}, {"stick": "15,17", "by": "total"}]
)
def test_saved_results_have_the_tables_of_fresh_ones(tmp_path, options):
    results = cardsim.simulate("pontoon", **{"stick": 16, "n": 50_000, "seed": 1} | options)
    results.save(tmp_path / "r.json")
    fresh, loaded = (
        [
            (each.columns, [row[0] for row in each.rows])
            for each in shown.blocks(terminal=True)
            if isinstance(each, Listing)
        ]
        for shown in (results, cardsim.load(tmp_path / "r.json"))
    )
    after_the_verdicts = slice(1 if "stick" in options else 0, None)
    assert loaded[after_the_verdicts] == fresh[after_the_verdicts] != []


@pytest.mark.parametrize("junk", [None, "x", [1], {"a": 1}, -1, 0, 1e300, float("nan")], ids=repr)
def test_saved_results_with_any_field_spoilt_are_shown_or_refused(tmp_path, junk):
    path = tmp_path / "r.json"
    cardsim.simulate("pontoon", stick=16, n=2000, seed=1).save(path)
    data = json.loads(path.read_text())
    for record in data, data["results"][0], data["breakdowns"][0]:
        for name, value in list(record.items()):
            record[name] = junk
            path.write_text(json.dumps(data))
            try:
                assert "Saved by cardsim" in cardsim.load(path).text("markdown")
            except cardsim.CardsimError as error:
                assert "r.json" in str(error)
            record[name] = value


def test_the_first_releases_results_open(tmp_path):
    sample = Path(__file__).parents[1] / "samples/results-1.json"
    assert "16.8% ± 1.6%" in succeeds(f"show {sample} -o {tmp_path}/a.svg -o {tmp_path}/a.json")
    assert json.loads((tmp_path / "a.json").read_text()) == json.loads(sample.read_text())


@pytest.mark.parametrize(
    "text",
    ["", "[1]", '{"format": 9, "results": []}', '{"format": 1, "results": [{"mean": "x"}]}', "[" * 10**5],
    ids=range(5),
)
def test_other_files_are_refused(text, tmp_path):
    (tmp_path / "r.json").write_text(text)
    status, _, err = command(f"show {tmp_path}/r.json")
    assert status == 2 and "r.json" in err


def test_a_plot_goes_on_your_axes():
    from matplotlib.figure import Figure

    mine = Figure()
    left, right = mine.subplots(1, 2)
    assert cardsim.simulate("pontoon", stick="15..17", n=1000).plot(ax=right) is mine
    assert right.lines and not left.lines


RARE = """
from cardsim import Game, Rules

game = Game("rare", Rules)
sixes = game.measure("sixes")

@game.play
def play(rules, table):
    table.score(0, table.draw(0) % 2)
    for _ in range(2 if table.trial == 2500 else 1):
        sixes.record(table, table.roll(6) == 6)
"""


def test_a_column_that_is_needed_late_is_in_every_output(tmp_path):
    (game := tmp_path / "rare.py").write_text(RARE)
    held = cardsim.deals(game, n=3000, seed=1)
    assert held["sixes_weight"].tolist() == [1] * 2500 + [2] + [1] * 499
    printed = pd.read_csv(io.StringIO(succeeds(f"deals {game} -n 3000 --seed 1 --format csv")))
    for name in ("rows.csv", "rows.parquet"):
        cardsim.deals(game, n=3000, seed=1, output=tmp_path / name)
    for rows in printed, pd.read_csv(tmp_path / "rows.csv"), pd.read_parquet(tmp_path / "rows.parquet"):
        assert rows[["trial", "sixes_weight"]].equals(held[["trial", "sixes_weight"]])


def test_each_deal_is_played_once(monkeypatch):
    played, play = [], Match.play_once
    monkeypatch.setattr(
        Match,
        "play_once",
        lambda match, seed, trials, **more: played.extend(trials) or play(match, seed, trials, **more),
    )
    cardsim.deals("brag", n=3000, seed=1)
    assert played == list(range(3000))
