"""Two ways to the best point of a space: a race between all of them, and evolution towards it."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np

from cardsim.engine.tuning.space import Point, Space

MOST_RACED = 1024
FINAL_SHARE = 0.2  # of an evolution's budget, for the race between its last means


class Heat(NamedTuple):
    """Points that played the same deals."""

    scores: dict[Point, float]  # higher is better
    close: set[Point]  # the best, and those that are not clearly worse
    deals: int  # that each played; 0 if the scores were calculated


class Judge(Protocol):
    """What plays points. It says nothing of those that the rules forbid."""

    def __call__(self, points: Sequence[Point], plays: float, /) -> Heat:
        """Share so many plays among the points, on deals that no other heat has."""


def race(points: Sequence[Point], budget: float, judge: Judge) -> Iterator[Point]:
    """The leader after each heat. Clear losers drop out, and at most half go on (successive halving).

    A tie goes to the point that is listed first.
    """
    heats = math.ceil(math.log2(len(points))) + 1
    totals = dict.fromkeys(points, 0.0)
    field = list(points)
    for left in range(heats, 0, -1):
        heat = judge(field, budget / heats)
        for point, score in heat.scores.items():
            totals[point] += max(heat.deals, 1) * score
        field = sorted((point for point in field if point in heat.close), key=lambda point: -totals[point])
        field = field[: 2 ** (left - 1)]
        yield from field[:1]
        if len(field) <= 1 or not heat.deals:
            return


def search_whole(space: Space, budget: float, judge: Judge) -> Iterator[Point]:
    """Race every point, the nearest to the start first."""
    points = product(*(range(len(axis.values)) for axis in space.axes))
    return race(sorted(points, key=lambda point: math.dist(point, space.home)), budget, judge)


def evolve(space: Space, budget: float, judge: Judge, seed: int) -> Iterator[Point]:
    """The best of each generation of CMA-ES, then the leaders of a race between averages of its means."""
    from cmaes import CMA

    free = [index for index, axis in enumerate(space.axes) if len(axis.values) > 1]
    tops = np.array([len(space.axes[index].values) - 1.0 for index in free])

    def point_at(places: np.ndarray) -> Point:
        point = np.array(space.home)
        point[free] = np.clip(np.rint(places), 0, tops)
        return tuple(point.tolist())

    optimizer = CMA(
        mean=np.array(space.home, dtype=float)[free],
        sigma=1.0,
        cov=np.diag(np.maximum(tops / 4, 0.5) ** 2),
        bounds=np.column_stack([np.full_like(tops, -0.5), tops + 0.5]),  # all that rounds to a place
        population_size=12 + len(free),  # larger than usual, because scores are noisy
        seed=seed % 2**32,
    )
    generations = 20 + 3 * len(free)
    means = []
    best = space.home
    for generation in range(1, generations + 1):
        asked = [optimizer.ask() for _ in range(optimizer.population_size)]
        points = [point_at(places) for places in asked]
        # Later generations lie closer together, so they need more deals to be told apart.
        share = (1 - FINAL_SHARE) * generation / sum(range(generations + 1))
        scores = judge(list(dict.fromkeys(points)), budget * share).scores
        worst = min(scores.values(), default=0) - 1
        optimizer.tell([(raw, -scores.get(at, worst)) for raw, at in zip(asked, points, strict=True)])
        means.append(optimizer.mean.copy())
        if scores:
            best = max(scores, key=scores.__getitem__)
            yield best
    averages = (point_at(np.mean(means[-(2**power) :], axis=0)) for power in range(5))
    yield from race(list(dict.fromkeys([space.home, *averages, best])), budget * FINAL_SHARE, judge)
