"""The mistakes of a strategy that uses chance, as an average over fixed tables that are drawn from it.

A hand meets each situation at most once, so tossing every coin beforehand leaves its average as it was.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from inspect import signature
from typing import Any

import numpy as np

from cardsim.compiler.primitives.rng import Floats, Rng, stream_key, word
from cardsim.games.twenty_one.solver.chances import Problem
from cardsim.games.twenty_one.solver.mistakes import Mistake, mistakes
from cardsim.games.twenty_one.solver.players import play_of
from cardsim.model.estimate import Estimate
from cardsim.model.player import Answer, Player

TABLES = 100


def _tossed(answer: Answer, key: int) -> Answer:
    """The answer, with chance that follows from the key and the situation alone."""
    function = answer.strategy.function
    if "rng" not in answer.strategy.supplied:
        return answer

    @wraps(function)
    def fixed(view: Any, **arguments: Any) -> Any:
        # A view that is being tabulated notices its own `__hash__`, and would take that for peeking.
        return function(view, rng=Rng(np.array([word(key, tuple.__hash__(view))])), **arguments)

    kept = [each for each in signature(function).parameters.values() if each.name != "rng"]
    fixed.__signature__ = signature(function).replace(parameters=kept)  # type: ignore[attr-defined]
    return replace(answer, strategy=replace(answer.strategy, function=fixed))


def _table_of(player: Player, number: int) -> Player:
    answers = {
        decision: _tossed(answer, stream_key(number, decision.name))
        for decision, answer in player.answers.items()
    }
    return replace(player, answers=answers)


def average_mistakes(
    problem: Problem, player: Player, progress: Callable[[float], None]
) -> tuple[list[Mistake], Estimate]:
    """Every mistake, costliest first and over all the banker's cards together, and what they cost in all."""
    samples: dict[tuple[str, str, str], Floats] = defaultdict(lambda: np.zeros((2, TABLES)))
    gaps = np.zeros(TABLES)
    for number in range(TABLES):
        play = play_of(problem, _table_of(player, number))
        assert play
        for each in mistakes(problem, play):
            samples[each.hand, each.played, each.best][:, number] += each.often, each.cost
            gaps[number] += each.cost
        progress((number + 1) / TABLES)
    found = [
        Mistake(hand, "", played, best, float(often.mean()), float(cost.mean()), Estimate.of_samples(cost).se)
        for (hand, played, best), (often, cost) in samples.items()
    ]
    return sorted(found, key=lambda each: -each.cost), Estimate.of_samples(gaps)
