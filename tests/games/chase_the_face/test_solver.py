from fractions import Fraction
from itertools import product

import numpy as np
import pytest

import cardsim
from cardsim import CardsimError
from cardsim.algorithms.odds import chances_of
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.games.chase_the_face import GAME
from cardsim.games.chase_the_face.solver import duel, sampled
from cardsim.games.chase_the_face.solver.best import best_chart
from cardsim.games.chase_the_face.solver.chart import OWN, situation
from cardsim.model.scenario import Question, Scenario

LE_HER = GAME.preset("le-her")
SEVEN_OF_HEARTS = 4 * 7 + 2


def scenario(rules, player, against, seat=None):
    return Scenario(GAME, rules, read_player(GAME, player), read_player(GAME, against), seat)


def simulated(played, games):
    return simulated_rows([played], Runner([played]).play(1, 0, games))[0]


@pytest.fixture
def fewer_rounds(monkeypatch):
    monkeypatch.setattr(sampled, "ROUNDS", 1_000_000)


# Waldegrave, in Montmort (1713): the first player's chances out of 5,525.
@pytest.mark.parametrize(
    ("swap_below", "cut_below", "wins"), [(8, 9, 2828), (8, 8, 2838), (7, 9, 2834), (7, 8, 2828)]
)
def test_the_four_values_of_le_her(swap_below, cut_below, wins):
    game = scenario(LE_HER, f"threshold:swap-below={swap_below}", f"careful:swap-below={cut_below}", seat=0)
    assert GAME.solver.exact(game).mean == pytest.approx(wins / 5525, abs=1e-12)
    played = simulated(game, 4_000_000).result
    assert abs(played.mean - wins / 5525) < 4 * played.se


def test_waldegraves_equilibrium():
    """By the four values above, only swapping a 7 three times in eight leaves the dealer indifferent."""
    chart = duel.equilibrium(LE_HER)
    assert list(chart[0, OWN, 4::4]) == [1] * 6 + [Fraction(3, 8)] + [0] * 5
    assert list(chart[1, OWN, 4::4]) == [1] * 7 + [Fraction(5, 8)] + [0] * 4
    solution = GAME.solver.solve(LE_HER, Question())
    assert "11327/22100" in solution.blocks[0].text
    assert solution.values["seat 1"].mean == pytest.approx(11327 / 22100, abs=1e-12)


@pytest.mark.parametrize(
    ("ties", "cut_king"), [*product(["suit", "all", "first"], ["counts", "void", "loses"])]
)
def test_neither_of_two_players_can_gain_under_any_rules(ties, cut_king):
    rules = LE_HER.changed({"ties": ties, "cut-king": cut_king})
    assert duel.gains(rules, duel.following(rules, duel.equilibrium(rules))) == [0, 0]


def always_changing_a_seven():
    """A chart against which the dealer, who cuts an 8, is right, but the first player would keep the 7."""
    chart = duel.equilibrium(LE_HER)
    chart[0, OWN, 28:32] = chart[1, OWN, 32:36] = 1
    return chart


def test_the_exact_gain_is_the_published_difference():
    gains = duel.gains(LE_HER, duel.following(LE_HER, always_changing_a_seven()))
    assert gains == [Fraction(2834 - 2828, 5525), 0]


def test_the_sampled_gain_is_a_close_bound_on_the_exact_one():
    chart = always_changing_a_seven()
    chart[0, OWN, 20:] = 0
    exact = duel.gains(LE_HER, duel.following(LE_HER, chart))
    for bound, gain in zip(sampled.gains(LE_HER, chart.astype(float)), exact, strict=True):
        assert 0.005 < gain < bound < gain + 0.001


@pytest.mark.parametrize("keys", [{"players": 3, "ties": "all"}, {"players": 5}])
def test_nobody_gains_a_thousandth_of_a_life_by_leaving_the_chart(keys):
    rules = GAME.rules.of(keys)
    assert max(sampled.gains(rules, best_chart(rules))) < 0.001


def test_the_solver_and_the_kernel_agree_on_who_loses(fewer_rounds):
    rules = GAME.rules.of({"players": 4})
    played = simulated(scenario(rules, "optimal", "optimal"), 50_000).breakdowns["loss_by_seat"]
    for cell, loss in zip(played, sampled.losses(rules, best_chart(rules)), strict=True):
        assert abs(cell.average.mean - loss.mean) < 4 * np.hypot(cell.average.se, loss.se)


