"""Checkpoints that earlier releases saved. `commands.json` has each one's command and means."""

import json
import runpy
import shutil
from pathlib import Path

import pytest

import cardsim
from command import as_json
from command import cardsim as run

SAMPLES = Path(__file__).parents[1] / "samples"
SAVED = json.loads((SAMPLES / "release-0.1" / "commands.json").read_text())
CORRECTED = {
    "corrected-shoe": "let the punter see a card before staking",
    "corrected-table": "cut each sitting short",
    "corrected-shoot": "cut each sitting short",
    "corrected-stake": "let the punter see a card before staking",
    "corrected-helpers": "gave several plug-ins one's helpers",
    "corrected-truth": "accepted what is now refused",
}


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "release-0.1", tmp_path / "copy"))


def means(results):
    return [row["mean"] for row in results["results"]]


@pytest.mark.parametrize("name", sorted(SAVED.keys() - CORRECTED))
def test_it_opens_with_its_own_digits_and_goes_on_twice(name):
    line, _, n = SAVED[name]["command"].rpartition(" -n ")
    assert means(as_json(f"{line} -n {n} --checkpoint {name}.json")) == SAVED[name]["means"]
    for times in 2, 3:
        resumed = as_json(f"{line} -n {times * int(n)} --checkpoint {name}.json")
        assert {row["n"] for row in resumed["results"]} == {times * int(n)}
    if not line.startswith("league"):  # a league keeps the members that it began with
        assert resumed == as_json(f"{line} -n {3 * int(n)} --seed 7")


@pytest.mark.parametrize("name", CORRECTED)
def test_one_whose_figures_were_wrong_is_shown_with_the_cause_and_left_alone(name):
    before = Path(f"{name}.json").read_bytes()
    line = f"{SAVED[name]['command']}0 --checkpoint {name}.json"
    assert means(as_json(line)) == SAVED[name]["means"]
    ended = run(f"{line} -o plot.svg")
    said = " ".join(ended.out.split())
    assert (ended.status, CORRECTED[name] in said, "cannot be extended" in said) == (0, True, True)
    assert Path(f"{name}.json").read_bytes() == before


def test_a_passed_function_goes_on():
    mine = runpy.run_path("passed.py")["play_high"]
    resumed = cardsim.simulate("black-maria", mine, n=900, checkpoint="passed-function.json")
    assert resumed.text("json") == cardsim.simulate("black-maria", mine, n=900, seed=7).text("json")


@pytest.mark.parametrize("number", [2, 3])
def test_the_sample_of_each_later_format_goes_on(number):
    shutil.copy(SAMPLES / f"checkpoint-format-{number}.json", "run.json")
    line = "league pontoon --rules shoot --strategy book --strategy mimic -n 3000"
    assert as_json(f"{line} --checkpoint run.json") == as_json(f"{line} --seed 7")
