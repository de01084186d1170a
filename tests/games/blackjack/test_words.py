"""What an analyst types and reads."""

import io
import json
import re

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.games.blackjack import Hand
from cardsim.model.blocks import Chart
from command import succeeds
from games.twenty_one.charts.forms import COLUMNS

PONTOONS_WORDS = re.compile(r"\b(punter|banker|pontoon|stick|twist|buy|stake|pack|trick)(s|e?d)?\b", re.I)


@pytest.mark.parametrize(
    "command",
    [
        "blackjack -n 2000 --show 30 --strategy random --seed 1 --set charlie=5,surrender=late",
        "spanish-21 --rules redouble --set penetration=75% -n 2000 --show 1 --strategy random --seed 1",
        "compare blackjack standard european single-deck --exact",
        "solve blackjack --strategy mimic",
        "solve spanish-21 --hand 5,4,3 --dealer 6 --strategy basic",
        "solve blackjack --hand A",
        "report blackjack -n 1e4 --set decks=1",
        "rules spanish-21",
        "strategies blackjack",
    ],
)
@pytest.mark.slow
def test_no_word_of_pontoons_is_used(command):
    assert PONTOONS_WORDS.findall(succeeds(command).replace("australian-pontoon", "")) == []


def test_the_coach_uses_no_word_of_pontoons(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hit\nhint\nstand\ndouble\nstand\nhit\n" + "stand\n" * 6))
    said = succeeds("play blackjack --seed 3 -n 6")
    assert "so it pays to bet more" in said and PONTOONS_WORDS.findall(said) == []


def test_a_users_own_words_are_not_changed(tmp_path):
    def fussy(hand: Hand):
        raise ValueError("no punter may twist")

    with pytest.raises(CardsimError, match="no punter may twist"):
        cardsim.solve("blackjack", fussy)
    (tmp_path / "stick.csv").write_text(chart_with({}) + "hard 12," + ",".join(["stick"] * 10) + "\n")
    with pytest.raises(CardsimError, match=r"stick\.csv, .* hard 12 is 'stick' here"):
        cardsim.solve("blackjack", str(tmp_path / "stick.csv"))


@pytest.mark.parametrize(
    ("typed", "headed"),
    [
        ("6D H17 DAS LS RSA", "6D H17 DAS LS RSA"),
        ("rsa, ls, 6d, h17", "6D H17 DAS LS RSA"),
        ("SD NDAS D10 6:5", "1D S17 D10 NDAS 6:5"),
        ("8D ENHC ES10 SP2 5CC HSA", "8D S17 DAS ES10 SP2 HSA ENHC 5CC"),
    ],
)
def test_shorthand_is_read_and_written(typed, headed):
    results = cardsim.simulate("blackjack", "mimic", rules=typed, n=10)
    assert results.title().startswith(f"Blackjack · {headed} · ")
    assert (
        cardsim.simulate("blackjack", "mimic", rules=headed, n=10).table["rules"][0]
        == results.table["rules"][0]
    )


def test_shorthand_tables_are_compared():
    table = cardsim.simulate("blackjack", "mimic", rules="6D H17,2D S17", n=10).table
    assert table["label"].tolist() == ["6D H17", "2D S17"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rules": "6D H17 DAZ"}, "'DAZ' is not shorthand"),
        ({"rules": "6D H17 S17"}, "one rule twice"),
        ({"rules": "9D H17"}, "decks cannot be '9'"),
        ({"removed": "5 5 5 5 5", "set": "decks=1"}, "cannot be removed"),
        ({"removed": "5", "set": "decks=infinite"}, "infinite"),
        ({"removed": "Z"}, "removed cannot be"),
        ({"set": "spots=2"}, "spots cannot be 2"),
        ({"set": "penetration=400"}, "has 312 cards"),
        ({"set": "penetration=75%", "exact": True}, "penetration=none"),
    ],
)
def test_a_bad_table_is_refused(options, cause):
    with pytest.raises(CardsimError, match=cause):
        cardsim.simulate("blackjack", **options)


def cells(game, **options):
    charts = (each for each in cardsim.solve(game, **options).blocks() if isinstance(each, Chart))
    return {
        (each.title, row): " ".join(line)
        for each in charts
        for row, line in zip(each.rows, each.cells, strict=True)
    }


