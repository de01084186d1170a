"""Equilibria and best replies, against published values, linear programming and plain simulation."""

import itertools
import json
import runpy
from typing import NamedTuple

import numpy as np
import pytest

import cardsim
from cardsim.algorithms.solving import equilibrium
from cardsim.algorithms.solving.learning import Budget
from command import as_json
from command import cardsim as command
from manual import ROOT

KUHN, LEDUC = (ROOT / "examples" / f"{name}.py" for name in ("kuhn", "leduc"))
CLEAR = 4  # standard errors


def rows(results):
    return json.loads(results.text("json"))["results"]


def test_kuhn_poker_is_worth_an_eighteenth_to_the_second_seat():
    first, second = as_json(f"solve {KUHN}")["results"]
    assert (first["mean"], second["mean"]) == pytest.approx((-1 / 18, 1 / 18), abs=1e-5)
    assert first["exploitability"] < 0.001 and first["exploitability_is_exact"]
    assert "pass 67%, bet 33%" in command(f"solve {KUHN}").out


def test_the_best_reply_to_random_play_is_open_spiels():
    reply = as_json(f"solve {KUHN} --against random -n 1000")["results"][0]
    assert reply["is_exact"] and reply["mean"] == pytest.approx(0.458333, abs=1e-6)


@pytest.mark.slow
def test_leduc_poker_has_open_spiels_values():
    assert as_json(f"solve {LEDUC}")["results"][0]["mean"] == pytest.approx(-0.0856, abs=5e-5)
    replies = [as_json(f"solve {LEDUC} --against random --seat {seat} -n 1000") for seat in (1, 2)]
    assert [each["results"][0]["mean"] for each in replies] == pytest.approx([2.0875, 2.659722], abs=1e-6)


def test_a_mixed_chart_is_saved_calculated_and_played(tmp_path):
    chart = tmp_path / "kuhn.csv"
    cardsim.solve(KUHN).save(chart)
    table = {"strategy": chart, "against": chart, "seat": 1}
    assert rows(cardsim.simulate(KUHN, exact=True, **table))[0]["mean"] == pytest.approx(-1 / 18, abs=1e-5)
    played = rows(cardsim.simulate(KUHN, n=200_000, seed=1, **table))[0]
    assert played["mean"] == pytest.approx(-1 / 18, abs=CLEAR * played["se"])
    assert 0 <= rows(cardsim.solve(KUHN, against=chart, n=1000))[0]["mean"] < 1e-5


def test_a_chart_of_format_2_still_plays():
    """It bets a jack one time in four, and answers a bet by whether it has passed before."""
    chart = ROOT / "tests" / "samples" / "views-format-2.csv"
    found = rows(cardsim.simulate(KUHN, chart, against="honest", seat=1, exact=True))[0]
    jack, queen, king = (0.25 * (1 - 2) + 0.75 * (-1 - 1)) / 2, (1 - 1) / 2, 1
    assert found["mean"] == pytest.approx((jack + queen + king) / 3)


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("act,jack,first,bet,0.5", "add up to 0.5"),
        ("act,jack,first,bet,50", "a chance cannot be 50"),
        ("act,jack,first,bet,often", "chance cannot be 'often'"),
        ("act,jack,first,bet,0.5\nact,jack,first,bet,0.4", "on an earlier line"),
    ],
)
def test_chances_that_make_no_sense_are_refused(tmp_path, lines, said):
    (tmp_path / "bad.csv").write_text(f"decision,card,spot,move,chance\n{lines}")
    status, _, err = command(f"{KUHN} --strategy {tmp_path / 'bad.csv'}")
    assert status == 2 and said in err


@pytest.mark.parametrize(("separator", "chances"), [(",", ["25%", "3/4"]), (";", ["0,25", "75,00%"])])
def test_chances_are_read_as_people_write_them(tmp_path, separator, chances):
    def value(separator, chances):
        lines = [["Decision", "Chance", "Card", "Spot", "Move"]]
        lines += [
            ["act", each, "Jack", "first", move] for each, move in zip(chances, ["bet", "pass"], strict=True)
        ]
        (tmp_path / "typed.csv").write_text("\r\n".join(map(separator.join, lines)))
        return as_json(f"{KUHN} --strategy {tmp_path / 'typed.csv'} -n 2000 --seed 1")["results"][0]["mean"]

    assert value(separator, chances) == value(",", ["0.25", "0.75"]) != value(",", ["0.75", "0.25"])


