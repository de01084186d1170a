"""What your own questions cost, and how long advice takes."""

from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks.bench_aims import each_trial
from benchmarks.harness import Ratio, in_long_runs, peak_bytes, ratio

HAND = "QS,AS,6S,2S,AH,JH,8H,5H,4H,QD,JD,6D"


def measure() -> Iterator[Ratio]:
    for game, field, trials in (
        ("black-maria", "seat", 5e5),
        ("brag", "hand_class", 2e6),
    ):
        slower = ratio(each_trial(f"{game} --by {field}", trials), each_trial(game, trials), 2)
        yield Ratio(f"`{game} --by {field}`: time over the same without", slower, at_most=1.5)
    with TemporaryDirectory() as folder:
        for line in "deals black-maria -n 333334", "decisions black-maria -n 18519":
            time = in_long_runs(f"{line} -o {folder}/rows.parquet", 2)
            yield Ratio(
                f"A million rows of `{line.split()[0]}`, to Parquet: time over 1e8 C rounds", time, at_most=1
            )
        more, fewer = (peak_bytes(f"deals brag -n {n} -o {folder}/rows.csv") for n in ("2e6", "2e5"))
        yield Ratio("`deals brag`, to CSV: peak memory at -n 2e6 over 2e5", more / fewer, at_most=1.2)
    advice = in_long_runs(f"solve hearts --hand {HAND} --so-far 2C,5C,AC,9C,3S")
    yield Ratio("`solve hearts --so-far`: time over 1e8 C rounds", advice, at_most=0.5)
