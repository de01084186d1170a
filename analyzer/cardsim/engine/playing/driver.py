"""The loop around every game's `play`: set the table, play each trial, and add up what it recorded."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from cardsim.compiler.decorators import tidy, unchecked
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.faults import fault, is_checked
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints, word
from cardsim.model.decision import forced_at
from cardsim.model.measure import RESULT
from cardsim.model.strategy import CHANCE, RECALL
from cardsim.model.table import (
    ANSWERED,
    ASKED,
    ASKS_LEFT,
    FORCED,
    GIVEN_HAND,
    IS_SCORED,
    LISTED,
    MOST_ASKED,
    NOBODY,
    SCORE,
    SHUFFLES,
    SQUARES,
    TOUCHED,
    TRIAL,
    Table,
    add_result,
    asked_so_far,
    end_round,
)
from cardsim.model.tally import SUMS, VALUE, VALUE_BY_WEIGHT, VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED, Tally
from cardsim.model.usual import record_usual

NEARLY_FULL = 1 << 61
CARRIED_BITS = 32


class Workspace(NamedTuple):
    """Everything that a run of trials reads and writes."""

    table: Table  # as it is for the first seating
    deal_key: int
    seat_keys: Ints
    uses_state: bool  # whether any strategy asks for chance or memory
    heroes: Ints  # [seating]: the seat of the strategy under study
    answers: Ints  # [seating, seat, decision, CODE or DATA]
    states: Ints  # [seat, word]
    set_aside: int  # the cards that a question about a hand has fixed
    given_hand: int
    forced_decision: int
    openings: tuple[int, ...]  # one entry or none. Its length is compiled in, so plain runs pay nothing
    sums: Ints
    by_length: Ints  # empty unless trials vary in length
    # What `sums`, `by_length` and the squares have had no room for, in units of `1 << CARRIED_BITS`.
    carried: Ints


Seating = Callable[[Any, Table], int]  # plays one seating, and gives the score of the seat under study


def start_trial(workspace: Workspace, trial: int, seating: int) -> Table:
    """The table at the start of a trial. All its chance follows from the keys and the trial's number."""
    table, you = workspace.table, workspace.heroes[seating]
    table.chance.state[0] = word(workspace.deal_key, trial)
    if workspace.uses_state:
        for seat in range(table.seats):
            workspace.states[seat, CHANCE] = word(workspace.seat_keys[seat], trial)
            for index in range(RECALL, workspace.states.shape[1]):
                workspace.states[seat, index] = 0
    table.pack.fill(workspace.set_aside)
    for seat in range(len(table.scores)):
        table.scores[seat] = 0.0
    state, has_opening = table.state, len(workspace.openings) > 0
    state[TRIAL], state[SCORE], state[IS_SCORED], state[SHUFFLES] = trial, 0, 0, 0
    if is_checked():
        state[ASKS_LEFT] = state[MOST_ASKED]
    if table.is_watched:
        state[ANSWERED] = 0
    if has_opening:
        state[GIVEN_HAND] = workspace.given_hand
        state[FORCED] = forced_at(you, workspace.forced_decision)
    return Table(
        table.seats,
        you,
        table.chance,
        has_opening,
        table.pack,
        table.known,
        table.odds,
        table.scale,
        table.scores,
        workspace.answers[seating],
        table.seat_states,
        table.measures,
        table.cells,
        table.touched,
        state,
        table.is_watched,
        table.log,
        table.trace,
        table.answered,
    )


def seating_of(play: Callable[[Any, Table], None], first_usual: int) -> Seating:
    """What plays a seating and counts its Result. The usual measures start at `first_usual`, or at NOBODY."""

    @tidy
    def play_seating(setup: Any, table: Table) -> int:
        counted = table.cells[RESULT, WEIGHT]
        play(setup, table)
        if is_checked():
            table.state[ASKED] += asked_so_far(table)
        score = int(table.state[SCORE])
        if table.state[IS_SCORED]:
            add_result(table, score)
            if first_usual != NOBODY:
                record_usual(table, first_usual, score)
        elif is_checked() and table.cells[RESULT, WEIGHT] == counted:
            fault("seat {} was never scored. Call table.score for every seat, if only with 0", table.you)
        end_round(table)
        return score

    return play_seating


