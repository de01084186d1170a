"""The smallest game that uses all of the core, so that the engine can be tested apart from the real games.

Each player is dealt a card and may swap it for one from the pack. The highest takes a unit from each other.
"""

from typing import ClassVar, NamedTuple

import numpy as np

from cardsim import Rng, strategy
from cardsim.cards import PACK, only, pick, rank_of
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.planning.players import read_player
from cardsim.model.game import Decision, Game, Scenario
from cardsim.model.rules import Rules, key
from cardsim.model.table import ask, record, score, tell
from cardsim.model.tally import Measure

SWAP = 0
WINS, BY_SEAT = range(2)


class ToyRules(Rules):
    players: int = key(3, "2–6", "How many play.", ge=2, le=6)


class Holding(NamedTuple):
    card: int
    seat: int
    swapped: Ints


class Setup(NamedTuple):
    players: int
    swapped: Ints


def play(setup, table):
    pack, best, winner = PACK, 0, 0
    setup.swapped[:] = 0
    for seat in range(setup.players):
        card = pick(pack, table.deal)
        pack ^= only(card)
        spare = pick(pack, table.deal)
        pack ^= only(spare)
        tell("{:Seat} is dealt the {:card}.", seat, card)
        if ask(table, seat, SWAP, Holding(card, seat, setup.swapped)):
            card, setup.swapped[seat] = spare, 1
        if card > best:
            best, winner = card, seat
    profit = setup.players - 1 if winner == table.hero else -1
    score(table, profit)
    record(table, WINS, 0, winner == table.hero)
    record(table, BY_SEAT, table.hero, profit)


def is_yes_or_no(holding, answer):
    return 0 <= answer <= 1


class Toy(Game[ToyRules]):
    name = "toy"
    title = "Toy"
    rules = ToyRules
    presets: ClassVar = {"standard": {}}
    decisions = (
        Decision("swap", Holding, "Swap?", is_yes_or_no, lambda holding: "True, False", yes_or_no=True),
    )
    default_strategy = ""

    def describe(self, rules):
        return f"{rules.players} players"

    def rules_in_words(self, rules):
        return ["The highest card wins."]

    def result(self, rules):
        return Measure("profit", "Profit", signed=True)

    def measures(self, rules):
        seats = tuple(str(seat + 1) for seat in range(rules.players))
        return (
            Measure("win", "Win", percent=True),
            Measure("by_seat", "Profit", signed=True, rows_are="Seat", rows=seats),
        )

    def seats(self, rules):
        return rules.players

    def kernel(self, scenario):
        return play, Setup(scenario.rules.players, np.zeros(scenario.rules.players, np.int64))


GAME = Toy()


@strategy
def threshold(holding: Holding, below: int = 8) -> bool:
    return rank_of(holding.card) < below


@strategy
def coin(holding: Holding, rng: Rng) -> bool:
    return rng.random() < 0.5


def scenario(player, against=threshold, seat=None, **rules):
    return Scenario(GAME, ToyRules.of(rules), read_player(GAME, player), read_player(GAME, against), seat)
