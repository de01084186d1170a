"""Ways to watch and to measure the trick games, for their tests."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from cardsim.cards import holds
from cardsim.engine.planning.players import read_player
from cardsim.engine.planning.registry import find_game
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.runner import Runner, divisor
from cardsim.model.measure import RESULT
from cardsim.model.scenario import Scenario
from cardsim.model.tally import VALUE
from conformance.replay import SEED, KernelRun

RULES = [
    ("black-maria", {}),
    ("black-maria", {"preset": "hearts"}),
    ("black-maria", {"players": 6, "pass-cards": 4}),
    ("knock-out-whist", {"players": 7}),
    ("knock-out-whist", {"players": 3, "trumps": "turned"}),
    ("karnoeffel", {}),
    ("karnoeffel", {"follow-suit": True}),
]


def scenario(name, strategy="", against="", keys=None, seat=None):
    game, keys = find_game(name), dict(keys or {})
    strategy = strategy or game.default_strategy
    players = read_player(game, strategy), read_player(game, against or strategy)
    return Scenario(game, game.preset(keys.pop("preset", None)).changed(keys), *players, seat)


def watch(name, strategy, keys, trial, **opening):
    """One trial from seat 0, in plain Python: each turn with the real hands, and each card played."""
    run = KernelRun(Match(replace(scenario(name, strategy, keys=keys, seat=0), **opening)), trial)
    asks = [ask for ask in run.asks if ask.decision == "play"]
    turns = []
    for ask in asks:
        trick, hands = ask.view.trick, {}
        for seat in (seat for seat in range(7) if holds(trick.seats, seat)):
            same_hand = [each for each in asks if each.seat == seat and each.view.deal == ask.view.deal]
            hands[seat] = int(same_hand[0].view.hand & ~trick.played) if same_hand else 0
        turns.append((ask.view, hands))
    result = run.table.cells[RESULT, VALUE]
    return SimpleNamespace(turns=turns, cards=[ask.answer for ask in asks], result=result, asks=run.asks)


def estimate(played, trials):
    """The mean Result and its standard error."""
    tally = Runner([played]).play(SEED, 0, trials, keep=True)[0]
    results = tally.results / divisor(played, tally)
    return results.mean(), results.std(ddof=1) / np.sqrt(trials)
