"""Other labels, words and layouts for one chart, and the hands beyond a chart's end rows."""

import json
from pathlib import Path

import openpyxl
import pytest

from cardsim import CardsimError
from cardsim.games.twenty_one.charts.chart import CARDS, HARD, PAIR, SOFT, Column, Move, Row
from cardsim.games.twenty_one.charts.grammar import read_cell
from cardsim.games.twenty_one.charts.read import load_chart
from games.twenty_one.charts.forms import COLUMNS, face, rows, sections, text

PLAIN = text(rows())
KINDS = ("hard", "soft", "pair")
BARE = dict(zip(KINDS, sections(soft=str, pair=face), strict=True))
TOTALS = dict(
    zip(KINDS, sections(soft=str, pair=lambda card: str(12 if card == 11 else 2 * card)), strict=True)
)


@pytest.fixture
def read(tmp_path):
    def read(content, name="chart.csv"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return load_chart(tmp_path / name, for_casino=True)

    return read


def labelled(**spellings):
    return text(rows(**spellings), ";")


def ends(low, high):
    return labelled(hard=lambda total: {8: low, 17: high}.get(total, str(total)))


def sideways(lines, corner=""):
    return text(list(zip(*[[corner, *COLUMNS], *lines], strict=True)), header=None)


def keyed(lines):
    return {row[0]: dict(zip(COLUMNS, row[1:], strict=True)) for row in lines}


def keyed_by_dealer(lines):
    return {card: {row[0]: row[at] for row in lines} for at, card in enumerate(COLUMNS, 1)}


def flags(on, off):
    def cells(kind, total, card):
        return [total, on if kind == "soft" or card == "A" else off, on if card else off]

    return ["total", "is_soft", "pair"], cells


KIND_COLUMNS = {
    "a word": (["hand", "Type"], lambda kind, total, card: [card or total, kind.title()]),
    "a word first": (["", ""], lambda kind, total, card: [f"{kind} totals", card or total]),
    "a letter": (["hand", "kind"], lambda kind, total, card: [card or total, kind[0]]),
    "true and false": flags("TRUE", "FALSE"),
    "1 and 0": flags("1", "0"),
    "Y and N": flags("Y", "N"),
    "a cross": flags("x", ""),
    "a rank": (["pair_rank", "total", "usable_ace"], lambda k, total, card: [card, total, str(k == "soft")]),
    "a rank or 0": (
        ["total", "soft", "pair"],
        lambda k, total, card: [total, str(int(k == "soft")), card or "0"],
    ),
    "a word and a rank": (["type", "total", "pair"], lambda kind, total, card: [kind, total, card]),
}


def with_kinds(name):
    """The headings of the columns that give the hand, and each row's cells in them with its moves."""
    headings, cells = KIND_COLUMNS[name]
    return headings, [
        (cells(kind, total[0], row[0] if kind == "pair" else ""), row[1:])
        for kind in KINDS
        for row, total in zip(BARE[kind], TOTALS[kind], strict=True)
    ]


@pytest.mark.parametrize("name", KIND_COLUMNS)
@pytest.mark.parametrize("before", [0, 1, 3])
def test_the_kind_of_hand_may_be_in_any_column(read, name, before):
    headings, lines = with_kinds(name)
    grid = [[*hand[:before], *moves, *hand[before:]] for hand, moves in [(headings, COLUMNS), *lines]]
    long = [
        [*hand[:before], card, move, *hand[before:]]
        for hand, moves in [(headings, None), *lines]
        for card, move in (zip(COLUMNS, moves, strict=True) if moves else [("upcard", "action")])
    ]
    assert read(text(grid, header=None)) == read(text(long, header=None)) == read(PLAIN)


LEGEND = "Code,Meaning,Note\nH,Hit,\nT,Twist,\n16,Stand,if you count\n\n"
FORMS = {
    "13 (A,2)": labelled(soft=lambda t: f"{t} (A,{t - 11})", pair=lambda c: f"{2 * c} ({face(c)},{face(c)})"),
    "A,2 (13)": labelled(soft=lambda t: f"A,{t - 11} ({t})", pair=lambda c: f"{face(c)}-{face(c)} [{2 * c}]"),
    "soft 13 (A2)": labelled(soft=lambda t: f"Soft {t} (A{t - 11})", pair=lambda c: f"Pair of {face(c)}'s"),
    "A:2": labelled(soft=lambda t: f"A:{t - 11}", pair=lambda c: f"{face(c)}:{face(c)}"),
    "2+A": labelled(soft=lambda t: f"{t - 11}+A", pair=lambda c: f"{face(c)} + {face(c)}"),
    "3/13": labelled(soft=lambda t: f"{t - 10}/{t}"),
    "in words": labelled(
        soft=lambda t: f"Ace-{t - 11}",
        pair=lambda c: {6: "Sixes", 8: "Eights", 10: "Tens", 11: "Aces"}.get(c, f"{c}s"),
    ),
    **{f"{low} and {high}": ends(low, high) for low, high in [("≤8", "≥17"), ("<9", ">16"), ("8-", "17-21")]},
    "8 and under": ends("8 & under", "17 or higher"),
    "hands that cannot be": PLAIN + text([[h, *"H" * 10] for h in ("soft 11", "hard 3")], header=None),
    "court pairs": PLAIN + text([[hand, *"S" * 10] for hand in ("JJ", "Q-Q", "pair K", "10,J")], header=None),
    "headings of cards": text(rows(), header=["", *(f"vs {c}" for c in COLUMNS[:8]), "10/J/Q/K", "A (11)"]),
    "numbered rows": text([[str(n), *row] for n, row in enumerate(rows())], header=["", "hand", *COLUMNS]),
    "the hand at both ends": text([[*row, row[0]] for row in rows()], header=["", *COLUMNS, ""]),
    "a corner of two words": text(rows(hard="hard {}".format), " ", ["Your hand", *COLUMNS]),
    "decimals": text(rows(hard="{}.0".format), header=["", *(f"{card}.00" for card in range(2, 12))]),
    "a legend before": LEGEND + PLAIN,
    "a legend after": PLAIN + "\n" + LEGEND,
    "tags before": text([["Hi-Lo", *["+1"] * 5, *"000", "-1", "-1"]], header=["Card", *COLUMNS]) + PLAIN,
    "indices after": PLAIN + "\nhand,dealer,move,index\n16,10,stand,0\n12,3,stand,+2\n",
    "three bare grids": "\n".join(map(text, BARE.values())),
    "three bare grids, one header": text([row for lines in BARE.values() for row in lines]),
    "three bare grids, downwards": text([row for lines in BARE.values() for row in lines[::-1]]),
    "three bare grids, with a title": "Dealer hits soft 17\n" + "".join(map(text, BARE.values())),
    "three bare grids, pairs first": "".join(map(text, reversed(BARE.values()))),
    "headings as comments": "".join(f"# {kind}\n{text(lines)}" for kind, lines in BARE.items()),
    "side by side": text(
        [
            [cell for lines in BARE.values() for cell in [*(lines[n] if n < len(lines) else [""] * 11), ""]]
            for n in range(10)
        ],
        header=[cell for kind in KINDS for cell in [kind, *COLUMNS, ""]],
    ),
    "sideways": sideways(rows()),
    "sideways in three": "\n".join(sideways(lines, kind) for kind, lines in BARE.items()),
}
FILES = {
    "dealer first.json": {kind: keyed_by_dealer(lines) for kind, lines in BARE.items()},
    "dealer outermost.json": keyed_by_dealer(rows()),
    "wrapped.json": {
        "rules": {"decks": 6, "surrender": False},
        "strategy": {f"{kind}Totals": keyed(lines) for kind, lines in BARE.items()},
    },
    "records.json": {
        kind: [{"hand": k, "moves": v} for k, v in keyed(lines).items()] for kind, lines in BARE.items()
    },
    "lists.json": {
        "dealer": COLUMNS,
        **{kind: {row[0]: row[1:] for row in lines} for kind, lines in BARE.items()},
    },
}


@pytest.mark.parametrize("form", FORMS)
def test_every_spelling_is_the_same_chart(read, form):
    assert read(FORMS[form]) == read(PLAIN)


@pytest.mark.parametrize("name", FILES)
def test_json_may_be_keyed_in_other_ways(read, name):
    assert read(json.dumps(FILES[name]), name) == read(PLAIN)


@pytest.mark.parametrize(
    ("suffix", "write"),
    [
        ("csv", sideways),
        ("json", lambda lines: json.dumps(keyed(lines))),
        ("json", lambda lines: json.dumps(keyed_by_dealer(lines))),
    ],
)
def test_the_pairs_of_a_folder_lie_as_its_other_files_do(read, tmp_path, suffix, write):
    (folder := tmp_path / "three").mkdir()
    for kind, lines in BARE.items():
        (folder / f"{kind}.{suffix}").write_text(write(lines))
    assert load_chart(folder, for_casino=True) == read(PLAIN)


def test_merged_cells_hold_for_all_that_they_cover(read, tmp_path):
    book = openpyxl.Workbook()
    sheet = book.active
    for line in [["Split"], ["", *COLUMNS], *rows()]:
        sheet.append(line)
    sheet["B12"] = "Always stand"
    for cells in "A1:K1", "B12:K12", "B8:F11":
        sheet.merge_cells(cells)
    book.save(tmp_path / "chart.xlsx")
    assert load_chart(tmp_path / "chart.xlsx", for_casino=True) == read(PLAIN)


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (
            "Dh",
            ["double_else_hit", "Double, otherwise hit", "DoubleOrHit", "DOUBLE_HIT", "double (else hit)"],
        ),
        ("Ds", ["double-else-stand", "Double if allowed, otherwise stand", "Double; if not allowed, stand"]),
        ("Rh", ["surrender_else_hit", "Surrender or hit", "R/H"]),
        ("Rp", ["Surrender if possible, else split"]),
        ("Ph", ["Split if DAS, else hit", "split if double after split is allowed, otherwise hit"]),
        ("N", ["Don't split", "no_split", "false"]),
    ],
)
def test_moves_may_be_in_words(code, words):
    assert {read_cell(each) for each in words} == {read_cell(code)} != {None}


