"""The command as a whole process, and the engine's threads."""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

import cardsim
from benchmarks.harness import Ratio, Timer, baseline_command, cardsim_command, process, ratio, timer

HEADLINE = cardsim_command("pontoon --stick 16 -n 1e6")
ENDLESS = (
    "pontoon --stick 16 -n 1e13",
    "solve brag --set circuits=6",
    "solve chase-the-face --players 8",
    "tune black-maria --strategy danger --budget 1e13",
    "black-maria --strategy search -n 1e13",
    "report pontoon -n 1e13",
)


def _baselines_at_once(copies: int) -> Timer:
    def work() -> None:
        for child in [subprocess.Popen(baseline_command(), stdout=subprocess.DEVNULL) for _ in range(copies)]:
            child.wait()

    return timer(work, copies)


def _threads(jobs: int) -> Timer:
    return timer(lambda: cardsim.simulate("pontoon", stick=16, n=5e8, jobs=jobs, progress=False))


def _first_run() -> float:
    with tempfile.TemporaryDirectory() as empty:
        return process(HEADLINE, {"CARDSIM_CACHE": empty})()


def _answer_to_ctrl_c(line: str) -> float:
    with subprocess.Popen(
        cardsim_command(line),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    ) as child:
        time.sleep(2)
        child.send_signal(signal.SIGINT)
        seconds = timer(child.wait)()
    if child.returncode != 130:
        raise subprocess.CalledProcessError(child.returncode, line)
    return seconds


def measure() -> Iterator[Ratio]:
    numba = process([sys.executable, "-c", "import numba"])
    warm, first = ratio(process(HEADLINE), numba, 9), ratio(_first_run, numba, 3)
    yield Ratio("The headline command, warm: time over `import numba`", warm, at_most=2.2)
    yield Ratio("Its very first run, compiling: the same", first, at_most=25)
    for line in "--help", "rules", "rules pontoon":
        yield Ratio(f"`cardsim {line}`: the same", ratio(process(cardsim_command(line)), numba, 9), at_most=1)
    yield Ratio("The slowest answer to Ctrl-C", max(map(_answer_to_ctrl_c, ENDLESS)), at_most=1, unit=" s")
    scaling = ratio(_baselines_at_once(1), _baselines_at_once(2))
    yield Ratio("Two processes of the C baseline: speed over one", scaling)
    threads = ratio(_threads(1), _threads(2), 3)
    yield Ratio("Two threads: speed over one", threads, at_least=1.8 if scaling >= 1.8 else None)
