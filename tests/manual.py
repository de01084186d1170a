"""The README and docs as data. `python tests/manual.py` rewrites their generated tables."""

import re
from pathlib import Path

from command import succeeds

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]

_GENERATED = re.compile(r"(<!-- cardsim (.*?) -->\n).*?(<!-- end -->)", re.S)
_FENCED = re.compile(r"^```(\w+)\n(.*?)^```", re.S | re.M)


def _tables(command):
    """A command's Markdown from its first table on: the page words the rest itself."""
    paragraphs = succeeds(command).strip().split("\n\n")
    first = next(index for index, text in enumerate(paragraphs) if text.startswith("|"))
    return "\n\n".join(paragraphs[max(first - 1, 0) :])


def regenerated(text):
    return _GENERATED.sub(lambda found: f"{found[1]}\n{_tables(found[2])}\n\n{found[3]}", text)


def examples(text):
    """The (language, code) of each fenced block."""
    return _FENCED.findall(text)


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerated(page.read_text(encoding="utf-8")), encoding="utf-8")
