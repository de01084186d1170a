"""The GPU's entry gives the engine's very tallies, and its PTX is sound."""

import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from cardsim.compiler.gpu import code, launching
from cardsim.engine.gpu import runner
from cardsim.engine.planning.options import SPECIAL, Options
from cardsim.engine.planning.registry import GAMES, find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.engine.running.job import Job

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.py"))


def slow(game, **options):
    return pytest.param(game, options, marks=pytest.mark.slow, id=f"{Path(game).stem} {options or ''}")


STUDIES = [
    ("pontoon", {"stick": "15,17"}),
    ("brag", {}),
    *(slow(game) for game in [*GAMES, *EXAMPLES] if game != "brag"),
    slow("pontoon", rules="shoot", strategy="random"),
    slow("pontoon", players=3, set="bank-passes=yes", stick=16),
    slow("blackjack", set="penetration=0.5,0.75", n=20_000),
    slow("brag", rules="pub", seats=["random", "bluffer", "stay-blind"]),
    slow("black-maria", rules="hearts-match", strategy="random", n=200),
    slow("pelmanism", strategy="fading"),
    slow(EXAMPLES[0], set="penetration=0.5,0.75", removed="4 4", n=5000),
]


def study_of(name, **options):
    game = find_game(name)
    given = Options.read(game, {"n": 700, "seed": 5, **options}, SPECIAL)
    return plan(read_scenarios(game, given), given, 0)


def assert_same(study, start=0, keep=False):
    found, expected = (Job(study, each).play(start, study.n, keep).tallies for each in ("gpu", "cpu"))
    assert found == expected and all(each.trials for each in found)
    for ours, theirs in zip(found, expected, strict=True):
        assert np.array_equal(ours.results, theirs.results) and np.array_equal(ours.lengths, theirs.lengths)


@pytest.mark.parametrize(("game", "options"), STUDIES)
def test_the_tallies_are_those_of_the_cpu(game, options, gpu):
    assert_same(study_of(game, **options))
    assert_same(study_of(game, **options), start=100, keep=True)


@pytest.mark.parametrize(("game", "options"), STUDIES)
def test_the_ptx_fuses_nothing_and_assembles(game, options, host, monkeypatch, tmp_path):
    made = []

    def both(target, *kernel):
        made.append(code.code_for(code.PTX, *kernel).decode())
        return code.code_for(target, *kernel)

    monkeypatch.setattr(launching, "code_for", both)
    study = study_of(game, **options)
    Job(study, "gpu").play(0, study.n)
    assert made
    for text in set(made):
        assert ".entry cardsim_entry" in text and ".extern" not in text
        assert not re.search(r"\b(fma\.|(add|sub|mul)\.f(32|64)|\w+\.approx)", text)
        if shutil.which("ptxas"):
            (source := tmp_path / "kernel.ptx").write_text(text)
            ended = subprocess.run(["ptxas", "-arch=sm_80", source], cwd=tmp_path, capture_output=True)
            assert (ended.returncode, ended.stderr) == (0, b"")  # it warns if it cannot size the stack


def test_a_long_chunk_is_played_in_several_launches(gpu, monkeypatch):
    monkeypatch.setattr(runner, "MOST_AT_ONCE", 300)
    assert_same(study_of("pontoon", stick="15,17"))


def test_a_sweep_of_many_rules_shares_one_kernel(gpu, monkeypatch):
    monkeypatch.setattr(runner, "MOST_RULES_COMPILED", 1)
    before = len(gpu._functions)
    assert_same(study_of("brag", set="max-stake=2,3,4"))
    assert len(gpu._functions) - before <= 2  # and the one that pairs
