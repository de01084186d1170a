"""Blocks as a typeset document. Typst is handed them as data, so that nobody's text is read as markup."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import matplotlib
import typst

from cardsim.errors import without_controls
from cardsim.model.blocks import Block, Chart, Heading, Listing, Plot
from cardsim.present.charts import Sheet, with_sheets
from cardsim.present.html import typeset
from cardsim.present.panels import LONGEST_WORD, Room, listing_panels
from cardsim.present.plots import figure, image
from cardsim.version import __version__

ROOM = Room(90, 2)
FONTS = Path(matplotlib.get_data_path(), "fonts", "ttf")  # the plots' own, which have the four suits


def _svg(blocks: Sequence[Block], title: str = "", page: bool = False) -> str:
    return image(figure(blocks, title, page=page), "svg").decode()


def _table(listing: Listing) -> dict[str, Any]:
    right = listing.figure_columns()
    rows = [
        [typeset(cell) if is_right else cell for cell, is_right in zip(row, right, strict=True)]
        for row in listing.rows
    ]
    return {
        "kind": "Listing",
        "title": listing.title,
        "columns": listing.columns,
        "rows": rows,
        "right": right,
    }


def _parts(blocks: Sequence[Block], title: str) -> Iterator[dict[str, Any]]:
    """What the template sets. A sheet of charts is a page to take away, so it carries the title."""
    section = ""
    for block in with_sheets(blocks):
        if isinstance(block, Sheet):
            yield {"kind": "Sheet", "svg": _svg(block.charts, f"{title}{section}", page=True)}
        elif isinstance(block, Plot):
            yield {"kind": "Plot", "svg": _svg([block]), "title": block.title}
        elif isinstance(block, Listing):
            yield from [] if block.plotted else map(_table, listing_panels(block, ROOM))
        else:
            section = f": {block.text}" if isinstance(block, Heading) and block.level == 1 else section
            yield {"kind": type(block).__name__, **asdict(block)}


def _clean(value: Any) -> Any:
    """The same data, with only such text as UTF-8 can hold and a page can show."""
    if isinstance(value, str):
        return without_controls(value).encode(errors="replace").decode()
    if isinstance(value, dict):
        return {key: _clean(item) for key, item in value.items()}
    return list(map(_clean, value)) if isinstance(value, list | tuple) else value


def to_pdf(blocks: Sequence[Block], title: str, cover: Sequence[Chart] = ()) -> bytes:
    """A4 pages with numbers. The charts of a `cover` come first, on a page of their own."""
    name, _, details = title.partition(" · ")
    document = {
        "title": name,
        "details": details,
        "version": __version__,
        "longest-word": LONGEST_WORD,
        "cover": _svg(cover, title, page=True) if cover else None,
        "parts": list(
            _parts([each for each in blocks if each != Heading(title) and each not in cover], title)
        ),
    }
    template = (files("cardsim.present") / "templates" / "page.typ").read_bytes()
    inputs = {"document": json.dumps(_clean(document))}
    return typst.compile(template, font_paths=typst.Fonts(font_paths=[FONTS]), sys_inputs=inputs)
