"""`search` against OpenSpiel's ISMCTS bot at Hearts, with equal thinking time.

    python -m benchmarks.ismcts [DEALS [SIMULATIONS [SEED]]]

Each takes two opposite seats, every deal is played again with the seats exchanged, and OpenSpiel keeps the
score. The bot makes a fixed number of simulations a move, and `search` gets the playouts that fit in the
same time. No cards are passed, because the bot of OpenSpiel 2.0.2 crashes when it is asked to pass.
"""

import sys
import time
from collections import Counter

import numpy as np
import pyspiel

from cardsim import Rng
from cardsim.cards import only
from cardsim.games.black_maria import GAME, Turn
from cardsim.games.black_maria.game import Hands, after, deal_of, opening, take, turn_of
from cardsim.games.tricks.trick import move_of
from cardsim_strategies.black_maria import search_card
from cardsim_strategies.tricks import SEARCH_MEMORY

DEAL = deal_of(GAME.preset("hearts"), 0, [])
FIRST_CARD = 8  # OpenSpiel numbers the cards in our order, from 0
NO_PASS = 0
EXPLORATION = 13.0  # UCT's constant, half the range of the scores
WARM_UP = 3  # deals that only set the budget of `search`
CAUTION = 0.9  # so that an error in that budget does not leave `search` with the longer time


class Match:
    """The two players, and the processor time that each has used."""

    def __init__(self, simulations: int, seed: int) -> None:
        self.game, self.evaluator = pyspiel.load_game("hearts"), pyspiel.RandomRolloutEvaluator(1, seed)
        policy = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        self.bot = pyspiel.ISMCTSBot(seed, self.evaluator, EXPLORATION, simulations, -1, policy, False, True)
        self.rng, self.memory = Rng(np.array([seed], np.int64)), np.zeros(SEARCH_MEMORY, np.int64)
        self.playouts, self.clocks = 10 * simulations, Counter[bool]()

    def _move(self, state: pyspiel.State, turn: Turn, is_ours: bool) -> int:
        start = time.process_time()
        if is_ours:
            card = search_card(turn, self.rng, self.memory, self.playouts)
        else:
            card = self.bot.step(state) + FIRST_CARD
        self.clocks[is_ours] += time.process_time() - start
        return int(card)

    def play(self, pack: np.ndarray, side: int) -> float:
        """By how many points a seat `search` beats the bot, from the seats of one parity."""
        state, history = self.game.new_initial_state(), []
        hands = Hands(*np.zeros((3, 4), np.int64))
        state.apply_action(NO_PASS)
        for place, action in enumerate(pack.tolist()):
            state.apply_action(action)
            hands.held[place % 4] |= only(action + FIRST_CARD)
        trick = opening(DEAL, hands)
        while not state.is_terminal():
            turn = turn_of(DEAL, trick, hands, np.array(history, np.int64))
            card = self._move(state, turn, trick.seat % 2 == side)
            state.apply_action(card - FIRST_CARD)
            history.append(move_of(trick.seat, card))
            trick = after(DEAL, trick, card)
            trick = trick if trick.waiting else take(DEAL, trick)
        returns = np.array(state.returns())  # 26 less the penalty
        return float(returns[side::2].mean() - returns[1 - side :: 2].mean())


def main(deals: int = 100, simulations: int = 100, seed: int = 1) -> None:
    """Play the match and print its score."""
    match, shuffler = Match(simulations, seed), np.random.default_rng(seed)
    match.play(shuffler.permutation(52), 0)  # compiles
    for _ in range(WARM_UP):
        match.clocks.clear()
        for side in range(2):
            match.play(shuffler.permutation(52), side)
        match.playouts = max(8, int(CAUTION * match.playouts * match.clocks[False] / match.clocks[True]))
    match.clocks.clear()
    packs = (shuffler.permutation(52) for _ in range(deals))
    leads = np.array([(match.play(pack, 0) + match.play(pack, 1)) / 2 for pack in packs])
    ours, theirs = (1000 * match.clocks[is_ours] / (4 * deals) for is_ours in (True, False))
    print(f"search, {match.playouts:,} playouts a move: {ours:.1f} ms a seat a deal")
    print(f"ISMCTS, {simulations:,} simulations a move: {theirs:.1f} ms a seat a deal")
    margin = 1.96 * leads.std(ddof=1) / deals**0.5
    print(f"search takes {leads.mean():.2f} ± {margin:.2f} fewer points a deal (95% interval, {deals} deals)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
