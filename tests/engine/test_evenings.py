from collections import Counter
from copy import copy

import numpy as np
import pytest

import toy
from cardsim.engine.evenings import play_evenings
from cardsim.model.parts import Sittings
from cardsim.model.scenario import Scenario


def gamblers_ruin(bankroll, rounds, steps):
    """The exact chance of each final purse, stepping through the rounds."""
    purses = Counter({bankroll: 1.0})
    for _ in range(rounds):
        after = Counter()
        for purse, chance in purses.items():
            for step, share in steps.items() if purse >= 1 else [(0, 1)]:
                after[purse + step] += chance * share
        purses = after
    return purses


def test_evenings_agree_with_the_exact_gamblers_ruin():
    # Three who play alike each win a third of the deals: +2 or −1.
    evenings = play_evenings(toy.scenario(toy.threshold), seed=1, bankroll=8, rounds=40, budget=10**6)
    assert list(evenings.fortunes) == [2, 4, 8, 16]
    for bankroll, found in evenings.fortunes.items():
        purses = gamblers_ruin(bankroll, 40, {2: 1 / 3, -1: 2 / 3})
        ahead = sum(chance for purse, chance in purses.items() if purse > bankroll)
        assert found.ruined.mean == pytest.approx(purses[0], abs=4 * found.ruined.se)
        assert found.ahead.mean == pytest.approx(ahead, abs=4 * found.ahead.se)
        assert found.profit.mean == pytest.approx(0, abs=4 * found.profit.se)
    purses = gamblers_ruin(8, 40, {2: 1 / 3, -1: 2 / 3})
    for level, line in evenings.quantiles.items():
        slack = 4 * (level * (1 - level) / evenings.count) ** 0.5
        assert sum(chance for purse, chance in purses.items() if purse < line[-1]) <= level + slack
        assert sum(chance for purse, chance in purses.items() if purse <= line[-1]) >= level - slack


def loses_three_then_wins_five(scenario, seed, start, stop, rounds):
    return np.tile(np.resize([-1, -1, -1, 5], rounds), (stop - start, 1))


def test_ruin_in_the_middle_of_a_sitting_ends_the_evening():
    game = copy(toy.GAME)
    game.sittings = Sittings(evenings=loses_three_then_wins_five)
    scenario = Scenario(game, toy.ToyRules(), None, None)
    evenings = play_evenings(scenario, seed=1, bankroll=4, rounds=5, budget=1)
    assert evenings.quantiles[0.5] == [4, 3, 2, 1, 6, 5]
    assert [each.profit.mean for each in evenings.fortunes.values()] == [-1, -2, 1, 1]
    assert evenings.fortunes[2].ruined.text(percent=True) == "over 99.6%"
    assert evenings.fortunes[4].ruined.text(percent=True) == "under 0.4%"
