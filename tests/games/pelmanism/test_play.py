from collections import Counter

import numpy as np
import pytest

from cardsim import CardsimError, Rng
from cardsim.engine.planning.players import read_player
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.replay import tell
from cardsim.engine.playing.runner import Runner
from cardsim.engine.statistics.rows import simulated_rows
from cardsim.games.pelmanism import GAME, NOWHERE, STALL, UNSEEN, Layout
from cardsim.games.pelmanism.game import kind_sizes
from cardsim.model.scenario import Scenario
from cardsim_strategies import pelmanism as strategies
from conformance.replay import KernelRun, check_agreement
from reference.pelmanism import play


def scenario(keys, player, against=None, seat=None):
    players = read_player(GAME, player), read_player(GAME, against or player)
    return Scenario(GAME, GAME.rules.of(keys), *players, seat)


def simulated(played, games):
    return simulated_rows([played], Runner([played]).play(1, 0, games))[0]


@pytest.mark.parametrize(
    ("keys", "kinds"),
    [
        ({}, {4: 13, 2: 1}),
        ({"match": "colour"}, {2: 27}),
        ({"decks": 3, "jokers": False}, {12: 13}),
        ({"decks": 2, "match": "colour"}, {4: 27}),
        ({"pairs": 81, "decks": 2}, {2: 81}),
    ],
)
def test_the_cards_laid_out(keys, kinds):
    assert Counter(kind_sizes(GAME.rules.of(keys))) == kinds


@pytest.mark.parametrize("pairs", [0, 82, "many", True])
def test_a_bad_number_of_pairs_is_refused(pairs):
    with pytest.raises(CardsimError, match="it takes 1–81, none"):
        GAME.rules.of({"pairs": pairs})


@pytest.mark.parametrize("match", ["rank", "colour"])
def test_twelve_players_with_no_memory_clear_three_packs(match):
    row = simulated(scenario({"players": 12, "decks": 3, "match": match}, "none"), 30)
    assert row.figures["stalemates"].mean == 0
    assert row.figures["pairs_taken"].mean == 81 / 12
    assert row.result.mean == pytest.approx(1 / 12)


def test_the_views_summaries_agree_with_its_arrays():
    for trial in range(4):
        for ask in KernelRun(Match(scenario({"decks": 2}, "perfect", "recent:cards=3")), trial).asks:
            view, kinds = ask.view, ask.view.kinds.tolist()
            paired = [at for at, kind in enumerate(kinds) if kind >= 0 and kinds.count(kind) > 1]
            if view.first != NOWHERE:
                paired = [at for at in paired if kinds[at] == kinds[view.first] and at != view.first]
                assert view.when[view.first] == 2 * view.turn
            assert view.match in (paired or [NOWHERE])
            assert view.fresh == (kinds.index(UNSEEN) if UNSEEN in kinds else NOWHERE)
            assert view.unseen.sum() == kinds.count(UNSEEN)


def repeats(layout: Layout):
    two_cards_ago = 2 * layout.turn - 2 + (layout.first != NOWHERE)
    return layout.when.tolist().index(two_cards_ago) if layout.misses else layout.fresh


def stalls(layout: Layout):
    return STALL if layout.misses else layout.fresh


def test_a_stalemate_is_scored_as_it_stands_whether_played_out_or_promised():
    keys, trials = {"pairs": 4, "stalemate": 25, "players": 3}, np.arange(30)
    tallies = [Match(scenario(keys, each)).play(1, trials, compiled=False) for each in (repeats, stalls)]
    assert tallies[0] == tallies[1]
    assert simulated_rows([scenario(keys, stalls)], tallies[:1])[0].figures["stalemates"].mean > 0.5


def test_the_reference_agrees_on_stalling():
    for against in ("crafty", "crafty:fight=yes", "perfect"):
        check_agreement(play, scenario({"pairs": 7, "stalemate": 30}, "crafty", against), range(20))


def test_stalling_needs_a_miss_to_repeat():
    with pytest.raises(CardsimError, match="answered STALL, which is not allowed"):
        tell(Match(scenario({}, lambda layout: STALL)), 1, 0)


@pytest.mark.parametrize(
    ("strategy", "turns"),
    [
        ("recent:cards=324", 793 / 105),
        ("fading:rate=0", 793 / 105),
        ("none", 25),
        ("recent:cards=0", 25),
        ("fading:rate=1", 25),
        ("crafty:rate=1", 25),
    ],
)
def test_each_memory_runs_from_none_to_perfect(strategy, turns):
    """With no memory, a turn among n pairs takes one with chance 1 / (2n - 1), so all take n² turns."""
    result = simulated(scenario({"pairs": 5, "players": 1}, strategy), 30_000).result
    assert abs(result.mean - turns) < 4 * result.se


def second_card(strategy, turn, seed=0, **parameters):
    """The answer when the partner of the card that is face up was the second card of the game."""
    kinds, when = np.full((2, 162), UNSEEN)
    kinds[[5, 9]], when[[5, 9]] = 0, (1, 2 * turn)
    layout = Layout(9, 5, 0, turn, turn, 0, kinds, when, np.full(81, 2))
    return strategy(layout, Rng(np.array([seed])), np.zeros(strategies.MEMORY, np.int64), **parameters)


def test_recent_remembers_just_so_many_cards():
    assert second_card(strategies.recent, turn=3, cards=5) == 5
    assert second_card(strategies.recent, turn=3, cards=4) != 5


def test_fading_forgets_at_its_rate():
    tries, recalled = 600, 0.8**3
    expected = recalled + (1 - recalled) / 161
    found = sum(second_card(strategies.fading, 3, seed, rate=0.2) == 5 for seed in range(tries)) / tries
    assert abs(found - expected) < 4 * (expected * (1 - expected) / tries) ** 0.5
