"""The loop around every game's `play`: set the table, play each trial, and add up what it recorded."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from cardsim.compiler.decorators import tidy, unchecked
from cardsim.compiler.kernel import Kernel
from cardsim.compiler.primitives.faults import fault, is_checked
from cardsim.compiler.primitives.pointers import natural
from cardsim.compiler.primitives.rng import Ints, word
from cardsim.model.decision import forced_at
from cardsim.model.groups import begin_trial
from cardsim.model.measure import RESULT
from cardsim.model.parts import Trials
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
    WAGERED,
    Table,
    add_result,
    asked_so_far,
    end_round,
)
from cardsim.model.tally import SUMS, VALUE, VALUE_BY_WEIGHT, VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED, Tally
from cardsim.model.usual import record_usual

MOST_FROM_A_PACK = 10_000  # deals, for a game that shuffles or puts back, and so never reaches the cut
NEARLY_FULL = 1 << 61
CARRIED_BITS = 32
LOW_HALF = (1 << CARRIED_BITS) - 1
HIGH_SQUARES, LOW_SQUARES, NONZERO, COUNTS = range(4)


class Workspace(NamedTuple):
    """Everything that a run of trials reads and writes."""

    table: Table  # as it is for the first seating
    deal_key: int
    seat_keys: Ints
    uses_state: bool  # whether any strategy asks for chance or memory
    heroes: Ints  # [seating]: the seat of the strategy under study
    answers: Ints  # [seating, seat, decision, CODE or DATA]
    set_aside: int  # the cards that a question about a hand has fixed
    given_hand: int
    forced_decision: int
    openings: tuple[int, ...]  # one entry or none. Its length is compiled in, so plain runs pay nothing
    lasting: tuple[int, ...]  # likewise, one entry if the pack lasts from deal to deal
    last_cards: int  # it is then shuffled once no more than so many are left
    sums: Ints
    by_length: Ints  # empty unless trials vary in length
    carried: Ints  # what `sums` and `by_length` have had no room for, in units of `1 << CARRIED_BITS`
    counts: Ints  # [HIGH_SQUARES or LOW_SQUARES or NONZERO]


class Batch(NamedTuple):
    """Which trials to play, and where each one's own result goes, unless that array is empty."""

    listed: Ints  # their numbers. If it is empty, they run on from `first`
    first: int
    results: Ints
    lengths: Ints


def batch_of(trials: Trials, results: int = 0, lengths: int = 0) -> Batch:
    """These trials, with room for so many results and lengths."""
    listed, first = (np.zeros(0, np.int64), trials.start) if isinstance(trials, range) else (trials, 0)
    return Batch(listed, first, np.empty(results, np.int64), np.empty(lengths, np.int64))


Seating = Callable[[Any, Table], int]  # plays one seating, and gives the score of the seat under study


def _start_deal(table: Table) -> None:
    state = table.state
    for seat in range(len(table.scores)):
        table.scores[seat] = 0.0
    state[SCORE], state[IS_SCORED], state[WAGERED] = 0, 0, 0
    if is_checked():
        state[ASKS_LEFT] = state[MOST_ASKED]
    if table.is_watched:
        state[ANSWERED] = 0


def _deals_on(workspace: Workspace, table: Table, deals: int) -> bool:
    """Start another deal from the pack, if it lasts. A strategy keeps its memory, but a chart forgets."""
    if not len(workspace.lasting) or table.pack.left() <= workspace.last_cards or deals == MOST_FROM_A_PACK:
        return False
    _start_deal(table)
    for seat in range(table.seats):
        table.seat_states[seat, RECALL] = 0
    return True


def start_trial(workspace: Workspace, trial: int, seating: int) -> Table:
    """The table at the start of a trial. All its chance follows from the keys and the trial's number."""
    table, you = workspace.table, workspace.heroes[seating]
    table.chance.state[0] = word(workspace.deal_key, trial)
    if workspace.uses_state:
        for seat in range(table.seats):
            table.seat_states[seat, CHANCE] = word(workspace.seat_keys[seat], trial)
            for index in range(RECALL, table.seat_states.shape[1]):
                table.seat_states[seat, index] = 0
    table.pack.fill(workspace.set_aside)
    _start_deal(table)
    state, has_opening = table.state, len(workspace.openings) > 0
    state[TRIAL], state[SHUFFLES] = trial, 0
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
        table.groups,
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


