"""An equilibrium of two-player Brag, and how far it is from perfect."""

from dataclasses import dataclass

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.errors import ForbiddenError
from cardsim.games.brag.game import BragRules, Terms, ranking_of
from cardsim.games.brag.hands import class_of
from cardsim.games.brag.solver.cfr import minimise_regret
from cardsim.games.brag.solver.response import Progress, Response, part_of
from cardsim.games.brag.solver.showdown import Field, field_of
from cardsim.games.brag.solver.tree import OVER, ROOT, Tree, betting_tree, children, tree_size

ITERATIONS = 500
# A bucket's most hands, and its most as a share of all better hands: big pools are fought among the best.
BUCKET_HANDS = 200
BUCKET_SHARE = 0.04
MOST_NODES = 60_000  # keeps under 2 GB even when a strategy is judged, at a byte for each hand and move


def house_rule_of(rules: BragRules) -> str:
    """A key that the solver does not know, if these rules have set one."""
    keys = {"blind=yes": rules.blind, "tied-see=asker-loses": rules.tied_see != "share"}
    keys[f"opening-stake={rules.opening_stake}"] = rules.opening_stake > 1
    keys["dealer-chooses=yes"] = rules.dealer_chooses
    return next((key for key, is_set in keys.items() if is_set), "")


def why_unsolved(rules: BragRules) -> str:
    """Why these rules have no equilibrium here, or nothing if they have one."""
    if rules.players != 2:
        return f"Brag can be solved for two players, not {rules.players}. Add --players 2."
    if unsolved := house_rule_of(rules):
        return f"Brag's equilibrium is not worked out with {unsolved}."
    if (size := tree_size(rules.max_stake, rules.circuits)) <= MOST_NODES:
        return ""
    stakes = [stake for stake in range(1, rules.max_stake) if tree_size(stake, rules.circuits) <= MOST_NODES]
    circuits = [each for each in range(1, rules.circuits) if tree_size(rules.max_stake, each) <= MOST_NODES]
    return (
        f"With max-stake={rules.max_stake} and circuits={rules.circuits} the betting has {size:,}"
        f" positions, and only {MOST_NODES:,} fit in the solver's 2 GB."
        f" Use --set max-stake={stakes[-1]} or --set circuits={circuits[-1]}, or less."
    )


def check_solvable(rules: BragRules) -> None:
    """Refuse, before any work, a game that is not for two or would not fit in memory."""
    if cause := why_unsolved(rules):
        raise ForbiddenError(cause)


def hands_of(rules: BragRules) -> Field:
    """Every hand, ready for showdowns."""
    ranking = ranking_of(rules)
    return field_of(ranking.cards, ranking.strengths)


def bucket_starts(hands: Field) -> Ints:
    """Where each bucket starts. A bucket is a run of strengths within one class."""
    total = top = len(hands.cards)
    starts = []
    for start, stop in zip(hands.starts[-2::-1], hands.starts[:0:-1], strict=True):
        too_many = top - start > min(BUCKET_HANDS, BUCKET_SHARE * (total - top))
        if stop < top and (too_many or class_of(hands.strengths[start]) != class_of(hands.strengths[stop])):
            starts.append(top := stop)
    return np.array([0, *reversed(starts)], np.int64)


@dataclass(frozen=True)
class Equilibrium:
    """A strategy for both seats."""

    tree: Tree
    hands: Field
    starts: Ints  # [bucket]: its first hand
    chances: Floats  # [node, bucket]: of the move that leads to the node
    ranges: Floats  # [seat, bucket]: the chance that such a hand comes to this game at all

    @property
    def sizes(self) -> Ints:
        """How many hands each bucket holds."""
        return np.diff(self.starts, append=len(self.hands.cards))

    def reach(self) -> Floats:
        """By [node, bucket]: the chance that whoever moves to the node makes all their moves on the way."""
        reach = self.chances.copy()
        reach[ROOT] = self.ranges[1]  # as if the dealer's move led to it
        reach[list(children(self.tree, ROOT))] *= self.ranges[0]
        for node in np.flatnonzero(self.tree.actor != OVER).tolist():
            for child in children(self.tree, node):
                reach[list(children(self.tree, child))] *= reach[node]
        return reach

    def responses(self, progress: Progress) -> tuple[dict[int, Floats], list[float]]:
        """The `first_moves` of the best responses, and what each seat's takes a deal."""
        reach, sizes, first_moves, taken = self.reach(), self.sizes, {}, []
        for seat in range(2):
            response, step = Response(self.tree, self.hands, seat), part_of(progress, seat / 2, 1 / 2)
            taken.append(response.profit(lambda node: np.repeat(reach[node], sizes), step))
            first_moves.update(response.first_moves)
        return first_moves, taken


def find_equilibrium(
    tree: Tree, hands: Field, starts: Ints, progress: Progress, ranges: Floats | None = None
) -> Equilibrium:
    """Solve any game with this tree and these hands. Without `ranges`, each seat may hold any."""
    ranges = np.ones((2, len(starts))) if ranges is None else ranges
    chances = minimise_regret(tree, hands, starts, ranges, ITERATIONS, progress)
    return Equilibrium(tree, hands, starts, chances, ranges)


_last: dict[BragRules, Equilibrium] = {}


def equilibrium(rules: BragRules, progress: Progress = lambda done: None) -> Equilibrium:
    """The equilibrium of these rules. The last one is kept, since both seats of a study may ask for it."""
    if (found := _last.get(rules)) is None:
        check_solvable(rules)
        hands = hands_of(rules)
        found = find_equilibrium(betting_tree(Terms.of(rules)), hands, bucket_starts(hands), progress)
        _last.clear()
        _last[rules] = found
    return found
