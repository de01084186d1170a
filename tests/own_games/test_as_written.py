"""A user's game or strategy gives what its Python gives, however it is run, or else it is refused."""

import json
import logging
from pathlib import Path

import pytest

import cardsim
from cardsim.compiler import cache
from cardsim.compiler.decorators import unchecked
from cardsim.engine.playing import vetting
from command import as_json
from command import cardsim as run

HEAD = """from typing import NamedTuple
import numpy as np
from cardsim import Game, Rules
from cardsim.cards import ACE, rank_of
class Space(NamedTuple):
    pot: np.ndarray
kept = [0]
"""
UNCOMPILED = "cannot be compiled, so it runs slowly"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def game(*lines, before=""):
    declared = f"game = Game('mine', Rules, banked=True)\n{before}\n"
    body = "".join(f"    {line}\n" for line in lines)
    Path("game.py").write_text(f"{HEAD}{declared}@game.play\ndef play(rules, table):\n{body}")
    return "game.py"


def mean_and_notes(line):
    status, out, err = run(f"{line} --format json")
    assert status == 0, err
    return json.loads(out)["results"][0]["mean"], err


def refusal(line):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    return err


def test_a_list_of_zeros_holds_a_fraction():
    mine = game("won = [0] * 2", "won[1] += 1.5 if table.flip() else -1", "table.score(0, sum(won))")
    assert mean_and_notes(f"{mine} --exact") == (0.25, "")


def test_a_strategy_is_the_same_in_a_short_run_and_a_long_one():
    def weigh(turn):
        merit = [0, 0]
        merit[0] += turn.rank / 13
        merit[1] += 0.5
        return merit[1] > merit[0]

    def plain(turn):
        return turn.rank < 7

    for n in 1000, 300_000:
        rows = cardsim.simulate("chase-the-face", [plain, weigh], against="threshold", seat=1, n=n, seed=1)
        assert rows.outcome.rows[1].differing == 0


def test_a_name_that_was_never_set_is_python_s_error():
    err = refusal(game("if table.roll(6) > 1:", "    won = 1", "table.score(0, won)") + " --exact")
    assert "UnboundLocalError" in err and "game.py, line 14" in err


@pytest.mark.parametrize("sides", [4, 5000])
def test_deals_that_machine_code_cannot_play_are_played_in_python(sides):
    """With many sides, no such deal is among those that are vetted."""
    lines = f"is_rare = table.roll({sides}) == 1", "power = 40 if is_rare else 1"
    mean, notes = mean_and_notes(game(*lines, "table.score(0, 10**power % 7)") + " --exact")
    assert mean == pytest.approx(3 + 1 / sides, abs=1e-9) and notes.count(UNCOMPILED) == 1


@pytest.mark.parametrize("command", ["game.py", "deals game.py -o deals.csv"])
def test_a_run_that_changes_to_python_gives_the_digits_of_plain_code(command):
    def written(score):
        game(f"is_rare = table.roll(600 + {len(command)}) == 1", f"table.score(0, {score})")
        out = as_json(f"{command} -n 3000 --seed 1") if command == "game.py" else None
        if out:
            return out["results"][0]["mean"]
        assert run(f"{command} -n 3000 --seed 1").status == 0
        return Path("deals.csv").read_text()

    assert written("10 ** (40 if is_rare else 1) % 7") == written("4 if is_rare else 3")


JACKPOT = (
    "{0}[0] += 1",
    "if table.roll({1}) == 1:",
    "    table.score(0, {0}[0] - 1)",
    "    {0}[0] = 0",
    "else:",
    "    table.score(0, -1)",
)
PREPARE = "@game.prepare\ndef prepare(rules):\n    return Space(np.zeros(1, np.int64))"


