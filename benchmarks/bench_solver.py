"""`solve pontoon`, as a whole process, against the C baseline."""

import tempfile
from collections.abc import Iterator

from benchmarks.harness import Ratio, c_round, cardsim_command, in_long_runs, process, ratio
from cardsim.games.pontoon import GAME


def measure() -> Iterator[Ratio]:
    time, preset = max(
        (in_long_runs(f"solve pontoon --rules {each} --bank rule"), each) for each in GAME.presets
    )
    what = f"`solve pontoon --bank rule`, slowest preset (`{preset}`): time over 1e8 C rounds"
    yield Ratio(what, time, at_most=0.5)
    with tempfile.TemporaryDirectory() as folder:
        run = process(cardsim_command("solve pontoon"), {"CARDSIM_CACHE": folder})
        for which in "first", "second":
            what = f"`solve pontoon`, the equilibrium: its {which} run, over 1e8 C rounds"
            yield Ratio(what, ratio(run, c_round, 1) / 1e8)
