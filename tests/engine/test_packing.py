"""A packed study plays the same without the files, or the functions, that it was made from."""

import json
import math
import shutil
import threading
from functools import cache, partial
from typing import Annotated, Literal

import numpy as np
import pytest

import cardsim
from cardsim import Between, CardsimError, strategy
from cardsim.engine.cluster.packing import pack, unpack
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.engine.running.job import Job
from cardsim.games.pontoon import Action, Hand
from cardsim_strategies.pontoon import mimic

NOTEBOOK = """
import enum, typing
from cardsim.games.pontoon import Action

class Nerve(enum.IntEnum):
    LOW = 15
    HIGH = 19

class Limits(typing.NamedTuple):
    hard: int
    soft: int = Nerve.HIGH

LIMITS = Limits(17)

def in_a_cell(hand, nerve: Nerve = Nerve.LOW):
    limit = max(nerve, LIMITS.soft if hand.soft else LIMITS.hard)
    return Action.STICK if hand.total >= limit else Action.TWIST
"""
BY_CARDS = np.array([0, 0, 15, 17, 19, 21])


def study_of(strategy, game="pontoon", **options):
    game = find_game(game)
    given = Options.read(game, {"strategy": strategy, "seed": 3} | options)
    return plan(read_scenarios(game, given), given)


def assert_travels(study, home, then=lambda: None):
    expected, packed_study = Job(study).play(0, 2000).tallies, pack(study)
    then()
    assert Job(unpack(packed_study, home)).play(0, 2000).tallies == expected
    return expected


def test_built_in_strategies_travel_by_name(tmp_path):
    study = study_of(
        ["threshold:stick=15..17", "book"], rules="casino,family", players=2, seat=2, against="mimic"
    )
    assert_travels(study, tmp_path)
    assert not any(files for files, *_ in json.loads(pack(study))["sources"])


def test_a_plug_in_takes_its_modules_and_a_worker_forgets_the_old_ones(tmp_path):
    parcels = []
    for stick in (15, 19):
        folder = tmp_path / f"user {stick}"
        (folder / "club_lore").mkdir(parents=True)
        (folder / "unrelated.py").write_text("PRIVATE = 1")
        (folder / "club_numbers.py").write_text(f"STICK = {stick}  # café", "utf-8")
        (folder / "club_lore" / "__init__.py").write_text("from .limits import STICK")
        (folder / "club_lore" / "limits.py").write_text("from club_numbers import STICK")
        (folder / "mine.py").write_text(
            "import club_lore\nfrom cardsim.games.pontoon import Action\n"
            "def mine(hand, more=0):\n"
            "    return Action.STICK if hand.total >= club_lore.STICK + more else Action.TWIST"
        )
        parcels.append(pack(study_of(f"{folder / 'mine.py'}:mine:more=1")))
        shutil.rmtree(folder)
    for packed_study, stick in zip(parcels, (16, 20), strict=True):
        assert "PRIVATE" not in packed_study
        expected = Job(study_of(f"threshold:stick={stick}")).play(0, 2000).tallies
        assert Job(unpack(packed_study, tmp_path / "worker")).play(0, 2000).tallies == expected


def test_a_chart_travels(tmp_path):
    chart = tmp_path / "best.csv"
    cardsim.solve("pontoon", rules="simple").save(chart)
    assert_travels(study_of(str(chart), rules="simple"), tmp_path / "worker", then=chart.unlink)


def test_a_folder_of_charts_travels_without_its_clutter(tmp_path):
    folder = tmp_path / "tables"
    folder.mkdir()
    for kind, totals in {"hard": range(5, 22), "soft": range(13, 22), "pairs": range(2, 12)}.items():
        moves = {total: "N" if kind == "pairs" else "HS"[total >= 17] for total in totals}
        (folder / f"{kind}.csv").write_text("".join(f"{t}{f',{move}' * 10}\n" for t, move in moves.items()))
    (folder / "._hard.csv").write_bytes(b"\0\5\x16\7 what a Mac leaves behind")
    study = study_of(str(folder), rules="blackjack")
    assert_travels(study, tmp_path / "worker", then=lambda: shutil.rmtree(folder))