def test_the_chart_is_the_one_that_players_know():
    chart = cells("blackjack", rules="6D H17 DAS LS")
    assert chart["Hard totals", "15"] == "S S S S S H H H Rh Rh"
    assert chart["Hard totals", "17"] == "S S S S S S S S S Rs"
    assert chart["Soft totals", "18"] == "Ds Ds Ds Ds Ds S S H H H"
    assert chart["Pairs", "8,8"] == "P P P P P P P P P Rp"


def test_spanish_21s_chart_has_limits_on_the_cards_and_a_rescue():
    chart = cells("spanish-21")
    assert chart["Hard totals", "10"] == "D5 D5 D D D D4 D3 H H H"
    assert chart["Hard totals, after doubling", "6–16"] == "S S S S S S R R R R"


def test_an_exception_is_named_by_its_cards(tmp_path):
    solved = cardsim.solve("blackjack")
    assert "10,2 against 4: hit" in solved.text()
    (found,) = json.loads(solved.text("json"))["solutions"]
    assert sum(each["cost"] for each in found["exceptions"]) == pytest.approx(found["chart_loss"], rel=1e-3)
    solved.save(tmp_path / "basic.csv")
    assert "hard 12 (only 10,2" in cardsim.solve("blackjack", str(tmp_path / "basic.csv")).text()


@pytest.mark.parametrize("game", ["blackjack", "pontoon"])
def test_a_moves_chances_explain_its_value(game):
    asked = {"dealer": "10"} if game == "blackjack" else {"rules": "blackjack", "banker": "10"}
    table = cardsim.solve(game, hand="10,6", **asked).table
    stake = table["label"].isin(["double", "buy"]) + 1
    assert (stake * (table["win"] - table["loss"])).tolist() == pytest.approx(table["mean"].tolist())
    assert (table["win"] + table["push"] + table["loss"]).tolist() == pytest.approx([1] * 3)
    # Of the 309 cards left, 189 are a 6 or more. The hole card is one of the 285 that are not aces.
    assert table.set_index("label")["bust"]["double" if game == "blackjack" else "buy"] == pytest.approx(
        (189 - 189 / 285) / 308
    )


def chart_with(rows):
    lines = [",".join(["hand", *COLUMNS])]
    lines += [
        f"hard {total}," + ",".join([rows.get(total, "S" if total > 16 else "H")] * 10)
        for total in range(8, 19)
    ]
    lines += [f"soft {total}," + ",".join(["S" if total > 17 else "H"] * 10) for total in range(13, 21)]
    return "\n".join(lines) + "\n"


def test_a_charts_surrenders_are_played_however_they_are_written(tmp_path):
    forms = {
        "cells": chart_with({16: "Rh"}),
        "bare": chart_with({16: "R"}),
        "rows": chart_with({}) + "surrender 16," + ",".join(["Y"] * 10) + "\n",
        "none": chart_with({}),
    }
    for name, text in forms.items():
        (tmp_path / f"{name}.csv").write_text(text)
    charts = [str(tmp_path / f"{name}.csv") for name in forms]
    allowed, barred = (
        cardsim.simulate("blackjack", charts, rules=each, exact=True).table["mean"] for each in ("LS", "NS")
    )
    assert allowed[0] == allowed[1] == allowed[2] != allowed[3]
    assert barred.nunique() == 1


@pytest.mark.slow
def test_the_report_has_what_an_analyst_hands_in():
    text = succeeds("report blackjack -n 1e5 --seed 1")
    for wanted in (
        "Return to player",
        "99.5971%",
        "insurance is 7.3955%",
        "volatility",
        "late surrender",
        "--seed 1",
    ):
        assert wanted in text


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("australian-pontoon", "Australian Pontoon (Spanish 21) · 8D"),
        ("australian-pontoon --set hole-card=bb+1", "Australian Pontoon (Spanish 21) · 8D"),
        ("australian-pontoon --rules standard", "Spanish 21 · 6D"),
    ],
)
def test_a_table_goes_by_the_name_that_its_players_know(line, name):
    assert succeeds(f"{line} --strategy mimic -n 100").startswith(name)
