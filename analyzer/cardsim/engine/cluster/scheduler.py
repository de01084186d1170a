"""`--cluster`: play chunks on the workers of a Dask scheduler."""

import logging
import pkgutil
import re
import time
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from cardsim.engine.cluster.packing import build, pack
from cardsim.engine.planning.study import Study
from cardsim.engine.running.job import Chunk
from cardsim.engine.running.workers import Workers
from cardsim.errors import CardsimError, notes
from cardsim.model.tally import Tally
from cardsim.version import __version__

try:
    import distributed
except ImportError:
    raise CardsimError(
        "--cluster needs Dask, which comes with the extra cardsim[cluster]."
        " In a copy of cardsim's source, run: pip install '.[cluster]'"
    ) from None

from cardsim.engine.cluster import local
from cardsim.engine.cluster import worker as remote

CONNECT_SECONDS = 5
CHUNK_SECONDS = 0.5
MOST_CHUNKS_A_SECOND = 50  # with more threads than this keeps busy, chunks grow instead
CHUNKS_A_THREAD = 3
RECOUNT_SECONDS = 1.0


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs, with tracebacks, the same faults that it raises."""
    with ExitStack() as stack:
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        yield


@contextmanager
def scheduler(address: str, jobs: int) -> Iterator[str]:
    """The address of a scheduler. For `local`, one is started on loopback, with so many workers."""
    if str(address).strip().lower() != "local":
        yield str(address).strip()
        return
    with _quiet(), local.local_cluster(jobs) as started:
        yield started


def _connect(address: str) -> distributed.Client:
    match = re.fullmatch(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:%]+\]):(\d{1,5})", address)
    if not match or not 0 < int(match[1]) < 2**16:
        raise CardsimError(f"--cluster cannot be '{address:.60}': it takes HOST:PORT, or local.")
    try:
        return distributed.Client(
            address, timeout=CONNECT_SECONDS, set_as_default=False, security=local.keys.get(address)
        )
    except (TypeError, ValueError) as error:  # such as tls:// without certificates
        raise CardsimError(f"Cannot connect to {address}: {error}") from None
    except OSError:
        raise CardsimError(
            f"No Dask scheduler answers at {address}. Start one with 'dask scheduler', or name 'local'."
        ) from None


def _check_versions(client: distributed.Client) -> None:
    """Ask with a function of Python's own, which even a worker without cardsim has."""
    versions = client.run(pkgutil.resolve_name, "cardsim.version:__version__", on_error="return")
    for address, version in versions.items():
        if isinstance(version, ImportError) or (isinstance(version, str) and version != __version__):
            name = client.scheduler_info(n_workers=-1)["workers"].get(address, {}).get("name", address)
            theirs = "no cardsim" if isinstance(version, ImportError) else f"cardsim {version}"
            raise CardsimError(remote.mismatch(remote.worker_name(name, address), theirs, __version__))


class _Session:
    """One study on one scheduler."""

    def __init__(self, client: distributed.Client, packed_study: str, device: str) -> None:
        self._client, self._device = client, device
        # A task, not scattered data, so that the scheduler can make it again when its workers die.
        self._packed_study = client.submit(str.strip, packed_study, pure=False)
        self._counted, self._threads = -RECOUNT_SECONDS, 1
        self._warned: set[str] = set()

    def threads(self) -> int:
        """How many threads the workers have. They may come and go."""
        if time.monotonic() - self._counted >= RECOUNT_SECONDS:
            before, self._threads = self._threads, sum(self._client.nthreads().values())
            self._counted = time.monotonic()
            if before and not self._threads:
                notes.warning("The scheduler has no workers. Waiting for one: 'dask worker' starts it.")
        return self._threads

    def submit(self, start: int, stop: int, keep: bool) -> "_Pending":
        """Earlier chunks go first, because they are merged in order."""
        arguments = build(), self._packed_study, start, stop, keep, self._device
        return _Pending(self, self._client.submit(remote.play, *arguments, pure=False, priority=-start))

    def receive(self, reply: dict[str, Any]) -> Chunk:
        """The chunk in a worker's reply. Every worker has the same warnings, so each is given once."""
        if "error" in reply:
            raise CardsimError(reply["error"])
        for warning in reply["warnings"]:
            if warning not in self._warned:
                self._warned.add(warning)
                notes.warning(warning)
        tallies = [Tally.from_plain(each) for each in reply["tallies"]]
        for tally, data in zip(tallies, reply["trials"], strict=True):
            tally.results, tally.lengths = (
                None if each is None else np.frombuffer(each, "<i8") for each in data
            )
        return Chunk(tallies, reply["seconds"])


class _Pending:
    def __init__(self, session: _Session, future: "distributed.Future[Any]") -> None:
        self._session, self._future = session, future

    def result(self) -> Chunk:
        while True:
            try:
                return self._session.receive(self._future.result(RECOUNT_SECONDS))
            except TimeoutError:
                self._session.threads()

    def cancel(self) -> None:
        self._future.release()


@contextmanager
def cluster_workers(study: Study, address: str, jobs: int, device: str = "cpu") -> Iterator[Workers]:
    """The workers of the scheduler at this address, or of a `local` one."""
    packed_study = pack(study)
    with scheduler(address, jobs) as address, _quiet(), _connect(address) as client:
        try:
            _check_versions(client)
            session = _Session(client, packed_study, device)
            seconds = max(CHUNK_SECONDS, session.threads() / MOST_CHUNKS_A_SECOND)
            yield Workers(session.submit, lambda: CHUNKS_A_THREAD * max(session.threads(), 1), seconds)
        except distributed.KilledWorker:
            raise CardsimError(
                "The same trials brought down several workers in turn. See their logs."
            ) from None
        except (CancelledError, distributed.comm.core.CommClosedError, distributed.client.ClosedClientError):
            raise CardsimError(
                f"Lost the scheduler at {address}. A --checkpoint keeps what is done."
            ) from None
