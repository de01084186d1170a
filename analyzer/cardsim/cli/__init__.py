"""The command line. It parses, and calls the Python API."""

import gc
import io
import os
import sys
from pathlib import Path
from typing import NoReturn

# Exit statuses.
BAD_INPUT = 2
INTERRUPTED = 130


def _prepare_streams() -> None:
    """Make sure that there is somewhere to print, and that no character is an error in any stream."""
    if sys.stderr is None:
        sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115 (it lasts as long as the process)
    if sys.stdout is None:  # it was closed, so writing must fail, as it would on a full disk
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")


def main() -> NoReturn:
    """The installed command."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our threads are our own, and numpy then loads sooner
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would look through every installed package
    gc.set_threshold(200_000)  # start-up makes many objects and almost no garbage
    _prepare_streams()
    try:
        from cardsim.cli.app import run  # here, so that Ctrl-C during the import leaves no traceback

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = INTERRUPTED
    if status == INTERRUPTED:  # do not wait for the chunks in flight
        sys.stdout.flush()
        os._exit(status)
    gc.freeze()  # spare the exit a last collection
    sys.exit(status)
