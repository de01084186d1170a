"""Where an ace that doubles counts 1, the same cards can be two hands: 5-4 and an ace, or A-4 and a 5."""

import pytest

import cardsim
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.registry import find_game
from cardsim.games.spanish_21 import Action, Hand, best_move, best_play
from cardsim.games.twenty_one.solver.advice import mistakes
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.players import play_of

GAME = "australian-pontoon"


def worth_of_doubling(hand, **keys):
    moves = cardsim.solve(GAME, hand=hand, dealer="6", set=keys).table.set_index("label")
    return moves["mean"]["double"]


def test_an_ace_that_comes_on_the_double_still_counts_11():
    assert worth_of_doubling("5,4") == pytest.approx(
        worth_of_doubling("5,4", doubled_ace="either"), abs=1e-12
    )
    assert worth_of_doubling("A,4") < worth_of_doubling("A,4", doubled_ace="either") - 0.1


def doubler(hand: Hand) -> int:
    """It meets both hands as often as can be."""
    if hand.can_double and hand.total <= 19:
        return Action.DOUBLE
    return Action.SURRENDER if hand.bets > 1 and hand.total <= 11 else Action.STAND


@pytest.mark.parametrize("redouble", [False, True])
@pytest.mark.slow
def test_the_calculation_meets_the_simulation_for_one_who_always_doubles(redouble):
    seen, exact = (
        cardsim.simulate(GAME, doubler, set={"redouble": redouble}, **how).table.iloc[0]
        for how in ({"n": 2e7, "seed": 1}, {"exact": True})
    )
    assert seen["mean"] == pytest.approx(exact["mean"], abs=4 * seen["se"])


@pytest.mark.parametrize("hole_card", ["peek", "none", "original-bets", "obbo", "bb+1"])
@pytest.mark.parametrize("redouble", [False, True])
@pytest.mark.slow
def test_the_worth_of_each_move_adds_up_to_the_value_of_the_round(hole_card, redouble):
    """Moves are valued backward from the last card, and the round forward from the first."""
    keys = {"hole-card": hole_card, "redouble": redouble, "insurance": False, "max-hands": 1}
    game = find_game(GAME)
    problem = Problem(game.preset().changed(keys))
    cost = sum(each.cost for each in mistakes(problem, play_of(problem, read_player(game, doubler))))
    best, own = cardsim.simulate(GAME, ["optimal", doubler], set=keys, exact=True).table["mean"]
    assert cost == pytest.approx(best - own, abs=1e-9)


@cardsim.strategy(prepare=lambda rules: best_play(rules, None))
def doubles_then_plays_best(hand: Hand, table) -> int:
    return Action.DOUBLE if hand.can_double else best_move(table, hand)


@pytest.mark.slow
def test_best_play_rescues_the_hard_hand_and_keeps_the_soft_one():
    moves = cardsim.decisions(GAME, doubles_then_plays_best, n=20_000, seed=1)
    doubled = moves.query("decision == 'play' and bets > 1 and dealer == 10")
    assert set(doubled.query("total == 20 and soft")["move"]) == {"stand"}
    assert set(doubled.query("total == 10")["move"]) == {"surrender"}
