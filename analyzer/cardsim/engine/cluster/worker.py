"""What a cluster's worker runs. Dask sends it the names of these functions, and plain data."""

import logging
import re
import threading
from functools import lru_cache
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from distributed import get_worker

from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.cluster.packing import build, unpack
from cardsim.engine.running.job import Job
from cardsim.errors import CardsimError, notes

JOBS_KEPT = 4
_BUILD = build()  # now, because cardsim may be upgraded under a worker that goes on running the old one
_unpacking = threading.Lock()
_heard = BufferingHandler(capacity=1000)


def worker_name(name: object, address: str) -> str:
    """What to call a worker in a message."""
    return address if name == address else f"'{name}' at {address}"


def mismatch(worker: str, theirs: str, ours: str) -> str:
    """The refusal of a worker whose results might not be ours."""
    return (
        f"Worker {worker} has {theirs}, and this is cardsim {ours}. Install the same there, and restart it."
    )


@lru_cache(JOBS_KEPT)
def _job(packed_study: str, home: Path, device: str) -> Job:
    return Job(unpack(packed_study, home), device)


def _as_bytes(numbers: Ints | None) -> bytes | None:
    return None if numbers is None else numbers.astype("<i8").tobytes()


def play(
    wanted: str, packed_study: str, start: int, stop: int, keep: bool, device: str = "cpu"
) -> dict[str, Any]:
    """A chunk as plain data, with any warnings that the user should hear, or else an error."""
    worker = get_worker()
    name = worker_name(worker.name, worker.address)
    if wanted != _BUILD:
        return {"error": mismatch(name, f"cardsim {_BUILD}", wanted)}
    home = Path(worker.local_directory, "cardsim")

    def as_sent(message: object) -> str:
        return re.sub(re.escape(str(home)) + r"[/\\]\w+[/\\](_[/\\])*", "", str(message))

    notes.addHandler(_heard)
    try:
        with _unpacking:
            job = _job(packed_study, home, device)
        chunk = job.play(start, stop, keep)
    except CardsimError as error:
        return {"error": f"On worker {name}: {as_sent(error)}"}  # raised, its causes might not travel
    heard, _heard.buffer = _heard.buffer, []
    return {
        "tallies": [tally.plain() for tally in chunk.tallies],
        "trials": [[_as_bytes(tally.results), _as_bytes(tally.lengths)] for tally in chunk.tallies],
        "seconds": chunk.seconds,
        "warnings": [as_sent(each.getMessage()) for each in heard if each.levelno >= logging.WARNING],
    }
