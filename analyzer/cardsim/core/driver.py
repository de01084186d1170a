"""The loop around every game's kernel: seat the players, play each trial, and add up what it recorded."""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from cardsim.core.answers import CHANCE, MEMORY
from cardsim.core.kernel import Kernel, kernel
from cardsim.core.rng import Ints, Rng, word
from cardsim.core.table import LISTED, SQUARES, TOUCHED, TRIAL, Table
from cardsim.core.tally import RESULT, VALUE, VALUE_BY_WEIGHT, VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED

NEARLY_FULL = 1 << 61


class Room(NamedTuple):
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


def sit_down(room: Room, trial: int, seating: int) -> Table:
    """The table at the start of a trial. All its chance follows from the keys and the trial's number."""
    room.deal[0] = word(room.deal_key, trial)
    if room.uses_state:
        for seat in range(len(room.seat_keys)):
            room.states[seat, CHANCE] = word(room.seat_keys[seat], trial)
            for index in range(MEMORY, room.states.shape[1]):
                room.states[seat, index] = 0
    return Table(
        Rng(room.deal),
        room.heroes[seating],
        room.answers[seating],
        room.state_addresses,
        room.first_cells,
        room.cells,
        room.touched,
        room.counters,
    )


def _bank_cell(room: Room, cell: int) -> int:
    """Move a cell of the trial into the sums, and say how large they have grown."""
    value, weight = room.cells[cell, VALUE], room.cells[cell, WEIGHT]
    room.cells[cell, VALUE] = room.cells[cell, WEIGHT] = room.cells[cell, LISTED] = 0
    sums = room.sums[cell]
    sums[VALUE] += value
    sums[WEIGHT] += weight
    sums[VALUE_SQUARED] += value * value
    sums[VALUE_BY_WEIGHT] += value * weight
    sums[WEIGHT_SQUARED] += weight * weight
    return int(sums[VALUE_SQUARED] | sums[WEIGHT_SQUARED])


def _bank_by_length(room: Room) -> None:
    """Add up each cell of the trial times the trial's length."""
    for cell in range(len(room.cells)):
        for side in (VALUE, WEIGHT):
            room.by_length[cell, side] += room.cells[cell, side] * room.cells[RESULT, WEIGHT]


def _bank_trial(room: Room) -> bool:
    """Add a finished trial to the sums, and say whether they have room for another."""
    if len(room.by_length):
        _bank_by_length(room)
    size = room.counters[SQUARES] | _bank_cell(room, RESULT)
    for index in range(room.counters[TOUCHED]):
        size |= _bank_cell(room, room.touched[index])
    room.counters[TOUCHED] = 0
    return bool(size < NEARLY_FULL)


@cache
def driver(play: Callable[[Any, Table], None]) -> Kernel[[Any, Room, Ints, Ints, Ints], int]:
    """The compiled loop for one game's `play`."""

    def play_trials(setup: Any, room: Room, trials: Ints, results: Ints, lengths: Ints) -> int:
        """Play trials until they are done or the sums are nearly full, and say how many were played."""
        for index in range(len(trials)):
            room.counters[TRIAL] = trials[index]
            for seating in range(len(room.heroes)):
                play(setup, sit_down(room, trials[index], seating))
            results[index] = room.cells[RESULT, VALUE]
            if len(lengths):
                lengths[index] = room.cells[RESULT, WEIGHT]
            if not _bank_trial(room):
                return index + 1
        return len(trials)

    return kernel(play_trials)
