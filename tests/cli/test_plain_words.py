"""What is printed claims no more than is known, and no input is dropped or taken for something else."""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib as mpl
import pytest

import cardsim as api
from cardsim.errors import suggestion
from command import as_json, cardsim, succeeds

MOON = 'solve black-maria --rules hearts --hand "AS KS 4S KH QH 9H 3H AD 8D 7D KC 10C 5C" -n 4000 --seed 1'


def words(line):
    return " ".join(succeeds(line).split())


def apart(*args, **settings):
    command = [sys.executable, "-m", "cardsim", *args]
    return subprocess.run(command, capture_output=True, env=os.environ | settings, check=False)


@pytest.mark.parametrize("line", ["pontoon --bank rule -n 1000", "brag --seat 2 -n 20"])
def test_an_interval_that_includes_zero_is_too_close_to_call(line):
    (row,) = as_json(f"{line} --seed 1")["results"]
    assert row["ci_low"] < 0 < row["ci_high"]
    assert "too close to call" in words(f"{line} --seed 1")


def test_a_heading_says_when_the_banker_twists_a_soft_total():
    assert "sticks on hard 17 and twists soft 17" in words("pontoon --rules casino -n 10")


def test_the_impossible_has_no_bound_and_the_merely_unseen_has():
    assert "under" not in words("pontoon --stick 16 -n 1e6 --seed 1")
    assert "Any other under" in words("pontoon --stick 16 -n 20 --seed 1")
    (never,), (unseen,) = (
        as_json(f"pontoon --strategy {s} -n 20 --seed 1")["results"] for s in ("mimic", "book")
    )
    assert never["push"] == unseen["push"] == never["push_se"] == 0 < unseen["push_se"]


def test_a_difference_that_was_never_seen_is_not_certain():
    _, row = as_json("compare pontoon british max-hands=3 --bank rule -n 100 --seed 1")["results"]
    assert row["delta"] == 0 < row["delta_se"]


def test_the_best_strategy_is_named_for_each_set_of_rules():
    line = "chase-the-face --swap-below 2,7,13 --players 3,5 -n 2000 --seed 1"
    said = words(line)
    assert "players=3 swap-below=7" in said and "players=5 swap-below=7" in said
    assert "Best for you:" not in words("chase-the-face --players 3,5 -n 100")


@pytest.mark.parametrize(
    ("typed", "valid", "meant"),
    [
        ("resplit-aces", "split-aces-play split", None),
        ("jack", "ace king queen", None),
        ("blackjack", "black-maria", None),
        ("min-stake", "max-stake min-stick", None),
        ("resplit", "split", None),
        ("number-of-decks", "decks banker-checks", "decks"),
        ("deck-count", "decks banker-checks", "decks"),
        ("tise", "ties", "ties"),
        ("maxstake", "max-stake", "max-stake"),
        ("stake-max", "max-stake", "max-stake"),
        ("thresh", "threshold", "threshold"),
    ],
)
def test_a_suggestion_is_the_same_thing(typed, valid, meant):
    assert suggestion(typed, valid.split()) == (f" Did you mean '{meant}'?" if meant else "")


def test_a_game_of_pelmanism_does_not_seem_to_last_thousands_of_turns():
    turns = int(words("pelmanism -n 300 --seed 1").partition("after about ")[2].split()[0])
    assert 27 < turns < 3 * 27


@pytest.mark.parametrize(("game", "twin"), [("pelmanism", "none"), ("black-maria", "defender")])
def test_a_league_lists_no_strategy_twice_over(game, twin):
    assert twin not in {row["strategy"] for row in as_json(f"league {game} -n 2")["ranking"]}


@pytest.mark.slow
def test_advice_faces_opponents_who_stop_a_moon_and_shows_both_plans():
    best, *others = as_json(MOON)["results"]
    assert best["against"] == "danger+defender"
    assert best["moon"] < 0.15 < max(row["moon"] for row in others)
    assert "The best move plays safe" in words(MOON)
    said = words(f"{MOON} --against counter")
    assert "is a moon attempt" in said and "The best safe move is" in said


