"""Blocks as the Markdown that GitHub shows."""

import re
from collections.abc import Callable, Sequence

from cardsim.errors import without_controls
from cardsim.model.blocks import Block, Bullets, Chart, Heading, Listing, Plot, Text
from cardsim.present.charts import Sheet, with_sheets

Illustrator = Callable[[Sequence[Block]], str]  # draws a plot or some charts, and gives the image's address

_MARKUP = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])|(?<= )#(?=#*$)")
_STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[#>]|[-+=]+(?: |$)))")


def escape(text: str) -> str:
    """Text on one line that Markdown shows as it is, within a paragraph, a heading or a cell."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(without_controls(text).split()))


def _line(text: str) -> str:
    return _STARTS_A_BLOCK.sub(r"\1\\", escape(text), count=1)


def _text(block: Text) -> str:
    if block.verbatim:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
        return f"{fence}text\n{without_controls(block.text)}\n{fence}"
    lines = without_controls(block.text).splitlines()
    mark = "*" if block.aside else ""
    if block.strong:
        mark = "**"
    return "\\\n".join(f"{mark}{_line(line)}{mark}" for line in lines if line.strip())


def _table(title: str, rows: Sequence[Sequence[str]], rulers: Sequence[str]) -> str:
    head, *body = ([escape(cell) for cell in row] for row in rows)
    table = "\n".join(f"| {' | '.join(row)} |" for row in (head, rulers, *body))
    return f"**{escape(title)}**\n\n{table}" if title else table


def _chart(chart: Chart) -> str:
    corner = " \\ ".join(filter(None, [chart.rows_are, chart.columns_are]))
    body = [[label, *cells] for label, cells in zip(chart.rows, chart.cells, strict=True)]
    return _table(chart.title, [[corner, *chart.columns], *body], ["---"] + [":-:"] * len(chart.columns))


def _sheet(sheet: Sheet, illustrate: Illustrator | None) -> str:
    if illustrate:
        return f"![{escape('; '.join(chart.title for chart in sheet.charts))}]({illustrate(sheet.charts)})"
    legend = "\n".join(f"- {_line(key)}: {escape(meaning)}" for key, meaning in sheet.legend if meaning)
    return "\n\n".join([*map(_chart, sheet.charts), legend, *map(_line, sheet.notes)])


def _block(block: Text | Bullets | Listing | Plot | Heading | Sheet, illustrate: Illustrator | None) -> str:
    match block:
        case Heading():
            return f"{'#' * (block.level + 1)} {escape(block.text)}"
        case Text():
            return _text(block)
        case Bullets():
            return "\n".join(f"- {_line(item)}" for item in block.items)
        case Listing(plotted=True) if illustrate:
            return ""
        case Listing():
            rulers = ["--:" if right else "---" for right in block.figure_columns()]
            return _table(block.title, [block.columns, *block.rows], rulers)
        case Sheet():
            return _sheet(block, illustrate)
        case Plot():
            return f"![{escape(block.title)}]({illustrate([block])})" if illustrate else ""


def to_markdown(blocks: Sequence[Block], title: str = "", illustrate: Illustrator | None = None) -> str:
    """A page of Markdown. Without a way to illustrate it, charts are tables and plots are left out."""
    parts = [
        f"# {escape(title)}" if title else "",
        *(_block(each, illustrate) for each in with_sheets(blocks)),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
