"""A progress bar, on a terminal only, for work that lasts long enough to need one."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from cardsim.errors import notes

DELAY_SECONDS = 0.4


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """What to call with the share of the work that is done."""
    bars: list[Any] = []
    began: list[float] = []

    def update(share: float) -> None:
        began[:] = began or [time.monotonic()]
        if not bars and wanted and time.monotonic() - began[0] > DELAY_SECONDS and sys.stderr.isatty():
            from tqdm import tqdm
            from tqdm.contrib.logging import logging_redirect_tqdm

            layout = "{percentage:3.0f}% {bar} {remaining} to go"
            bars.append(stack.enter_context(tqdm(total=1.0, initial=share, leave=False, bar_format=layout)))
            stack.enter_context(logging_redirect_tqdm([notes]))
        for bar in bars:
            bar.update(min(share, 1.0) - bar.n)

    with ExitStack() as stack:
        yield update