@cache
def limit(cards):
    return math.floor(BY_CARDS[cards]) if cards < len(BY_CARDS) else limit(cards - 1)


def prepared(rules, shift):
    return np.array([rules.min_stick + shift])


@strategy(name="renamed", prepare=prepared)
def elaborate(
    hand: Hand, table, shift: Annotated[float, Between(0, 3)] = 1, *, mood: Literal["Bold", "shy"] = "Bold"
):
    enough = hand.total >= max(limit(hand.cards), table[0]) + (mood == "Bold")
    return Action.STICK if enough or hand.total == 21 else Action.TWIST


def sticking_on(total):
    return lambda hand: Action.STICK if hand.total >= total else Action.TWIST


def test_functions_travel_whole(tmp_path):
    study = study_of([elaborate, sticking_on(15), sticking_on(18), mimic, partial(elaborate, shift=3)])
    tallies = assert_travels(study, tmp_path)
    assert tallies[1] != tallies[2]


def test_a_function_travels_from_a_notebook(tmp_path):
    cell = {"__name__": "__main__"}
    exec(compile(NOTEBOOK, "<cell 1>", "exec"), cell)
    assert_travels(study_of(cell["in_a_cell"]), tmp_path)


def test_what_cannot_be_copied_is_refused():
    with pytest.raises(CardsimError, match=r"cannot be sent to a cluster: .*lock"):
        pack(study_of(sticking_on(threading.Lock())))


def test_helpers_of_one_name_stay_apart_and_may_lie_further_up(tmp_path):
    (tmp_path / "club").mkdir()
    (tmp_path / "club" / "common.py").write_text("BASE = 15")
    for folder, more in ("one", 1), ("two", 4):
        (tmp_path / "club" / folder).mkdir()
        (tmp_path / "club" / folder / "helpers.py").write_text(
            f"from ..common import BASE\nSTICK = BASE + {more}"
        )
        (tmp_path / "club" / folder / "mine.py").write_text(
            "def mine(hand):\n    from . import helpers\n    return int(hand.total < helpers.STICK)"
        )
    study = study_of([f"{tmp_path}/club/{folder}/mine.py:mine" for folder in ("one", "two")])
    tallies = assert_travels(study, tmp_path / "worker", then=lambda: shutil.rmtree(tmp_path / "club"))
    assert tallies == Job(study_of("threshold:stick=16,19")).play(0, 2000).tallies


def test_an_index_file_travels_whatever_the_worker_has_of_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "none").write_text("A file that only happens to have the name of a value")
    for name in "mine.csv", "bare", str(tmp_path / "whole.csv"):
        (tmp_path / name).write_text("hand,dealer,move,index\n16,10,stand,-20")
        strategies = [f"count:indices={name}", "count:indices=none"]
        study = study_of(strategies, game="blackjack", set="penetration=75%")
        edit = partial((tmp_path / name).write_text, "hand,dealer,move,index\n16,10,stand,20")
        with_it, without = assert_travels(study, tmp_path / "worker", edit)
        assert with_it != without


def test_a_file_that_any_parameter_names_travels(tmp_path):
    np.save(tmp_path / "limit.npy", [17.0])

    @strategy(prepare=lambda rules, limits: np.load(limits))
    def mine(hand, table, limits=str(tmp_path / "limit.npy")):
        return Action.STICK if hand.total >= table[0] else Action.TWIST

    assert_travels(study_of(mine), tmp_path / "worker", (tmp_path / "limit.npy").unlink)


def test_a_worker_whose_data_file_differs_refuses(tmp_path):
    data = tmp_path / "limit.txt"
    data.write_text("16")
    (tmp_path / "mine.py").write_text(
        f"LIMIT = int(open({str(data)!r}).read())\ndef mine(hand):\n    return int(hand.total < LIMIT)"
    )
    packed_study = pack(study_of(f"{tmp_path / 'mine.py'}:mine"))
    data.write_text("19")
    with pytest.raises(CardsimError, match=r"limit\.txt, which your Python opens, is not the same here"):
        unpack(packed_study, tmp_path / "worker")
