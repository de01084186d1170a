"""The file that `--checkpoint` keeps. Format 2 added `league`, `data` and the sums of open-ended trials."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cardsim.engine.migrations import league_of_0_1
from cardsim.engine.sources import digest
from cardsim.errors import CardsimError
from cardsim.inputs.files import read_bytes, replacing
from cardsim.model.game import Game

KIND, FORMAT = "cardsim checkpoint", 2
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


def league_members(path: Path, game: Game[Any]) -> Sequence[str]:
    """The strategies in the league that a file holds. Nothing if there is no file yet."""
    return read(path).get("league", league_of_0_1(game)) if path.is_file() else ()
