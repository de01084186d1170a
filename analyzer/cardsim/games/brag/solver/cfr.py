"""Discounted counterfactual regret minimisation (Brown and Sandholm, 2019), over buckets of hands."""

from collections.abc import Callable
from math import sqrt
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Floats, Ints
from cardsim.games.brag.solver.showdown import Field, showdown
from cardsim.games.brag.solver.tree import OVER, ROOT, Tree, children


class Work(NamedTuple):
    """The solver's arrays. Those by [node, bucket] are about the move that leads to the node."""

    odds: NDArray[np.float32]  # [bucket]: the `showdown` of every bucket against it, in one row
    regret: Floats  # [node, bucket]
    policy: Floats  # [node, bucket]: the chance of the move in this iteration
    total: Floats  # [node, bucket]: the weighted sum, over iterations, of the mover's chance of getting here
    reach: Floats  # [the opponent's moves so far, bucket]: their chance of getting here
    against: Floats  # [the opponent's moves so far]: the rows of `odds`, weighted by `reach`
    value: Floats  # [node, bucket]: what the node is worth to the learner
    visited: Ints  # the nodes of this pass at which somebody is to act
    spare: Floats  # [bucket]


def _match_regrets(tree: Tree, work: Work, node: int) -> None:
    """Make each move from a node as likely as it is regretted, or all alike where none is."""
    regretted, moves = work.spare, 0
    regretted[:] = 0.0
    child = node + 1
    while child < tree.end[node]:
        regret = work.regret[child]
        for bucket in range(len(regret)):
            regretted[bucket] += max(regret[bucket], 0.0)
        child, moves = tree.end[child], moves + 1
    child = node + 1
    while child < tree.end[node]:
        regret, policy = work.regret[child], work.policy[child]
        for bucket in range(len(regret)):
            policy[bucket] = max(regret[bucket], 0.0) / regretted[bucket] if regretted[bucket] else 1 / moves
        child = tree.end[child]


def _follow(work: Work, node: int, moves: int, weight: float) -> bool:
    """Follow a move of the opponent's, add it to their average, and say whether they ever make it."""
    before, after, against = work.reach[moves - 1], work.reach[moves], work.against[moves]
    made = False
    against[:] = 0.0
    for theirs in range(len(after)):
        reach = after[theirs] = before[theirs] * work.policy[node, theirs]
        if reach > 0:  # most moves are made by few buckets, and this loop is most of the solver's time
            made, odds = True, work.odds[theirs]
            work.total[node, theirs] += weight * reach
            for ours in range(len(against)):
                against[ours] += reach * odds[ours]
    return made


def _settle(tree: Tree, work: Work, node: int, learner: int, against: Floats) -> None:
    """Value an ending."""
    value, swing = work.value[node], tree.swing[node]
    gain = -tree.gain[node] if learner else tree.gain[node]
    meets, leads = against[: len(value)], against[len(value) :]
    for bucket in range(len(value)):
        value[bucket] = gain * meets[bucket] + swing * leads[bucket]


def _go_down(tree: Tree, work: Work, learner: int, weight: float) -> int:
    """Value every ending that the opponent allows, and return how many nodes were `visited` on the way."""
    node = visits = 0
    while node < len(tree.end):
        moves = (tree.depth[node] + learner) // 2  # that the opponent has made
        theirs = node != ROOT and tree.depth[node] % 2 == learner
        work.value[node][:] = 0.0
        if theirs and not _follow(work, node, moves, weight):
            node = tree.end[node]
            continue
        if tree.actor[node] == OVER:
            _settle(tree, work, node, learner, work.against[moves])
        else:
            _match_regrets(tree, work, node)
            work.visited[visits] = node
            visits += 1
        node += 1
    return visits


def _back_up(tree: Tree, work: Work, node: int, learner: int) -> None:
    """Value a node from those that follow it."""
    value, child = work.value[node], node + 1
    while child < tree.end[node]:
        after, policy = work.value[child], work.policy[child]
        for bucket in range(len(value)):
            value[bucket] += after[bucket] * (policy[bucket] if tree.actor[node] == learner else 1.0)
        child = tree.end[child]


def _regret(tree: Tree, work: Work, node: int, kept: float) -> None:
    """Discount the regrets for the moves from a node, and add what each would have gained."""
    value, child = work.value[node], node + 1
    while child < tree.end[node]:
        after, regret = work.value[child], work.regret[child]
        for bucket in range(len(value)):
            discounted = regret[bucket] * (kept if regret[bucket] > 0 else 0.5)
            regret[bucket] = discounted + after[bucket] - value[bucket]
        child = tree.end[child]


@kernel
def _learn(tree: Tree, work: Work, learner: int, kept: float, weight: float) -> None:
    for visit in range(_go_down(tree, work, learner, weight) - 1, -1, -1):
        node = work.visited[visit]
        _back_up(tree, work, node, learner)
        if tree.actor[node] == learner:
            _regret(tree, work, node, kept)


def _bucket_odds(field: Field, starts: Ints) -> NDArray[np.float32]:
    """`Work.odds`, with card removal, for buckets that start at these hands."""
    buckets = np.searchsorted(starts, np.arange(len(field.cards)), side="right") - 1
    rows = [np.add.reduceat(showdown(field, buckets == each), starts, axis=1) for each in range(len(starts))]
    return np.array(rows, np.float32).reshape(len(starts), -1)  # whole numbers, small enough to stay exact


def minimise_regret(
    tree: Tree, field: Field, starts: Ints, ranges: Floats, iterations: int, progress: Callable[[float], None]
) -> Floats:
    """The average strategy: by [node, bucket], the chance of the move that leads to the node.

    ranges: by [seat, bucket], how likely the seat is to come to this game with such a hand.
    """
    nodes, buckets, odds = len(tree.end), len(starts), _bucket_odds(field, starts)
    regret, policy, total, value = np.zeros((4, nodes, buckets))
    reach = np.ones((tree.depth.max() // 2 + 2, buckets))
    against = np.zeros((len(reach), odds.shape[1]))
    at_first = (ranges[:, :, None] * odds).sum(axis=1)
    work = Work(
        odds, regret, policy, total, reach, against, value, np.zeros(nodes, np.int64), np.zeros(buckets)
    )
    for done in range(iterations):
        # No pow(): its last digit differs between machines, and the iterations would magnify that.
        age = done * sqrt(done)
        for learner in range(2):
            reach[0], against[0] = ranges[1 - learner], at_first[1 - learner]
            _learn(tree, work, learner, age / (age + 1), float((done + 1) ** 3))
        progress((done + 1) / iterations)
    chances = np.ones((nodes, buckets))
    for node in np.flatnonzero(tree.actor != OVER).tolist():
        moves = list(children(tree, node))
        made = total[moves] + ~total[moves].any(axis=0)  # a bucket that never comes here plays evenly
        chances[moves] = made / made.sum(axis=0)
    return chances
