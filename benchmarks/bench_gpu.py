"""One GPU against hand-written CUDA, and against one core. It needs the `gpu` extra, and `nvcc`."""

import json
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.harness import Ratio, Timer, compiled, ratio, timer
from cardsim.compiler.gpu import NotOnGpuError
from cardsim.compiler.gpu.cuda import the_gpu
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.registry import find_game
from cardsim.engine.planning.study import plan, read_scenarios
from cardsim.engine.running.job import Job
from cardsim.model.measure import RESULT
from cardsim.model.tally import WEIGHT

OH_HELL = str(Path(__file__).parents[1] / "examples" / "oh_hell.py")
AT_RANDOM = {"strategy": "random", "against": "random", "seat": 1}
QUESTIONS: dict[str, tuple[str, str, dict[str, Any]]] = {  # by their names in `gpu.cu`
    "pontoon": ("`pontoon --stick 16`", "pontoon", {"stick": 16}),
    "hearts": ("Hearts, random, no passing", "hearts", {"set": "pass-cards=0", **AT_RANDOM}),
    "shoe": ("Counting from a shoe", "blackjack", {"set": "penetration=75%", "strategy": "count"}),
}
SECONDS = 0.5  # a timed piece lasts at least so long


def each_round(name: str, options: dict[str, Any], device: str) -> Timer:
    """Times a round or a deal, with all the launching and merging, once it is compiled."""
    game = find_game(name)
    given = Options.read(game, {"n": 10**12, "seed": 1, **options})
    job, count = Job(plan(read_scenarios(game, given), given, 0), device), 1000
    job.play(0, count)
    while (chunk := job.play(0, count)).seconds < SECONDS:
        count *= 4
    return timer(lambda: job.play(0, count), chunk.tallies[0].sums[RESULT, WEIGHT])


def by_hand(game: str) -> float:
    """The seconds that `gpu.cu` takes for a round, just now."""
    rows = map(json.loads, subprocess.check_output([compiled("gpu.cu")]).splitlines())
    return next(1 / float(row["rounds_per_second"]) for row in rows if row["game"] == game)


def measure() -> Iterator[Ratio]:
    """Nothing, where there is no GPU."""
    try:
        gpu = the_gpu()
    except NotOnGpuError as error:
        print(f"The GPU is not measured: {error.reason}.", file=sys.stderr)
        return
    for game, (what, name, options) in QUESTIONS.items() if shutil.which("nvcc") else ():
        speed = ratio(lambda game=game: by_hand(game), each_round(name, options, "gpu"), 3)  # type: ignore[misc]
        yield Ratio(f"{what}, on the {gpu.name}: speed over `gpu.cu`", speed, at_least=0.25, aim=1)
    core, own = (each_round(OH_HELL, {"strategy": "counting", "seat": 1}, each) for each in ("cpu", "gpu"))
    yield Ratio(f"`oh_hell.py`, on the {gpu.name}: speed over one core", ratio(core, own, 3), at_least=100)
