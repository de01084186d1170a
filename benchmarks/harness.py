"""The baseline, the stopwatch, and the form of a finding."""

import atexit
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from cardsim.core.game import Scenario
from cardsim.core.players import read_player
from cardsim.core.registry import find_game

REPEATS = 3  # the quickest is kept: noise only ever adds time


class Ratio(NamedTuple):
    """A measured ratio, and the target that it must be at least, or at most."""

    what: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "×"


class Process(NamedTuple):
    """What a whole process cost."""

    seconds: float
    peak_bytes: int


@cache
def baseline_command(rounds: int = 10_000_000) -> list[str]:
    """The command that runs the C baseline, compiled for this machine."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    program, source = Path(folder, "baseline"), Path(__file__).with_name("baseline.c")
    subprocess.run(["cc", "-O3", "-march=native", source, "-o", program], check=True)
    return [str(program), str(rounds), "16"]


def baseline_round() -> float:
    """The seconds that the C baseline takes for a round, just now."""
    return min(float(subprocess.check_output(baseline_command()).split()[1]) for _ in range(REPEATS))


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """How long some work takes, at its quickest."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def process(*arguments: str, repeats: int = REPEATS, env: Mapping[str, str] | None = None) -> Process:
    """The quickest of some runs of `python ARGUMENTS`."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        command, quiet = [sys.executable, *arguments], subprocess.DEVNULL
        child = subprocess.Popen(command, stdout=quiet, stderr=quiet, env={**os.environ, **(env or {})})
        _, child.returncode, usage = os.wait4(child.pid, 0)
        if child.returncode:
            raise subprocess.CalledProcessError(child.returncode, command)
        runs.append(Process(time.perf_counter() - start, usage.ru_maxrss * 1024))
    return min(runs)


def scenario(
    name: str, strategy: Any, preset: str | None = None, seat: int | None = 0, **keys: Any
) -> Scenario:
    """Every seat plays the strategy. By default each trial is played once, not once for each seat."""
    game = find_game(name)
    player = read_player(game, strategy)
    return Scenario(game, game.preset(preset).changed(keys), player, player, seat)


def trial_time(*scenarios: Scenario, trials: int) -> float:
    """The seconds for a trial of these scenarios together, on one thread, once compiled."""
    runner = scenarios[0].game.runner(scenarios)
    runner.play(0, 0, min(trials, 10_000))
    return seconds(lambda: runner.play(1, 0, trials)) / trials
