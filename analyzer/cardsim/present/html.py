"""Blocks as one web page that needs no other file, no network and no script."""

import re
from collections.abc import Sequence
from itertools import count

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from cardsim.errors import without_controls
from cardsim.model.blocks import Block, Chart, Heading, Listing, Plot, is_figure
from cardsim.present.charts import with_sheets
from cardsim.present.panels import LONGEST_WORD, Room, chart_panels, listing_panels
from cardsim.version import __version__

FEWEST_SECTIONS_TO_LIST = 4
# The room for a table and for a chart, in the widest font that a reader is likely to have.
ON_A_DESK = Room(86, 2.4), Room(94, 2)
ON_A_PHONE = Room(40, 1.2), Room(40, 0.6)


def typeset(cell: str) -> str:
    """A figure with a true minus sign, that a narrow page may break only before its ±."""
    return re.sub("^-", "−", cell).replace("± ", "±\N{NO-BREAK SPACE}") if is_figure(cell) else cell


def _has_long_word(cell: str) -> bool:
    return any(len(word) > LONGEST_WORD for word in cell.split())


def _layouts(block: Listing | Chart) -> dict[str, Sequence[Listing | Chart]]:
    """Its panels, by the class of the screens that show them."""
    roomy, tight = (
        listing_panels(block, listing) if isinstance(block, Listing) else chart_panels(block, chart)
        for listing, chart in (ON_A_DESK, ON_A_PHONE)
    )
    return {"roomy": roomy, "tight": tight} if len(tight) > len(roomy) else {"any": roomy}


def _inline_svg(plot: Plot, narrow: bool, salt: int) -> Markup:
    """A plot whose element ids are its own, since all the plots of a page share one set of ids."""
    from cardsim.present.plots import figure, image

    return Markup(image(figure([plot], narrow=narrow), "svg", salt=str(salt)).decode())


def to_html(blocks: Sequence[Block], title: str) -> str:
    """The page. A plot or a wide table is laid out twice, so as to read as well on a phone as on paper."""
    templates = Environment(
        loader=PackageLoader("cardsim.present"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.tests["long"] = _has_long_word
    templates.filters["typeset"] = typeset
    parts = [
        ("Plot" if isinstance(each, Plot) else type(each).__name__, each) for each in with_sheets(blocks)
    ]
    sections = {
        place: block.text
        for place, (_, block) in enumerate(parts)
        if isinstance(block, Heading) and block.level == 1
    }
    salts = count()
    page = templates.get_template("page.html").render(
        title=title,
        version=__version__,
        parts=parts,
        sections=sections if len(sections) >= FEWEST_SECTIONS_TO_LIST else {},
        layouts=_layouts,
        svg=lambda plot, narrow: _inline_svg(plot, narrow, next(salts)),
    )
    return without_controls(page)
