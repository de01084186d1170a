"""One chart, in the other shapes and kinds of file that people keep charts in."""

import json
import zipfile

import openpyxl
import pytest

from cardsim import CardsimError
from cardsim.games.twenty_one.charts.read import load_chart
from games.twenty_one.charts.forms import COLUMNS, face, rows, sections, text

PLAIN = text(rows())
KINDS = ("hard", "soft", "split")
BARE = sections(soft=str, pair=face)
NAMED = [[kind, *row] for kind, lines in zip(KINDS, BARE, strict=True) for row in lines]
LINES = [[row[0], card, move] for row in rows() for card, move in zip(COLUMNS, row[1:], strict=True)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="chart.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return load_chart(tmp_path / name)

    return read


def labelled(hard=str, soft=str, pair=face, separator=";"):
    return text(rows(hard=hard, soft=soft, pair=pair), separator)


def grouped(label, separator=","):
    kept = [[label if row[0] == "A2" else row[0], *row[1:]] for row in rows() if row[0] != "A3"]
    return text(kept, separator)


def in_markdown(lines):
    return "".join(f"| {' | '.join(line)} |\n" for line in [["Hand", *COLUMNS], [":-:"] * 11, *lines])


FORMS = {
    "kind first": labelled("hard {}".format, "soft {}".format, lambda c: f"split {face(c)}"),
    "kind last": labelled("{} hard".format, "{} soft".format, lambda c: f"{face(c)} pair"),
    "kind joined": labelled("{}hard".format, "{}_soft".format, lambda c: f"{face(c)}{face(c)}-pair"),
    "kind in brackets": labelled(
        "{} (hard)".format, "{} (soft)".format, lambda c: f"{face(c)},{face(c)} (pair)"
    ),
    "kind and cards": labelled(soft=lambda t: f"soft A,{t - 11}", pair=lambda c: f"Pair {face(c)}-{face(c)}"),
    "letters last": labelled("{}H".format, "{}S".format, lambda c: f"{face(c)}P"),
    "doubled totals": labelled(soft="{}S".format, pair=lambda c: "12DS" if c == 11 else f"{2 * c}D"),
    "pair by total": labelled(soft="S{}".format, pair=lambda c: f"pair {2 * c}"),
    "P8,8": labelled(soft="S{}".format, pair=lambda c: f"P{face(c)},{face(c)}", separator=","),
    **{
        label: grouped(label, ";")
        for label in ("A,2-A,3", "A2-A3", "A2-3", "A2/A3", "A,2 & A,3", "A,2 to A,3")
    },
    "a group without quotes": grouped("A,2-A,3"),
    "a column of kinds": text(NAMED, header=["kind", "hand", *COLUMNS]),
    "kinds second": text([[row[1], row[0], *row[2:]] for row in NAMED], header=["hand", "type", *COLUMNS]),
    "kinds last": text([[*row[1:], row[0]] for row in NAMED], header=["hand", *COLUMNS, "kind"]),
    "kinds as letters": text(
        [[row[0].replace("split", "p")[0], *row[1:]] for row in NAMED], header=["", "", *COLUMNS]
    ),
    "merged kinds": text(
        [["" if n and NAMED[n - 1][0] == row[0] else row[0], *row[1:]] for n, row in enumerate(NAMED)],
        header=["", "", *COLUMNS],
    ),
    "kinds and no header": text(NAMED, header=None),
    "label last": text([[*row[1:], row[0]] for row in rows()], header=[*COLUMNS, "hand"]),
    "label last and no header": text([[*row[1:], row[0]] for row in rows()], header=None),
    "label among the moves": text(
        [[*row[1:4], row[0], *row[4:]] for row in rows()], header=[*COLUMNS[:3], "", *COLUMNS[3:]]
    ),
    "remarks": text([[*row, "always" * (row[0] == "88")] for row in rows()], header=["", *COLUMNS, "Notes"]),
    "empty remarks": text(rows(), header=["", *COLUMNS, "Notes"]),
    "remarks first": text([["as the book says", *row] for row in rows()], header=["Notes", "", *COLUMNS]),
    "remarks with no heading": text([[*row, "my favourite" * (row[0] == "11")] for row in rows()]),
    "remarks and A,7": text(
        [[*row, "ok"] for row in rows(soft=lambda t: f"A,{t - 11}")], header=["", *COLUMNS, "Notes"]
    ),
    "one per line": text(LINES, header=["hand", "upcard", "move"]),
    "one per line, with no header": text(LINES, header=None),
    "one per line, backwards": text(
        [line[::-1] for line in LINES[::-1]], header=["action", "dealer", "player"]
    ),
    "one per line, with kinds": text(
        [[row[0], row[1], *each] for row in NAMED for each in zip(COLUMNS, row[2:], strict=True)],
        header=["type", "total", "dealer", "play"],
    ),
    "ace first and no header": text([[row[0], row[-1], *row[1:-1]] for row in rows()], header=None),
    "surrender rows": PLAIN
    + text([[label, *"NNNNNNNYYY"] for label in ("surrender16", "15 Surrender")], header=None),
    "a surrender table": PLAIN + "Late surrender\n" + text([["16", *[""] * 7, "SUR", "SUR", "SUR"]]),
    "a title that mentions surrender": "Six decks, no surrender\n" + PLAIN,
    "bars": in_markdown(rows()),
}
FILES = {
    "chart.md": "# Mine\n\n" + in_markdown([[f"**{row[0]}**", *row[1:]] for row in rows()]),
    "sections.md": "".join(
        f"## {kind}\n\n{in_markdown(lines)}\n" for kind, lines in zip(KINDS, BARE, strict=True)
    ),
    "nested.json": json.dumps({row[0]: dict(zip(COLUMNS, row[1:], strict=True)) for row in rows()}),
    "lists.json": json.dumps({row[0]: row[1:] for row in rows()}),
    "records.json": json.dumps([dict(zip(("hand", "dealer", "move"), line, strict=True)) for line in LINES]),
    "kinds.json": json.dumps(
        {
            kind: {row[0]: dict(zip(COLUMNS, row[1:], strict=True)) for row in lines}
            for kind, lines in zip(KINDS, BARE, strict=True)
        }
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_shape_is_the_same_chart(read, form):
    assert read(FORMS[form]) == read(PLAIN)


@pytest.mark.parametrize("name", FILES)
def test_every_kind_of_file_is_the_same_chart(read, name):
    assert read(FILES[name], name) == read(PLAIN)


def test_a_workbook_may_have_a_sheet_for_each_kind_of_hand(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for kind, lines in zip(KINDS, BARE, strict=True):
        sheet = book.create_sheet(kind)
        for line in [[None, *range(2, 11), "A"], *lines]:
            sheet.append([None, int(line[0]) if str(line[0]).isdigit() else line[0], *line[1:]])
    book.save(tmp_path / "chart.xlsx")
    assert load_chart(tmp_path / "chart.xlsx") == read(PLAIN)


def test_a_workbook_that_is_damaged_or_huge_is_refused(read, tmp_path):
    with pytest.raises(CardsimError, match="it is damaged"):
        read(PLAIN, "chart.xlsx")
    with zipfile.ZipFile(tmp_path / "huge.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet", bytes(21_000_000))
    with pytest.raises(CardsimError, match="unpacks to over 20 MB"):
        load_chart(tmp_path / "huge.xlsx")


def test_a_plain_surrender_falls_back_as_published_charts_do(read):
    surrendering = PLAIN.replace("\n17,S", "\n17,R").replace("88,P", "88,R").replace("\n12,H", "\n12,R")
    assert read(surrendering) == read(PLAIN)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (FORMS["ace first and no header"], "taken as the ace and then 2 to 10"),
        (text(rows(), header=None), "taken as 2 to 10 and then the ace"),
        (PLAIN.replace("Ds", "D"), "plain double on soft 18. Where doubling is not allowed"),
        (FORMS["remarks"], "taking column 'Notes' as remarks"),
        (FORMS["doubled totals"], "reading '4D' as pair 2"),
        (FORMS["surrender rows"], "rows about surrender are passed over"),
    ],
)
def test_an_assumed_reading_is_said(read, caplog, content, note):
    read(PLAIN)
    assert note not in caplog.text
    read(content)
    assert note in caplog.text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("hand,upcard,count,move\n14,10,9,stand\n", "is an index table"),
        ("Player;Dealer;TC;Play\nhard 16;10;0;S\n", "is an index table"),
        ("16,10,0,S\n12,3,+2,S\n", "is an index table"),
        (
            text([[row[0], *row[:0:-1]] for row in rows()], header=None),
            "do not seem to run from low cards to high",
        ),
        (text([*LINES, ["16", "10", "S"]], header=None), "'16' against 10 is 'S' here, but 'H'"),
        (text(LINES[1:], header=None), "row '8', column 2: the cell is empty"),
        (text([[*row, "S"] for row in rows()], header=["", *COLUMNS, "BJ"]), "column 'BJ' is not a card"),
    ],
)
def test_what_is_no_whole_chart_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(CardsimError, match=cause):
        read(content)
