"""A + joins strategies, unless it is in the name of a file or folder."""

import shutil
from pathlib import Path

import pytest

from cardsim import CardsimError
from cardsim.engine.planning.players import read_parts
from cardsim.games.pontoon import GAME

CHART = Path(__file__).parents[1] / "games/twenty_one/charts/chart-version-1.csv"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for folder in "a+b", "c++", "book+watchful":
        Path(folder).mkdir()
        shutil.copy(CHART, f"{folder}/mine.csv")
    shutil.copy(CHART, "h+s.csv")
    Path("a+b/low.py").write_text("def low(hand):\n    return int(hand.total < 15)\n")


@pytest.mark.parametrize(
    "parts",
    [
        ["a+b/mine.csv"],
        ["c++/mine.csv"],
        ["h+s.csv", "watchful"],
        ["watchful", "a+b/low.py:low"],
        ["count:indices=a+b/mine.csv", "watchful"],
        ["book", "watchful"],
    ],
)
def test_only_a_plus_between_strategies_parts_them(parts):
    assert [part.text for part in read_parts(GAME, "+".join(parts))] == parts


def test_a_file_that_is_missing_from_such_a_folder_is_named():
    with pytest.raises(CardsimError, match=r"Cannot read a\+b/other.csv: there is no such file"):
        read_parts(GAME, "a+b/other.csv")