@pytest.mark.parametrize(("place", "odds"), [("rules.pot", 1000), ("kept", 20)])
@pytest.mark.parametrize("how", ["-n 1000", "--exact"])
def test_state_that_is_carried_between_deals_is_refused(place, odds, how):
    mine = game(*(line.format(place, odds) for line in JACKPOT), before=PREPARE)
    assert "carries state from one deal to the next" in refusal(f"{mine} {how}")


def test_working_space_that_is_cleared_is_allowed():
    lines = "rules.pot[0] = 0", "rules.pot[0] += table.roll(3)", "table.score(0, rules.pot[0])"
    assert mean_and_notes(game(*lines, before=PREPARE) + " --exact") == (2, "")


def test_a_strategy_that_counts_its_calls_is_refused():
    Path("mine.py").write_text(
        "calls = []\ndef mine(turn):\n    calls.append(1)\n    return len(calls) % 3 == 0"
    )
    assert "carries state" in refusal("chase-the-face --strategy mine.py:mine -n 1000")


@unchecked
def wrapped(number):
    return number * 2**62 * 4


def test_machine_code_that_differs_is_not_used_and_the_verdict_is_kept(caplog, monkeypatch, tmp_path):
    monkeypatch.setattr(cache, "folder", lambda: tmp_path)
    verdicts = []
    monkeypatch.setattr(
        vetting, "_verdict", lambda code, real=vetting._verdict: verdicts.append(1) or real(code)
    )

    def mine():
        made = cardsim.Game("differs", cardsim.Rules, banked=True)

        @made.play
        def play(rules, table):
            table.score(0, 1 if wrapped(table.roll(6)) > 0 else -1)

        return made

    with caplog.at_level(logging.WARNING):
        assert cardsim.simulate(mine(), n=100).table["mean"][0] == 1
    assert "did not give the same results as Python" in caplog.text
    monkeypatch.setattr(vetting, "_verdicts", {})  # as in a new process
    assert cardsim.simulate(mine(), n=100).table["mean"][0] == 1 and len(verdicts) == 1


@pytest.mark.parametrize("how", ["-n 1000", "--exact"])
@pytest.mark.parametrize(
    ("scored", "recorded", "cause"),
    [(10, 10, "says that 'Pair' pays 15, but play records 10"), (10, 15, "is not what is paid")],
)
def test_a_pay_table_must_be_what_is_paid(how, scored, recorded, cause):
    mine = game(
        "is_pair = table.roll(13) == 1",
        f"table.score(0, {scored} if is_pair else -1)",
        f"outcome.record(table, {recorded} if is_pair else -1, 0 if is_pair else 1)",
        before="outcome = game.pay_table({'Pair': 15, 'No pair': -1})",
    )
    assert cause in refusal(f"{mine} {how} --seed 1")


def test_scores_near_the_limit_add_up_exactly():
    def row(size):
        mine = game(f"table.score(0, {size} if table.flip() else -{size})")
        return as_json(f"{mine} -n 1e5 --seed 1")["results"][0]

    large, small = row(170_000), row(1)
    for name in "mean", "sd", "se":
        assert large[name] == pytest.approx(170_000 * small[name], rel=1e-12)


def test_so_do_their_groups():
    def groups(size):
        before = "class Die(NamedTuple):\n    face: int\n"
        before += "sees = game.decision('sees', Die, moves=lambda die: (0, 1))"
        score = f"table.score(0, {size} if table.flip() else -{size})"
        mine = game("sees.ask(table, 0, Die(table.roll(3)))", score, before=before)
        return cardsim.simulate(mine, n=2000, seed=1, by="face").breakdowns[["mean", "se"]].to_numpy()

    assert groups(170_000) == pytest.approx(170_000 * groups(1), rel=1e-12)


@pytest.mark.parametrize("score", ["171_000", "10**18", "10**30", "1e300", "float('inf')"])
def test_a_score_past_the_limit_is_refused(score):
    err = refusal(game(f"table.score(0, {score})") + " -n 100")
    assert "too large" in err and "OverflowError" not in err and "game.py, line 12" in err
