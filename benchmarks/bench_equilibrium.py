"""The general solver beside OpenSpiel's CFR+, each taken to an exploitability of 0.001."""

import os
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import pyspiel

from benchmarks.harness import Ratio, Timer, peak_bytes, ratio, scenario, timer
from cardsim.algorithms.solving import cfr
from cardsim.algorithms.solving.tree import walked
from cardsim.engine.playing.match import Match

LEDUC = Path(__file__).parents[1] / "examples" / "leduc.py"
LIARS_DICE = Path(__file__).with_name("liars_dice.py")
CHECKED_EVERY = 1.1  # times as many iterations


def ours(path: Path) -> Timer:
    """Times the walk of the tree, the solving and the checks of the exploitability, once compiled."""
    match = Match(scenario(str(path), "random"))

    def solve() -> None:
        tree = walked(match, (0, 1), lambda share: None)
        assert tree
        game = cfr.layout_of(tree)
        assert (
            cfr.judged(game, cfr.equilibrium(game, lambda share: None, cfr.ENOUGH)).exploitability
            < cfr.ENOUGH
        )

    solve()
    return timer(solve)


def theirs(name: str) -> float:
    """The seconds of its iterations alone."""
    game, done, seconds = pyspiel.load_game(name), 0, 0.0
    solver = pyspiel.CFRPlusSolver(game)
    while not done or pyspiel.exploitability(game, solver.average_policy()) >= cfr.ENOUGH:
        more, start = max(int(done * (CHECKED_EVERY - 1)), 10), time.perf_counter()
        for _ in range(more):
            solver.evaluate_and_update_policy()
        done, seconds = done + more, seconds + time.perf_counter() - start
    return seconds


def measure() -> Iterator[Ratio]:
    for title, path, name in ("Leduc poker", LEDUC, "leduc_poker"), ("Liar's dice", LIARS_DICE, "liars_dice"):
        seconds = theirs(name)
        speed = ratio(lambda seconds=seconds: seconds, ours(path))
        yield Ratio(f"{title}, solved to 0.001: speed over OpenSpiel's CFR+", speed, at_least=20)
    with tempfile.TemporaryDirectory() as folder, mock.patch.dict(os.environ, CARDSIM_CACHE=folder):
        held = peak_bytes(f"solve {LIARS_DICE} --set sides=9") / 1e9
    yield Ratio(
        "Liar's dice with 21 million leaves: peak memory, compiler included", held, at_most=4, unit=" GB"
    )