def cells(chart, kind, number):
    return [chart.cells[Row(kind, number), Column(2, card)] for card in CARDS]


@pytest.mark.parametrize("label", ["17", "17+", "17-21", "hard 17 or more", "≥17"])
@pytest.mark.parametrize("code", ["Rs", "R", "Rh"])
def test_a_surrender_in_the_top_row_stops_at_17(read, label, code):
    chart = read(PLAIN.replace("\n17" + ",S" * 10, f"\n{label}{',S' * 9},{code}"))
    assert cells(chart, HARD, 17)[-1][0] == Move.SURRENDER
    assert all(cells(chart, HARD, total) == [(Move.STICK,)] * 10 for total in (18, 19, 20))


def test_a_double_in_an_end_row_stops_there(read):
    lines = [row for row in rows() if row[0] not in ("A9", "A10")]
    chart = read(
        text(lines).replace("A8,S,S,S,S,S", "A8,S,S,S,S,Ds").replace("\n8,H,H,H,H,H", "\n8,H,H,H,D,D")
    )
    assert cells(chart, SOFT, 19)[4][0] == cells(chart, HARD, 8)[4][0] == Move.BUY
    assert cells(chart, SOFT, 20) == [(Move.STICK,)] * 10
    assert cells(chart, HARD, 7) == [(Move.TWIST,)] * 10


