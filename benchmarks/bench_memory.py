"""Peak memory must not grow with the length of a run."""

from collections.abc import Iterator

from benchmarks.harness import Ratio, peak_bytes

LENGTHS = {
    "pontoon --stick 16": ("1e6", "1e9"),
    "pontoon --rules casino": ("1e6", "1e9"),
    "brag": ("1e5", "1e7"),
    "black-maria": ("2e4", "2e6"),
    "chase-the-face": ("1e4", "1e6"),
}


def measure() -> Iterator[Ratio]:
    for line, (short, long) in LENGTHS.items():
        _, least, most = (peak_bytes(f"{line} -n {n}") for n in (long, short, long))  # the first compiles
        yield Ratio(f"`{line}`: peak memory at -n {long} over {short}", most / least, at_most=1.1)
