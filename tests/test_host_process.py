"""A program that calls cardsim finds its process as it left it."""

import json
import os
import pickle
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import cardsim

SAMPLES = Path(__file__).parent / "samples" / "release-0.2"
HOST = """
import builtins, gc, io, json, locale, logging, os, random, signal, sys, threading, warnings

# What a library does as it is imported is not our doing.
import dask, distributed, matplotlib, matplotlib.style, numba, numpy, pandas, pyarrow.parquet, scipy.special
import rich.style

heard = []
sys.addaudithook(lambda event, args: event in ("os.chdir", "sys.addaudithook") and heard.append(event))
matplotlib.rcParams["lines.linewidth"] = 7


def state():
    loggers = map(logging.getLogger, ["", "cardsim", "distributed", "distributed.client", "matplotlib"])
    return {
        "environment": dict(os.environ),
        "imports": [list(sys.path), list(sys.meta_path), list(sys.path_hooks), "helpers" in sys.modules],
        "open": [builtins.open, io.open, numpy.lib.npyio.DataSource.open],
        "matplotlib": [repr(dict.items(matplotlib.rcParams)), "matplotlib.pyplot" in sys.modules],
        "logging": [(each.level, list(each.handlers), each.propagate) for each in loggers],
        "warnings": list(warnings.filters),
        "signals": [signal.getsignal(each) for each in signal.valid_signals()],
        "gc": [gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), list(gc.callbacks)],
        "interpreter": [sys.getrecursionlimit(), sys.getswitchinterval(), threading.stack_size()],
        "hooks": [sys.gettrace(), sys.getprofile(), sys.excepthook, threading.excepthook],
        "streams": [(each, each.errors) for each in (sys.stdin, sys.stdout, sys.stderr)],
        "dask": repr(dask.config.config),
        "numbers": [numpy.geterr(), random.getstate(), repr(numpy.random.get_state())],
        "locale": locale.setlocale(locale.LC_ALL),
    }


before = state()
import cardsim

cardsim.run("copy/study.toml", output="pages")
cardsim.simulate("pontoon", "copy/mine.py:mine", n=100, checkpoint="run.json").save("plot.png")
drawn = random.getstate()
cardsim.simulate("pontoon", stick=16, n=100, cluster="local", jobs=1)
random.setstate(drawn)  # Dask's scheduler draws from it, which is not ours to undo
cardsim.deals("pontoon", stick=16, n=10, output="deals.parquet")
cardsim.play("pontoon", rules="casino", n=1, file=io.StringIO())
after = state()
changes = [f"{key}: {before[key]} -> {after[key]}" for key in after if after[key] != before[key]]
print(json.dumps(heard + changes))
"""


@pytest.fixture
def copy(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path(shutil.copytree(SAMPLES, "copy"))


@pytest.mark.slow
def test_nothing_is_changed(copy):
    ended = subprocess.run([sys.executable, "-c", HOST], input="", capture_output=True, text=True)
    assert ended.returncode == 0, ended.stderr
    assert json.loads(ended.stdout) == []


def test_a_study_s_files_are_found_from_its_folder_without_going_there(copy, monkeypatch):
    (copy / "relative.py").write_text(
        "import numpy\nLIMIT = int(open('total.txt').read()) + int(numpy.loadtxt('total.txt')) - 14\n"
        "def mine(hand):\n    return int(hand.total < LIMIT)"
    )
    inputs = json.loads((copy / "inputs.json").read_text())
    questions = {
        "rules": "rules = 'club.toml'\nstrategy = 'relative.py:mine'\nexact = true",
        "pontoon-chart": "rules = 'casino'\nstrategy = 'pontoon-chart.csv'\nexact = true",
        "indices": "game = 'blackjack'\nset = 'penetration=75%'\nstrategy = 'count:indices=indices.csv'",
    }
    top = "game = 'pontoon'\nseed = 7\nn = 100000"
    (copy / "all.toml").write_text("\n[[question]]\n".join([top, *questions.values()]))
    Path("total.txt").write_text("a namesake in the current folder")
    with monkeypatch.context() as patch:
        patch.delattr(os, "chdir")
        (page,) = cardsim.run(copy / "all.toml")
    assert list(page.table["mean"]) == pytest.approx([inputs[name]["means"][0] for name in questions])


def test_a_host_s_own_handler_is_left_in_place():
    def hosts(number, frame):
        pass

    seen = []

    @cardsim.strategy(check=lambda rules: seen.append(signal.getsignal(signal.SIGTERM)))
    def mine(hand):
        return int(hand.total < 16)

    before = signal.signal(signal.SIGTERM, hosts)
    try:
        cardsim.simulate("pontoon", mine, exact=True)
        assert {*seen, signal.getsignal(signal.SIGTERM)} == {hosts} and seen
    finally:
        signal.signal(signal.SIGTERM, before)


def test_a_command_can_be_sent_to_another_process():
    assert pickle.loads(pickle.dumps(cardsim.simulate)) is cardsim.simulate
