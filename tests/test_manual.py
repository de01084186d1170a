"""Every example in the README and docs runs, with its -n cut down."""

import io
import re
from pathlib import Path

import pytest

from cardsim.engine.planning.registry import GAMES
from command import cardsim
from manual import PAGES, ROOT, anchors, examples, regenerated

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


COMMANDS_THAT_PLAY = (
    "higher.py",
    "hearts",
    "compare",
    "league",
    "tune",
    "report",
    "count",
    "deals",
    "decisions",
)


def shortened(line):
    if line.split()[0] not in {*GAMES, *COMMANDS_THAT_PLAY} and "--hand" not in line:
        return line
    line = re.sub(r" -n \S+", "", line)
    return f"{line} -n {20 if 'search' in line else 2000}"


def run_commands(code):
    for line in re.findall(r"^\$ cardsim (.*?)(?:\s+#.*)?$", code.replace("\\\n", " "), re.M):
        status, _, err = cardsim(shortened(line))
        assert status == 0, f"cardsim {line}\n{err}"
        assert "cannot be compiled" not in err, f"cardsim {line}\n{err}"


@each_page
@pytest.mark.slow
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\n"))
    scope = {"__name__": "example"}
    for language, code in examples(page.read_text(encoding="utf-8")):
        if named := re.match(r"# (\S+\.(?:py|toml|csv))\b", code):
            Path(named[1]).write_text(code, encoding="utf-8")
        if language == "python":
            exec(compile(code, named[1] if named else str(page), "exec"), scope)
        elif language == "console":
            run_commands(code)


@each_page
def test_generated_tables_are_current(page):
    text = page.read_text(encoding="utf-8")
    assert text == regenerated(text), "run: python tests/manual.py"


@each_page
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", page.read_text(encoding="utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), link
