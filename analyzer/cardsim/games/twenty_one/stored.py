"""Keep on disk what takes seconds to work out."""

import io
from collections.abc import Callable, Mapping
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from cardsim.compiler import cache as disk

Arrays = Mapping[str, Any]


@cache
def _source() -> bytes:
    """A hash of the games' code, any change to which makes what is kept stale."""
    files = sorted(Path(__file__).parents[1].rglob("*.py"))
    return blake2b(b"".join(file.read_bytes() for file in files)).digest()


def stored(kind: str, key: object, make: Callable[[], Arrays]) -> Arrays:
    """What `make` gives, or gave before for this key."""
    name = f"{kind}-{blake2b(_source() + repr(key).encode(), digest_size=16).hexdigest()}"
    if kept := disk.fetch(name):
        return dict(np.load(io.BytesIO(kept)))
    found, file = make(), io.BytesIO()
    np.savez_compressed(file, **found)
    disk.store(name, file.getvalue())
    return found
