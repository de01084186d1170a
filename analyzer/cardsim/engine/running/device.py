"""`--device`: whether a piece of work is done on the CPU or on a GPU. No result depends on that."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from cardsim.compiler.gpu import NotOnGpuError
from cardsim.engine.playing.trust import LeftToPythonError
from cardsim.errors import notes

if TYPE_CHECKING:
    from cardsim.compiler.gpu.cuda import Gpu

Ready = TypeVar("Ready")
Result = TypeVar("Result")

# The back end has not yet run on a real GPU, so nobody gets it without asking. `benchmarks/README.md` says
# what to run before this is changed.
AUTO_TAKES_GPU = False
WORTH_A_GPU = 20.0  # the seconds that work must be going to take. Starting the driver and compiling take some
FEWEST_SECONDS = 0.05  # a shorter piece says little of the pace


class Device(Generic[Ready]):
    """Does the pieces of one job, from any threads. `prepare` makes whatever does them on a GPU."""

    def __init__(self, choice: str, jobs: int, prepare: Callable[["Gpu"], Ready]) -> None:
        self._choice, self._jobs, self._prepare = choice, jobs, prepare
        self._may_try, self._trying = choice == "auto" and AUTO_TAKES_GPU, threading.Lock()
        self._ready: tuple[Gpu, Ready] | None = None
        if choice == "gpu":
            self._start()

    @property
    def is_gpu(self) -> bool:
        """Whether the next piece will go to a GPU."""
        return self._ready is not None

    def _start(self) -> None:
        from cardsim.compiler.gpu.cuda import the_gpu

        try:
            self._ready = the_gpu(), self._prepare(the_gpu())
        except (NotOnGpuError, LeftToPythonError) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self._ready = None
        if not isinstance(error, NotOnGpuError):
            error = NotOnGpuError("some trials need plain Python")
        if self._choice == "gpu":
            raise error from None
        notes.debug(f"The CPU goes on: {error.reason}.")

    def _consider(self, seconds: float, share: float) -> None:
        if seconds > FEWEST_SECONDS and seconds / share / self._jobs > WORTH_A_GPU:
            with self._trying:
                may_try, self._may_try = self._may_try, False
            if may_try:
                self._start()

    def do(
        self, on_cpu: Callable[[], Result], on_gpu: Callable[[Ready], Result], share: float
    ) -> tuple[Result, float]:
        """A piece that is this share of the job, and the seconds for which it kept a core or the GPU busy."""
        if ready := self._ready:
            try:
                with ready[0].turn:
                    began = time.perf_counter()
                    return on_gpu(ready[1]), time.perf_counter() - began
            except (NotOnGpuError, LeftToPythonError) as error:
                self._give_up(error)
        began = time.thread_time()
        result, seconds = on_cpu(), time.thread_time() - began
        self._consider(seconds, share)
        return result, seconds
