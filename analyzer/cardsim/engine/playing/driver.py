"""The loop around every game's kernel: seat the players, play each trial, and add up what it recorded."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from cardsim.compiler.kernel import Kernel, kernel
from cardsim.compiler.primitives.rng import Ints, Rng, word
from cardsim.engine.playing.answers import CHANCE, MEMORY
from cardsim.model.table import LISTED, SQUARES, TOUCHED, TRIAL, Table
from cardsim.model.tally import RESULT, VALUE, VALUE_BY_WEIGHT, VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED

NEARLY_FULL = 1 << 61


class Workspace(NamedTuple):
    """Everything that a run of trials reads and writes."""

    deal_key: int
    seat_keys: Ints
    uses_state: bool  # whether any strategy asks for chance or memory
    heroes: Ints  # [seating]
    answers: Ints  # [seating, seat, decision, CODE or DATA]
    deal: Ints
    states: Ints  # [seat, word]
    state_addresses: Ints
    first_cells: Ints
    cells: Ints
    touched: Ints
    counters: Ints
    sums: Ints
    by_length: Ints  # empty unless trials vary in length


def start_trial(workspace: Workspace, trial: int, seating: int) -> Table:
    """The table at the start of a trial. All its chance follows from the keys and the trial's number."""
    workspace.deal[0] = word(workspace.deal_key, trial)
    if workspace.uses_state:
        for seat in range(len(workspace.seat_keys)):
            workspace.states[seat, CHANCE] = word(workspace.seat_keys[seat], trial)
            for index in range(MEMORY, workspace.states.shape[1]):
                workspace.states[seat, index] = 0
    return Table(
        Rng(workspace.deal),
        workspace.heroes[seating],
        workspace.answers[seating],
        workspace.state_addresses,
        workspace.first_cells,
        workspace.cells,
        workspace.touched,
        workspace.counters,
    )


def _accumulate_cell(workspace: Workspace, cell: int) -> int:
    """Move a cell of the trial into the sums, and say how large they have grown."""
    value, weight = workspace.cells[cell, VALUE], workspace.cells[cell, WEIGHT]
    workspace.cells[cell, VALUE] = workspace.cells[cell, WEIGHT] = workspace.cells[cell, LISTED] = 0
    sums = workspace.sums[cell]
    sums[VALUE] += value
    sums[WEIGHT] += weight
    sums[VALUE_SQUARED] += value * value
    sums[VALUE_BY_WEIGHT] += value * weight
    sums[WEIGHT_SQUARED] += weight * weight
    return int(sums[VALUE_SQUARED] | sums[WEIGHT_SQUARED])


def _accumulate_by_length(workspace: Workspace) -> None:
    """Add up each cell of the trial times the trial's length."""
    for cell in range(len(workspace.cells)):
        for side in (VALUE, WEIGHT):
            workspace.by_length[cell, side] += workspace.cells[cell, side] * workspace.cells[RESULT, WEIGHT]


def _accumulate_trial(workspace: Workspace) -> bool:
    """Add a finished trial to the sums, and say whether they have room for another."""
    if len(workspace.by_length):
        _accumulate_by_length(workspace)
    size = workspace.counters[SQUARES] | _accumulate_cell(workspace, RESULT)
    for index in range(workspace.counters[TOUCHED]):
        size |= _accumulate_cell(workspace, workspace.touched[index])
    workspace.counters[TOUCHED] = 0
    return bool(size < NEARLY_FULL)


@cache
def driver(play: Callable[[Any, Table], None]) -> Kernel[[Any, Workspace, Ints, Ints, Ints], int]:
    """The compiled loop for one game's `play`."""

    def play_trials(setup: Any, workspace: Workspace, trials: Ints, results: Ints, lengths: Ints) -> int:
        """Play trials until they are done or the sums are nearly full, and say how many were played."""
        for index in range(len(trials)):
            workspace.counters[TRIAL] = trials[index]
            for seating in range(len(workspace.heroes)):
                play(setup, start_trial(workspace, trials[index], seating))
            results[index] = workspace.cells[RESULT, VALUE]
            if len(lengths):
                lengths[index] = workspace.cells[RESULT, WEIGHT]
            if not _accumulate_trial(workspace):
                return index + 1
        return len(trials)

    return kernel(play_trials)
