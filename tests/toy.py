"""The smallest game that uses all of the core, so that the engine can be tested apart from the real games.

Each player is dealt a card and may swap it for one from the pack. The highest takes a unit from each other.
"""

from typing import NamedTuple

import numpy as np

from cardsim import Rng, strategy
from cardsim.cards import rank_of
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.planning.players import read_player
from cardsim.model.game import Game
from cardsim.model.measure import Measure
from cardsim.model.rules import Rules, key
from cardsim.model.scenario import Scenario


class ToyRules(Rules):
    players: int = key(3, "2–6", "How many play.", ge=2, le=6)


class Holding(NamedTuple):
    card: int
    seat: int
    swapped: Ints


class Setup(NamedTuple):
    players: int
    swapped: Ints


GAME = Game("toy", ToyRules, result=Measure("profit", "Profit", signed=True), checked=False)
SWAP = GAME.decision(
    "swap",
    Holding,
    question="Swap?",
    moves=lambda holding: (False, True),
    choices=lambda holding: "True, False",
)
WINS = GAME.measure("win", percent=True)
BY_SEAT = GAME.breakdown("by_seat", lambda rules: range(1, rules.players + 1), rows_are="Seat")


@GAME.prepare
def prepare(rules):
    return Setup(rules.players, np.zeros(rules.players, np.int64))


@GAME.play
def play(setup, table):
    best, winner = 0, 0
    setup.swapped[:] = 0
    for seat in range(setup.players):
        card, spare = table.draw(), table.draw()
        table.tell("{:Seat} is dealt the {:card}.", seat, card)
        if SWAP.ask(table, seat, Holding(card, seat, setup.swapped)):
            card, setup.swapped[seat] = spare, 1
        if card > best:
            best, winner = card, seat
    profit = setup.players - 1 if winner == table.you else -1
    table.score(table.you, profit)
    WINS.record(table, winner == table.you)
    BY_SEAT.record(table, profit, table.you)


@strategy
def threshold(holding: Holding, below: int = 8) -> bool:
    return rank_of(holding.card) < below


@strategy
def coin(holding: Holding, rng: Rng) -> bool:
    return rng.random() < 0.5


def scenario(player, against=threshold, seat=None, **rules):
    return Scenario(GAME, ToyRules.of(rules), read_player(GAME, player), read_player(GAME, against), seat)