@pytest.mark.parametrize(
    "option",
    ["--against random --against duck", "--rules hearts --rules standard", "--play duck --play lowest"],
)
def test_a_repeated_option_is_not_dropped(option):
    status, _, err = cardsim(f"black-maria {option} -n 1")
    assert status == 2 and f"{option.split()[0]} is given twice" in err


def test_a_length_may_be_overridden_with_a_note():
    status, out, err = cardsim("pontoon --stick 16 -n 5 -n 7")
    assert status == 0 and "7 rounds" in out and "the last is used: 7" in err


@pytest.mark.parametrize(
    ("game", "function"),
    [
        ("pontoon", lambda hand: hand.total < 16),
        ("pontoon", lambda hand, rng: hand.total < 16 + rng.integers(2)),
        ("brag", lambda turn: turn.percentile > 0.5),
    ],
)
def test_true_and_false_are_no_moves(game, function):
    with pytest.raises(api.CardsimError, match=r"answered (True|False), which is not allowed"):
        api.simulate(game, function, n=100)


@pytest.mark.parametrize(
    "option", [{"trials": True}, {"checkpoint": 3}, {"exact": "maybe"}, {"against": ["a", "b"]}]
)
def test_a_keyword_of_the_wrong_kind_is_refused(option):
    with pytest.raises(api.CardsimError, match=f"^{next(iter(option))} "):
        api.simulate("pontoon", n=1, **option)


@pytest.mark.slow
def test_every_kind_of_result_can_be_pickled(tmp_path):
    (tmp_path / "mine.py").write_text("def mine(hand):\n    return int(hand.total < 16)")
    (tmp_path / "study.toml").write_text('game = "pontoon"\nn = 10\n[[question]]\nstick = 16')
    api.solve("pontoon", bank="rule").save(tmp_path / "chart.csv")
    mine = [f"{tmp_path}/mine.py:mine", f"{tmp_path}/chart.csv", lambda hand: int(hand.total < 17)]
    outputs = [
        api.simulate("pontoon", mine, n=100, seed=1),
        api.simulate("pontoon", mine[1], n=100_000, seed=1),  # it wins, so is played again when it is shown
        api.simulate("pontoon", rules="shoot", n=500),
        api.league("brag", n=10),
        api.solve("pontoon"),
        api.tune("pontoon", "threshold:stick=15..17", n=100),
        api.report("pontoon", n=100),
        *api.run(tmp_path / "study.toml"),
    ]
    script = (
        "import pickle, sys; pickle.dump([str(o) for o in pickle.load(sys.stdin.buffer)], sys.stdout.buffer)"
    )
    elsewhere = subprocess.run(
        [sys.executable, "-c", script], input=pickle.dumps(outputs), capture_output=True, check=True
    )
    assert pickle.loads(elsewhere.stdout) == list(map(str, outputs))


def test_plots_neither_take_nor_leave_settings(tmp_path):
    results = api.simulate("pontoon", stick="15..17", n=100, seed=1)
    results.save(tmp_path / "plain.svg")
    with mpl.rc_context({"axes.facecolor": "black", "font.family": "serif", "savefig.bbox": "tight"}):
        before = dict(mpl.rcParams.copy().items())
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(results.save, [tmp_path / f"{number}.svg" for number in range(4)]))
        assert dict(mpl.rcParams.copy().items()) == before
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


def test_a_file_name_that_is_not_utf_8_is_played_and_written(tmp_path):
    odd = os.fsdecode(b"caf\xe9")
    (tmp_path / f"{odd}.py").write_text("def mine(turn):\n    return turn.rank < 7")
    (tmp_path / f"{odd}.toml").write_text("lives = 2")
    files = [
        word
        for kind in ("csv", "json", "md", "html", "png")
        for word in ("-o", f"{tmp_path}/{odd}-out.{kind}")
    ]
    line = [
        "chase-the-face",
        "-n",
        "9",
        "--strategy",
        f"{tmp_path}/{odd}.py:mine",
        "--strategy",
        "random",
        "--rules",
        f"standard,{tmp_path}/{odd}.toml",
    ]
    ended = apart(*line, *files, "--trials", f"{tmp_path}/t.csv")
    assert (ended.returncode, b"Traceback" in ended.stderr) == (0, False), ended.stderr


