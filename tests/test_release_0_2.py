"""Files that release 0.2 stored. `inputs.json` and `checkpoints.json` have the figures that it gave."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import cardsim
from command import as_json, succeeds

SAMPLES = Path(__file__).parent / "samples" / "release-0.2"
INPUTS = json.loads((SAMPLES / "inputs.json").read_text())
CHECKPOINTS = json.loads((SAMPLES / "checkpoints.json").read_text())
GOING_ON = [name for name in CHECKPOINTS if not name.startswith("corrected")]


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "copy"))


def means(line):
    return [row["mean"] for row in as_json(line)["results"]]


@pytest.mark.parametrize("name", sorted(each.name for each in (SAMPLES / "results").iterdir()))
def test_results_open_whole(name):
    shown = succeeds(f"show results/{name} -o again.json")
    assert "Saved by cardsim 0.2.0" in shown
    assert json.loads(Path("again.json").read_text()) == json.loads(Path("results", name).read_text())


@pytest.mark.parametrize("name", INPUTS)
def test_charts_indices_rules_and_studies_give_the_same_figures(name):
    assert means(INPUTS[name]["command"]) == pytest.approx(INPUTS[name]["means"], abs=1e-12)


@pytest.mark.parametrize("name", GOING_ON)
def test_a_checkpoint_goes_on_to_the_same_figures(name):
    saved, path = CHECKPOINTS[name], Path("checkpoints", f"{name}.json")
    line, _, n = saved["command"].rpartition(" -n ")
    assert means(f"{line} -n {n} --checkpoint {path}") == saved["means"]
    assert means(f"{line} -n {2 * int(n)} --checkpoint {path}") == saved["means_at_twice"]
    assert json.loads(path.read_text())["done"] == 2 * int(n)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("corrected-family", "on the whole stake in the family game"),
        ("corrected-obo", "as if the dealer peeked"),
        ("corrected-spanish-obo", "as if the dealer peeked"),
        ("corrected-hit", "read a strategy's file in another way"),
        ("corrected-system", "read a strategy's file in another way"),
        ("corrected-tags", "typed from 2 to ace"),
    ],
)
def test_a_checkpoint_whose_figures_were_corrected_is_shown_and_never_extended(name, cause):
    saved, path = CHECKPOINTS[name], Path("checkpoints", f"{name}.json")
    before = path.read_bytes()
    (row,) = as_json(f"{saved['command']}0 --checkpoint {path}")["results"]
    assert ([row["mean"]], row["n"], path.read_bytes()) == (saved["means"], saved.get("n", 2000), before)
    assert cause in row["warning"] and "cannot be extended" in row["warning"]


def test_the_family_game_goes_on_under_its_old_rule_if_that_is_asked_for():
    line = "pontoon --rules family --set banker-bust-pays=whole-stake --stick 16 -n 4000"
    assert means(f"{line} --checkpoint checkpoints/corrected-family.json") == means(f"{line} --seed 7")


def test_a_game_that_was_passed_as_an_object_goes_on():
    game, path = runpy.run_path("higher.py")["game"], Path("checkpoints", "passed-game.json")
    found = cardsim.simulate(game, n=400, seat=1, seed=7, checkpoint=path)
    assert found.table["mean"][0] == -0.0775  # as 0.2 gave
    assert json.loads(path.read_text())["done"] == 400
