"""A user's game is told no more than was found: of a rare prize, a learnt chart, skill, or a check."""

import csv
import io
import itertools
import json
import logging
from typing import NamedTuple

import pytest

import cardsim
import cardsim.testing
from cardsim.cards import rank_of

PRIZE, ODDS = 900, 1000  # an edge of 9.9%


def lottery(prize, odds, with_table, usual=False):
    game = cardsim.Game("lottery", cardsim.Rules, banked=True)
    lines = {"Prize": prize, "Lost": -1, "Won": 1}
    outcome = game.pay_table(lines) if with_table else game.breakdown("kind", list(lines))

    @game.play
    def play(rules, table):
        is_hit = table.roll(odds) == 1
        won = prize if is_hit else 1 if usual and table.flip() else -1
        table.score(0, won)
        outcome.record(table, won, 0 if is_hit else 1 if won < 0 else 2)

    return game


def first(results):
    return json.loads(results.text("json"))["results"][0]


@pytest.mark.parametrize(("with_table", "usual"), [(True, False), (False, False), (True, True)])
def test_intervals_hold_a_prize_that_may_not_have_come(with_table, usual):
    game, truth = lottery(PRIZE, ODDS, with_table, usual), PRIZE / ODDS - (0 if usual else 1 - 1 / ODDS)
    rows = [first(cardsim.simulate(game, n=300, seed=seed)) for seed in range(10)]
    unseen = [row for row in rows if row["sd"] < 2]
    assert unseen
    for row in unseen:
        assert row["ci_low"] < truth < row["ci_high"] and row["house_edge_se"] == row["se"]
        assert "rare large payouts" in row["warning"]


def test_precision_waits_for_a_prize():
    row = first(cardsim.simulate(lottery(90_000, 100_000, True), precision="50%", seed=1))
    assert row["house_edge"] == pytest.approx(0.1, abs=4 * row["se"]) and row["warning"] is None


def test_results_that_were_all_alike_are_neither_exact_nor_precise():
    results = cardsim.simulate(lottery(100_000, 10**9, False), precision="1%", n=20_000, seed=1)
    row = first(results)
    assert row["n"] == 20_000 and row["sd"] == 0 and row["se"] > 0 and row["house_edge_se"] > 0
    assert "a rarer result would not show" in row["warning"]
    assert "before the precision was confirmed" in row["warning"]
    (line,) = csv.DictReader(io.StringIO(results.text("csv")))
    assert line["warning"] == results.table["warning"][0] == row["warning"]


@pytest.mark.parametrize(
    "table_of",
    [
        lambda **asked: cardsim.simulate("brag", n=10, **asked).table,
        lambda **asked: cardsim.deals("brag", n=2, **asked),
        lambda **asked: cardsim.check("brag", only=["repeatable"], n=2, **asked).table,
    ],
    ids=["simulate", "deals", "check"],
)
def test_a_caution_reaches_the_data_of_its_own_command_alone(table_of):
    assert all("Skipped players=1" in each for each in table_of(set={"players": "1..2"})["warning"])
    assert not any(table_of(players=2).get("warning", ()))


class Guess(NamedTuple):
    decision: int
    move: int
    view_move: int


DICE = cardsim.Game("dice", cardsim.Rules, banked=True)
GUESS = DICE.decision("guess", Guess, moves=lambda guess: (0, 1))
DICE.strategy(default=True, name="low")(lambda guess: 0)


@DICE.play
def name_the_die(rules, table):
    for move in range(2):
        die = table.roll(2) - 1
        table.score(0, 1 if GUESS.ask(table, 0, Guess(die, move, 5)) == die ^ move else -1)


@pytest.mark.slow
def test_a_chart_keeps_fields_that_are_named_as_its_own_columns(tmp_path):
    solved = cardsim.solve(DICE, n=2000, seed=1)
    solved.save(chart := tmp_path / "chart.csv")
    assert first(cardsim.simulate(DICE, chart, exact=True))["mean"] == 2
    lines = chart.read_text(encoding="utf-8").splitlines()
    assert len(set(lines[2].split(","))) == 5
    lines[2] = "decision,decision,move,view_move,move"  # as release 0.2 wrote it
    chart.write_text("\n".join(lines), encoding="utf-8")
    assert first(cardsim.simulate(DICE, chart, exact=True))["mean"] == 2
    assert first(solved)["is_exact"] and "with the best reply: +2" in solved.text()


def test_a_table_of_decisions_keeps_them_too():
    table = cardsim.decisions(DICE, n=1, seed=1)
    assert table["move"].tolist() == ["0", "0"] and table["decision"].tolist() == ["guess"] * 2
    assert table["view_move"].tolist() == [0, 1] and table["view_view_move"].tolist() == [5, 5]


class Turn(NamedTuple):
    shown: int


