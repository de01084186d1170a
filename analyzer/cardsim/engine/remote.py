"""What a cluster's worker runs. Dask sends it the names of these functions, and plain data."""

import re
import threading
from functools import lru_cache
from pathlib import Path
from typing import Any

from distributed import get_worker

from cardsim.core.errors import CardsimError
from cardsim.engine.job import Job
from cardsim.engine.parcel import build, unpack

JOBS_KEPT = 4
_BUILD = build()  # now, because cardsim may be upgraded under a worker that goes on running the old one
_unpacking = threading.Lock()


def worker_name(name: object, address: str) -> str:
    """What to call a worker in a message."""
    return address if name == address else f"'{name}' at {address}"


def mismatch(worker: str, theirs: str, ours: str) -> CardsimError:
    """The refusal of a worker whose results might not be ours."""
    return CardsimError(
        f"Worker {worker} has {theirs}, and this is cardsim {ours}. Install the same there, and restart it."
    )


@lru_cache(JOBS_KEPT)
def _job(parcel: str, home: Path) -> Job:
    return Job(unpack(parcel, home))


def play(wanted: str, parcel: str, start: int, stop: int, keep: bool) -> tuple[list[Any], list[Any], float]:
    """A chunk as plain data: its tallies, the bytes of their results, and its seconds."""
    worker = get_worker()
    name = worker_name(worker.name, worker.address)
    if wanted != _BUILD:
        raise mismatch(name, f"cardsim {_BUILD}", wanted)
    home = Path(worker.local_directory, "cardsim")
    try:
        with _unpacking:
            job = _job(parcel, home)
        chunk = job.play(start, stop, keep)
    except CardsimError as error:
        cause = re.sub(re.escape(str(home)) + r"[/\\]\w+[/\\]", "", str(error))
        raise CardsimError(f"On worker {name}: {cause}") from None
    results = [
        None if each.results is None else each.results.astype("<i8").tobytes() for each in chunk.tallies
    ]
    return [tally.plain() for tally in chunk.tallies], results, chunk.seconds
