"""Charts as other people write them, and as spreadsheets save them."""

import logging
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cardsim import CardsimError
from cardsim.games.twenty_one.charts.chart import CARDS, HARD, PAIR, SOFT, Column, Move, Row
from cardsim.games.twenty_one.charts.read import load_chart
from games.twenty_one.charts.forms import COLUMNS, face, rows, sections, text

SAMPLE = Path(__file__).with_name("chart-version-1.csv")
PLAIN = text(rows())
WORDS = {"H": "hit", "S": "stand", "D": "double down/hit", "Ds": "double down/stand", "P": "split"}
NAMES = ["Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine", "Ten", "Ace"]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("charts") / "chart.csv"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_chart(path)

    return read


def shuffled(lines):
    return random.Random(0).sample(lines, len(lines))


def in_sections(headings, separator=",", **spellings):
    parts = zip(headings, sections(**spellings), strict=True)
    return "\n".join(text(lines, separator, [heading, *COLUMNS]) for heading, lines in parts)


def test_the_cells_are_where_the_file_has_them(read):
    cells = read(PLAIN).cells
    assert [cells[Row(HARD, 12), Column(2, card)][0].name[0] for card in CARDS] == list("TTSSSTTTTT")
    assert cells[Row(SOFT, 18), Column(2, 3)] == (Move.BUY, Move.STICK)
    assert cells[Row(PAIR, 1), Column(2, 1)] == (Move.SPLIT,)
    assert cells[Row(HARD, 11), Column(2, 1)] == (Move.TWIST,)


def test_the_end_rows_stand_for_all_beyond_them(read):
    cells = read(text([row for row in rows() if row[0] not in ("A9", "A10")])).cells
    for beyond, end in ((HARD, 4), (HARD, 8)), ((HARD, 20), (HARD, 17)), ((SOFT, 12), (SOFT, 13)):
        assert all(
            cells[Row(*beyond), Column(2, card)] == cells[Row(*end), Column(2, card)] for card in CARDS
        )
    assert cells == read(PLAIN).cells


