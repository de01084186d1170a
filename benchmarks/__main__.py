"""Run every `bench_*.py` here, or those named: `python -m benchmarks pontoon brag`."""

import sys
from importlib import import_module
from pathlib import Path

from llvmlite.binding import get_host_cpu_features, get_host_cpu_name

from benchmarks.harness import Ratio, baseline_round
from cardsim.core.errors import unknown


def line(ratio: Ratio) -> str:
    """A row of a Markdown table."""
    target, met = "", True
    if ratio.at_least is not None:
        target, met = f"at least {ratio.at_least:g}{ratio.unit}", ratio.value >= ratio.at_least
    if ratio.at_most is not None:
        target, met = f"at most {ratio.at_most:g}{ratio.unit}", ratio.value <= ratio.at_most
    return f"| {ratio.what} | {ratio.value:.3g}{ratio.unit} | {target}{'' if met else ' **missed**'} |"


def main(names: list[str]) -> None:
    """Print the machine, then each ratio as it is measured."""
    known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    for name in set(names) - set(known):
        sys.exit(str(unknown("benchmark", name, known)))
    features = get_host_cpu_features()
    vectors = next((name for name in ("avx512bw", "avx2", "neon") if features.get(name)), "no wide vectors")
    print(
        f"{get_host_cpu_name()}, {vectors}; the C baseline plays a round in {baseline_round() * 1e9:.1f} ns\n"
    )
    print("| What | Measured | Target |\n|---|---|---|")
    for name in names or known:
        for ratio in import_module(f"benchmarks.bench_{name}").measure():
            print(line(ratio), flush=True)


main(sys.argv[1:])
