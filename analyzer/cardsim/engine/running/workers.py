"""Where chunks are played. Threads are here; `cluster` has the other kind."""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol

from cardsim.compiler.waiting import awaited
from cardsim.engine.running.job import Chunk, Job


class Pending(Protocol):
    """A chunk on its way."""

    def result(self) -> Chunk:
        """Wait for it."""

    def cancel(self) -> Any:
        """It is no longer wanted."""


class Workers(NamedTuple):
    """Something that plays chunks."""

    submit: Callable[[int, int, bool], Pending]  # as `Job.play`
    in_flight: Callable[[], int]  # how many chunks keep it busy just now
    chunk_seconds: float


class _OnAThread(NamedTuple):
    future: Future[Chunk]

    def result(self) -> Chunk:
        return awaited(self.future)

    def cancel(self) -> bool:
        return self.future.cancel()


@contextmanager
def threads(job: Job, jobs: int) -> Iterator[Workers]:
    """Threads of this process. Leaving does not wait for them, so that Ctrl-C answers at once."""
    pool = ThreadPoolExecutor(jobs, "cardsim")
    try:
        yield Workers(
            lambda *chunk: _OnAThread(pool.submit(job.play, *chunk)),
            lambda: 2 if job.device.is_gpu else 2 * jobs,
            chunk_seconds=0.1,
        )
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
