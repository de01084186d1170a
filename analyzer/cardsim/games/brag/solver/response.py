"""The best response to a strategy, for every hand on its own and with card removal."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cardsim.core.rng import Floats
from cardsim.games.brag.solver.showdown import LEADS, MEETS, Field, showdown
from cardsim.games.brag.solver.tree import OVER, ROOT, Tree, children

# For the node of one of the opponent's moves: each hand's chance of making all their moves on the way there.
Opponent = Callable[[int], Floats]
Progress = Callable[[float], None]

UNPLANNED = 1  # the move to make where the opponent was never seen to go: the first that does not retire


def part_of(progress: Progress, start: float, share: float) -> Progress:
    """The progress of a step that is a share of the whole."""
    return lambda done: progress(start + share * done)


@dataclass
class Response:
    """A player in one seat, who learns the opponent's strategy but never sees their cards."""

    tree: Tree
    hands: Field
    seat: int
    plan: dict[int, NDArray[np.uint8]] = field(default_factory=dict)  # by node: each hand's choice of child
    first_moves: dict[int, Floats] = field(default_factory=dict)  # by node: [child, hand], the mean profit

    def profit(self, opponent: Opponent, progress: Progress, learn: bool = True) -> float:
        """The profit a deal against an opponent, from the best play or else from the plan learnt before."""
        tree, every_hand = self.tree, np.arange(len(self.hands.cards))

        def worth(node: int, against: Floats) -> Floats:
            """Each hand's profit from here on, summed over the opposing hands that get here."""
            if tree.actor[node] == OVER:
                gain = -tree.gain[node] if self.seat else tree.gain[node]
                return np.asarray(gain * against[MEETS] + tree.swing[node] * against[LEADS])
            progress(node / len(tree.end))
            if tree.actor[node] != self.seat:
                total = np.zeros(len(every_hand))
                for child in children(tree, node):
                    if (reach := opponent(child)).any():
                        total += worth(child, showdown(self.hands, reach))
                return total
            worths = np.array([worth(child, against) for child in children(tree, node)])
            if learn:
                self._learn(node, worths, against[MEETS])
            return worths[self.plan.get(node, UNPLANNED), every_hand]

        total = worth(ROOT, showdown(self.hands, np.ones(len(every_hand))))
        return float(total.sum() / self.hands.deals)

    def _learn(self, node: int, worths: Floats, met: Floats) -> None:
        self.plan[node] = worths.argmax(axis=0).astype(np.uint8)
        if self.tree.depth[node] == self.seat:
            self.first_moves[node] = np.divide(worths, met, out=np.zeros_like(worths), where=met > 0)
