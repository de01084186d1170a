"""matplotlib's SVG made smaller, since pages are mailed and kept in version control."""

import re

_FONTS = "DejaVu Sans, Verdana, sans-serif"  # laid out in the first; the second is about as wide
_NEEDLESS = re.compile(r"font-family: [^;\"]*;? ?| transform=\"rotate\(-?0 [^\"]*\"|(?<=<g) id=\"[^\"]*\"")


def _compact_tag(match: re.Match[str]) -> str:
    tag = " ".join(_NEEDLESS.sub("", match[0]).split())
    return re.sub(r"(\d\.\d\d)\d+", r"\1", tag) if "scale(" not in tag else tag


def compact(svg: str) -> str:
    """Just the `svg` element, fit to stand in a page beside others. The text between tags is untouched."""
    svg = re.sub(r"<style.*?</style>", "", svg[svg.index("<svg") :], count=1, flags=re.S)
    svg = re.sub(r"\n +<", "\n<", re.sub(r"<[^>]*>", _compact_tag, svg))
    return svg.replace("<svg", f'<svg font-family="{_FONTS}" stroke-linejoin="round"', 1)