@pytest.mark.parametrize(
    "table",
    [
        "Surrender,9,10,A\n16,R,R,R\n17+,,,R\n",
        "Late surrender\n,9,10,A\n16,Y,Y,Y\n17,N,N,Y\n",
        text([["16", *"-------", *"RRR"], ["17+", *"-" * 9, "R"]], header=["Surrender", *COLUMNS]),
    ],
)
def test_a_table_of_surrenders_keeps_its_own_columns(read, table):
    chart = read(PLAIN + table)
    given_up = {
        (row.number, column.banker) for (row, column), cell in chart.cells.items() if Move.SURRENDER in cell
    }
    assert given_up == {(16, 9), (16, 10), (16, 1), (17, 1)}


def test_unsplit_aces_may_be_among_the_soft_hands(read):
    chart = read(
        text(BARE["hard"]) + "Soft\n" + text([["AA", *"H" * 10], *sections()[1]]) + text(sections()[2])
    )
    assert (cells(chart, SOFT, 12), cells(chart, PAIR, 1)) == ([(Move.TWIST,)] * 10, [(Move.SPLIT,)] * 10)


@pytest.mark.parametrize("stake", ["5E+00", "5.0", "5.00e0", '"5,00"'])
def test_a_stake_may_be_spelt_as_a_spreadsheet_does(read, stake):
    assert read(PLAIN + f"stake,{stake}" + ",1" * 9).stakes == {card: 5 if card == 2 else 1 for card in CARDS}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (PLAIN.replace("\nA2,", '\n"14 (A,2)",'), r"row '14 \(A,2\)': that is not a hand"),
        (PLAIN.replace("\n12,H", "\n12,H/D"), "'H/D' is not a move"),
        (PLAIN.replace("\n12,H", "\n12,#REF!"), "'#REF!' is not a move"),
        (PLAIN + "KK" + ",P" * 10, "pair 10 is 'P' here, but 'S' in row 'TT'"),
        (PLAIN + "stake,1.000" + ",1" * 9, "'1.000' is not a bet"),
        (text(BARE["hard"]) + text(BARE["soft"]) + sideways(BARE["pair"]), "lie the other way round"),
        (FORMS["three bare grids"].replace("15,H,H,D,D,D,H,H,H,H,H\n", ""), "no row for soft 15"),
        (text(rows(moves={"H": "ziehen", "S": "halten"})), "row '8', column 2: 'ziehen' is not a move"),
        (text([[r[0], c, "fold"] for r in rows() for c in COLUMNS], header=None), "'fold' is not a move"),
        (text(rows() * 40), "a chart may have 1,000"),
    ],
    ids=lambda each: each[-30:],
)
def test_a_refusal_gives_the_true_cause(read, content, cause):
    with pytest.raises(CardsimError, match=cause):
        read(content)


@pytest.mark.parametrize(
    "change",
    [
        lambda place, cells: [*cells[1:], cells[0]],
        lambda place, cells: cells[::-1],
        lambda place, cells: [*cells, "checked" if place else "Remarks"],
        lambda place, cells: [str(place or "#"), *cells],
    ],
    ids=["label last", "reversed", "remarks", "numbered"],
)
def test_our_own_chart_with_its_columns_moved(read, change):
    """Its rows may have a single move, and its stakes look like hands."""
    ours = Path(__file__).with_name("chart-version-1.csv").read_text()
    title, *tables = ours.strip().split("\n\n")
    lines = [title]
    for table in tables:
        lines += [",".join(change(n, line.split(","))) for n, line in enumerate(table.splitlines())]
    assert read("\n".join(lines)) == read(ours)
