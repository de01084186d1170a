import csv
import io
import json
import math
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import cardsim
from cardsim.engine.planning.registry import GAMES, find_game
from command import as_json, succeeds

SWEEP = "pontoon --stick 15..17 -n 20k --seed 1"


def test_the_headline_command_answers_first():
    lines = [line.strip() for line in succeeds("pontoon --stick 16 -n 1e6 --seed 1").splitlines() if line]
    assert lines[1].startswith("House edge")
    assert "95% interval" in lines[1]
    assert lines[-1].startswith("1,000,000 rounds")
    assert lines[-1].endswith("repeat with --seed 1")


def shape(value):
    """The fields of some JSON and their types, without the values."""
    if isinstance(value, dict):
        return {(key, *rest) for key, item in value.items() for rest in shape(item)}
    return set().union(*map(shape, value)) if isinstance(value, list) else {(type(value).__name__,)}


def test_results_keep_every_field_and_figure_of_format_1():
    stored = json.loads((Path(__file__).parents[1] / "samples" / "results-1.json").read_text())
    fresh = as_json(SWEEP)
    assert shape(stored) <= shape(fresh)
    assert [row["mean"] for row in fresh["results"]] == [row["mean"] for row in stored["results"]]


def test_json_csv_and_the_python_table_are_one_table():
    records = as_json(SWEEP)["results"]
    sheet = pd.read_csv(io.StringIO(succeeds(f"{SWEEP} --format csv")))
    table = cardsim.simulate("pontoon", strategy="threshold:stick=15..17", n=2e4, seed=1).table
    assert list(sheet.columns) == list(table.columns) == list(records[0])
    assert pytest.approx(list(sheet["mean"])) == list(table["mean"]) == [record["mean"] for record in records]
    assert [record["label"] for record in records] == ["stick=15", "stick=16", "stick=17"]
    assert records[0]["delta"] is None
    assert records[2]["delta"] == pytest.approx(records[2]["mean"] - records[0]["mean"])
    assert set(records[0]["rules"]) == set(find_game("pontoon").rules.declared())


def test_one_seed_gives_identical_output_for_any_jobs():
    assert (
        len(
            {
                succeeds(f"pontoon --stick 16,17 -n 3e6 --seed 7 --format json --jobs {jobs}")
                for jobs in (1, 2, 7)
            }
        )
        == 1
    )


def test_a_fresh_seed_is_printed_and_repeats_the_run():
    first = as_json("pontoon --stick 16 -n 1000")
    assert as_json(f"pontoon --stick 16 -n 1000 --seed {first['seed']}") == first


def test_the_trials_file_adds_up_to_the_results(tmp_path):
    records = as_json(f"{SWEEP} --trials {tmp_path}/trials.csv")["results"]
    trials = pd.read_csv(tmp_path / "trials.csv", index_col="trial")
    assert list(trials.index) == list(range(1, 20_001))
    for record in records:
        assert (trials[record["label"]].mean(), trials[record["label"]].sem()) == pytest.approx(
            (record["mean"], record["se"])
        )


def test_a_comparison_says_who_gains():
    lines = succeeds(
        "compare pontoon british ties=push split=aces trick-pays=1 --stick 16 -n 1e5 --seed 1"
    ).splitlines()
    said = {
        words[0]: " ".join(words)
        for words in map(str.split, reversed(lines))
        if words and "Best" not in words
    }
    assert said["ties=push"].endswith("you gain")
    assert said["trick-pays=1"].endswith("the banker gains")
    assert "no clear difference" in said["split=aces"]


@pytest.mark.parametrize("suffix", ["json", "csv", "md", "html", "png", "svg", "pdf"])
def test_every_kind_of_file_is_written(tmp_path, suffix):
    succeeds(f"{SWEEP} -o {tmp_path}/out.{suffix}")
    signature = {"png": b"\x89PNG", "pdf": b"%PDF", "json": b"stick=16", "csv": b"stick=16"}.get(
        suffix, b"tick on"
    )
    assert signature in (tmp_path / f"out.{suffix}").read_bytes()


def test_plots_draw_the_results():
    results = cardsim.simulate("pontoon", stick="15..17", n=2e4, seed=1)
    edges = list(results.table["house_edge"])
    assert any(list(line.get_ydata()) == pytest.approx(edges) for line in results.plot().axes[0].lines)
    assert list(results.plot("comparison").axes[0].lines[0].get_xdata()) == pytest.approx(edges)
    apart = cardsim.compare("pontoon", "british", "family", stick=16, n=2e4, seed=1)
    bars = [bar.get_width() for bar in apart.plot().axes[0].patches]
    assert bars == pytest.approx(list(apart.table["house_edge"]))
    ends = [line.get_ydata()[-1] for line in results.plot("convergence").axes[0].lines]
    assert all(pytest.approx(edge) in ends for edge in edges)


