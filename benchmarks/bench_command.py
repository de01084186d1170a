"""The command as a whole process, and the engine's threads."""

import subprocess
import tempfile
from collections.abc import Iterator

import cardsim
from benchmarks.harness import Ratio, baseline_command, process, seconds

HEADLINE = ("-m", "cardsim", "pontoon", "--stick", "16")


def _baselines_at_once(copies: int) -> None:
    for child in [subprocess.Popen(baseline_command(), stdout=subprocess.DEVNULL) for _ in range(copies)]:
        child.wait()


def _threads(jobs: int) -> float:
    return seconds(lambda: cardsim.simulate("pontoon", stick=16, n=5e8, jobs=jobs, progress=False))


def measure() -> Iterator[Ratio]:
    numba = process("-c", "import numba", repeats=7).seconds
    with tempfile.TemporaryDirectory() as empty:
        first = process(*HEADLINE, "-n", "1e6", repeats=1, env={"CARDSIM_CACHE": empty})
    warm = process(*HEADLINE, "-n", "1e6", repeats=7)
    yield Ratio("The headline command, warm, against `import numba`", warm.seconds / numba, at_most=2.2)
    yield Ratio("Its very first run, compiling, against the same", first.seconds / numba, at_most=25)
    for words in (["--help"], ["rules"], ["rules", "pontoon"]):
        taken = process("-m", "cardsim", *words, repeats=7).seconds
        yield Ratio(f"`cardsim {' '.join(words)}`, against the same", taken / numba, at_most=1)
    long = process(*HEADLINE, "-n", "1e9", repeats=1)
    yield Ratio("Peak memory at 1e9 rounds against 1e6", long.peak_bytes / warm.peak_bytes, at_most=1.1)
    scaling = 2 * seconds(lambda: _baselines_at_once(1)) / seconds(lambda: _baselines_at_once(2))
    yield Ratio("Two processes of the C baseline against one", scaling)
    yield Ratio(
        "Two threads against one", _threads(1) / _threads(2), at_least=min(1.8, round(0.9 * scaling, 2))
    )
