"""Machine code kept on disk between runs. A missing, damaged or unwritable cache only costs time."""

import os
import sys
from contextlib import suppress
from functools import cache
from hashlib import blake2b
from importlib.util import find_spec
from pathlib import Path

import llvmlite

from cardsim.compiler.dependencies import fingerprint
from cardsim.errors import CardsimError
from cardsim.inputs.files import replacing

_CHECKSUM_BYTES = 16
_HARMLESS_SETTINGS = ("NUMBA_BOUNDSCHECK", "NUMBA_DISABLE_JIT", "NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS")


def folder() -> Path:
    """Where the code is kept."""
    from platformdirs import user_cache_path

    return Path(os.environ.get("CARDSIM_CACHE") or user_cache_path("cardsim"))


@cache
def toolchain() -> str:
    """A fingerprint of our compiler, llvmlite, and numba with its settings, without importing numba."""
    numba = find_spec("numba")
    assert numba and numba.origin
    files = sorted(Path(__file__).parent.rglob("*.py"))
    files.append(Path(numba.origin).with_name("_version.py"))
    settings = sorted(
        each
        for each in os.environ.items()
        if each[0].startswith("NUMBA_") and each[0] not in _HARMLESS_SETTINGS
    )
    sources = (blake2b(file.read_bytes()).digest() for file in files)
    return fingerprint(sys.version, llvmlite.__version__, settings, *sources)


def _checksum(name: str, content: bytes) -> bytes:
    return blake2b(name.encode() + content, digest_size=_CHECKSUM_BYTES).digest()


def fetch(name: str) -> bytes | None:
    """What was stored under this name, if it is still whole."""
    try:
        stored = (folder() / name).read_bytes()
    except (OSError, RuntimeError):  # the second: no home folder
        return None
    content = stored[_CHECKSUM_BYTES:]
    return content if stored[:_CHECKSUM_BYTES] == _checksum(name, content) else None


def store(name: str, content: bytes) -> None:
    """Keep something if we can. It appears whole, so several first runs may do this at once."""
    with suppress(OSError, RuntimeError, CardsimError):
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(folder() / name) as draft:
            draft.write_bytes(_checksum(name, content) + content)