def test_a_league_ranks_by_the_average_of_its_rows():
    league = as_json(
        "league brag --strategy random --strategy threshold --strategy percentile -n 5000 --seed 1"
    )
    rows = pd.DataFrame(league["results"]).groupby("strategy")["mean"].mean().sort_values(ascending=False)
    assert [each["strategy"] for each in league["ranking"]] == list(rows.index)
    assert [each["mean"] for each in league["ranking"]] == pytest.approx(list(rows))


@pytest.mark.parametrize("name", GAMES)
def test_every_game_lists_its_keys_strategies_and_short_forms(name):
    game = find_game(name)
    assert [record["key"] for record in as_json(f"rules {name}")["results"]] == list(game.rules.declared())
    assert "random" in succeeds(f"strategies {name}")
    help_text = succeeds(f"{name} --help")
    assert all(text in help_text for text in ["Examples:", *(f"--{each.option}" for each in game.shortcuts)])


def test_users_text_is_never_a_formula(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("@club.toml").write_text("decks = 2\n")
    sheet = succeeds("compare pontoon british @club.toml --stick 16 -n 100 --format csv")
    assert [row[0] for row in csv.reader(io.StringIO(sheet))] == ["label", "british", "'@club.toml"]


def test_a_warm_run_on_an_ascii_console_needs_neither_numba_nor_pandas():
    succeeds("pontoon --stick 16 -n 1000")
    command = [sys.executable, "-X", "importtime", "-m", "cardsim", "pontoon", "--stick", "16"]
    done = subprocess.run(
        command, capture_output=True, check=True, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    )
    assert b"House edge" in done.stdout
    assert b"?" not in done.stdout
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.decode().splitlines()}
    assert "numpy" in imported
    assert not imported & {"numba", "pandas", "matplotlib", "scipy"}


@pytest.mark.parametrize("game", sorted(set(GAMES) - {"pontoon", "blackjack", "spanish-21"}))
def test_a_warm_run_of_any_other_game_needs_no_numba(game):
    succeeds(f"{game} -n 10")
    command = [sys.executable, "-X", "importtime", "-m", "cardsim", game, "-n", "10"]
    imported = subprocess.run(command, capture_output=True, check=True, text=True).stderr.split()
    assert "numpy" in imported and "numba" not in imported


def test_a_closed_pipe_is_no_error_and_costs_no_file(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "cardsim", "rules", "pontoon", "-o", tmp_path / "rules.json"]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    assert json.loads((tmp_path / "rules.json").read_text())["game"] == "pontoon"


@pytest.mark.slow
def test_where_the_bank_passes_rows_are_judged_by_the_punters_edge():
    line = "pontoon --rules british-table --stick 16,20 --seed 1"
    assert "Best for you: stick=16." in succeeds(f"{line} -n 20k")
    errors = [row["house_edge_se"] for row in as_json(f"{line} --precision 0.5%")["results"]]
    assert 0 < 1.96 * math.hypot(*errors) <= 0.005


@pytest.mark.parametrize("seed", range(4))
def test_a_house_edge_is_never_bounded_as_a_chance_is(seed):
    (row,) = as_json(f"pontoon --stick 16 -n 1 --seed {seed}")["results"]
    assert (row["house_edge"], row["house_edge_se"]) == (-row["mean"], None)


@pytest.mark.parametrize(
    ("game", "default"), [("black-maria", "danger+counter"), ("pelmanism", "crafty:fight=yes")]
)
@pytest.mark.slow
def test_a_league_plays_the_default_under_its_whole_name(game, default):
    assert default in [each["strategy"] for each in as_json(f"league {game} -n 10 --seed 1")["ranking"]]


def test_the_moves_of_a_hand_are_listed_best_first():
    rows = as_json('solve karnoeffel --hand "2H KS 7H 9C 4D" -n 300 --seed 1')["results"]
    assert [row["mean"] for row in rows[1:]] == sorted((row["mean"] for row in rows[1:]), reverse=True)
    assert [row["delta"] for row in rows[1:]] == pytest.approx(
        [r["mean"] - rows[0]["mean"] for r in rows[1:]]
    )


def test_a_level_result_is_drawn_by_seat_and_close_values_as_dots():
    figure = cardsim.simulate("black-maria", n=2000, seed=1).plot()
    assert figure.get_suptitle().startswith("Penalty, by seat")
    assert figure.axes[0].get_xlabel() == "Penalty, in points a deal"
    assert figure.axes[0].get_xlim()[0] > 10
