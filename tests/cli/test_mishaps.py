"""Whole processes that are killed, interrupted, short of disk, or left with a useless kernel cache."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time

import pytest

from command import as_json, succeeds

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs signals and resource limits")

SMALL = "chase-the-face --strategy threshold --against threshold -n 500 --seed 1 --format json"
ENDLESS = "pontoon --stick 15..16 --seed 1 -n 1e13 --jobs 1"
SAVING_OFTEN = (
    "from cardsim.engine.checkpoint import resume as c; c.SECONDS_APART, c.MOST_TIME_SAVING = 0, 1e9"
)


@pytest.fixture
def start():
    """Start a command line in a process of its own, after some lines of Python."""
    processes = []

    def start(line, first="pass", **environment):
        program = f"{first}; from cardsim.cli import main; main()"
        process = subprocess.Popen(
            [sys.executable, "-c", program, *shlex.split(line)],
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            env=os.environ | {name: str(value) for name, value in environment.items()},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        processes.append(process)
        return process

    yield start
    for process in processes:
        with process:
            process.kill()


def output(process, status=0):
    out, err = process.communicate(timeout=300)
    assert process.returncode == status, err
    assert "Traceback" not in err
    return out, err


def wait_until_saved(process, path, beyond=0):
    """Every look must find a whole checkpoint, however often it is being written."""
    while process.poll() is None:
        if path.exists() and (done := json.loads(path.read_text())["done"]) > beyond:
            return done
        time.sleep(0.001)
    pytest.fail(process.stderr.read())


@pytest.mark.slow
def test_kill_9_loses_nothing_that_was_saved(start, tmp_path):
    path, done = tmp_path / "run.json", 0
    for _ in range(3):
        process = start(f"{ENDLESS} --checkpoint {path}", SAVING_OFTEN)
        done = wait_until_saved(process, path, beyond=3 * done + 1000)
        process.kill()
        process.wait()
    finite = f"{ENDLESS} -n {json.loads(path.read_text())['done'] + 12_345}"
    assert as_json(f"{finite} --checkpoint {path}") == as_json(finite)


def test_ctrl_c_prints_and_saves_the_result_so_far_and_writes_no_file(start, tmp_path):
    path = tmp_path / "run.json"
    process = start(f"{ENDLESS} --checkpoint {path} --format json -o {tmp_path / 'out.csv'}", SAVING_OFTEN)
    wait_until_saved(process, path, beyond=1000)
    process.send_signal(signal.SIGINT)
    found, done = json.loads(output(process, 130)[0]), json.loads(path.read_text())["done"]
    assert found["partial"]
    for row, whole in zip(found["results"], as_json(f"{ENDLESS} -n {done}")["results"], strict=True):
        assert "stopped early" in row["warning"] and row | {"warning": None} == whole | {"warning": None}
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("option", ["-o", "--trials"])
def test_a_write_that_runs_out_of_room_keeps_the_old_file(start, tmp_path, option):
    path, line = tmp_path / "out.csv", "pontoon --stick 15..19 -n 5000"
    succeeds(f"{line} {option} {path}")
    before = path.read_bytes()
    little_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))"
    process = start(f"{line} {option} {path}", little_room, PYTHONDONTWRITEBYTECODE=1)
    assert f"Cannot write {path}" in output(process, 2)[1]
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], before)


@pytest.mark.slow
def test_first_runs_at_once_succeed_and_so_does_one_on_a_damaged_cache(start, tmp_path):
    expected = succeeds(SMALL)
    processes = [start(SMALL, CARDSIM_CACHE=tmp_path) for _ in range(2)]
    assert [output(process)[0] for process in processes] == [expected] * 2
    assert output(start(SMALL, CARDSIM_CACHE=tmp_path)) == (expected, "")

    entry = min(tmp_path.iterdir(), key=lambda path: path.stat().st_size)  # the quickest to compile again
    whole = entry.read_bytes()
    entry.write_bytes(whole[:-100] + bytes(byte ^ 255 for byte in whole[-100:]))
    out, err = output(start(SMALL, CARDSIM_CACHE=tmp_path))
    assert (out, "Compiling" in err) == (expected, True)
    assert output(start(SMALL, CARDSIM_CACHE=tmp_path)) == (expected, "")


@pytest.mark.slow
def test_a_home_that_cannot_be_written_to(start, tmp_path):
    home = tmp_path / "a file, so that not even root can write under it"
    home.touch()
    process = start(SMALL, HOME=home, XDG_CACHE_HOME="", CARDSIM_CACHE="")
    assert output(process)[0] == succeeds(SMALL)


@pytest.mark.parametrize(("typed", "offered"), [("pon", "pontoon"), ("tune chase-the-face --bu", "--budget")])
def test_shell_completion(start, typed, offered):
    words = {"COMP_WORDS": f"cardsim {typed}", "COMP_CWORD": len(typed.split())}
    assert output(start("", _CARDSIM_COMPLETE="complete_bash", **words))[0].split() == [offered]


@pytest.mark.parametrize(
    "line",
    [
        "solve brag --set circuits=6",
        "tune chase-the-face --strategy shrewd --budget 1e13",
        "karnoeffel --strategy search -n 1e13",
    ],
)
def test_ctrl_c_ends_a_solver_a_tuning_and_a_search_cleanly(start, line):
    press = (
        "import os, signal, threading; threading.Timer(1.5, os.kill, [os.getpid(), signal.SIGINT]).start()"
    )
    output(start(line, press), status=130)


@pytest.mark.parametrize(
    ("line", "first", "number"),
    [
        (f"{ENDLESS} --trials old.csv", "pass", signal.SIGTERM),
        ("deals pontoon --stick 16 -n 2e6 -o old.csv", "pass", signal.SIGHUP),
        (
            "",
            "import cardsim; cardsim.simulate('pontoon', stick=16, n=1e13, trials='old.csv')",
            signal.SIGTERM,
        ),
    ],
)
def test_a_signal_to_end_leaves_no_temporary_file(start, tmp_path, monkeypatch, line, first, number):
    monkeypatch.chdir(tmp_path)
    old = tmp_path / "old.csv"
    old.write_text("kept")
    process, seen = start(line, f"import signal; signal.signal({number}, signal.SIG_DFL); {first}"), set()
    while not seen & (seen := set(tmp_path.glob(".*.tmp"))):  # one that lasts, so is no mere trial
        assert process.poll() is None
        time.sleep(0.1)
    process.send_signal(number)
    output(process, -number)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "kept")