def test_how_far_a_strategy_can_be_exploited():
    """`honest` folds a jack or a queen to any bet. By cases, the first seat gains 1/6, and the second 1/3."""
    *seats, judged = as_json(f"solve {KUHN} --strategy honest -n 1000")["results"]
    assert len(seats) == 2 and judged["exploitability"] == pytest.approx(1 / 4)


def test_a_rival_that_tosses_coins_is_followed_exactly():
    turn = runpy.run_path(str(KUHN))["Turn"]

    def bluffer(view, rng):
        return int(view.card == 3 or (view.card == 1 and view.spot < 2 and rng.random() < 0.9))

    bluffer.__annotations__["view"] = turn
    exact = rows(cardsim.solve(KUHN, against=bluffer, seat=2, n=1000))[0]
    # By the second seat's card: it bets a jack at the queen's pass, and calls a bet with the queen.
    jack, queen, king = (1 - 1) / 2, (0.9 * 2 + 0.1 - 2) / 2, (0.9 * 2 + 0.1 + 1) / 2
    assert exact["is_exact"] and exact["mean"] == pytest.approx((jack + queen + king) / 3)


class Nothing(NamedTuple):
    blank: int


class MatrixRules(cardsim.Rules):
    players: int = 2


PAYS = np.array([[0, -1, 4], [2, 0, -1], [-3, 2, 1]])


def matrix_game(**options):
    """Both seats have the same view, and neither sees the other's move."""
    game = cardsim.Game("matrix", MatrixRules, **{"higher_is_better": options.pop("higher_is_better", True)})
    pick = game.decision("pick", Nothing, moves=lambda view: range(3), **options)

    @game.play
    def play(rules, table):
        won = PAYS[pick.ask(table, 0, Nothing(0)), pick.ask(table, 1, Nothing(0))]
        table.score(0, won)
        table.score(1, -won)

    return game


def value_of(pays):
    """Where every move is mixed, the value follows from one set of equations."""
    weights = np.linalg.solve(pays, np.ones(3))
    assert (weights / weights.sum() > 0).all() and (
        np.linalg.solve(pays.T, np.ones(3)) / weights.sum() > 0
    ).all()
    return 1 / weights.sum()


def test_secret_moves_are_mixed_seat_by_seat(tmp_path):
    game = matrix_game()
    solved = cardsim.solve(game)
    assert rows(solved)[0]["mean"] == pytest.approx(value_of(PAYS), abs=1e-5)
    solved.save(chart := tmp_path / "chart.csv")
    assert "for_seat" in chart.read_text()
    assert rows(cardsim.solve(game, against=chart, n=1000))[0]["mean"] == pytest.approx(0, abs=1e-4)


@pytest.mark.slow
def test_a_learnt_equilibrium_nears_the_true_one_and_is_the_same_on_any_threads(monkeypatch):
    monkeypatch.setattr(equilibrium, "BUDGET", Budget(3_000_000, 10**9, 100))
    monkeypatch.setattr(equilibrium, "_fetch", lambda name: None)
    monkeypatch.setattr(equilibrium, "_store", lambda name, found: None)
    coarse = cardsim.Coarse(Nothing, lambda view: view, ["a", "b", "c"], lambda view, choice: choice)
    game, found = matrix_game(coarse=coarse, higher_is_better=False), []
    for jobs in 1, 3:
        monkeypatch.setattr(equilibrium, "_kept", {})
        found.append(rows(cardsim.solve(game, n=400_000, seed=1, jobs=jobs)))
    assert found[0] == found[1]
    first = found[0][0]
    assert first["mean"] == pytest.approx(value_of(PAYS), abs=CLEAR * first["se"])
    assert not first["exploitability_is_exact"] and first["exploitability"] < 0.02


class Say(NamedTuple):
    shown: int


