"""The whole default Pontoon report, as a user waits for it."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, baseline_round, process


def measure() -> Iterator[Ratio]:
    """Its time against 1e8 rounds of the C baseline, and its memory."""
    with tempfile.TemporaryDirectory() as folder:
        page = str(Path(folder, "report.html"))
        cost = process("-m", "cardsim", "report", "pontoon", "--seed", "1", "-o", page, repeats=2)
    yield Ratio(
        "report pontoon, against 1e8 rounds in C", cost.seconds / (1e8 * baseline_round()), at_most=10
    )
    yield Ratio("report pontoon, peak memory", cost.peak_bytes / 1e9, at_most=1, unit=" GB")
