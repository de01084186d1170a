"""Which hands the strategies at a table tell apart."""

import numpy as np

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.alike import MOST_CODES
from cardsim.engine.playing.match import Match
from cardsim.games.brag.game import BET
from cardsim.games.brag.hands import HANDS, class_of
from cardsim.games.brag.play import Betting, Setup, after_move, is_over, open_betting, prepare, turn_of
from cardsim.games.brag.rules import ranking_of
from cardsim.games.brag.views import RETIRE, SEE
from cardsim.model.table import Table

MOST_TURNS = 1000  # that are gone through


class DeclinedError(Exception):
    """The strategies tell too many hands apart, or bet in too many ways."""


@kernel
def _ask_each(
    setup: Setup, table: Table, now: Betting, taken: int, cards: Ints, hands: Ints, moves: Ints
) -> None:
    circuit, seat = divmod(taken, table.seats)
    for index, hand in enumerate(hands):
        setup.cards[seat], setup.strengths[seat] = cards[hand], setup.strength_of[hand]
        moves[index] = BET.ask(table, seat, turn_of(setup, now, seat, circuit))


class Kinds:
    """Sorts hands by going through all the betting. Those of a kind have one class, and always bet alike."""

    def __init__(self, match: Match) -> None:
        rules, workspace = match.scenario.rules, match.workspace(0, compiled=True)
        self._setup, self._cards, self._turns = prepare(rules), ranking_of(rules).cards, 0
        self.of_hand = np.zeros(HANDS, np.int64)
        self._split(np.arange(HANDS), class_of(self._setup.strength_of))  # type: ignore[arg-type]
        for answers in np.unique(workspace.answers, axis=0):
            self._table = workspace.table._replace(answers=answers)
            self._follow(open_betting(self._setup), 0, [np.arange(HANDS)] * rules.players)

    def _split(self, hands: Ints, marks: Ints) -> None:
        """Part the kinds of these hands by their marks, which are below 128."""
        marked, players = self.of_hand * 128, self._setup.terms.players
        marked[hands] += marks
        self.of_hand = (np.cumsum(np.bincount(marked) > 0) - 1)[marked]
        self.digits = (int(self.of_hand.max()) + 1) * players  # a seat's kind, and how many it beats
        if self.digits**players > MOST_CODES:
            raise DeclinedError

    def _follow(self, now: Betting, taken: int, hands: list[Ints]) -> None:
        """Go on from a turn, with the hands that each seat may hold by then."""
        setup, (circuit, seat) = self._setup, divmod(taken, len(hands))
        if is_over(now) or circuit == setup.terms.circuits:
            return
        if not now.still_in >> seat & 1:
            setup.bets[taken] = RETIRE
            self._follow(now, taken + 1, hands)
            return
        self._turns += 1
        if self._turns > MOST_TURNS:
            raise DeclinedError
        moves, turn = np.empty(len(hands[seat]), np.int64), turn_of(setup, now, seat, circuit)
        _ask_each(setup, self._table, now, taken, self._cards, hands[seat], moves)
        made = (np.flatnonzero(np.bincount(moves - SEE)) + SEE).tolist()
        if len(made) > 1:
            self._split(hands[seat], moves - SEE)
        for move in made:
            after = Betting(*map(int, after_move(setup, now, turn, move)))
            self._follow(after, taken + 1, [*hands[:seat], hands[seat][moves == move], *hands[seat + 1 :]])
            setup.paid[seat] = turn.paid
