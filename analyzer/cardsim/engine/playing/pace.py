"""When a run is long enough to repay a kernel of its own. No result depends on that."""

import time
from collections.abc import Sequence
from typing import Any

from cardsim.compiler import frames
from cardsim.compiler.kernel import Kernel
from cardsim.engine.playing.driver import Workspace
from cardsim.model.decision import Decision
from cardsim.model.table import CODE

WORTH_LOADING = 0.03  # the processor seconds that a run must be going to take, for one to be looked for
WORTH_COMPILING = 0.6  # and for one to be made
FEWEST_TIMED = 100  # trials; fewer say little of the pace


class Pace:
    """Calls one match's loop over trials, and changes to a specialised one when that will pay."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.expected = 0  # trials in all, if that is known
        self._decisions = decisions
        self._trials, self._seconds, self._each = 0, 0.0, 0.0

    def _specialised(self, loop: Kernel[..., Any], args: tuple[Any, ...], seconds: float) -> Any:
        from cardsim.compiler.machine import Loaded
        from cardsim.compiler.specialise import Hints, specialised

        workspace: Workspace = args[1]
        hints = Hints(["1.deal_key", "1.given_hand"], ["1.heroes", "1.table.measures"], ["1.states"])
        codes = workspace.answers[..., CODE]
        answers = {each.view: set(codes[..., each.number].ravel().tolist()) - {0} for each in self._decisions}
        return specialised(Loaded(*loop.loaded(args)), args, hints, answers, seconds > WORTH_COMPILING)

    def __call__(self, loop: Kernel[..., int], *args: Any) -> int:
        """Play some trials, and say how many."""
        seconds = max(self._seconds, self._each * self.expected)
        is_shared = len(args[1].table.answered) > 0  # a search reads the table, so it cannot work on a copy
        special = (
            self._specialised(loop, args, seconds) if seconds > WORTH_LOADING and not is_shared else None
        )
        address, returns, _ = special or loop.loaded(args)
        began = time.thread_time()
        played: int = frames.call(address, returns, args)
        self._trials, self._seconds = self._trials + played, self._seconds + time.thread_time() - began
        if not special and self._trials >= FEWEST_TIMED:
            self._each = self._seconds / self._trials
        return played
