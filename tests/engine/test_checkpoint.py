import errno
import json
import os
import shutil
from pathlib import Path

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.checkpoint import file as checkpoint_file
from cardsim.engine.checkpoint import resume as checkpoint
from cardsim.engine.checkpoint.layout import rearranged
from cardsim.engine.running.run import Run
from cardsim.games.pontoon import Action
from cardsim.model.tally import Tally

SAMPLE = Path(__file__).parent.parent / "samples" / "checkpoint-format-1.json"
PLUG_IN = """
import limits
from cardsim.games.pontoon import Action, Hand

def mine(hand: Hand, extra: int = 0):
    return Action.STICK if hand.total >= limits.STICK + extra else Action.TWIST
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.json"


def play(**options):
    return cardsim.simulate(
        **{"game": "pontoon", "strategy": "threshold:stick=16,17", "n": 5000, "seed": 1} | options
    )


def assert_same(one, other):
    assert one.text("json") == other.text("json")
    assert one.outcome.progress == other.outcome.progress  # the history too, which `--plot` draws


@pytest.mark.parametrize("rules", ["british", "british,british-table", "shoot"])
def test_a_larger_n_extends_it(path, rules):
    for n in (1, 333, 5000, 5000):
        resumed = play(n=n, rules=rules, checkpoint=path)
        assert json.loads(path.read_text())["done"] == n
    assert_same(resumed, play(rules=rules))


def test_what_is_done_is_not_played_again(path, monkeypatch):
    play(checkpoint=path)
    counts, merge = [], Run._merge
    monkeypatch.setattr(
        Run,
        "_merge",
        lambda run, stop, chunk: counts.append(chunk.tallies[0].trials) or merge(run, stop, chunk),
    )
    play(n=5100, checkpoint=path)
    assert sum(counts) == 100


def test_a_league_goes_on_with_the_checkpoint_s_own_seed(path):
    entrants = ["threshold", "random"]
    seed = cardsim.league("chase-the-face", entrants, n=100, checkpoint=path).seed
    resumed = cardsim.league("chase-the-face", entrants, n=300, checkpoint=path)
    assert_same(resumed, cardsim.league("chase-the-face", entrants, n=300, seed=seed))


def test_a_precision_may_only_grow_finer(path):
    play(n=None, precision=0.01, checkpoint=path)
    assert_same(play(n=None, precision=0.003, checkpoint=path), play(n=None, precision=0.003))
    with pytest.raises(CardsimError, match=r"only go on with --precision 0\.003 or finer"):
        play(n=None, precision=0.01, checkpoint=path)


def test_the_stored_sample_of_format_1_still_resumes(path, monkeypatch):
    shutil.copy(SAMPLE, path)
    monkeypatch.setattr(checkpoint, "__version__", "99.0")
    study = {
        "game": "chase-the-face",
        "strategy": "threshold",
        "against": "threshold",
        "seat": 1,
        "rules": "le-her",
    }
    resumed = cardsim.simulate(**study, n=1000, checkpoint=path)
    assert resumed.seed == 7
    assert_same(resumed, cardsim.simulate(**study, n=1000, seed=7))


def assert_refused(path, message, **options):
    before = path.read_bytes()
    with pytest.raises(CardsimError, match=message):
        play(checkpoint=path, **options)
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"seed": 2}, "its seed is 1, not 2"),
        ({"game": "chase-the-face", "strategy": "random"}, "its game is pontoon"),
        ({"strategy": "threshold"}, "its number of rows is 2, not 1"),
        (
            {"strategy": "threshold:stick=17,16"},
            "different strategies in row 1: its threshold:stick is 16, not 17",
        ),
        ({"set": "ties=push"}, "different rules in row 1: its ties is banker, not push"),
        ({"seat": 1}, "different seating in row 1: its --seat is not given, not 1"),
        ({"strategy": ["mimic", "book"]}, "its strategy for 'play' is threshold, not mimic"),
        ({"by": "total"}, "its --by is not given, not total"),
        ({"n": 4999}, "already holds 5,000 rounds"),
        ({"n": None, "precision": 0.1}, "only go on with -n"),
        ({"trials": "trials.csv"}, "Give only one"),
    ],
)
def test_another_study_is_refused(path, options, message):
    play(checkpoint=path)
    assert_refused(path, message, **options)


@pytest.mark.parametrize(("done", "decks"), [(100, 1), (300, 1), (5000, "1..8")])
def test_a_later_version_goes_on_if_it_plays_alike(path, monkeypatch, done, decks):
    study = {"game": "pontoon", "stick": "15..21", "set": {"decks": decks}, "seed": 1}
    cardsim.simulate(**study, n=done, checkpoint=path)
    monkeypatch.setattr(checkpoint, "__version__", "99.0")
    assert_same(cardsim.simulate(**study, n=6000, checkpoint=path), cardsim.simulate(**study, n=6000))


def test_a_later_version_that_deals_differently_shows_it_and_does_not_extend_it(path, monkeypatch):
    saved, before = play(checkpoint=path), path.read_bytes()
    monkeypatch.setattr(checkpoint, "__version__", "99.0")
    for module in "engine.playing.match", "games.twenty_one.fast.lanes", "games.twenty_one.fast.tabulated":
        monkeypatch.setattr(f"cardsim.{module}.stream_key", lambda seed, stream: 1)
    shown = play(checkpoint=path, n=9000)
    assert f"cardsim {cardsim.__version__}, which played this study differently" in shown.table["warning"][0]
    assert (list(shown.table["mean"]), path.read_bytes()) == (list(saved.table["mean"]), before)


def as_if_saved_earlier(path, edit):
    """Make the file one of a release that lacked something."""
    saved = checkpoint_file.read(path)
    saved["study"]["version"] = "0.2.9"
    for row in saved["study"]["rows"]:
        edit(row)
    checkpoint_file.write(path, saved)


def without_a_rule(row):
    del row["rules"]["ties"]


def without_a_decision(row):
    for player in row["strategies"]:
        del player["bank"]


def without_a_parameter(row):
    for player in row["strategies"]:
        del player["play"][1]["stick"]


@pytest.mark.parametrize(
    ("edit", "usual", "unusual", "cause"),
    [
        (without_a_rule, {}, {"set": "ties=push"}, "before there was a rule ties"),
        (without_a_decision, {}, {"bank": "watchful"}, "its strategy for 'bank' is rule, not watchful"),
        (without_a_parameter, {"strategy": "threshold"}, {"strategy": "threshold:stick=19"}, "not 19"),
    ],
)
def test_what_a_later_release_adds_is_taken_to_have_had_its_default(path, edit, usual, unusual, cause):
    play(n=1000, checkpoint=path, **usual)
    as_if_saved_earlier(path, edit)
    assert_refused(path, cause, **unusual)
    assert_same(play(checkpoint=path, **usual), play(**usual))


@pytest.mark.parametrize("options", [{}, {"by": "total"}, {"rules": "british-table"}])
def test_measures_that_a_later_release_adds_are_left_out_and_the_rest_go_on(path, monkeypatch, options):
    whole = play(**options).outcome.rows
    new = [next(name for name in whole[0].figures if name != "house_edge"), next(iter(whole[0].breakdowns))]
    play(n=1000, checkpoint=path, **options)
    saved = checkpoint_file.read(path)
    today = [list(map(tuple, each)) for each in saved["measures"]]
    saved["measures"] = [[each for each in reversed(row) if each[0] not in new] for row in today]
    for tallies in saved["tallies"], *saved["history"]:
        tallies[:] = [
            rearranged(Tally.from_plain(tally), old, then).plain()
            for tally, old, then in zip(tallies, today, saved["measures"], strict=True)
        ]
    checkpoint_file.write(path, saved)
    monkeypatch.setattr(checkpoint, "__version__", "99.0")
    for n in 2000, 5000:
        resumed = play(n=n, checkpoint=path, **options)
    assert f"left out: {', '.join(new)}" in resumed.table["warning"][0]
    for ours, theirs in zip(resumed.outcome.rows, whole, strict=True):
        assert ours.figures == {name: each for name, each in theirs.figures.items() if name not in new}
        assert ours.breakdowns.keys() == theirs.breakdowns.keys() - new
        for name, cells in ours.breakdowns.items():
            assert [cell[:3] for cell in cells] == [cell[:3] for cell in theirs.breakdowns[name]]
        assert (ours.result, ours.delta) == (theirs.result, theirs.delta)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[: len(data) // 2], "is damaged"),
        (lambda data: data.replace(b'"done": 5000', b'"done": 4000'), "is damaged"),
        (lambda data: data.replace(b'"format": 3', b'"format": 4'), "has format 4"),
        (lambda data: b"", "is not a checkpoint"),
        (lambda data: b"\xff\xfe\x00", "is not a checkpoint"),
        (lambda data: b"[" * 100_000, "is not a checkpoint"),
        (lambda data: b'{"format": 1, "results": []}', "is not a checkpoint"),
    ],
)
def test_a_damaged_file_is_refused(path, damage, message):
    play(checkpoint=path)
    path.write_bytes(damage(path.read_bytes()))
    assert_refused(path, message)


@pytest.mark.parametrize("edited", ["mine.py", "limits.py"])
def test_an_edited_plug_in_is_refused(path, tmp_path, edited):
    (tmp_path / "mine.py").write_text(PLUG_IN)
    (tmp_path / "limits.py").write_text("STICK = 16")
    mine = f"{tmp_path / 'mine.py'}:mine"
    play(strategy=mine, checkpoint=path)
    assert_same(play(strategy=mine, n=6000, checkpoint=path), play(strategy=mine, n=6000))
    text = (tmp_path / edited).read_text()
    (tmp_path / edited).write_text(text.replace("16", "17").replace(">=", ">"))
    assert_refused(path, "code or chart was edited", strategy=mine, n=7000)


def test_an_edited_chart_is_refused(path, tmp_path):
    chart, study = tmp_path / "chart.csv", {"rules": "simple", "strategy": str(tmp_path / "chart.csv")}
    cardsim.solve("pontoon", rules="simple").save(chart)
    play(checkpoint=path, **study)
    cardsim.solve("pontoon", rules="simple", set="banker-sticks=12").save(chart)
    assert_refused(path, "code or chart was edited", **study)


def test_a_changed_function_is_refused(path):
    def sticking_on(total):
        return lambda hand: Action.STICK if hand.total >= total else Action.TWIST

    play(strategy=sticking_on(16), checkpoint=path)
    assert play(strategy=sticking_on(16), n=6000, checkpoint=path).table["n"][0] == 6000
    assert_refused(path, "code or chart was edited", strategy=sticking_on(17), n=7000)


def test_a_full_disk_costs_neither_the_checkpoint_nor_the_result(path, monkeypatch, caplog):
    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    play(n=1000, checkpoint=path)
    before, whole = path.read_bytes(), play()
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "SECONDS_APART", 0)
        patch.setattr(os, "fsync", full)
        assert_same(play(checkpoint=path), whole)
    assert caplog.text.count("No space left on device") == 1
    assert (list(path.parent.iterdir()), path.read_bytes()) == ([path], before)
    assert_same(play(checkpoint=path), whole)


# The number that is read matters too seldom for a replay of the first trials to notice it.
READERS = {
    "as it loads": "LIMIT = json.loads(DATA.read_text())\ndef limit():\n    return LIMIT",
    "when first asked": "@functools.cache\ndef limit():\n    return json.loads(DATA.read_text())",
}


@pytest.mark.parametrize("reader", READERS)
def test_a_changed_data_file_is_refused(path, tmp_path, reader):
    data, mine = tmp_path / "limit.json", f"{tmp_path / 'mine.py'}:mine"
    (tmp_path / "mine.py").write_text(
        "import functools, json, pathlib\nDATA = pathlib.Path(__file__).with_name('limit.json')\n"
        f"{READERS[reader]}\n"
        "def mine(hand):\n    return int(hand.total < (limit() if hand.cards == 4 and hand.soft else 16))"
    )
    data.write_text("20")
    play(strategy=mine, n=10, checkpoint=path)
    assert_same(play(strategy=mine, n=20, checkpoint=path), play(strategy=mine, n=20))
    data.write_text("21")
    assert_refused(path, r"limit\.json, which a strategy reads, was changed", strategy=mine)


def test_a_changed_table_of_a_passed_function_is_refused(path, tmp_path):
    @cardsim.strategy(prepare=lambda rules: [int((tmp_path / "limit.txt").read_text())])
    def mine(hand, table):
        return Action.TWIST if hand.total < (table[0] if hand.cards == 4 else 16) else Action.STICK

    (tmp_path / "limit.txt").write_text("20")
    play(strategy=mine, n=3, checkpoint=path)
    (tmp_path / "limit.txt").write_text("21")
    assert_refused(path, "the data that it is made from, changed", strategy=mine)