def _accumulate_cell(workspace: Workspace, cell: int, length: int) -> int:
    """Move a cell of the trial into the sums, and say how large they have grown."""
    cells, sums = workspace.table.cells, workspace.sums[cell]
    value, weight = cells[cell, VALUE], cells[cell, WEIGHT]
    cells[cell, VALUE] = cells[cell, WEIGHT] = cells[cell, LISTED] = 0
    sums[VALUE] += value
    sums[WEIGHT] += weight
    sums[VALUE_SQUARED] += value * value
    sums[VALUE_BY_WEIGHT] += value * weight
    sums[WEIGHT_SQUARED] += weight * weight
    if len(workspace.by_length):
        workspace.by_length[cell, VALUE] += value * length
        workspace.by_length[cell, WEIGHT] += weight * length
    return int(sums[VALUE_SQUARED] | sums[WEIGHT_SQUARED])


@unchecked
def _accumulate_trial(workspace: Workspace, high_squares: int, low_squares: int) -> bool:
    """Add a finished trial to the sums, and say whether they have room for another."""
    table, counts = workspace.table, workspace.counts
    counts[HIGH_SQUARES] += high_squares
    counts[LOW_SQUARES] += low_squares
    counts[NONZERO] += table.cells[RESULT, VALUE] != 0
    length = table.cells[RESULT, WEIGHT]
    size = counts[LOW_SQUARES] | _accumulate_cell(workspace, RESULT, length)
    for index in range(table.state[TOUCHED]):
        size |= _accumulate_cell(workspace, natural(table.touched[index]), length)
    table.state[TOUCHED] = 0
    return bool(size < NEARLY_FULL)


def high_part(numbers: Ints, index: int) -> int:
    """Take the top half away from one of the numbers, and give it."""
    high = numbers[index] >> CARRIED_BITS
    numbers[index] -= high << CARRIED_BITS
    return int(high)


@unchecked
def _make_room(workspace: Workspace) -> None:
    """Empty the top halves of the sums into `carried`."""
    for cell in range(len(workspace.sums)):
        for column in range(SUMS):
            workspace.carried[cell, column] += high_part(workspace.sums[cell], column)
    for cell in range(len(workspace.by_length)):
        for side in (VALUE, WEIGHT):
            workspace.carried[cell, SUMS + side] += high_part(workspace.by_length[cell], side)
    workspace.counts[HIGH_SQUARES] += high_part(workspace.counts, LOW_SQUARES)


def tally_of(workspace: Workspace, trials: int) -> Tally:
    """What some trials have added up to."""
    carried, counts = workspace.carried.astype(object) << CARRIED_BITS, workspace.counts.tolist()
    return Tally(
        workspace.sums.astype(object) + carried[:, :SUMS],
        trials,
        (counts[HIGH_SQUARES] << CARRIED_BITS) + counts[LOW_SQUARES],
        counts[NONZERO],
        by_length=workspace.by_length.astype(object) + carried[:, SUMS:]
        if len(workspace.by_length)
        else None,
        asked=int(workspace.table.state[ASKED]),
    )


@unchecked
def forget_trial(table: Table) -> None:
    """Throw away what a trial recorded."""
    for index in range(table.state[TOUCHED]):
        table.cells[table.touched[index], :] = 0
    table.cells[RESULT, :] = 0
    table.state[TOUCHED] = table.state[SQUARES] = 0


@lru_cache(maxsize=64)
def driver(play_seating: Seating, checked: bool) -> Kernel[[Any, Workspace, Batch, int, int], None]:
    """The compiled loop for one game. A trial that fails has added nothing to the sums."""

    def play_trials(setup: Any, workspace: Workspace, batch: Batch, start: int, stop: int) -> None:
        cells, state = workspace.table.cells, workspace.table.state
        for index in range(natural(start), stop):
            trial = batch.listed[index] if len(batch.listed) else batch.first + index
            high_squares = low_squares = 0
            begin_trial(workspace.table.groups)
            for seating in range(len(workspace.heroes)):
                table, deals = start_trial(workspace, trial, seating), 0
                while not deals or _deals_on(workspace, table, deals):
                    play_seating(setup, table)
                    high_squares += state[SQUARES] >> CARRIED_BITS
                    low_squares += state[SQUARES] & LOW_HALF
                    state[SQUARES], deals = 0, deals + 1
            if len(batch.results):
                batch.results[index] = cells[RESULT, VALUE]
            if len(batch.lengths):
                batch.lengths[index] = cells[RESULT, WEIGHT]
            if not _accumulate_trial(workspace, high_squares, low_squares):
                _make_room(workspace)

    return Kernel(play_trials, checked=checked)
