"""The suite's own checks can fail: here is a tiny game, played honestly and then with each kind of fault."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

from cardsim.cards import PACK, only, pick
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.planning.players import Answer, Player
from cardsim.model.game import Decision, Scenario
from cardsim.model.strategy import strategy_of
from cardsim.model.table import ask, record, score
from conformance.replay import check_agreement, check_no_leak
from toy import Toy, ToyRules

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


class Guessing(Toy):
    def __init__(self, fault):
        self.fault = fault
        most = 2 if fault == "lax" else 1
        self.decisions = (Decision("guess", Guess, "Higher?", lambda view, answer: 0 <= answer <= most, str),)

    def kernel(self, scenario):
        return self.play, np.zeros(2, np.int64)

    def play(self, shown, table):
        fault, guess = self.fault, 0
        first = pick(PACK, table.deal)
        cards = first, pick(PACK if fault == "card dealt twice" else PACK ^ only(first), table.deal)
        if fault != "stale array":
            shown[:] = cards if fault == "shared array" else 0
        for seat in range(2):
            hint = {"other card": cards[1 - seat], "one bit": first & 1, "secret guess": guess}.get(fault, 0)
            guess = ask(table, seat, 0, Guess(cards[seat], hint, shown))
            if seat == table.hero:
                right = guess == (cards[seat] == max(cards))
                score(table, right != (fault == "wrong score"))
                record(table, 0, 0, right != (fault == "wrong measure"))
        shown[:] = cards


def scenario(fault=None):
    game = Guessing(fault)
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
