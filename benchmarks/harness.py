"""The baseline, the stopwatch, and the form of a finding."""

import atexit
import json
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

from cardsim.compiler.machine import processor
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import seated
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.runner import Play, Runner, plain_play
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import WEIGHT

REPEATS = 5
WIDEST = "AVX-512"
Timer = Callable[[], float]  # does some work, and gives the seconds that it took

# A child's peak memory starts from its parent's, so a parent that holds almost none has to start it.
_WEIGH = """
import os, sys
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(usage.ru_maxrss * 1024)
sys.exit(status != 0)
"""


class Ratio(NamedTuple):
    """A measured ratio, and the target that it must be at least, or at most."""

    what: str
    value: float
    at_least: float | None = None
    at_most: float | None = None
    unit: str = "×"
    aim: float | None = None  # beyond the target


def ratio(work: Timer, yardstick: Timer, repeats: int = REPEATS) -> float:
    """One time over another. They take turns, as a machine's speed drifts, and noise only ever adds time."""
    works, yardsticks = zip(*((work(), yardstick()) for _ in range(repeats)), strict=True)
    return min(works) / min(yardsticks)


def vectors() -> str:
    """The widest vector instructions that kernels are compiled for."""
    names = {"+avx512bw": WIDEST, "+avx2": "AVX2", "+neon": "NEON"}
    return next((name for feature, name in names.items() if feature in processor()[1]), "no wide vectors")


@cache
def compiled(name: str) -> str:
    """One of the C or CUDA programs here, compiled for this machine."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    program, source = Path(folder, "program"), Path(__file__).with_name(name)
    compiler = ["nvcc", "-arch=native"] if source.suffix == ".cu" else ["cc", "-march=native"]
    subprocess.run([*compiler, "-O3", source, "-o", program], check=True)
    return str(program)


def baseline_command(rounds: int = 5_000_000) -> list[str]:
    """The command that runs the C baseline."""
    return [compiled("baseline.c"), str(rounds), "16"]


def _seconds_each(name: str, number: str) -> float:
    return 1 / float(json.loads(subprocess.check_output([compiled(name), number]))["rounds_per_second"])


def shoe_round() -> float:
    """The seconds that `shoe.c` takes for a round, just now."""
    return _seconds_each("shoe.c", "5e6")


def hearts_deal() -> float:
    """The seconds that `hearts.c` takes for a deal, just now."""
    return _seconds_each("hearts.c", "5e5")


def c_round() -> float:
    """The seconds that the C baseline takes for a round, just now."""
    return float(subprocess.check_output(baseline_command()).split()[1])


def timer(work: Callable[[], object], pieces: float = 1) -> Timer:
    """Times some work, or one of its pieces."""

    def seconds() -> float:
        start = time.perf_counter()
        work()
        return (time.perf_counter() - start) / pieces

    return seconds


def cardsim_command(line: str) -> list[str]:
    """A command line whose words hold no spaces."""
    return [sys.executable, "-m", "cardsim", *line.split()]


def process(command: list[str], env: Mapping[str, str] | None = None) -> Timer:
    """Times a whole process."""
    environment = {**os.environ, **(env or {})}
    return timer(lambda: subprocess.run(command, capture_output=True, check=True, env=environment))


def in_long_runs(line: str, repeats: int = 3) -> float:
    """The time of a command, over that of 1e8 rounds of the C baseline."""
    return ratio(process(cardsim_command(line)), c_round, repeats) / 1e8


def peak_bytes(line: str) -> int:
    """The most memory that a command holds. Run it once beforehand, or this will be the compiler's."""
    return int(subprocess.check_output([sys.executable, "-S", "-c", _WEIGH, *cardsim_command(line)]))


def scenario(
    name: str, strategy: Any, preset: str | None = None, seat: int | None = 0, **keys: Any
) -> Scenario:
    """Every seat plays the strategy. By default each trial is played once, not once for each seat."""
    game = find_game(name)
    player = read_player(game, strategy)
    return seated(game, game.preset(preset).changed(keys), player, player, None if seat is None else seat + 1)


def _in_a_long_run(match: Match) -> Play:
    match.pace.expected = 10**9
    return plain_play(match)


def trial(*scenarios: Scenario, trials: int, by_round: bool = False) -> Timer:
    """Times a trial of these scenarios together, or one round of it, on one thread, once compiled."""
    runner = Runner(scenarios, plainly=_in_a_long_run)
    for _ in range(2):  # the second compiles the kernel for these rules
        runner.play(0, 0, min(trials, 10_000))
    pieces = runner.play(1, 0, trials)[0].sums[RESULT, WEIGHT] if by_round else trials
    return timer(lambda: runner.play(1, 0, trials), pieces)


def in_rounds(*scenarios: Scenario, trials: int) -> float:
    """The time of a trial, over that of a round of the C baseline."""
    return ratio(trial(*scenarios, trials=trials), c_round)
