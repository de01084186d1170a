"""Run every `bench_*.py` here, or those named: `python -m benchmarks pontoon brag`."""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import Ratio, c_round, vectors
from cardsim.compiler.machine import processor
from cardsim.errors import unknown


def line(ratio: Ratio) -> str:
    """A row of a Markdown table."""
    target, met = "", True
    if ratio.at_least is not None:
        target, met = f"at least {ratio.at_least:g}{ratio.unit}", ratio.value >= ratio.at_least
    if ratio.at_most is not None:
        target, met = f"at most {ratio.at_most:g}{ratio.unit}", ratio.value <= ratio.at_most
    target += "" if met else " **missed**"
    target += "" if ratio.aim is None else f"; the aim is {ratio.aim:g}{ratio.unit}"
    return f"| {ratio.what} | {ratio.value:.3g}{ratio.unit} | {target} |"


def main(names: list[str]) -> None:
    """Print the machine, then each ratio as it is measured."""
    known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    for name in set(names) - set(known):
        sys.exit(str(unknown("benchmark", name, known)))
    print(f"{processor()[0]}, {vectors()}; the C baseline plays a round in {c_round() * 1e9:.0f} ns\n")
    print("| What | Measured | Target |\n|---|---|---|")
    for name in names or known:
        for ratio in import_module(f"benchmarks.bench_{name}").measure():
            print(line(ratio), flush=True)


main(sys.argv[1:])
