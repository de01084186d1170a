"""Every way that the betting between two players can go."""

from collections.abc import Callable, Iterator, Mapping
from math import comb
from typing import NamedTuple

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.brag.game import FIRST_STAKE, RETIRE, SEE, Terms, may_see, see_cost

ROOT = 0
OVER = -1  # who is to act once the betting has ended


class Spot(NamedTuple):
    """A point in the betting. The players take turns, starting with seat 0."""

    moves: tuple[int, ...]
    paid: tuple[int, int]


class Tree(NamedTuple):
    """Nodes in depth-first order: a node's first child follows it, and its next sibling is at its `end`."""

    end: Ints
    depth: Ints
    actor: Ints  # a seat, or `OVER`
    move: Ints  # the move that leads to the node
    paid: Ints  # [node, seat]
    # Where the betting ends, seat 0 gets `gain`, with `swing` more for the better hand or less for the worse.
    gain: Floats
    swing: Floats


def children(tree: Tree, node: int) -> Iterator[int]:
    """The nodes that follow one."""
    child = node + 1
    while child < tree.end[node]:
        yield child
        child = int(tree.end[child])


def grow(antes: tuple[int, int], costs: Callable[[tuple[int, ...]], Mapping[int, int]]) -> Tree:
    """The tree of a game. `costs` gives what each move costs after the moves so far, or none at the end.

    A player whose move is `RETIRE` gives up the pool. Any other ending is a showdown.
    """
    spots: list[Spot] = []
    ends: list[int] = []

    def visit(spot: Spot) -> None:
        node, (first, second) = len(spots), spot.paid
        spots.append(spot)
        ends.append(node)
        for move, cost in costs(spot.moves).items():
            paid = (first, second + cost) if len(spot.moves) % 2 else (first + cost, second)
            visit(Spot((*spot.moves, move), paid))
        ends[node] = len(spots)

    visit(Spot((), antes))
    end, paid = np.array(ends, np.int64), np.array([spot.paid for spot in spots], np.int64)
    depth = np.array([len(spot.moves) for spot in spots], np.int64)
    move = np.array([SEE] + [spot.moves[-1] for spot in spots[1:]], np.int64)
    actor = np.where(end == np.arange(len(end)) + 1, OVER, depth % 2)
    forfeit = np.where(depth % 2, -paid[:, 0], paid[:, 1])
    gain = np.where(move == RETIRE, forfeit, (paid[:, 1] - paid[:, 0]) / 2)
    return Tree(end, depth, actor, move, paid, gain, np.where(move == RETIRE, 0, paid.sum(axis=1) / 2))


def betting_tree(terms: Terms, made: tuple[int, ...] = ()) -> Tree:
    """The tree of two-player Brag, in which the first bets are those already `made`."""

    def costs(moves: tuple[int, ...]) -> dict[int, int]:
        if len(moves) < len(made):
            return {made[len(moves)]: made[len(moves)]}
        stake = moves[-1] if moves else FIRST_STAKE
        if stake in (RETIRE, SEE) or len(moves) == 2 * terms.circuits:
            return {}
        seeing = {SEE: see_cost(terms, stake)} if may_see(terms, len(moves)) else {}
        return {RETIRE: 0, **seeing, **{amount: amount for amount in range(stake, terms.max_stake + 1)}}

    return grow((terms.ante, terms.ante + FIRST_STAKE), costs)


def tree_size(max_stake: int, circuits: int) -> int:
    """How many nodes `betting_tree` would make."""
    # The stakes paid so far never fall, so they are a multiset. Each turn adds a retiring and a seeing.
    stakes = comb(2 * circuits + max_stake, max_stake)
    turns = comb(2 * circuits - 1 + max_stake, max_stake)
    return stakes + 2 * turns - 1
