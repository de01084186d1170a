"""A strategy file has its own helpers, as they now stand, however it imports them."""

import functools
import sys

import pytest

import cardsim
from cardsim.games.chase_the_face import Turn

BODY = "def mine(turn):\n    {}return turn.rank < {}\n"
PLUG_INS = {
    "plain": "import helpers\n" + BODY.format("", "helpers.LIMIT"),
    "a name": "from helpers import LIMIT\n" + BODY.format("", "LIMIT"),
    "relative": "from .helpers import LIMIT\n" + BODY.format("", "LIMIT"),
    "relative module": "from . import helpers\n" + BODY.format("", "helpers.LIMIT"),
    "inside": BODY.format("import helpers\n    ", "helpers.LIMIT"),
    "by importlib": "import importlib\nLIMIT = importlib.import_module('helpers').LIMIT\n"
    + BODY.format("", "LIMIT"),
    "by the path": "import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nimport helpers\n"
    + BODY.format("", "helpers.LIMIT"),
}


def means(*strategies):
    return list(cardsim.simulate("chase-the-face", list(strategies), n=40, seed=1, seat=1).table["mean"])


def threshold(limit):
    return f"threshold:swap-below={limit}"


@pytest.mark.parametrize("form", PLUG_INS)
def test_each_folder_has_its_own_helper_and_an_edit_is_seen(tmp_path, monkeypatch, form):
    monkeypatch.setattr(sys, "path", list(sys.path))
    for name, limit in ("one", 2), ("two", 7):
        (tmp_path / name).mkdir()
        (tmp_path / name / "helpers.py").write_text(f"LIMIT = {limit}")
        (tmp_path / name / "mine.py").write_text(PLUG_INS[form])
    one, two = (f"{tmp_path / name / 'mine.py'}:mine" for name in ("one", "two"))
    expected = means(*map(threshold, (2, 7, 11)))
    assert len(set(expected)) == 3
    assert means(one, two) == expected[:2]
    (tmp_path / "one" / "helpers.py").write_text("LIMIT = 11")
    assert means(one) == expected[2:]
    assert "helpers" not in sys.modules


def test_an_edited_data_file_is_read_again(tmp_path):
    (tmp_path / "mine.py").write_text(
        f"LIMIT = int(open({str(tmp_path / 'n')!r}).read())\n" + BODY.format("", "LIMIT")
    )
    for limit in 2, 7:
        (tmp_path / "n").write_text(str(limit))
        assert means(f"{tmp_path / 'mine.py'}:mine") == means(threshold(limit))


def below(limit, turn: Turn, more=0):
    return turn.rank < limit + more


class Below:
    def __init__(self, limit):
        self.limit = limit

    def __call__(self, turn: Turn):
        return turn.rank < self.limit

    def one_more(self, turn: Turn):
        return turn.rank <= self.limit


def test_partial_functions_objects_and_methods_play_compiled(caplog):
    played = means(
        functools.partial(below, 2),
        functools.partial(below, 2, more=5),
        Below(2),
        Below(7),
        Below(6).one_more,
    )
    assert played == means(*map(threshold, (2, 7, 2, 7, 7)))
    assert "cannot be compiled" not in caplog.text


def test_they_can_be_named_in_a_file(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import functools\ndef below(turn, limit=2):\n    return turn.rank < limit\n"
        "class Below:\n    def __call__(self, turn):\n        return turn.rank < 2\n"
        "bold, shy = functools.partial(below, limit=7), Below()"
    )
    assert means(f"{tmp_path}/mine.py:bold", f"{tmp_path}/mine.py:shy") == means(threshold(7), threshold(2))
