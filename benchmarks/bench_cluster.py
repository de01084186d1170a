"""Workers against threads, and what one chunk costs a scheduler."""

import time
from collections.abc import Iterator
from dataclasses import replace

from benchmarks.harness import Ratio, scenario, timer
from cardsim.engine.cluster.scheduler import CHUNK_SECONDS, cluster_workers, scheduler
from cardsim.engine.execute import execute
from cardsim.engine.planning.options import Options
from cardsim.engine.planning.study import Study

RUN_SECONDS = 30
TASKS = 500


def _cost_of_a_task(study: Study, address: str) -> float:
    """The processor time of this process, which is both the scheduler and its client, for an empty chunk."""
    with cluster_workers(study, address, 2) as workers:
        began = time.process_time()
        for first in range(0, TASKS, 10):
            for chunk in [workers.submit(trial, trial + 1, False) for trial in range(first, first + 10)]:
                chunk.result()
        return (time.process_time() - began) / TASKS


def measure() -> Iterator[Ratio]:
    """The cluster's time includes starting it, and stopping it."""
    threads, cluster = Options(jobs=2), Options(jobs=2, cluster="local")
    study = Study((scenario("pontoon", "threshold:stick=16", seat=None),), seed=1, n=300_000_000)
    seconds = min(timer(lambda: execute(study, threads))() for _ in range(2))
    study = replace(study, n=int(study.n * RUN_SECONDS / seconds))
    half = replace(study, n=study.n // 2)  # before and after, because a machine's speed drifts
    on_threads = timer(lambda: execute(half, threads))()
    on_workers = timer(lambda: execute(study, cluster))()
    on_threads += timer(lambda: execute(half, threads))()
    yield Ratio(
        "Two workers, for half a minute: speed over two threads", on_threads / on_workers, at_least=0.85
    )
    with scheduler("local", 2) as address:
        cost = _cost_of_a_task(study, address)
    yield Ratio("The scheduler's and the client's time for one chunk", cost * 1e3, unit=" ms")
    yield Ratio("Threads that they could feed with the shortest chunks", CHUNK_SECONDS / cost, unit="")
