import io
import re
from collections import Counter

import pytest

from cardsim.model.blocks import Heading, Listing, Text
from cardsim.present.terminal import show
from sample_blocks import AWKWARD, TABLE, chart, every_block, every_plot

COMMAND = "cardsim pontoon --rules casino --strategy threshold:stick=15..19 -n 1e8 --seed 48151623"


class Screen(io.TextIOWrapper):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("COLUMNS", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm-256color")


def shown(blocks, kind=io.TextIOWrapper, encoding="utf-8"):
    file = kind(io.BytesIO(), encoding=encoding)
    show(blocks, file)
    return file.buffer.getvalue().decode(encoding)


def test_a_result_has_its_heading_answer_table_and_footer():
    table = Listing(["Your hand", "How often"], [["Pontoon", "4.7%"], ["Bust", "21.3%"]])
    blocks = [Heading("Pontoon"), Text("Edge 16.5%", strong=True), Text("Win 35.6%"), table]
    assert shown([*blocks, Text("seed 1", aside=True)]).splitlines() == [
        "Pontoon",
        "",
        "  Edge 16.5%",
        "  Win 35.6%",
        "",
        "  Your hand   How often",
        "  Pontoon          4.7%",
        "  Bust            21.3%",
        "",
        "seed 1",
    ]


@pytest.mark.parametrize("columns", [1, 20, 36, 50, 80])
def test_a_narrow_terminal_loses_no_word_and_breaks_no_figure(monkeypatch, columns):
    wide = shown(every_block())
    monkeypatch.setenv("COLUMNS", str(columns))
    narrow = shown(every_block())
    assert not Counter(wide.split()) - Counter(narrow.split())
    assert all(cell in narrow for row in TABLE.rows for cell in row[1:3])


@pytest.mark.parametrize("columns", [36, 50, 80])
def test_tables_and_charts_fit_the_terminal(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    assert max(map(len, shown([TABLE, chart(), Text("word " * 40)]).splitlines())) <= columns


def test_a_command_is_never_wrapped(monkeypatch):
    monkeypatch.setenv("COLUMNS", "30")
    assert shown([Text(COMMAND, verbatim=True)], Screen) == f"  {COMMAND}\n"


def test_each_move_has_its_own_colour_on_a_terminal():
    colours = set(re.findall(r"48;[\d;]+m (\w+)", shown([chart()], Screen)))
    backgrounds = set(re.findall(r"48;[\d;]+m", shown([chart()], Screen)))
    assert colours == {"T", "S", "B", "Bt", "Sp"}
    assert len(backgrounds) == 4


def test_no_escape_codes_reach_a_pipe_or_a_terminal_with_no_color(monkeypatch):
    blocks = every_block("\x1b[31mred\x07")
    assert "\x1b" not in shown(blocks)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b" not in shown(blocks, Screen)


def test_an_ascii_console_keeps_signs_suits_and_alignment():
    lines = shown([TABLE], encoding="ascii").splitlines()
    assert lines[3].startswith("  Bust with the QS    21.3% +/- 0.1%             -1.000")
    assert lines[2].index("0.001") + 5 == lines[3].index("-1.000") + 6


def test_users_text_is_not_markup():
    assert shown(every_block(AWKWARD)).count(AWKWARD) == 15


def test_plots_are_skipped():
    assert shown(every_plot()) == ""
