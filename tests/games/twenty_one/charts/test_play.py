"""Charts at the table."""

import csv
from pathlib import Path

import pytest

import cardsim
from cardsim import CardsimError
from cardsim.games.pontoon import GAME, Action, Hand, Stake
from cardsim.games.twenty_one.charts.play import read_chart
from games.twenty_one.charts.forms import rows, sections, text

SAMPLE = Path(__file__).with_name("chart-version-1.csv")
PLAIN = text(rows())


@pytest.fixture
def path(tmp_path):
    (tmp_path / "chart.csv").write_text(PLAIN)
    return tmp_path / "chart.csv"


def profit(chart, rules="blackjack", **keys):
    return cardsim.simulate("pontoon", strategy=str(chart), rules=rules, set=keys, exact=True).table["mean"][
        0
    ]


def move(path, total, banker, soft=False, pair=0, can_buy=True, can_stick=True, **keys):
    play, _ = read_chart(path)
    hand = Hand(total, soft, 2, pair, 1, banker, can_stick, can_buy, pair > 0, int(can_buy), 6, 0, 0, 0, 0)
    return play.function(hand, play.prepare(GAME.preset("blackjack").changed(keys)))


def test_basic_strategy_is_the_solvers_own_chart(path):
    best, chart = cardsim.solve("pontoon", rules="blackjack").table["mean"]
    assert profit(path) == pytest.approx(chart, abs=1e-12)
    assert chart < best


def test_yes_and_no_leave_a_pair_to_its_total(path, tmp_path):
    hard, soft, pairs = sections()
    answers = [[row[0], *("Y" if cell == "P" else "N" for cell in row[1:])] for row in pairs]
    (tmp_path / "answers.csv").write_text(text(hard + soft + answers))
    assert profit(tmp_path / "answers.csv") == profit(path)


def test_a_move_that_is_not_allowed_falls_back(path):
    assert move(path, 11, 6) == Action.BUY
    assert move(path, 11, 6, can_buy=False) == Action.TWIST
    assert move(path, 18, 6, soft=True, can_buy=False) == Action.STICK
    assert move(path, 13, 6, can_stick=False) == Action.TWIST
    assert move(path, 16, 6, pair=8) == Action.SPLIT
    assert move(path, 16, 6) == Action.STICK


@pytest.mark.parametrize(
    ("code", "otherwise"), [("Ph", Action.TWIST), ("Pd", Action.BUY), ("Ps", Action.STICK)]
)
def test_a_split_may_depend_on_buying_after_it(path, code, otherwise):
    path.write_text(PLAIN.replace("66,P", f"66,{code}"))
    assert move(path, 12, 2, pair=6) == Action.SPLIT
    assert move(path, 12, 2, pair=6, buy_after_split=False) == otherwise


def test_a_pair_plays_the_move_that_its_own_row_names(path):
    path.write_text(PLAIN.replace("77,P,P,P,P,P,P,H,H,H", "77,P,P,P,P,P,P,H,H,S"))
    assert (move(path, 14, 10, pair=7), move(path, 14, 10)) == (Action.STICK, Action.TWIST)


def test_a_chart_by_the_bankers_card_needs_it_shown(path):
    with pytest.raises(CardsimError, match="banker-shows=yes"):
        profit(path, "british")


def test_the_stored_chart_of_version_1_still_plays_as_it_did():
    best_chart = cardsim.solve("pontoon", bank="rule", set={"max-stake": 5}).table["mean"][1]
    assert profit(SAMPLE, "british", max_stake=5) == pytest.approx(best_chart, abs=1e-12)


def test_a_stake_is_cut_to_what_the_rules_allow():
    _, stake = read_chart(SAMPLE)
    stakes = stake.prepare(GAME.preset())
    assert [stake.function(Stake(card, 3, 1, 0), stakes) for card in (1, 7)] == [3, 1]


def test_the_last_column_stands_for_more_cards(tmp_path):
    wider = [
        [*row, row[-1].replace("4 cards", "5 cards")] if len(row) == 4 else row
        for row in csv.reader(SAMPLE.read_text().splitlines())
    ]
    (tmp_path / "wider.csv").write_text(text(wider, header=None))
    assert profit(tmp_path / "wider.csv", "british", trick_cards=7) == profit(
        SAMPLE, "british", trick_cards=7
    )


@pytest.mark.parametrize("keys", [{}, {"banker-shows": True, "max-stake": 3}])
def test_no_cell_that_we_write_is_a_formula_to_a_spreadsheet(tmp_path, keys):
    cardsim.solve("pontoon", bank="rule", set=keys).save(tmp_path / "best.csv")
    cells = [cell for row in csv.reader((tmp_path / "best.csv").read_text().splitlines()) for cell in row]
    assert cells[:2] == ["cardsim chart", "version 1"]
    assert all(cell[0].isalnum() for cell in cells if cell)
