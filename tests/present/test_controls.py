"""A control character in a user's text reaches no page, plot, table or terminal."""

import json
import shlex
from pathlib import Path

import pytest

import cardsim
from command import cardsim as run

CONTROLS = "\x1b\x07\x08\x7f\x9b\u202e"
ODD = "Red\x1b[31m\x07\x08\x7f\x9b\u202eink"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def assert_plain(text):
    assert "red" in text.lower()
    assert not set(CONTROLS) & set(text)


@pytest.mark.parametrize("form", ["markdown", "html", "json", "csv"])
def test_a_study_s_titles_and_the_names_of_its_files(form):
    Path(f"{ODD}.toml").write_text("decks = 2")
    odd, rules = json.dumps(ODD), json.dumps(f"british,{ODD}.toml")
    top = f"title = {odd}\nabout = {odd}\ngame = 'pontoon'\n"
    Path("study.toml").write_text(f"{top}[[question]]\ntitle = {odd}\nrules = {rules}\nstick = 16\nn = 100")
    assert run(f"run study.toml -o out --format {form}").status == 0
    for path in Path("out").rglob("*.*"):
        assert_plain(path.read_text())
    assert_plain(run(f"run study.toml --format {'table' if form == 'html' else form}").out)


def test_rows_of_data():
    Path(f"{ODD}.toml").write_text("decks = 2")
    assert_plain(run(f"deals pontoon --stick 16 -n 2 --rules 'british,{ODD}.toml' --format csv").out)


@pytest.mark.parametrize("option", ["--strategy ", "--rules ", "--", "--seed 1 --seed "])
def test_errors_and_notes(option):
    assert_plain(run(f"pontoon {option}{shlex.quote(ODD)}").err)


def test_an_error_in_python():
    with pytest.raises(cardsim.CardsimError) as error:
        cardsim.simulate("pontoon", ODD)
    assert_plain(str(error.value))
