"""What each move is worth in the middle of the betting between two, against the equilibrium.

An equilibrium says next to nothing of a line that it does not take: neither which hands would bet so, nor how
they would go on. So a bet that it hardly ever makes is taken to be no clue, and when the opponent makes one,
the rest of the betting is solved afresh.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from cardsim.algorithms.advising.worlds import STRAYS
from cardsim.compiler.primitives.rng import Floats
from cardsim.games.brag.game import BragRules, Terms
from cardsim.games.brag.solver.equilibrium import Equilibrium, equilibrium, find_equilibrium
from cardsim.games.brag.solver.response import Response
from cardsim.games.brag.solver.tree import ROOT, betting_tree, children


class Line(NamedTuple):
    """Where some bets have led."""

    found: Equilibrium  # what the opponent plays from here
    node: int
    ranges: Floats  # [seat, bucket]: the chance that such a hand makes that seat's bets
    has_strayed: bool  # whether the opponent has made a bet that was no clue


def _after(found: Equilibrium, node: int, bet: int) -> int:
    return next(child for child in children(found.tree, node) if found.tree.move[child] == bet)


@lru_cache(maxsize=32)
def line_of(rules: BragRules, seat: int, bets: tuple[int, ...]) -> Line:
    """As the player in this seat reads them."""
    if not bets:
        found = equilibrium(rules)
        return Line(found, ROOT, found.ranges, False)
    found, node, ranges, has_strayed = line_of(rules, seat, bets[:-1])
    node, bettor = _after(found, node, bets[-1]), (len(bets) - 1) % 2
    narrowed = ranges.copy()
    narrowed[bettor] *= found.chances[node]
    if narrowed[bettor] @ found.sizes >= ranges[bettor] @ found.sizes / STRAYS:
        return Line(found, node, narrowed, has_strayed)
    if bettor == seat:
        return Line(found, node, ranges, has_strayed)
    tree = betting_tree(Terms.of(rules), bets)
    found = find_equilibrium(tree, found.hands, found.starts, lambda done: None, ranges)
    return Line(found, len(bets), ranges, True)  # the tree has a single node for each of those bets


@lru_cache(maxsize=32)
def profits(rules: BragRules, bets: tuple[int, ...]) -> Floats:
    """By [move, hand], for whoever is next to bet: the profit of the deal, with best play afterwards."""
    seat = len(bets) % 2
    found, node, ranges, _ = line_of(rules, seat, bets)
    reach, sizes = found.reach(), found.sizes
    held = np.repeat(ranges[1 - seat], sizes)
    return Response(found.tree, found.hands, seat).moves_at(
        node, held, lambda later: np.repeat(reach[later], sizes)
    )
