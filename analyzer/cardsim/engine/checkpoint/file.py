"""The file that `--checkpoint` keeps. docs/long-runs.md lists its fields."""

import json
from pathlib import Path
from typing import Any

from cardsim.engine.sources import digest
from cardsim.errors import CardsimError
from cardsim.inputs.files import read_bytes, replacing

KIND = "cardsim checkpoint"
FORMAT = 3
MOST_BYTES = 1_000_000_000


def refusal(path: Path, cause: str) -> CardsimError:
    """The error for a file that cannot be used."""
    return CardsimError(f"{path} {cause}. It is left as it is; to start afresh, name another file.")


def read(path: Path) -> dict[str, Any]:
    """The fields of a checkpoint of any format so far, once it is known to be whole."""
    data = read_bytes(path, MOST_BYTES)
    try:
        saved = json.loads(data)
    except (ValueError, RecursionError):
        saved = None
    if not isinstance(saved, dict) or saved.get("kind") != KIND:
        raise refusal(path, "is damaged" if KIND.encode() in data[:100] else "is not a checkpoint")
    if saved.get("format") not in range(1, FORMAT + 1):
        raise refusal(path, f"has format {saved.get('format')}, and this cardsim reads up to format {FORMAT}")
    if saved.pop("sha256", None) != digest(saved):
        raise refusal(path, "is damaged")
    return saved


def write(path: Path, fields: dict[str, Any]) -> None:
    """Replace the file whole."""
    saved = {"kind": KIND, "format": FORMAT, **fields}
    with replacing(path) as draft:
        draft.write_text(json.dumps(saved | {"sha256": digest(saved)}) + "\n", encoding="ascii")
