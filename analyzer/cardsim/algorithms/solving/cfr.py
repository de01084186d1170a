"""Solve a tree by counterfactual regret minimisation, and find best replies in it. No game is played.

A strategy is `chances`, which has that of each slot's choice at its own line. The method is DCFR+ (Xu and
others, 2022): no regret falls below 0, old ones fade, and iteration t counts t**4 in the average.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cardsim.algorithms.solving.book import COUNT, FIRST, PARENT, SEAT
from cardsim.algorithms.solving.tree import Tree
from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Floats, Ints

ENOUGH = 0.001  # the exploitability that is always sought
FINE = 1e-6  # of the largest score: the exploitability that is sought while that is quick
QUICK_WORK = 200_000_000  # visits to a leaf or a slot, which take under a second
MOST_WORK = 30_000_000_000
MOST_ITERATIONS = 1_000_000
CHECKED_EVERY = 1.2  # times as many iterations
LEVEL = 1e-12  # of a value. Choices that differ by less are equal, and the first is taken


class Layout(NamedTuple):
    """A tree's lines, seat by seat. Each comes after its parent."""

    starts: Ints  # [seat]: its first line. There is one more, for the end
    firsts: Ints  # [line]
    ends: Ints
    parents: Ints
    slots: Ints  # as in the tree
    worths: Floats
    largest: float  # of the scores, whatever their signs
    reach: Floats  # working space: by slot, the chance that its seat makes all the choices on the way to it
    values: Floats  # working space: what each slot is worth to its seat, times the chance of the others' part


def layout_of(tree: Tree) -> Layout:
    """A tree, ready to be solved."""
    lines, seats = tree.book.lines, tree.slots.shape[1]
    order = np.argsort(lines[:, SEAT], kind="stable")
    starts, firsts = np.searchsorted(lines[order, SEAT], np.arange(seats + 1)), lines[order, FIRST]
    reach, values = np.ones((2, len(tree.book.choices)))
    ends, parents = firsts + lines[order, COUNT], lines[order, PARENT]
    largest = float((np.abs(tree.worths).max(axis=1) / np.maximum(tree.odds, 1e-300)).max())
    return Layout(starts, firsts, ends, parents, tree.slots, tree.worths, largest, reach, values)


def _follow(game: Layout, seat: int, chances: Floats) -> None:
    """Work out the seat's `reach`."""
    for line in range(game.starts[seat], game.starts[seat + 1]):
        before = game.reach[natural(game.parents[line])]
        for slot in range(natural(game.firsts[line]), game.ends[line]):
            game.reach[slot] = before * chances[slot]


def _add_leaves(game: Layout, seat: int) -> None:
    """Give each of the seat's slots the value of the leaves at which it is the last choice."""
    slots, values, seats = game.slots, game.values, game.slots.shape[1]
    values[seat] = 0.0
    for line in range(game.starts[seat], game.starts[seat + 1]):
        for slot in range(natural(game.firsts[line]), game.ends[line]):
            values[slot] = 0.0
    if seats == 2:  # the commonest case needs no inner loop
        for leaf in range(len(slots)):
            values[natural(slots[leaf, seat])] += (
                game.worths[leaf, seat] * game.reach[natural(slots[leaf, 1 - seat])]
            )
        return
    for leaf in range(len(slots)):
        worth = game.worths[leaf, seat]
        for other in range(seats):
            worth *= 1.0 if other == seat else game.reach[natural(slots[leaf, other])]
        values[natural(slots[leaf, seat])] += worth


def _expected(game: Layout, line: int, chances: Floats) -> float:
    value = 0.0
    for slot in range(natural(game.firsts[line]), game.ends[line]):
        value += chances[slot] * game.values[slot]
    return value


def _improve(game: Layout, seat: int, chances: Floats, regrets: Floats, keep: float) -> None:
    """Add to the seat's regrets, from its last turns back, and play in proportion to them."""
    for line in range(game.starts[seat + 1] - 1, game.starts[seat] - 1, -1):
        first, end, value, total = (
            natural(game.firsts[line]),
            game.ends[line],
            _expected(game, line, chances),
            0.0,
        )
        game.values[natural(game.parents[line])] += value
        for slot in range(first, end):
            regrets[slot] = max(regrets[slot] * keep + game.values[slot] - value, 0.0)
            total += regrets[slot]
        for slot in range(first, end):
            chances[slot] = regrets[slot] / total if total else 1 / (end - first)