def _accumulate_cell(workspace: Workspace, cell: int) -> int:
    """Move a cell of the trial into the sums, and say how large they have grown."""
    cells, sums = workspace.table.cells, workspace.sums[cell]
    value, weight = cells[cell, VALUE], cells[cell, WEIGHT]
    cells[cell, VALUE] = cells[cell, WEIGHT] = cells[cell, LISTED] = 0
    sums[VALUE] += value
    sums[WEIGHT] += weight
    sums[VALUE_SQUARED] += value * value
    sums[VALUE_BY_WEIGHT] += value * weight
    sums[WEIGHT_SQUARED] += weight * weight
    return int(sums[VALUE_SQUARED] | sums[WEIGHT_SQUARED])


def _accumulate_by_length(workspace: Workspace) -> None:
    """Add up each cell of the trial times the trial's length."""
    cells = workspace.table.cells
    for cell in range(len(cells)):
        for side in (VALUE, WEIGHT):
            workspace.by_length[cell, side] += cells[cell, side] * cells[RESULT, WEIGHT]


@unchecked
def _accumulate_trial(workspace: Workspace) -> bool:
    """Add a finished trial to the sums, and say whether they have room for another."""
    table = workspace.table
    if len(workspace.by_length):
        _accumulate_by_length(workspace)
    size = table.state[SQUARES] | _accumulate_cell(workspace, RESULT)
    for index in range(table.state[TOUCHED]):
        size |= _accumulate_cell(workspace, natural(table.touched[index]))
    table.state[TOUCHED] = 0
    return bool(size < NEARLY_FULL)


def high_part(numbers: Ints, index: int) -> int:
    """Take the top half away from one of the numbers, and give it."""
    high = numbers[index] >> CARRIED_BITS
    numbers[index] -= high << CARRIED_BITS
    return int(high)


@unchecked
def _make_room(workspace: Workspace) -> None:
    """Empty the top halves of the sums into `carried`, which has a last row for the squares."""
    for cell in range(len(workspace.sums)):
        for column in range(SUMS):
            workspace.carried[cell, column] += high_part(workspace.sums[cell], column)
    for cell in range(len(workspace.by_length)):
        for side in (VALUE, WEIGHT):
            workspace.carried[cell, SUMS + side] += high_part(workspace.by_length[cell], side)
    workspace.carried[-1, 0] += high_part(workspace.table.state, SQUARES)


def tally_of(workspace: Workspace, trials: int) -> Tally:
    """What some trials have added up to."""
    carried = workspace.carried.astype(object) << CARRIED_BITS
    squares = int(workspace.table.state[SQUARES]) + carried[-1, 0]
    by_length = workspace.by_length.astype(object) + carried[:-1, SUMS:] if len(workspace.by_length) else None
    sums = workspace.sums.astype(object) + carried[:-1, :SUMS]
    return Tally(sums, trials, squares, by_length=by_length, asked=int(workspace.table.state[ASKED]))


@unchecked
def forget_trial(table: Table) -> None:
    """Throw away what a trial recorded."""
    for index in range(table.state[TOUCHED]):
        table.cells[table.touched[index], :] = 0
    table.cells[RESULT, :] = 0
    table.state[TOUCHED] = table.state[SQUARES] = 0


@lru_cache(maxsize=64)
def driver(play_seating: Seating, checked: bool) -> Kernel[[Any, Workspace, Ints, Ints, Ints], int]:
    """The compiled loop for one game."""

    def play_trials(setup: Any, workspace: Workspace, trials: Ints, results: Ints, lengths: Ints) -> int:
        """Play these trials, and say how many they were."""
        cells = workspace.table.cells
        for index in range(len(trials)):
            for seating in range(len(workspace.heroes)):
                play_seating(setup, start_trial(workspace, trials[index], seating))
                if is_checked() and workspace.table.state[SQUARES] >= NEARLY_FULL:
                    _make_room(workspace)
            results[index] = cells[RESULT, VALUE]
            if len(lengths):
                lengths[index] = cells[RESULT, WEIGHT]
            if not _accumulate_trial(workspace):
                _make_room(workspace)
        return len(trials)

    return Kernel(play_trials, checked=checked)
