"""The equilibrium as a player meets it: a situation, and what each strength of hand does there."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cardsim.compiler.primitives.rng import Floats
from cardsim.games.brag.game import FIRST_STAKE, RETIRE, SEE
from cardsim.games.brag.solver.equilibrium import Equilibrium
from cardsim.games.brag.solver.tree import OVER, ROOT, children

KINDS = ("Retire", "Match", "Raise", "See")
RARE = 0.002  # of deals


def move_name(move: int, stake: int) -> str:
    """Such as 'raise to 3'."""
    return {RETIRE: "retire", SEE: "see", stake: "match"}.get(move, f"raise to {move}")


@dataclass(frozen=True, eq=False)
class Situation:
    """A turn, after some stakes have been paid."""

    node: int
    stakes: tuple[int, ...]
    moves: list[int]
    chances: Floats  # [move, bucket]
    held: Floats  # [bucket]: the chance that the player is dealt such a hand, and bets as they have
    how_often: float  # roughly: this ignores card removal
    is_last: bool  # whether the hands are shown straight after it, so that nobody can be bluffed

    @property
    def seat(self) -> int:
        """Whose turn it is."""
        return len(self.stakes) % 2

    @property
    def stake(self) -> int:
        """What it costs to match."""
        return self.stakes[-1] if self.stakes else FIRST_STAKE

    @property
    def label(self) -> str:
        """The stakes so far, such as '1-1-3'."""
        return "-".join(map(str, self.stakes)) or "none"

    @cached_property
    def kinds(self) -> Floats:
        """By [kind, bucket], the chance of each of `KINDS`."""
        kinds = np.zeros((len(KINDS), len(self.held)))
        for move, chances in zip(self.moves, self.chances, strict=True):
            kinds[KINDS.index(move_name(move, self.stake).split()[0].capitalize())] += chances
        return kinds

    @property
    def shares(self) -> Floats:
        """How often each of `KINDS` is chosen here."""
        return np.asarray(self.kinds @ self.held / self.held.sum())

    @property
    def bluffs(self) -> Floats:
        """By bucket, the chance of a bluff: betting on with a hand no better than one that mostly retires."""
        retiring, matching, raising, _ = self.kinds
        given_up = np.flatnonzero((retiring > 0.5) & (self.held > self.held.sum() * RARE))
        weak = np.arange(len(retiring)) <= (-1 if self.is_last else given_up.max(initial=-1))
        return np.asarray((matching + raising) * weak)


def common_situations(found: Equilibrium) -> list[Situation]:
    """The situations that are not rare when both play the equilibrium, commonest first."""
    tree, dealt, situations = found.tree, found.sizes / found.sizes.sum(), []

    def visit(node: int, stakes: tuple[int, ...], held: Floats, opposed: Floats) -> None:
        how_often = float(held.sum() * opposed.sum())
        if tree.actor[node] == OVER or how_often < RARE:
            return
        after = list(children(tree, node))
        moves = tree.move[after].tolist()
        is_last = bool((tree.actor[after] == OVER).all())
        situations.append(Situation(node, stakes, moves, found.chances[after], held, how_often, is_last))
        for child, move in zip(after, moves, strict=True):
            visit(child, (*stakes, move), opposed, held * found.chances[child])

    visit(ROOT, (), dealt, dealt)
    return sorted(situations, key=lambda situation: -situation.how_often)
