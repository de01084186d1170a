"""`--cluster local`: a scheduler and workers that serve nobody but the process that started them.

Every user of a machine can reach loopback. So each connection needs a TLS key that is made for the run, and
nothing serves HTTP.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

import distributed

from cardsim.errors import CardsimError
from cardsim.inputs.termination import temporary

LOOPBACK = "127.0.0.1"
START_SECONDS = 120
_WORKER_SETTINGS = {
    "OPENBLAS_NUM_THREADS": "1",
    # Watching itself a hundred times a second would cost a worker some 3%.
    "DASK_DISTRIBUTED__WORKER__PROFILE__ENABLED": "False",
    "DASK_DISTRIBUTED__ADMIN__TICK__INTERVAL": "1s",
}

keys: dict[str, distributed.Security] = {}  # of the schedulers that this process is running, by address


class _WithoutHttp:
    def start_http_server(self, *args: Any, **options: Any) -> None:
        """Dask has no setting for this: even without a dashboard, it serves its state to anybody."""


class Scheduler(_WithoutHttp, distributed.Scheduler):
    """Dask's, with one port."""


class Worker(_WithoutHttp, distributed.Worker):
    """Dask's, with one port."""


def _private_folder() -> AbstractContextManager[Path]:
    return temporary(Path(tempfile.mkdtemp(prefix="cardsim-")))


def _apart() -> dict[str, Any]:
    """How to start a process so that it does not hear Ctrl-C, which is ours to answer."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


@contextmanager
def worker_process(address: str, *options: str) -> Iterator[subprocess.Popen[bytes]]:
    """A worker of one thread for an `empty_cluster`. It ends with the block, or when its scheduler does."""
    with _private_folder() as folder:
        tls = keys[address].get_tls_config_for_role("worker")
        certificate, key = folder / "certificate.pem", folder / "key.pem"
        certificate.write_text(tls["cert"])
        key.write_text(tls["key"])  # in a file, because anybody can read a command line
        command = [sys.executable, "-P", "-m", "distributed.cli.dask_worker", address, *options]
        command += ["--nthreads=1", "--no-nanny", "--memory-limit=0", f"--death-timeout={START_SECONDS}"]
        command += [f"--worker-class={__name__}.Worker", "--no-dashboard", f"--local-directory={folder}"]
        command += [f"--host={LOOPBACK}", "--protocol=tls", f"--tls-ca-file={certificate}"]
        command += [f"--tls-cert={certificate}", f"--tls-key={key}"]
        quiet, environment = subprocess.DEVNULL, {**_WORKER_SETTINGS, **os.environ}
        with subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, env=environment, **_apart()
        ) as process:
            try:
                yield process
            finally:
                process.kill()


@contextmanager
def empty_cluster() -> Iterator[distributed.SpecCluster]:
    """A scheduler in this process. Dask's own workers would import the user's script again."""
    try:
        security = distributed.Security.temporary()
    except ImportError:
        raise CardsimError(
            "--cluster local needs the package cryptography for its keys. It comes with the extra"
            " cardsim[cluster]. Run: pip install cryptography"
        ) from None
    with _private_folder() as folder:
        options = {"host": LOOPBACK, "port": 0, "protocol": "tls", "security": security, "dashboard": False}
        spec = {"cls": Scheduler, "options": options | {"local_directory": str(folder)}}
        with distributed.SpecCluster(scheduler=spec, security=security, silence_logs=False) as hub:
            address = hub.scheduler_address
            keys[address] = security
            try:
                yield hub
            finally:
                del keys[address]


@contextmanager
def local_cluster(jobs: int) -> Iterator[str]:
    """The address of a new scheduler with so many workers."""
    with empty_cluster() as hub, ExitStack() as stack:
        processes = [stack.enter_context(worker_process(hub.scheduler_address)) for _ in range(jobs)]
        while len(hub.scheduler_info["workers"]) < jobs:
            if any(process.poll() is not None for process in processes):
                raise CardsimError("A local worker would not start. Leave out --cluster to play on threads.")
            time.sleep(0.02)
        yield hub.scheduler_address