@kernel
def _iterate(game: Layout, chances: Floats, regrets: Floats, totals: Floats, start: int, stop: int) -> None:
    seats = game.slots.shape[1]
    for seat in range(seats):
        _follow(game, seat, chances)
    for iteration in range(start + 1, stop + 1):
        age = iteration * math.sqrt(iteration)
        for seat in range(seats):
            _add_leaves(game, seat)
            _improve(game, seat, chances, regrets, age / (age + 1))
            _follow(game, seat, chances)
        square = float(iteration * iteration)
        for slot in range(len(totals)):
            totals[slot] += game.reach[slot] * square * square


@kernel
def _judge(game: Layout, chances: Floats, replies: Floats, values: Floats, bests: Floats) -> None:
    """What each seat gets, and the choices and the value of its best reply."""
    for seat in range(len(values)):
        _follow(game, seat, chances)
    for seat in range(len(values)):
        _add_leaves(game, seat)
        values[seat] = game.values[seat]
        for line in range(game.starts[seat], game.starts[seat + 1]):
            values[seat] += _expected(game, line, game.reach)
        for line in range(game.starts[seat + 1] - 1, game.starts[seat] - 1, -1):
            best = game.firsts[line]
            for slot in range(game.firsts[line], game.ends[line]):
                replies[slot] = 0.0
                if game.values[slot] > game.values[best] + LEVEL * abs(game.values[best]):
                    best = slot
            replies[best] = 1.0
            game.values[game.parents[line]] += game.values[best]
        bests[seat] = game.values[seat]


class Verdict(NamedTuple):
    """How a strategy for every seat fares."""

    values: Floats  # by seat
    bests: Floats  # by seat: the value of its best reply to the others
    replies: Floats  # by slot: 1 for the choices of those replies

    @property
    def exploitability(self) -> float:
        """What a best reply gains, averaged over the seats."""
        return max(math.fsum(self.bests - self.values) / len(self.values), 0.0)


def judged(game: Layout, chances: Floats) -> Verdict:
    """By calculation."""
    values, bests = np.zeros((2, game.slots.shape[1]))
    verdict = Verdict(values, bests, np.zeros(len(chances)))
    _judge(game, chances, verdict.replies, values, bests)
    return verdict


@kernel
def _share_out(firsts: Ints, ends: Ints, weights: Floats, least: float, chances: Floats) -> None:
    for line in range(len(firsts)):
        most = total = 0.0
        for slot in range(firsts[line], ends[line]):
            most = max(most, weights[slot])
        for slot in range(firsts[line], ends[line]):
            total += weights[slot] if weights[slot] >= least * most else 0.0
        for slot in range(firsts[line], ends[line] if total else 0):
            chances[slot] = weights[slot] / total if weights[slot] >= least * most else 0.0


def shared_out(firsts: Ints, ends: Ints, weights: Floats, otherwise: Floats, least: float = 0.0) -> Floats:
    """Chances in proportion to the weights, less those under a share of their line's greatest."""
    chances = otherwise.copy()
    _share_out(firsts, ends, weights, least, chances)
    return chances


def equilibrium(game: Layout, progress: Callable[[float], None], enough: float | None = None) -> Floats:
    """The least exploitable strategy that is found, stopping at `enough` if that is given."""
    ones = np.ones(len(game.reach))
    chances, (regrets, totals) = shared_out(game.firsts, game.ends, ones, ones), np.zeros((2, len(ones)))
    work = game.slots.size + 4 * len(ones)
    most = max(min(MOST_WORK // work, MOST_ITERATIONS), 1)
    done, best, least = 0, chances, math.inf
    while done < most:
        target = enough or (
            min(FINE * game.largest or ENOUGH, ENOUGH) if done * work < QUICK_WORK else ENOUGH
        )
        if least < target:
            break
        stop = min(max(int(done * CHECKED_EVERY), done + 10), done + QUICK_WORK // work + 1, most)
        _iterate(game, chances, regrets, totals, done, stop)
        average = shared_out(game.firsts, game.ends, totals, chances)
        if (gap := judged(game, average).exploitability) < least:
            best, least = average, gap
        done = stop
        progress(max(done / most, min(ENOUGH / least, 1.0) ** 0.5 if least else 1.0))
    return best
