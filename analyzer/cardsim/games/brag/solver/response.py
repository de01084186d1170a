"""The best response to a strategy, for every hand on its own and with card removal."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.brag.solver.showdown import LEADS, MEETS, Field, showdown
from cardsim.games.brag.solver.tree import OVER, ROOT, Tree, children

# For the node of one of the opponent's moves: each hand's chance of making all their moves on the way there.
Opponent = Callable[[int], Floats]
Progress = Callable[[float], None]

UNPLANNED = 1  # the move to make where the opponent was never seen to go: the first that does not retire


def part_of(progress: Progress, start: float, share: float) -> Progress:
    """The progress of a step that is a share of the whole."""
    return lambda done: progress(start + share * done)


def _means(worths: Floats, against: Floats) -> Floats:
    """From sums over the opposing hands."""
    met = against[MEETS]
    return np.asarray(np.divide(worths, met, out=np.zeros_like(worths), where=met > 0))


class Response:
    """A player in one seat, who learns the opponent's strategy but never sees their cards."""

    def __init__(self, tree: Tree, hands: Field, seat: int) -> None:
        self.tree, self.hands, self.seat = tree, hands, seat
        self.first_moves: dict[int, Floats] = {}  # by node: [child, hand], the mean profit
        self.lines = np.ones(len(tree.end), bool)  # the nodes that it may go to
        self._plan: dict[int, NDArray[np.uint8]] = {}  # by node: each hand's choice of child
        self._learning = True

    def profit(self, opponent: Opponent, progress: Progress) -> float:
        """The profit a deal from the best play against an opponent; or after `commit`, from the same play."""
        against = showdown(self.hands, np.ones(len(self.hands.cards)))
        return float(self._worth(ROOT, against, opponent, progress).sum() / self.hands.deals)

    def moves_at(self, node: int, held: Floats, opponent: Opponent) -> Floats:
        """By [child, hand], the mean profit at one of our turns, where the opponent's hands are `held`."""
        against = showdown(self.hands, held)
        after = children(self.tree, node)
        return _means(
            np.array([self._worth(each, against, opponent, lambda done: None) for each in after]), against
        )

    def commit(self) -> None:
        """Stop learning, and keep to the play that was best against the last opponent."""
        self._learning, self.lines[:] = False, False
        pending = [(ROOT, np.ones(len(self.hands.cards), bool))]
        while pending:
            node, here = pending.pop()
            self.lines[node] = True
            for index, child in enumerate(children(self.tree, node)):
                ours = self.tree.actor[node] == self.seat
                going = here & (self._plan.get(node, UNPLANNED) == index) if ours else here
                if going.any():
                    pending.append((child, going))

    def _worth(self, node: int, against: Floats, opponent: Opponent, progress: Progress) -> Floats:
        """Each hand's profit from here on, summed over the opposing hands that get here."""
        tree, total = self.tree, np.zeros(len(self.hands.cards))
        if not self.lines[node]:
            return total
        if tree.actor[node] == OVER:
            gain = -tree.gain[node] if self.seat else tree.gain[node]
            return np.asarray(gain * against[MEETS] + tree.swing[node] * against[LEADS])
        progress(node / len(tree.end))
        if tree.actor[node] != self.seat:
            for child in children(tree, node):
                if (reach := opponent(child)).any():
                    total += self._worth(child, showdown(self.hands, reach), opponent, progress)
            return total
        worths = np.array([self._worth(child, against, opponent, progress) for child in children(tree, node)])
        if self._learning:
            self._plan[node] = worths.argmax(axis=0).astype(np.uint8)
        if tree.depth[node] == self.seat:
            self.first_moves[node] = _means(worths, against)
        return np.asarray(worths[self._plan.get(node, UNPLANNED), np.arange(len(total))])
