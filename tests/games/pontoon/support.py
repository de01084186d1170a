"""Scenarios, and rounds dealt from a stacked pack."""

from contextlib import contextmanager
from itertools import chain, repeat
from unittest.mock import patch

import numpy as np

from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import tell
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.games.pontoon import GAME, Action
from cardsim.games.twenty_one import rules
from cardsim.games.twenty_one.round import shoe
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.player import Answer, Player
from cardsim.model.scenario import Scenario
from cardsim.model.strategy import strategy_of
from cardsim.model.tally import VALUE, WEIGHT

RANKS = {name: rank for rank, name in enumerate("A23456789TJQK", 1)}
MOVES = {"s": Action.STICK, "t": Action.TWIST, "b": Action.BUY, "B": Action.BUY_MAX, "p": Action.SPLIT}


def player_of(*functions, **arguments):
    """A player from a function for each decision in turn. Without one for the bank, he keeps to the rule."""
    answers = {
        d: Answer(d, strategy_of(f), arguments) for d, f in zip(GAME.decisions, functions, strict=False)
    }
    bank = "own" if len(functions) > GAME.house.decision.number else "rule"
    return Player(repr(arguments), (), {**read_player(GAME, "threshold").answers, **answers}, bank=bank)


def choosers(played, hero):
    """The seats whose bankers have no fixed rule."""
    players = range(played.rules.players + 1)
    is_ours = {seat: seat == hero or not played.rules.bank_passes for seat in players}
    return [seat for seat in players if (played.player if is_ours[seat] else played.against).bank != "rule"]


def scenario(player="threshold", preset=None, against=None, seat=None, **keys):
    players = [p if isinstance(p, Player) else read_player(GAME, p) for p in (player, against or player)]
    rules = GAME.preset(preset).changed(keys)
    return Scenario(GAME, rules, *GAME.house.facing(rules, *players), seat)


@contextmanager
def short_overtime(played, rounds=12):
    """Cut sittings off early, for the reference's sake, and give the rounds by which this one may run on."""
    keys = played.rules
    only_the_bank = (keys.decks == "infinite" or keys.shuffle == "every-round") and not keys.kitty
    with patch.object(rules, "MOST_OVERTIME", rounds):
        yield 0 if only_the_bank and played.seat is None else rounds


def rows(*scenarios, trials, seed=1):
    return simulated_rows(scenarios, Runner(scenarios).play(seed, 0, trials))


class Stacked:
    """A trial in which the shuffled cards come as written, and the players answer as written, in turn."""

    def __init__(self, cards, moves="", amounts=(), preset=None, seat=0, **keys):
        self.cards, self.views = cards.replace(" ", ""), []
        self.moves, self.amounts = [MOVES[move] for move in moves.replace(" ", "")], list(amounts)
        match = Match(scenario(self._player(), preset, seat=seat, **keys))
        with self._stack(), patch.object(rules, "MOST_OVERTIME", 0):
            tally = match.play(0, np.zeros(1, np.int64), compiled=False)
        assert len(self.views) == len(self.moves) + len(self.amounts), "some answers were never asked for"
        self.profit = tally.sums[RESULT, VALUE] / match.scenario.rules.scale
        self.totals = {
            (measure.name, row): (tally.sums[cell, VALUE] / measure.scale, tally.sums[cell, WEIGHT])
            for measure, start in zip(match.measures, first_cells(match.measures), strict=False)
            for cell, row in enumerate(measure.rows or [""], start)
        }
        with self._stack(), patch.object(rules, "MOST_OVERTIME", 0):
            self.story = "\n".join(tell(match, 0, 0))

    def _player(self):
        def move(view):
            self.views.append(view)
            return next(self._moves)

        def amount(view):
            self.views.append(view)
            return next(self._amounts)

        return player_of(move, *[amount] * 4)

    def _stack(self):
        self.views, self._moves, self._amounts = [], iter(self.moves), iter(self.amounts)
        wanted, take_out = chain(self.cards, repeat("?")), shoe._take_out

        def stacked(low, high, place, removes):
            name = next(wanted)
            if name == "?":
                return take_out(low, high, 0, removes)
            taken = (take_out(low, high, place, removes) for place in range(416))
            return next(each for each in taken if each[0] == RANKS[name])

        return patch.object(shoe, "_take_out", stacked)


def single(yours, bankers, moves="", rest="", **keys):
    """A single round. Reserved cards that are not written are the lowest left."""
    reserved = "".join(chain(*zip(yours.ljust(5, "?"), bankers.ljust(5, "?"), strict=True)))
    return Stacked(reserved + rest, moves, **keys)
