"""`--cluster`: play chunks on the workers of a Dask scheduler."""

import logging
import os
import pkgutil
import re
import subprocess
import sys
import tempfile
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

from cardsim.engine.cluster import worker as remote

LOOPBACK = "127.0.0.1"
CONNECT_SECONDS = 5
START_SECONDS = 120
CHUNK_SECONDS = 0.5
MOST_CHUNKS_A_SECOND = 50  # with more threads than this keeps busy, chunks grow instead
CHUNKS_A_THREAD = 3
RECOUNT_SECONDS = 1.0
_WORKER_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    # Watching itself a hundred times a second would cost a worker some 3%.
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
}


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs, with tracebacks, the same faults that it raises."""
    with ExitStack() as stack:
        for log in map(logging.getLogger, ("distributed", "distributed.client")):
            stack.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL + 1)
        yield


def _apart() -> dict[str, Any]:
    """How to start a process so that it does not hear Ctrl-C, which is ours to answer."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


@contextmanager
def worker_process(address: str, folder: str, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    """A worker of one thread, on loopback. It ends with the block, or when its scheduler does."""
    command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address, *options]
    command += ["--nthreads=1", "--no-nanny", "--memory-limit=0", f"--death-timeout={START_SECONDS}"]
    command += [f"--host={LOOPBACK}", "--no-dashboard", f"--dashboard-address={LOOPBACK}:0"]
    command += [f"--local-directory={folder}"]
    quiet, environment = subprocess.DEVNULL, {**_WORKER_SETTINGS, **os.environ}
    with subprocess.Popen(
        command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment, **_apart()
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def empty_cluster() -> distributed.LocalCluster:
    """A scheduler in this process, on loopback. Dask's own workers would import the user's script again."""
    return distributed.LocalCluster(
        n_workers=0,
        host=LOOPBACK,
        silence_logs=False,
        dashboard_address=f"{LOOPBACK}:0",  # it serves its health there even without a dashboard
        scheduler_kwargs={"dashboard": False},
    )


@contextmanager
def scheduler(address: str, jobs: int) -> Iterator[str]:
    """The address of a scheduler. For `local`, one is started on loopback, with so many workers."""
    if str(address).strip().lower() != "local":
        yield str(address).strip()
        return
    with _quiet(), ExitStack() as stack:
        folder = stack.enter_context(
            tempfile.TemporaryDirectory(prefix="cardsim-", ignore_cleanup_errors=True)
        )
        hub = stack.enter_context(empty_cluster())
        processes = [stack.enter_context(worker_process(hub.scheduler_address, folder)) for _ in range(jobs)]
        while len(hub.scheduler_info["workers"]) < jobs:
            if any(process.poll() is not None for process in processes):
                raise CardsimError("A local worker would not start. Leave out --cluster to play on threads.")
            time.sleep(0.02)
        yield hub.scheduler_address


def _connect(address: str) -> distributed.Client:
    match = re.fullmatch(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\w:%]+\]):(\d{1,5})", address)
    if not match or not 0 < int(match[1]) < 2**16:
        raise CardsimError(f"--cluster cannot be '{address:.60}': it takes HOST:PORT, or local.")
    try:
        return distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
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

    def __init__(self, client: distributed.Client, packed_study: str) -> None:
        self._client = client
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
        arguments = build(), self._packed_study, start, stop, keep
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
def cluster_workers(study: Study, address: str, jobs: int) -> Iterator[Workers]:
    """The workers of the scheduler at this address, or of a `local` one."""
    packed_study = pack(study)
    with scheduler(address, jobs) as address, _quiet(), _connect(address) as client:
        try:
            _check_versions(client)
            session = _Session(client, packed_study)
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
