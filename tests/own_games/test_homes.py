"""A game plays alike from a file, a notebook and a package, on threads and on a cluster."""

import os
import subprocess
import sys

import pytest
from distributed import LocalCluster

import cardsim
from command import as_json, succeeds
from command import cardsim as command
from manual import ROOT

pytestmark = pytest.mark.slow

FILE = ROOT / "examples" / "higher.py"
OPTIONS = {"n": 300_000, "seed": 1, "strategy": "threshold:keep=8,10"}


def in_a_notebook():
    scope = {"__name__": "__main__"}
    exec(compile(FILE.read_text(encoding="utf-8"), "<cell>", "exec"), scope)
    return scope["game"]


def means(game, **options):
    return cardsim.simulate(game, **OPTIONS, **options).table["mean"].tolist()


def test_a_file_and_a_notebook_agree_on_threads_and_on_a_cluster():
    expected = means(FILE, jobs=1)
    assert means(FILE, jobs=2) == means(in_a_notebook()) == expected
    with LocalCluster(n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        for game in FILE, in_a_notebook():
            assert means(game, cluster=cluster.scheduler_address) == expected


def test_a_package_adds_a_game_by_its_entry_point(tmp_path):
    (tmp_path / "my_games.py").write_bytes(FILE.read_bytes())
    (info := tmp_path / "my_games-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: my-games\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[cardsim.games]\nhigher = my_games:game\n")
    line = ["-n", "1000", "--seed", "1", "--seat", "1", "--format", "csv"]
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    found = subprocess.run(
        [sys.executable, "-m", "cardsim", "higher", *line], env=environment, capture_output=True, text=True
    )
    assert found.stdout.split() == succeeds(f"{FILE} {' '.join(line)}").split(), found.stderr


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("{} --strategy threshold:keep=7..12 --set players=2..4 -n 1000", "players=4,keep=12"),
        ("{} --show 1 -n 10", "answers change"),
        ("league {} -n 2000", "random"),
        ("compare {} players=4 --seat 1 -n 1000", "players=4"),
        ("tune {} --strategy threshold:keep=5..13 -n 2000", "keep="),
        ("rules {}", "players"),
        ("strategies {}", "Change any card below"),
    ],
)
def test_every_command_takes_a_games_file(line, said):
    assert said in succeeds(line.format(FILE))


def test_a_chart_of_format_1_still_plays():
    chart = ROOT / "tests" / "samples" / "views-format-1.csv"
    rows = as_json(f"{FILE} --strategy {chart} --strategy threshold:keep=4 --against random -n 5000")[
        "results"
    ]
    assert rows[0]["mean"] != rows[1]["mean"]
    rows = as_json(f"{FILE} --strategy {chart} --strategy threshold:keep=10 --against random -n 5000")[
        "results"
    ]
    assert rows[0]["mean"] == rows[1]["mean"]  # it changes a 9, and leaves the rest to the default


def test_brag_for_three_gets_a_crib_that_beats_its_opponents(tmp_path):
    chart = tmp_path / "crib.csv"
    learnt = as_json(f"solve brag --players 3 --against pot-odds -n 1e5 --seed 1 -o {chart}")["results"][0]
    assert learnt["mean"] > 10 * learnt["se"]
    played = as_json(f"brag --players 3 --strategy {chart} -n 1e5 --seed 1")["results"][0]
    assert played["mean"] == learnt["mean"]


def test_solve_refuses_views_that_are_too_many(tmp_path):
    text = (ROOT / "examples" / "higher.py").read_text(encoding="utf-8")
    text = text.replace("changes)):", "table.roll(10**6))):")
    (tmp_path / "fine.py").write_text(text, encoding="utf-8")
    status, _, err = command(f"solve {tmp_path / 'fine.py'} --against threshold")
    assert status == 2 and "too many to chart" in err


def test_solve_finds_a_move_that_pays_only_if_a_later_one_is_right():
    from typing import NamedTuple

    class Door(NamedTuple):
        depth: int

    game = cardsim.Game("maze", cardsim.Rules)
    door = game.decision("door", Door, moves=lambda door: range(3))
    game.strategy(default=True, name="timid")(lambda door: 0)

    @game.play
    def play(rules, table):
        if door.ask(table, 0, Door(0)) == 0:
            table.score(0, 1)
        else:
            table.score(0, table.roll(6) * (door.ask(table, 0, Door(1)) == 2))

    assert "best reply: +3.5" in cardsim.solve(game, n=5000, seed=1).text()
