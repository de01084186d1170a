"""What a player sees on the table. `play` draws it on a terminal, and tells it in plain lines to a pipe."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from cardsim.model.blocks import Listing

FACE_DOWN = "??"


class Spread(NamedTuple):
    """Cards in rows, which a player is meant to remember. A terminal keeps no copy of them."""

    rows: Sequence[Sequence[str]]


Scene = Sequence[str | Listing | Spread]


class Glimpse(str):
    """A line that tells of cards which are then turned back.

    A terminal shows its `scene` for as long as the player looks, and keeps only what is said `afterwards`.
    """

    scene: Scene
    afterwards: str

    def __new__(cls, line: str, scene: Scene, afterwards: str) -> Self:
        made = super().__new__(cls, line)
        made.scene, made.afterwards = scene, afterwards
        return made


def seat_label(seat: int, *roles: object) -> str:
    """Such as 'Seat 2 (you, dealer)'. A role that is false is left out."""
    named = ", ".join(str(each) for each in roles if each)
    return f"Seat {seat + 1} ({named})" if named else f"Seat {seat + 1}"


def plain_lines(scene: Scene) -> Iterator[str]:
    """A scene as text, with a line for each row."""
    for part in scene:
        if isinstance(part, Listing):
            for name, *cells in part.rows:
                pairs = zip(part.columns[1:], cells, strict=True)
                facts = ", ".join(f"{head.lower()} {cell}".strip() for head, cell in pairs if cell)
                yield f"{name}: {facts}" if facts else name
        elif isinstance(part, Spread):
            width = max(len(cell) for row in part.rows for cell in row)
            yield from (" ".join(cell.rjust(width) for cell in row) for row in part.rows)
        else:
            yield part