FORGETFUL = cardsim.Game("forgetful", cardsim.Rules)
AS_IT_IS = cardsim.Coarse(Turn, lambda turn: turn, ["0", "1"], lambda turn, choice: choice)
SAY = FORGETFUL.decision("say", Turn, moves=lambda turn: (0, 1), coarse=AS_IT_IS)
FORGETFUL.strategy(default=True, name="no")(lambda turn: 0)


@FORGETFUL.play
def recall_the_die(rules, table):
    die = table.roll(2) - 1
    SAY.ask(table, 0, Turn(die))
    table.score(0, SAY.ask(table, 0, Turn(2)) == die)


@pytest.mark.slow
def test_a_chart_that_memory_would_beat_is_only_a_lower_bound():
    solved = cardsim.solve(FORGETFUL, n=2000, seed=1)
    row, text = first(solved), " ".join(solved.text().split())
    assert "at least +0." in text and "best" not in text.lower()
    assert row["mean"] == pytest.approx(0.5, abs=4 * row["se"])
    assert (row["is_exact"], row["exact"], row["n"]) == (False, None, 2000) and "lower bound" in row[
        "warning"
    ]
    assert all(solved.table["n"] == 2000)


class Sight(NamedTuple):
    strength: float


UNCHARTED = cardsim.Game("uncharted", cardsim.Rules, seats=lambda rules: 2)
BID = UNCHARTED.decision("bid", Sight, moves=lambda sight: (0, 1))


@UNCHARTED.play
def bid_on_a_die(rules, table):
    dice = [table.roll(6), table.roll(6)]
    for seat in range(2):
        table.score(seat, BID.ask(table, seat, Sight(dice[1 - seat] / 6)) * (dice[seat] - 3.5))


@pytest.mark.slow
def test_random_play_is_no_basis_for_a_verdict():
    game = cardsim.Game("unlisted", cardsim.Rules, seats=lambda rules: 2)
    bid = game.decision(
        "bid", Sight, legal=lambda sight, move: move < 2, draw=lambda sight, rng: rng.integers(2)
    )

    def play(rules, table):
        for seat in range(2):
            die = table.roll(6)
            table.score(seat, bid.ask(table, seat, Sight(die / 6)) * (die - 3.5))

    game.play(play)
    skill = cardsim.report(game, only="skill", n=400, seed=1).table
    assert list(skill["strategy"]) == ["random", "search:playouts=100"]
    assert skill["mean"][1] == pytest.approx(0.75, abs=4 * skill["se"][1])
    game.play(lambda rules, table: play(rules, table) or print(end=""))  # which cannot be compiled
    assert "Not judged" in cardsim.report(game, only="seats", n=100, seed=1).text()
    assert "Skill was not measured" in cardsim.report(game, only="skill", n=100, seed=1).text()


def test_secrets_are_not_tested_where_no_card_is_drawn(caplog):
    checked = cardsim.check(UNCHARTED, only=["secret"], n=200)
    assert checked.passed and checked.not_tested == ["secret"] and "secret: not tested" in checked.text()
    with caplog.at_level(logging.WARNING, "cardsim"):
        cardsim.testing.assert_conforms(UNCHARTED, "secret", n=200)
    assert "secret: not tested" in caplog.text


@pytest.mark.parametrize(("hides", "passed"), [(False, None), (True, True)])
def test_with_one_seat_only_a_hidden_card_tests_anything(hides, passed):
    game = cardsim.Game("alone", cardsim.Rules)
    call = game.decision("call", Turn, moves=lambda turn: (0, 1))

    @game.play
    def play(rules, table):
        card = table.draw()
        if hides:
            table.hide(card)
        table.score(0, call.ask(table, 0, Turn(0)) * rank_of(card))

    assert first(cardsim.check(game, only=["secret"], n=200))["passed"] is passed


def test_a_person_plays_their_own_seat_when_partners_names_the_whole_side():
    game = cardsim.Game(
        "pairs", cardsim.Rules, seats=lambda rules: 4, partners=lambda seat: [seat % 2, seat % 2 + 2]
    )
    call = game.decision("call", Turn, moves=lambda turn: (0, 1))

    @game.play
    def play(rules, table):
        for seat in range(4):
            table.score(seat, call.ask(table, seat, Turn(seat)))

    shown = io.StringIO()
    cardsim.play(game, moves=itertools.repeat("1"), n=1, seat=1, seed=1, coach=False, file=shown)
    assert [seat for seat in range(4) if f"shown: {seat}" in shown.getvalue()] == [0]


class Pays(cardsim.Rules):
    pays: float = 1.5


def test_a_preset_may_be_named_like_a_file_or_a_setting():
    presets = {"pays-1.5": {}, "6/5": {"pays": 1.2}, "pays=even, flat": {"pays": 1}}
    game = cardsim.Game("coin", Pays, banked=True, presets=presets)
    game.play(lambda rules, table: table.score(0, rules.pays if table.flip() else -1))
    means = [first(cardsim.simulate(game, rules=name, exact=True))["mean"] for name in (None, *presets)]
    assert means == pytest.approx([0.25, 0.25, 0.1, 0])
