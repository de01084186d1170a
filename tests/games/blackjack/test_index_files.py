"""Tables of indices, as people keep them."""

import json

import openpyxl
import pytest

from cardsim import CardsimError
from cardsim.games.blackjack import GAME
from cardsim.games.twenty_one.charts.chart import Row
from cardsim.games.twenty_one.counting.files import read_indices
from cardsim.games.twenty_one.counting.plays import IndexPlay
from cardsim.games.twenty_one.views import BUY, STICK
from command import cardsim

HEADER = "hand,dealer,move,index\n"
TWO_PLAYS = [IndexPlay(Row("hard", 12), 0, 2, STICK, 3), IndexPlay(Row("soft", 19), 0, 5, BUY, 1)]


@pytest.fixture
def read(tmp_path):
    def read(content, name="mine.csv", system="hi-lo", **keys):
        if isinstance(content, str):
            (tmp_path / name).write_text(content, encoding="utf-8")
        else:
            content.save(tmp_path / name)
        return read_indices(GAME.preset().changed(keys), tmp_path / name, system)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "| # | Play | Index | Deviation |\n|--|--|--|--|\n| 1 | 12 vs 2 | +3 | Stand |\n"
        "| 2 | A,8 v. 5 | +1 | D |",
        "Index,Situation,True count,Correct play\n1,12v2,TC ≥ +3,stand\n2,A8 versus 5,TC>0,double",
        "Player's hand;Dealer up card;Hi-Lo index;Basic strategy;Play\n12;2;3 and above;H;S\nA,8;5;1.0;S;Ds",
        "player_total,dealer_upcard,soft,action,tc_threshold\n12,2,no,stand,3\n19,5,yes,double,1",
        "Type,Total,Up,Condition,Count,Do\nHard,12,2,>=,3,S\nSoft,19,5,greater than,0,D",
        "Hand,Upcard,Index,Below index,At or above index\n12,2,3,Hit,Stand\nA8,5,1,Stand,Double",
        "Hand,Dealer,TC >,Action\n12,2,2,Stand\nA8,5,0,Double",
        "Hand,Deviation\n12 v 2,Stand at +3 or higher\nA8 v 5,Double if TC >= 1",
        f"My indices\nSix decks\nJanuary\n\n{HEADER}12,2,S,3\nSoft totals\n{HEADER}19,5,D,1\nFrom a book",
        f"Card,Tag\n2,+1\n\n{HEADER}12,2,S,3\n# 16,10,S,0\nA8,5,D,1  # close\n\nCount,Bet\n2,4\n3,6",
        "hand dealer move index\n12 2 stand 3\nA8 5 double 1",
    ],
)
def test_headings_and_wordings(read, text):
    assert read(text) == TWO_PLAYS


def test_records_in_json(read):
    records = [dict(zip(HEADER.split(","), row, strict=True)) for row in ([12, 2, "S", 3], ["A8", 5, "D", 1])]
    assert read(json.dumps({"name": "mine", "plays": records}), "mine.json") == TWO_PLAYS


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("9,2,hit,<1", "9,2,double,1"),
        ("11,A,hit,0 or less", "11,A,double,1"),
        ("10,9,hit,-2", "10,9,double,-2"),
        ("A6,2,hit,<1", "A6,2,double,1"),
        ("13,2,hit,<-1", "13,2,stand,-1"),
        ("A7,A,hit,<1", "A7,A,stand,1"),
        ("22,2,hit,<-3", "22,2,split,-3"),
        ("A8,6,stand,<1", "A8,6,double,1"),
        ("TT,6,stand,<4", "TT,6,split,4"),
        ("TT,6,don't split,<4", "TT,6,split,4"),
        ("88,10,stand,8", "88,10,stand,8\n88,10,split,<8"),
        ("insurance,A,decline,<3", "insurance,A,take,3"),
        ("TT,5-6,split,5", "TT,5,split,5\nTT,6,split,5"),
    ],
)
def test_a_play_may_be_given_from_its_other_side(read, typed, meant):
    assert read(HEADER + typed) == read(HEADER + meant)


def test_every_sheet_is_read_and_a_merged_cell_holds_for_its_rows(read):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheets = {"Doubles": [[11, "A", "D", 1, "below"], [10, 9, None, -2]], "Surrenders": [[14, 10, "R", 3]]}
    for name, rows in sheets.items():
        for row in [["hand", "dealer", "move", "index", "when"], *rows]:
            (book[name] if name in book else book.create_sheet(name)).append(row)
    for cells in "C2:C3", "E2:E3":
        book["Doubles"].merge_cells(cells)
    assert read(book, "mine.xlsx") == read(HEADER + "11,A,D,<1\n10,9,D,<-2\n14,10,R,3")
    book["Surrenders"].delete_rows(1)
    with pytest.raises(CardsimError, match="sheet 'Surrenders', line 1: this play needs a header"):
        read(book, "mine.xlsx")


@pytest.mark.parametrize(
    ("title", "system"),
    [
        ("cardsim indices,version 1,for zen", "zen"),
        ("cardsim indices,version 1,for 0/1/1/2/2/2/1/0/-1/-2", "omega-2"),
        ("Omega II indices, six decks", "omega-2"),
        ("# Hi-Opt II", "hi-opt-2"),
    ],
)
def test_indices_are_played_only_with_their_own_system(read, title, system):
    text = f"{title}\n{HEADER}12,2,S,3\nA8,5,D,1"
    assert read(text, system=system) == TWO_PLAYS
    with pytest.raises(CardsimError, match=r"do not fit the counts of hi-lo\. Play them with system="):
        read(text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "15,10,hit,<0", "more than one move could be meant"),
        (HEADER + "44,4,hit,<3", "more than one move could be meant"),
        (HEADER + "s8,6,double,1", "could be pair 8 or soft 19"),
        (HEADER + "12,2,stand,2.5", "'2.5' is not an index"),
        (HEADER + "12,2,stand,3\ntwelve,3,stand,2", "line 3: 'twelve' is not a hand"),
        ("hand,dealer,move,index,when\n12,2,S,>=3,below", "two different sides"),
        (
            "hand,dealer,move,S17 index,H17 index\n11,A,D,4,-1",
            "'S17 index' or 'H17 index' could be the index",
        ),
    ],
)
def test_doubt_is_refused(read, text, cause):
    with pytest.raises(CardsimError, match=cause):
        read(text, surrender="late")


@pytest.mark.parametrize("line", ["blackjack --strategy count:indices={}", "count blackjack --indices {}"])
def test_a_command_refuses_another_system_s_indices(line, tmp_path):
    (tmp_path / "zen.csv").write_text(f"cardsim indices,version 1,for zen\n{HEADER}12,2,S,3")
    status, _, err = cardsim(line.format(tmp_path / "zen.csv") + " --set penetration=75% -n 1000")
    assert status == 2 and "system=zen" in err


def test_a_spreadsheet_s_error_is_no_comment(read):
    with pytest.raises(CardsimError, match="line 2"):
        read(f"{HEADER}#REF!,2,S,3\n12,3,S,2")
