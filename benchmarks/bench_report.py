"""The whole default Pontoon report, as a user waits for it."""

import tempfile
from collections.abc import Iterator

from benchmarks.harness import Ratio, in_long_runs, peak_bytes


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        line = f"report pontoon --seed 1 -o {folder}/report.html"
        yield Ratio("`report pontoon`: time over 1e8 C rounds", in_long_runs(line, 2), at_most=10)
        yield Ratio("`report pontoon`: peak memory", peak_bytes(line) / 1e9, at_most=1, unit=" GB")
