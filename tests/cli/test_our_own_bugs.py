"""A bug in cardsim keeps its traceback. Only a user's mistake becomes a short message."""

import sys
from dataclasses import replace
from importlib.metadata import EntryPoint
from typing import NamedTuple

import openpyxl
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.planning import registry
from cardsim.engine.planning.players import read_player
from cardsim.engine.watching.splits import _InPython
from cardsim.inputs import user_files, workbook
from cardsim.model.scenario import Scenario, Split
from cardsim.results import saved

SAMPLE = '{"format": 1, "results": [{"mean": 0.5}]}'


class Blank(NamedTuple):
    nothing: int


def broken(*arguments):
    raise KeyError("the bug")


@pytest.fixture
def broken_modules(tmp_path, monkeypatch):
    """`cardsim.broken` is ours, and `broken` is somebody else's."""
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "broken.py").write_text("{}['the bug']")
    monkeypatch.setattr(cardsim, "__path__", [*cardsim.__path__, str(tmp_path / "lib")])
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "lib")])


@pytest.mark.parametrize(("module", "raised"), [("cardsim.broken", KeyError), ("broken", CardsimError)])
def test_in_loading_a_game(broken_modules, monkeypatch, module, raised):
    monkeypatch.setattr(registry, "_entries", lambda: {"brag": EntryPoint("brag", module, "cardsim.games")})
    with pytest.raises(raised, match="the bug"):
        registry.find_game("brag")


@pytest.mark.parametrize(("module", "raised"), [("cardsim.broken", KeyError), ("broken", CardsimError)])
def test_in_what_a_plug_in_imports(broken_modules, tmp_path, module, raised):
    (tmp_path / "mine.py").write_text(f"import {module}")
    with pytest.raises(raised, match="the bug"):
        user_files.load(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("module", "raised"), [("cardsim_strategies.brag", KeyError), ("mine", CardsimError)]
)
def test_in_preparing_a_strategy(monkeypatch, module, raised):
    game = registry.find_game("pontoon")
    answer = next(iter(read_player(game, "threshold").answers.values()))
    monkeypatch.setattr(broken, "__module__", module)
    with pytest.raises(raised, match="the bug"):
        replace(answer, strategy=replace(answer.strategy, prepare=broken)).table(game.preset())


@pytest.mark.parametrize(("module", "raised"), [("cardsim.engine", KeyError), ("mine", CardsimError)])
def test_in_the_function_of_by(monkeypatch, module, raised):
    game = registry.find_game("brag")
    player = read_player(game, game.default_strategy)
    monkeypatch.setattr(broken, "__module__", module)
    monkeypatch.setattr(game.decisions[0], "describe", repr)
    scenario = Scenario(game, game.preset(), player, player, by=Split("broken", 0, broken))
    with pytest.raises(raised, match="the bug"):
        _InPython(scenario)(Blank(0), 0, 0)


def test_in_reading_a_workbook(tmp_path, monkeypatch):
    book = openpyxl.Workbook()
    book.active["A1"] = "hit"
    book.save(tmp_path / "chart.xlsx")
    monkeypatch.setattr(workbook, "_text", None)
    with pytest.raises(TypeError, match="not callable"):
        workbook.read_workbook(tmp_path / "chart.xlsx")


def test_in_reading_saved_results(tmp_path, monkeypatch):
    (tmp_path / "results.json").write_text(SAMPLE)
    monkeypatch.setattr(saved, "row_of", broken)
    with pytest.raises(KeyError, match="the bug"):
        cardsim.load(tmp_path / "results.json")
