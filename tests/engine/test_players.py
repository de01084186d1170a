import pytest

import cardsim
from cardsim import CardsimError
from cardsim.engine.planning.players import expand, read_parts, read_player
from cardsim.engine.planning.registry import find_game

MARIA = find_game("black-maria")


def answers(text):
    return {decision.name: each.strategy.name for decision, each in read_player(MARIA, text).answers.items()}


def test_a_decision_left_out_gets_its_default():
    default = answers(MARIA.default_strategy)
    assert answers("high-cards") == {"pass": "high-cards", "play": default["play"]}
    assert answers("High_Cards + lowest") == {"pass": "high-cards", "play": "lowest"}


def test_random_answers_what_is_left_unless_it_is_confined():
    assert answers("random+lowest") == {"pass": "random", "play": "lowest"}
    assert answers("random@pass") == answers(MARIA.default_strategy) | {"pass": "random"}


def test_two_answers_to_one_decision_are_refused():
    with pytest.raises(CardsimError, match="both answer 'play'"):
        read_player(MARIA, "lowest+duck")


def test_ranges_and_lists_expand_in_the_order_given():
    parts = read_parts(find_game("brag"), "percentile:step=3..2,stay-above=70,50")
    assert [varied for _, varied, _ in expand(parts)] == [
        {"step": step, "stay-above": stay} for step in ("3", "2") for stay in ("70", "50")
    ]


def test_a_function_that_is_defined_again_is_another_player():
    def sticking_at(total):
        def mine(hand):
            return 0 if hand.total >= total else 1

        return mine

    means = [
        cardsim.simulate("pontoon", sticking_at(total), n=5000, seed=1).table["mean"][0] for total in (16, 19)
    ]
    assert means == list(cardsim.simulate("pontoon", stick="16,19", n=5000, seed=1).table["mean"])
    game = find_game("pontoon")
    assert read_player(game, sticking_at(16)) != read_player(game, sticking_at(19))