@pytest.mark.parametrize("seat", [None, 1])
def test_exact_games_agree_with_simulated_ones(seat):
    rules = GAME.rules.of({"players": 2, "lives": 2, "ties": "all", "cut-king": "loses"})
    game = scenario(rules, "shrewd:spite=2", "random", seat)
    exact, played = GAME.solver.exact(game), simulated(game, 300_000)
    pairs = [
        (exact.mean, played.result),
        *((exact.figures[name], each) for name, each in played.figures.items()),
    ]
    for name, cells in played.breakdowns.items():
        pairs += [(mean, cell.average) for (_, mean), cell in zip(exact.breakdowns[name], cells, strict=True)]
    for value, estimate in pairs:
        assert estimate is None or abs(value - estimate.mean) <= 4 * estimate.se + estimate.bound


def test_a_hand_is_valued_exactly_for_two():
    """With a 7 in Le Her the first player is indifferent, which is why he can mix."""
    values = GAME.solver.solve(LE_HER, Question(hand="7H", seat=0)).values
    keep, swap = (each.mean for each in values.values())
    # He keeps and wins if the dealer cuts and ends lower. A king on show leaves him no choice to make.
    lower = (24 * (23 + 4) + 3 * 24 + 4 * Fraction(5, 8) * 24) / (47 * 50)
    assert keep == pytest.approx(swap) == float(lower)


def test_sampled_risks_agree_with_exact_ones(fewer_rounds):
    rules = GAME.rules.of({"players": 2})
    exact = list(GAME.solver.solve(rules, Question(hand="7H")).values.values())
    risks = sampled.risks(rules, best_chart(rules), SEVEN_OF_HEARTS)
    ranked = [risk for pair in risks.values() for risk in sorted(pair, key=lambda each: each.mean)]
    assert len(exact) >= 4
    for survives, risk in zip(exact, ranked, strict=True):
        assert abs(1 - survives.mean - risk.mean) <= 4 * risk.se + risk.bound


def test_solve_judges_a_strategy_and_advises_on_an_ace(fewer_rounds):
    rules = GAME.rules.of({"players": 3})
    values = GAME.solver.solve(rules, Question(player=read_player(GAME, "threshold"))).values
    assert values["threshold"].mean + 4 * values["threshold"].se < 1 / 3
    assert (
        GAME.solver.solve(rules, Question(hand="ac")).blocks[0].text == "Dealt the A♣: swap in seats 1, 2, 3."
    )


def test_situations():
    seen = [situation(5, 3, 0, swapped) for swapped in (0b000, 0b100, 0b110, 0b001, 0b101, 0b011)]
    assert seen == [0, 1, 1, 2, 2, 2]
    assert situation(3, 2, 0b11, 0) == 3


def test_the_chance_of_an_answer_is_found_exactly():
    assert chances_of(lambda rng: True) == {1: 1}
    assert chances_of(lambda rng: rng.integers(3) > 0 and rng.random() >= 0.25) == pytest.approx(
        {0: 0.5, 1: 0.5}
    )
    assert chances_of(lambda rng: 0.2 < rng.random() < 0.7 or rng.integers(2))[1] == pytest.approx(0.75)
    assert chances_of(lambda rng: rng.integers(10**9) == 0) is None


def remembers(turn, memory):
    return False


def scales(turn, rng):
    return turn.rank < 13 * rng.random()


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({}, "for 2 players, not 5"),
        ({"players": 2, "strategy": remembers}, "keeps a memory"),
        ({"players": 2, "strategy": scales}, "does more with rng.random"),
    ],
)
def test_exact_refuses_what_it_cannot_calculate(options, complaint):
    with pytest.raises(CardsimError, match=complaint):
        cardsim.simulate(GAME.name, exact=True, **options)


@pytest.mark.parametrize(
    ("hand", "complaint"), [("7H 8H", "one card"), ("", "one card"), ("KS", "no choice")]
)
def test_a_bad_hand_is_refused(hand, complaint):
    with pytest.raises(CardsimError, match=complaint):
        cardsim.solve(GAME.name, hand=hand)