def test_a_seat_remembers_what_its_view_forgets(tmp_path):
    game = cardsim.Game("forgetful", cardsim.Rules)
    say = game.decision("say", Say, moves=lambda view: (0, 1))

    @game.play
    def play(rules, table):
        die = table.roll(2) - 1
        first = say.ask(table, 0, Say(die))
        table.score(0, say.ask(table, 0, Say(2)) == die and first == 1)

    solved = cardsim.solve(game, n=1000, seed=1)
    assert rows(solved)[0]["is_exact"] and rows(solved)[0]["mean"] == 1
    solved.save(chart := tmp_path / "chart.csv")
    for strategy in chart, "equilibrium":
        assert rows(cardsim.simulate(game, strategy, n=1000))[0]["mean"] == 1


class Held(NamedTuple):
    cards: list[int]
    odds: float
    words: str


@pytest.mark.slow
def test_lists_fractions_and_text_go_into_a_chart_and_come_back(tmp_path):
    game = cardsim.Game("mixed", cardsim.Rules, pack=range(-2, 3))
    call = game.decision("call", Held, moves=lambda view: (-1, 1))

    @game.play
    def play(rules, table):
        cards, die = table.hand(2, 0), table.roll(3)
        view = Held(cards, -die / 7, "=a/b; c" if die > 1 else "")
        table.score(0, call.ask(table, 0, view) * (sum(cards) + die - 2))

    best = np.mean(
        [abs(sum(each) + die) for each in itertools.combinations(range(-2, 3), 2) for die in (-1, 0, 1)]
    )
    cardsim.solve(game, n=1000).save(chart := tmp_path / "chart.csv")
    assert rows(cardsim.simulate(game, chart, exact=True))[0]["mean"] == pytest.approx(best)


class Hand(NamedTuple):
    card: int
    bets: int


@pytest.mark.slow
def test_three_seats_are_told_what_is_not_guaranteed():
    """Each in turn pays 1 to contest a pool of 3. No plain change of one seat's play may gain."""
    game = cardsim.Game("three", cardsim.Rules, seats=lambda rules: 3, pack=range(4))
    stay = game.decision("stay", Hand, moves=lambda view: (False, True))

    @game.play
    def play(rules, table):
        cards, bets = [table.draw(seat) for seat in range(3)], 1
        for seat in range(3):
            bets = 2 * bets + stay.ask(table, seat, Hand(cards[seat], bets))
        staying = [bets >> 2 - seat & 1 for seat in range(3)]
        best = max([cards[seat] + 4 * staying[seat] for seat in range(3)])
        for seat in range(3):
            table.score(
                seat, (3 + sum(staying)) * (cards[seat] + 4 * staying[seat] == best) - 1 - staying[seat]
            )

    solved = cardsim.solve(game)
    values = [row["mean"] for row in rows(solved)]
    assert sum(values) == pytest.approx(0, abs=1e-9) and "not guaranteed" in " ".join(solved.text().split())

    def from_up(hand: Hand, least: int = 0):
        return hand.card >= least

    for seat, value in enumerate(values, 1):
        player = cardsim.player(from_up, least=[0, 1, 2, 3, 4])
        others = cardsim.simulate(game, player, against="equilibrium", seat=seat, exact=True)
        assert max(others.table["mean"]) < value + 3 * rows(solved)[0]["exploitability"] + 1e-9


def test_a_game_that_goes_by_the_trial_is_not_called_exact():
    game = cardsim.Game("rotating", cardsim.Rules)
    game.play(lambda rules, table: table.score(0, table.roll(2) * (table.trial % 3)))
    with pytest.raises(cardsim.CardsimError, match=r"table\.trial"):
        cardsim.simulate(game, exact=True)


@pytest.mark.slow
def test_a_game_that_is_too_large_says_so():
    status, out, _ = command(f"solve {ROOT / 'examples' / 'oh_hell.py'} -n 20000")
    assert status == 0 and "too large for an equilibrium" in " ".join(out.split())
    assert (
        "too large for an equilibrium"
        in command(f"{ROOT / 'examples' / 'oh_hell.py'} --strategy equilibrium").err
    )


@pytest.mark.slow
def test_a_report_judges_by_the_equilibrium():
    report = cardsim.report(LEDUC, n=100_000, seed=1)
    seats = report.table.query("section == 'seats'")
    assert list(seats["strategy"]) == ["equilibrium"] * 2 and "How to play" in report.text()
    assert seats["mean"].iloc[0] == pytest.approx(-0.0856, abs=CLEAR * seats["se"].iloc[0])
    assert set(report.table.query("section == 'rules'")["against"]) == {"equilibrium"}