FORMS = {
    "semicolons": text(rows(), ";"),
    "tabs": text(rows(), "\t"),
    "spaces": text(rows(), "   "),
    "spaces in labels and moves": text(rows(hard="hard {}".format, soft="soft {}".format, moves=WORDS), " "),
    "stray spaces": text(rows(), " , "),
    "crlf": PLAIN.replace("\n", "\r\n"),
    "bare cr": PLAIN.replace("\n", "\r"),
    "byte-order mark": PLAIN.encode("utf-8-sig"),
    "utf-16": text(rows(), "\t").encode("utf-16"),
    "windows-1252": ("Stratégie de base – 6 jeux\n" + text(rows(), ";")).encode("cp1252"),
    "lower case": PLAIN.lower(),
    "any order": text(shuffled(rows())),
    "columns in any order": text([[row[0], *row[:0:-1]] for row in rows()], header=["", *COLUMNS[::-1]]),
    "comments": "# Six packs, S17\n" + PLAIN.replace("\n12,", "  # mine\n# 12,S,S,S,S,S,S,S,S,S,S\n12,"),
    "empty rows": PLAIN.replace("\n", "\n,,,,\n\n"),
    "a title": "Basic strategy,,\n,Dealer's card\n" + PLAIN,
    "notes": PLAIN + "\nH,hit\nS,stand\nD = double, else hit\n16 vs 10: a close call\n8,8 is always split\n",
    "notes and spaces": text(rows(), " ") + "H hit\nS stand\n16 vs 10 is a close call\n17+ always stand\n",
    "no header": text(rows(), header=None),
    "no corner": text(rows(), " ", COLUMNS),
    "an odd corner": text(rows(), header=["#", *COLUMNS]),
    "a corner that names one kind": text(rows(), header=["Soft", *COLUMNS]),
    "a margin": "".join(f",{line},,\n" for line in PLAIN.splitlines()),
    "all quoted": text([[f'"{cell}"' for cell in row] for row in rows()]),
    "repeated headers": in_sections(["Hard", "Soft", "Pairs"]),
    "T and 11": text(rows(), header=["Player", *COLUMNS[:8], "T", "11"]),
    "words for cards": text(rows(), header=["", *NAMES]),
    "to the king": text(
        [[*row[:10], *[row[9]] * 3, row[10]] for row in rows()], header=["", *COLUMNS[:9], *"JQKA"]
    ),
    "H16 S18 P8": text(rows(hard="H{}".format, soft="S{}".format, pair=lambda card: f"P{face(card)}")),
    "n16 a18 s8": text(rows(hard="n{}".format, soft="a{}".format, pair="s{}".format)),
    "18S 1010 1111": text(rows(soft="{}S".format, pair=lambda card: str(card) * 2)),
    "11 for aces too": text(rows(pair=lambda card: "11" if card == 11 else str(card) * 2)),
    "s7 for ace and seven": text(rows(soft=lambda total: f"s{total - 11}")),
    "A,7 unquoted": text(rows(soft=lambda total: f"A,{total - 11}", pair=lambda c: f"{face(c)},{face(c)}")),
    "A,7 quoted": text(rows(soft=lambda total: f'"A,{total - 11}"', pair=lambda c: f'"{face(c)},{face(c)}"')),
    "A, 7": text(rows(soft=lambda total: f"A, {total - 11}", pair=lambda c: f"{face(c)}, {face(c)}")),
    "A, 7 and spaces": text(
        rows(soft=lambda total: f"A, {total - 11}", pair=lambda c: f"{face(c)},{face(c)}"), " "
    ),
    "A,7 and semicolons": text(rows(soft=lambda total: f"A,{total - 11}"), ";"),
    "spans": text(rows(hard=lambda total: {8: "5-8", 17: "17+"}.get(total, str(total)))),
    "spans in words": text(rows(hard=lambda total: {8: "8 or less", 17: "17 and up"}.get(total, str(total)))),
    "bare numbers under headings": in_sections(["Hard", "Soft", "Splits"], soft=str, pair=str),
    "bare numbers without": in_sections(["", "", ""], soft=str, pair=str),
    "words for moves": text(rows(moves=WORDS)),
    "pontoon's words": text(rows(moves={"H": "Twist", "S": "Stick", "D": "Buy", "Ds": "buy/stick"})),
    "Dh and SP": text(rows(moves={"D": "Dh", "P": "SP"})),
    "a note of numbers": PLAIN + "Dealer's cards are,2,3,4,5,6,7,8,9 and the rest\n",
    "full-width and invisible": PLAIN.replace("12,H", "１２,Ｈ\u200b"),
    "a row twice": text([*rows(), rows()[3]]),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_is_the_same_chart(read, form):
    assert read(FORMS[form]) == read(PLAIN)


@pytest.mark.parametrize(
    "spellings",
    [
        {"soft": str, "pair": str},
        {"soft": lambda total: str(total - 11), "pair": face},
        {"soft": str, "pair": lambda card: str(2 * card)},
    ],
)
@pytest.mark.parametrize("header", [None, ["", *COLUMNS]])
def test_a_folder_of_three(read, tmp_path, spellings, header):
    for name, lines in zip(("Hard.csv", "soft_totals.csv", "pairs.csv"), sections(**spellings), strict=True):
        (tmp_path / name).write_text(text(lines, header=header))
    assert load_chart(tmp_path) == read(PLAIN)
    (tmp_path / "pairs.csv").unlink()
    with pytest.raises(CardsimError, match="one file with 'pair' in its name"):
        load_chart(tmp_path)


@pytest.mark.parametrize(("code", "move"), [("Rh", "H"), ("Rs", "S"), ("Rp", "P"), ("uh", "H"), ("Sr", "P")])
def test_surrender_plays_the_second_letter_and_says_so_once(read, caplog, code, move):
    logging.getLogger("cardsim").addHandler(caplog.handler)
    chart = read(PLAIN.replace("88,P,P", f"88,{code},{code}"))
    logging.getLogger("cardsim").removeHandler(caplog.handler)
    assert len({id(record) for record in caplog.records if "surrender" in record.getMessage()}) == 1
    assert chart == read(PLAIN.replace("88,P,P", f"88,{move},{move}"))


def without(label):
    return text([row for row in rows() if row[0] != label])


OURS = SAMPLE.read_text()
FRENCH = "As Deux Trois Quatre Cinq Six Sept Huit Neuf Dix"
FAULTS = {
    PLAIN.replace("12,H,H,S", "12,H,H,X"): "line 6, row '12', column 4: 'X' is not a move",
    PLAIN.replace("12,H,H,S", "12,H,H,stik"): "Did you mean 'stick'",
    PLAIN.replace("12,H,H,S", "12,H,H,"): "row '12', column 4: the cell is empty",
    PLAIN.replace("12,H,H,S", "12,H,H,S,S"): "row '12': there are 11 cells, for 10 columns",
    PLAIN.replace("12,H,H,S", "12,H,H"): "row '12', column A: the cell is empty",
    PLAIN.replace("12,H,H,S", "12,H,H,P"): "column 4: 'P' is about splitting, and hard 12 is not a pair",
    PLAIN.replace("\n12,", "\n,"): "line 6: this row has no label",
    PLAIN.replace("\n12,", "\n"): "line 6: this row has no label",
    PLAIN.replace("\n12,", "\nhrad 12,"): "Did you mean 'hard 12'",
    PLAIN.replace("\nA7,", "\n7-Jan,"): "row '7-Jan': that is not a hand",
    PLAIN + "hard 16" + ",S" * 10: "column 7: hard 16 is 'S' here, but 'H' in row '16' on line 10",
    PLAIN.replace(",9,10,A", ",9,A"): "there are 10 cells, for 9 columns",
    text([row[:10] for row in rows()], header=["", *COLUMNS[:9]]): "no move for hard 8 against A",
    text(
        rows(moves={"H": "1", "S": "0", "D": "2", "Ds": "3", "P": "4"})
    ): "row '8', column 2: '1' is a number",
    text(
        [[*row[:10], "S", "S", "S", row[10]] for row in rows()], header=["", *COLUMNS[:9], *"JQKA"]
    ): "ten-cards",
    text(rows(), header=["", *(f"c{card}" for card in COLUMNS[::-1])]): "column 'cA' is not a card",
    text(rows(), header=["", *FRENCH.split()]): "column 'As' is not a card",
    without("14"): "no row for hard 14",
    without("8"): "no row for hard 8",
    without("17"): "no row for hard 17",
    without("A6"): "no row for soft 17",
    without("88"): "no row for pair 8",
    text(sections()[0]): "no row for soft 13",
    in_sections(["", "", ""], soft=lambda t: str(t - 11), pair=face, moves={"P": "H"}): "soft 13 or pair 2",
    "": "holds no chart",
    "name,age\nAda,36\n": "holds no chart",
    OURS.replace("version 1", "version 2"): "version 2, and this cardsim reads up to version 1",
    OURS.replace("hard 17,stick,stick,twist", "hard 17,stick,,twist"): "row 'hard 17', column '3 cards'",
    OURS.replace("3 cards", "3 crads"): "column '3 crads' is not a number of cards",
    OURS.replace("pair 5,", "piar 5,"): "Did you mean 'pair 5'",
    OURS.replace("stake,5,", "stake,0,"): "row 'stake', column 2: '0' is not a stake",
}


@pytest.mark.parametrize("content", FAULTS, ids=list(FAULTS.values()))
def test_a_fault_is_named_by_row_and_column(read, content):
    with pytest.raises(CardsimError) as refusal:
        read(content)
    assert FAULTS[content] in str(refusal.value)


@pytest.mark.parametrize(
    "resave",
    [
        lambda ours: ours.replace(",", ";").replace("\n", "\r\n").encode("utf-8-sig"),
        lambda ours: ours.replace(",", "\t").upper().encode("utf-16"),
        lambda ours: "My chart\n\n" + ours.replace("\n", ",,,\n").replace("hard ", "Hard_"),
        lambda ours: ours.partition("\n")[2],
    ],
)
def test_our_own_form_survives_a_spreadsheet(read, resave):
    assert read(resave(OURS)) == read(OURS)


PIECES = [
    *'HSDPNYAT0123456789,;\t \n\r"#/+-\0²',
    "hard",
    "soft",
    "pair",
    "stake",
    "2 cards",
    "10",
    "9 cards",
    "cardsim chart",
]


@given(
    st.sampled_from([PLAIN, OURS, FORMS["bare numbers without"], FORMS["spaces"], ""]),
    st.lists(
        st.tuples(st.integers(0, 1500), st.integers(0, 30), st.lists(st.sampled_from(PIECES), max_size=12)),
        max_size=4,
    ),
)
def test_any_damage_gives_a_whole_chart_or_a_clear_error(read, content, edits):
    for start, length, pieces in edits:
        content = content[:start] + "".join(pieces) + content[start + length :]
    try:
        chart = read(content)
    except CardsimError as error:
        assert "chart.csv" in str(error)
    else:
        assert {row.number for row, _ in chart.cells if row.kind == HARD} == set(range(4, 21))


@given(st.one_of(st.text(), st.binary()))
def test_anything_else_is_refused_clearly(read, content):
    with pytest.raises(CardsimError, match=r"chart\.csv"):
        read(content)
