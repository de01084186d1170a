"""The command line. It parses, and calls the Python API."""

import gc
import io
import os
import sys
from typing import NoReturn

INTERRUPTED = 130


def main() -> NoReturn:
    """The installed command."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our threads are our own, and numpy then loads sooner
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # it would look through every installed package
    gc.set_threshold(200_000)  # start-up makes many objects and almost no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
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
