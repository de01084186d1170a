"""The README and docs as data. `python tests/manual.py` rewrites their generated tables."""

import re
from pathlib import Path

from cardsim.engine.planning.plugins import installed
from cardsim.engine.planning.registry import find_game
from cardsim.inputs.values import spell

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]

_GENERATED = re.compile(r"(<!-- (keys|strategies) (\S+) -->\n).*?(<!-- end -->)", re.S)
_FENCED = re.compile(r"^```(\w+)\n(.*?)^```", re.S | re.M)


def _keys(game):
    defaults = game.preset().settings()
    yield from (["Key", "Default", "Takes", "Meaning"], ["---"] * 4)
    for key in game.rules.declared().values():
        takes = "odds, such as 3:2" if "odds" in key.values else key.values
        yield [f"`{key.name}`", spell(defaults[key.name]), takes, key.meaning]


def _strategies(game):
    """Each name once, but for those that every game has."""
    yield from (["Strategy", "What it does"], ["---"] * 2)
    for name, group in installed(game).items():
        if name not in ("random", "search", "equilibrium"):
            main = min(group, key=lambda each: [d.takes(each.view) for d in game.decisions].index(True))
            yield [f"`{name}`", main.summary]


def regenerated(text):
    def table(found):
        rows = (_keys if found[2] == "keys" else _strategies)(find_game(found[3]))
        return (
            found[1]
            + "".join(
                f"|{'|'.join(row if '---' in row else (f' {each} ' for each in row))}|\n" for row in rows
            )
            + found[4]
        )

    return _GENERATED.sub(table, text)


def examples(text):
    """The (language, code) of each fenced block."""
    return _FENCED.findall(text)


def anchors(text):
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", _FENCED.sub("", text), re.M)
    return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(regenerated(page.read_text(encoding="utf-8")), encoding="utf-8")