@pytest.mark.parametrize("line", ["pontoon --stick 16 -n 10", "rules --format json", "--help", "--version"])
def test_a_closed_output_is_one_message(line):
    ended = subprocess.run(
        f"{sys.executable} -m cardsim {line} >&-", shell=True, capture_output=True, text=True, check=False
    )
    assert (ended.returncode, ended.stderr.splitlines()[-1]) == (
        2,
        "Error: Cannot write the results: standard output is closed.",
    )


def test_redirected_markdown_keeps_its_suit_signs_in_a_windows_code_page():
    assert (
        "♠"
        in apart("rules", "black-maria", "--format", "markdown", PYTHONIOENCODING="cp1252").stdout.decode()
    )


def test_run_expands_a_pattern_that_no_shell_has(tmp_path):
    for name in "ab":
        (tmp_path / f"{name}.toml").write_text('game = "pontoon"\nn = 10\n[[question]]\nstick = 16')
    assert [page.title() for page in api.run(tmp_path / "*.toml")] == ["a", "b"]


def test_a_study_may_write_to_another_drive(tmp_path, monkeypatch):
    def another_drive(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    (tmp_path / "a.toml").write_text('game = "pontoon"\nn = 10\n[[question]]\nstick = 16')
    (tmp_path / "a.json").write_text("old")
    monkeypatch.setattr(os.path, "relpath", another_drive)
    api.run(tmp_path / "a.toml", output=tmp_path, format="json")
    assert "results" in (tmp_path / "a.json").read_text()


FAULTY = {
    "out of range": (
        "def mine(turn, memory):\n    return memory[100_000 + turn.rank] > 0",
        "line 2: IndexError",
    ),
    "endless": (
        "def deeper(n):\n    return n if n < 0 else deeper(n + 1) % 7 + 1\n"
        "def mine(turn):\n    return deeper(1) > 0",
        "line 2: RecursionError",
    ),
}


@pytest.mark.parametrize(
    ("fault", "setting"), [("out of range", "NUMBA_BOUNDSCHECK=0"), ("endless", "NUMBA_DISABLE_JIT=1")]
)
@pytest.mark.slow
def test_a_fault_is_caught_whatever_numba_is_told(tmp_path, fault, setting):
    source, message = FAULTY[fault]
    (tmp_path / "mine.py").write_text(source)
    settings = dict([setting.split("=")], CARDSIM_CACHE=str(tmp_path / "cache"))
    ended = apart("chase-the-face", "--strategy", f"{tmp_path}/mine.py:mine", "-n", "9", **settings)
    assert (ended.returncode, message in ended.stderr.decode()) == (2, True), ended.stderr
    assert b"cannot be compiled" not in ended.stderr


def test_without_avx_the_digits_are_the_same_and_the_code_is_kept_apart(tmp_path):
    line = ["pontoon", "--stick", "16", "-n", "5000", "--seed", "1", "--format", "json"]
    assert apart(*line, NUMBA_ENABLE_AVX="0").stdout == apart(*line).stdout != b""
    script = "from cardsim.compiler.machine import processor; print(processor())"
    features = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | {"NUMBA_ENABLE_AVX": "0"}
    )
    assert b"+avx" not in features


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("return LIMITS[1] > turn.rank", "it uses LIMITS, which is a dict"),
        ("import math; return turn.rank < math.pi", "it has an import inside a function"),
        ("return turn.rank.bit_length() < 3", "it uses .bit_length"),
        ("return eval('turn.rank < 7')", "it "),
    ],
)
def test_a_compile_note_is_in_plain_words(tmp_path, line, cause):
    (tmp_path / "mine.py").write_text(f"LIMITS = {{1: 7}}\ndef mine(turn):\n    {line}")
    status, _, err = cardsim(f"chase-the-face --strategy {tmp_path}/mine.py:mine -n 2")
    assert status == 0 and cause in err and "mine.py, line" in err
    assert not [word for word in ("umba", "nopython", "Untyped", "int64", "opcode") if word in err]


def test_a_league_where_the_bank_passes_ranks_the_punters_and_not_a_row_of_zeros():
    first, last = as_json(
        "league pontoon --rules british-table --strategy mimic --strategy book -n 1e5 --seed 1"
    )["ranking"]
    assert (first["strategy"], first["lead_is_clear"]) == ("book", True) and last["mean"] < 0
