"""What each choice gains at each view, with everything else played as the notebook has it."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, Self

import numpy as np

from cardsim.compiler.decorators import unchecked
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.rng import Floats
from cardsim.engine.playing.driver import Seating, Workspace, forget_trial, start_trial
from cardsim.engine.playing.enumeration import Enumeration
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.engine.playing.trust import retrying
from cardsim.engine.solving.notebook import (
    ASKS,
    CHOSEN,
    COUNT,
    LINES,
    MOST_CHOICES,
    MOST_TRAIL,
    NONE,
    SALT,
    TARGET,
    TRAIL,
    TRIED,
    WANDER,
    Notebook,
)
from cardsim.model.table import ASKED, TRIAL

BATCH = 2000  # trials
MOST_WANDERED = 3


class Gains(NamedTuple):
    """Sums over the times that each view was met, in `1 / scale`s of the Result."""

    visits: Floats  # [line]: how many, or their chance
    sums: Floats  # [line, choice]
    products: Floats  # [line, choice, choice], for the error of any two's difference
    latest: Floats  # [choice], for one visit

    @classmethod
    def new(cls) -> Self:
        """With nothing added."""
        size = MOST_CHOICES
        return cls(np.zeros(LINES), np.zeros((LINES, size)), np.zeros((LINES, size, size)), np.zeros(size))


@unchecked
def _add_visit(gains: Gains, line: int, count: int) -> None:
    gains.visits[line] += 1
    for one in range(count):
        gains.sums[line, one] += gains.latest[one]
        for other in range(count):
            gains.products[line, one, other] += gains.latest[one] * gains.latest[other]


@lru_cache(maxsize=16)
def _sampler(play_seating: Seating, checked: bool) -> Kernel[..., None]:
    def score(setup: Any, workspace: Workspace, book: Notebook, trial: int, target: int, tried: int) -> int:
        book.state[ASKS], book.state[TARGET], book.state[TRIED] = 0, target, tried
        table = start_trial(workspace, trial, trial % len(workspace.heroes))
        result = play_seating(setup, table)
        forget_trial(table)
        return result

    def try_every_choice(
        setup: Any, workspace: Workspace, book: Notebook, gains: Gains, start: int, stop: int, wanders: bool
    ) -> None:
        """Play each trial as the notebook has it, and again with each single answer changed."""
        for trial in range(start, stop):
            book.state[WANDER] = trial // len(workspace.heroes) % (MOST_WANDERED + 1) * wanders
            book.state[SALT] = trial
            usual = score(setup, workspace, book, trial, NONE, 0)
            for ask in range(book.state[WANDER], min(book.state[ASKS], MOST_TRAIL)):
                line = book.state[TRAIL + ask]
                for choice in range(book.views[line, COUNT]):
                    is_usual = choice == book.views[line, CHOSEN]
                    result = usual if is_usual else score(setup, workspace, book, trial, ask, choice)
                    gains.latest[choice] = result - usual
                _add_visit(gains, line, book.views[line, COUNT])

    return Kernel(try_every_choice, checked=checked)


@retrying
def simulated(
    match: Match,
    book: Notebook,
    seed: int,
    trials: int,
    asks: int,
    wanders: bool,
    progress: Callable[[float], None],
) -> Gains:
    """From so many trials, or as many as put so many decisions. Each choice meets the same cards."""
    compiled, loop, gains = match.compiles, _sampler(match.seating, match.game.checked), Gains.new()
    setup, workspace = program(match.scenario, compiled)[1], match.workspace(seed, compiled)
    state = workspace.table.state

    def again() -> None:
        plain = program(match.scenario, False)[1], match.workspace(seed, compiled=False)
        loop.py_func(*plain, book, gains, int(state[TRIAL]), int(state[TRIAL]) + 1, wanders)

    batch = min(BATCH, trials // 50 + 1)
    for start in range(0, trials, batch):
        args = book, gains, start, min(start + batch, trials), wanders
        match.run(loop, setup, workspace, *args, compiled=compiled, again=again)
        progress(min(max(start / trials, state[ASKED] / asks), 1))
        if state[ASKED] > asks:
            break
    book.state[WANDER], book.state[TARGET] = 0, NONE
    return gains


class _Notes(NamedTuple):
    book: Notebook
    gains: Gains
    reached: Floats  # whether any deal had the decision, and the choice, that are being tried


def _note(notes: _Notes, score: int, chance: float) -> None:
    state = notes.book.state
    if state[TARGET] != NONE and state[ASKS] > state[TARGET]:
        line = state[TRAIL + state[TARGET]]
        if state[TRIED] < notes.book.views[line, COUNT]:
            notes.reached[0] = 1
            notes.gains.sums[line, state[TRIED]] += chance * score
            if state[TRIED] == 0:
                notes.gains.visits[line] += chance
    state[ASKS] = 0


def enumeration(match: Match, book: Notebook, gains: Gains, reached: Floats) -> Enumeration:
    """Every deal, as the notebook plays it."""
    book.state[ASKS] = 0
    return Enumeration(match, _note, _Notes(book, gains, reached))


@retrying
def calculated(match: Match, book: Notebook, progress: Callable[[], None]) -> Gains:
    """From every deal, once for each decision of a deal and each of its choices."""
    gains, reached = Gains.new(), np.zeros(1)
    every_deal = enumeration(match, book, gains, reached)
    for ask in range(MOST_TRAIL):
        for choice in range(int(book.views[:, COUNT].max())):
            book.state[TARGET], book.state[TRIED], reached[0] = ask, choice, 0
            every_deal.run(lambda deals: progress())
            if not reached[0]:
                break
        if choice == 0 and not reached[0]:
            break
    book.state[TARGET] = NONE
    return gains
