"""Going through every deal, on all cores, once compiled."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Ratio, cardsim_command, in_long_runs, peak_bytes, process

HERE = Path(__file__).parent
POKER = HERE.parent / "examples/three_card_poker.py"


def measure() -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        plain = Path(folder, "plain.py")
        plain.write_text(POKER.read_text().replace(", symmetric_suits=True", ""))
        # 1e8 C rounds take 3.6 s where the targets of 5 s and a minute were set.
        for what, line, most in [
            ("`baccarat.py --exact`", f"{HERE.parent}/examples/baccarat.py --exact", 1.4),
            ("Every five-card hand", f"{HERE}/five_cards.py --exact", 1.4),
            ("`three_card_poker.py --exact`", f"{POKER} --exact", 17),
            ("The same, without symmetry", f"{plain} --exact", 17),
            ("`solve three_card_poker.py`", f"solve {POKER}", 17),
        ]:
            process(cardsim_command(line))()
            yield Ratio(f"{what}: time over 1e8 C rounds", in_long_runs(line, 1), at_most=most)
    peak = peak_bytes(f"solve {POKER}") / 1e9
    yield Ratio("`solve three_card_poker.py`: peak memory", peak, at_most=1, unit=" GB")
