"""The trick games against the C baseline, and Hearts against OpenSpiel's C++ rollouts."""

from collections.abc import Iterator

import numpy as np
import pyspiel

from benchmarks.harness import Ratio, baseline_round, scenario, seconds, trial_time
from cardsim import Rng
from cardsim.cards import PACK
from cardsim.games.black_maria import GAME, Passing
from cardsim.games.black_maria.game import deal_of
from cardsim.games.tricks.hands import draw
from cardsim_strategies.black_maria.searching import best_pass, list_passes
from cardsim_strategies.tricks import SEARCH_MEMORY

HANDS = 20
PLAYOUTS = 2400  # shares out exactly among the rounds of 10, 5, 3 and 2 passes


def open_spiel_playout() -> float:
    """The seconds for a rollout. Its bot cannot start at a chance node, so it is spared the dealing."""
    game, rollouts = pyspiel.load_game("hearts"), 10_000
    state = game.new_initial_state()
    for action in [1, *np.random.default_rng(1).permutation(52)]:  # pass to the left, and the deal
        state.apply_action(action)
    evaluator = pyspiel.RandomRolloutEvaluator(rollouts, 1)
    bot = pyspiel.MCTSBot(
        game, evaluator, 2.0, 1, 100, False, 1, False
    )  # one simulation: the root's rollouts
    return seconds(lambda: bot.mcts_search(state)) / rollouts


def search_playout() -> float:
    """The seconds for the longest playout of `search`: from before the pass, with its share of dealing."""
    rng, memory = Rng(np.ones(1, np.int64)), np.zeros(SEARCH_MEMORY, np.int64)
    views = [Passing(int(draw(PACK, 13, rng)), 3, 0, deal_of(GAME.preset("hearts"))) for _ in range(HANDS)]

    def search() -> None:
        for passing in views:
            best_pass(passing, list_passes(passing, memory), PLAYOUTS, rng, memory)

    return seconds(search) / (HANDS * PLAYOUTS)


def measure() -> Iterator[Ratio]:
    """Each game with its simple strategies, and then Hearts."""
    unit = baseline_round()
    for what, name, strategy, target in [
        ("A Black Maria deal", "black-maria", "high-cards+duck", 25),
        ("A four-player game of Knock Out Whist", "knock-out-whist", "longest-suit+win-cheaply", 60),
        ("A Karnoeffel deal", "karnoeffel", "greedy", 15),
    ]:
        time = trial_time(scenario(name, strategy), trials=100_000)
        yield Ratio(f"{what}, `{strategy}`, in C rounds", time / unit, at_most=target)

    theirs = open_spiel_playout()
    ours = trial_time(scenario("black-maria", "random", "hearts"), trials=100_000)
    yield Ratio("Random Hearts deals a second, over OpenSpiel's rollouts", theirs / ours, at_least=12)
    yield Ratio(
        "Hearts playouts a second by `search`, over OpenSpiel's", theirs / search_playout(), at_least=10
    )
