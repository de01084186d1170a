"""The suite's own checks can fail: here is a tiny game, played honestly and then with each kind of fault."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from cardsim import Game, Measure
from cardsim.cards import PACK, only, pick
from cardsim.compiler.primitives.rng import Ints
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import strategy_of
from conformance.replay import check_agreement, check_no_leak
from toy import ToyRules

TRIALS = range(12)


class Guess(NamedTuple):
    card: int
    hint: int
    shown: Ints


def reference(rules, choose, decide, record):
    """Two players each guess in secret whether their card is the higher, and score 1 for being right."""
    pack, cards = list(range(8, 60)), []
    for _ in range(2):
        cards.append(choose(pack))
        pack.remove(cards[-1])
    right = [decide(seat, "guess", [0, 1], cards[seat]) == (cards[seat] == max(cards)) for seat in range(2)]
    for seat in range(2):
        record(seat, "win", 0, right[seat])
    return right


def guessing(fault):
    game = Game("guessing", ToyRules, result=Measure("right", "Right"), checked=False)
    question = game.decision("guess", Guess, moves=lambda view: range(3 if fault == "lax" else 2))
    win = game.measure("win")
    game.prepare(lambda rules: np.zeros(2, np.int64))

    @game.play
    def play(shown, table):
        guess, first = 0, pick(PACK, table.chance)
        cards = first, pick(PACK if fault == "card dealt twice" else PACK ^ only(first), table.chance)
        if fault != "stale array":
            shown[:] = cards if fault == "shared array" else 0
        for seat in range(2):
            hint = {"other card": cards[1 - seat], "one bit": first & 1, "secret guess": guess}.get(fault, 0)
            guess = question.ask(table, seat, Guess(cards[seat], hint, shown))
            right = guess == (cards[seat] == max(cards))
            table.score(seat, right != (fault == "wrong score"))
            win.record(table, right != (fault == "wrong measure"), seat=seat)
        shown[:] = cards

    return game


def scenario(fault=None):
    game = guessing(fault)
    answers = {
        each: Answer(each, strategy_of(lambda view: int(view.card > 33)), {}) for each in game.decisions
    }
    player = Player("high", (), answers)
    return Scenario(game, ToyRules.of({"players": 2}), player, replace(player))


def test_an_honest_game_passes():
    check_agreement(reference, scenario(), TRIALS)
    assert check_no_leak(reference, scenario(), TRIALS)["guess"] > len(TRIALS)


@pytest.mark.parametrize("fault", ["other card", "one bit", "secret guess", "shared array", "stale array"])
def test_a_leak_is_found(fault):
    check_agreement(reference, scenario(fault), TRIALS)
    with pytest.raises(AssertionError, match="leaks"):
        check_no_leak(reference, scenario(fault), TRIALS)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        ("card dealt twice", "draw 1 is from 52"),
        ("lax", "is legal"),
        ("wrong score", "the Result"),
        ("wrong measure", "measure 'win'"),
    ],
)
def test_a_broken_rule_is_found(fault, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_agreement(reference, scenario(fault), TRIALS)
