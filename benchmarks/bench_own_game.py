"""The example games, as their authors wrote them."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, c_round, cardsim_command, in_rounds, process, ratio, scenario

EXAMPLES = Path(__file__).parents[1] / "examples"


def measure() -> Iterator[Ratio]:
    for name, strategy, trials, most in [
        ("higher", "threshold", 2_000_000, 1.3),
        ("oh_hell", "counting", 100_000, 17),
        ("letter", "keep-high", 200_000, None),
        ("thirty_one", "steady", 20_000, None),
    ]:
        played = scenario(str(EXAMPLES / f"{name}.py"), strategy)
        yield Ratio(f"`{name}.py`: a deal, in C rounds", in_rounds(played, trials=trials), at_most=most)
    with tempfile.TemporaryDirectory() as folder:
        run = process(cardsim_command(f"{EXAMPLES}/higher.py -n 1000"), {"CARDSIM_CACHE": folder})
        for which, most in ("first", 2), ("second", 0.2):
            what = f"`higher.py`: its {which} run, over 1e8 C rounds"
            yield Ratio(what, ratio(run, c_round, 1) / 1e8, at_most=most)
