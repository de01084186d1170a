"""When a run is long enough to repay a kernel of its own. No result depends on that."""

import time
from collections.abc import Sequence
from typing import Any

from cardsim.compiler.kernel import Kernel
from cardsim.engine.playing.driver import Batch, Workspace
from cardsim.model.decision import Decision
from cardsim.model.table import CODE

WORTH_LOADING = 0.03  # the processor seconds that a run must be going to take, for one to be looked for
WORTH_COMPILING = 0.6  # and for one to be made
FEWEST_TIMED = 100  # trials; fewer say little of the pace
VARYING = "1.deal_key", "1.given_hand"  # see `Hints`
FIXED = "1.heroes", "1.table.measures", "1.table.groups.is_own"


def answers_in(workspace: Workspace, decisions: Sequence[Decision]) -> dict[type, set[int]]:
    """The addresses of all the answers to each view."""
    found: dict[type, set[int]] = {each.view: set() for each in decisions}
    for each in decisions:
        found[each.view] |= set(workspace.answers[..., each.number, CODE].ravel().tolist()) - {0}
    if groups := workspace.table.groups:
        found[decisions[groups.decision].view].add(int(groups.state[CODE]))
    return found


class Pace:
    """Calls one match's loop over trials, and changes to a specialised one when that will pay."""

    def __init__(self, decisions: Sequence[Decision]) -> None:
        self.expected = 0  # trials in all, if that is known
        self._decisions = decisions
        self._trials, self._seconds, self._each = 0, 0.0, 0.0
        self._compiling = 0.0  # seconds

    def _specialised(self, loop: Kernel[..., None], args: tuple[Any, ...], seconds: float) -> Any:
        """A form's setup may list the fields that are new at every call, as `passing_fields`."""
        from cardsim.compiler.machine import Loaded, seconds_compiling
        from cardsim.compiler.specialise import Hints, specialised

        general, answers = Loaded(*loop.loaded(args)), answers_in(args[1], self._decisions)
        hints = Hints(VARYING, FIXED, [f"0.{name}" for name in getattr(args[0], "passing_fields", ())])
        # Should the arguments keep changing even so, compiling must not outgrow the playing.
        may_compile, before = seconds > WORTH_COMPILING + 10 * self._compiling, seconds_compiling()
        special = specialised(general, args[:2], args[2:], hints, answers, may_compile)
        self._compiling += seconds_compiling() - before
        return special

    def __call__(
        self, loop: Kernel[..., None], setup: Any, workspace: Workspace, batch: Batch, start: int, stop: int
    ) -> None:
        """Play some trials."""
        args, seconds = (setup, workspace, batch, start, stop), max(self._seconds, self._each * self.expected)
        is_shared = len(workspace.table.answered) > 0  # a search reads the table, so it cannot work on a copy
        is_long = seconds > WORTH_LOADING and not is_shared
        special = self._specialised(loop, args, seconds) if is_long else None
        play = special or loop.prepared(*args)
        began = time.thread_time()
        play()
        self._trials, self._seconds = self._trials + stop - start, self._seconds + time.thread_time() - began
        if not special and self._trials >= FEWEST_TIMED:
            self._each = self._seconds / self._trials
