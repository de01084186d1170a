"""The trick games against the C baseline, and Hearts against OpenSpiel's C++ rollouts."""

from collections.abc import Iterator

import numpy as np
import pyspiel

from benchmarks.harness import Ratio, Timer, in_rounds, ratio, scenario, timer, trial
from cardsim import Rng
from cardsim.cards import PACK
from cardsim.games.black_maria import GAME, Passing
from cardsim.games.black_maria.game import deal_of
from cardsim.model.cards import draw
from cardsim_strategies.black_maria.searching import best_pass, list_passes
from cardsim_strategies.tricks import SEARCH_MEMORY

HANDS = 20
PLAYOUTS = 2400  # shares out exactly among the rounds of 10, 5, 3 and 2 passes


def open_spiel_playout() -> Timer:
    """Times a rollout. Its bot cannot start at a chance node, so it is spared the dealing."""
    game, rollouts = pyspiel.load_game("hearts"), 10_000
    state = game.new_initial_state()
    for action in [1, *np.random.default_rng(1).permutation(52)]:  # pass to the left, and the deal
        state.apply_action(action)
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    # It makes one simulation, which is the root's rollouts.
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, 1, 100, False, 1, False)
    return timer(lambda: bot.mcts_search(state), rollouts)


def search_playout() -> Timer:
    """Times the longest playout of `search`: from before the pass, with its share of dealing."""
    rng, memory = Rng(np.ones(1, np.int64)), np.zeros(SEARCH_MEMORY, np.int64)
    deal = deal_of(GAME.preset("hearts"), 0, [])
    views = [Passing(int(draw(PACK, 13, rng)), 3, 0, deal) for _ in range(HANDS)]

    def search() -> None:
        for passing in views:
            best_pass(passing, list_passes(passing, memory), PLAYOUTS, rng, memory)

    return timer(search, HANDS * PLAYOUTS)


def measure() -> Iterator[Ratio]:
    """Each game with its simple strategies, and then Hearts."""
    for what, name, strategy, target in [
        ("Black Maria: a deal", "black-maria", "high-cards+duck", 25),
        ("Knock Out Whist: a four-player game", "knock-out-whist", "longest-suit+win-cheaply", 60),
        ("Karnoeffel: a deal", "karnoeffel", "greedy", 15),
    ]:
        time = in_rounds(scenario(name, strategy), trials=200_000)
        yield Ratio(f"{what} of `{strategy}`, in C rounds", time, at_most=target)

    theirs, ours = open_spiel_playout(), trial(scenario("black-maria", "random", "hearts"), trials=200_000)
    yield Ratio("Hearts, random deals: speed over OpenSpiel's rollouts", ratio(theirs, ours), at_least=12)
    yield Ratio("Hearts, playouts by `search`: the same", ratio(theirs, search_playout()), at_least=10)
