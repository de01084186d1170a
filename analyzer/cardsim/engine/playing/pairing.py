"""Pair a scenario's trials with the first scenario's, which gives the error of their difference."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import kernel
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.driver import CARRIED_BITS, LOW_HALF
from cardsim.model.measure import RESULT
from cardsim.model.tally import VALUE_BY_WEIGHT, VALUE_SQUARED, WEIGHT, WEIGHT_SQUARED, Tally

# The rows of the sums: ours times the first scenario's. Each is kept as a high half and a low one.
RESULTS, RESULT_BY_LENGTH, LENGTH_BY_RESULT, LENGTHS, DIFFERING, ROWS = range(6)
HIGH, LOW = range(2)


class Series(NamedTuple):
    """One scenario's trials."""

    results: Ints
    lengths: Ints  # empty if all have the same
    length: int
    scale: int


def series_of(tally: Tally, scale: int, results: Any, lengths: Any) -> Series:
    """The trials that a tally is the sum of."""
    return Series(results, lengths, int(tally.sums[RESULT, WEIGHT] // max(tally.trials, 1)), scale)


def _add(sums: Ints, row: int, amount: int) -> None:
    sums[row, HIGH] += amount >> CARRIED_BITS
    sums[row, LOW] += amount & LOW_HALF


@kernel
def pair_trials(sums: Ints, ours: Series, firsts: Series, start: int, stop: int) -> None:
    """Add up the products of two series, and count the trials whose average results differ."""
    is_uneven = len(ours.lengths) > 0 or len(firsts.lengths) > 0
    for index in range(start, stop):
        result, first = ours.results[index], firsts.results[index]
        length = ours.lengths[index] if len(ours.lengths) else ours.length
        first_length = firsts.lengths[index] if len(firsts.lengths) else firsts.length
        _add(sums, RESULTS, result * first)
        sums[DIFFERING, LOW] += result * firsts.scale * first_length != first * ours.scale * length
        if is_uneven:
            _add(sums, RESULT_BY_LENGTH, result * first_length)
            _add(sums, LENGTH_BY_RESULT, length * first)
            _add(sums, LENGTHS, length * first_length)


def note_pairing(tally: Tally, first: Tally, paired: Callable[[], NDArray[Any]]) -> None:
    """Put the sums that `paired` gives into a tally. The first scenario's own are in its tally already."""
    if tally is first:
        own = tally.sums[RESULT]
        sums = [own[VALUE_SQUARED], own[VALUE_BY_WEIGHT], own[VALUE_BY_WEIGHT], own[WEIGHT_SQUARED], 0]
    else:
        sums = [(high << CARRIED_BITS) + low for high, low in paired().reshape(ROWS, 2).tolist()]
    tally.cross, tally.differing = sums[RESULTS], sums[DIFFERING]
    if tally.by_length is not None or first.by_length is not None:
        tally.length_cross = np.array(sums[:DIFFERING], dtype=object).reshape(2, 2)


def pair(tally: Tally, scale: int, first: Tally, first_scale: int) -> None:
    """Pair a tally with the first scenario's. Both hold their results."""

    def held(each: Tally, scale: int) -> Series:
        return series_of(
            each, scale, each.results, np.zeros(0, np.int64) if each.lengths is None else each.lengths
        )

    def paired() -> Ints:
        sums = np.zeros((ROWS, 2), np.int64)
        pair_trials(sums, held(tally, scale), held(first, first_scale), 0, tally.trials)
        return sums

    note_pairing(tally, first, paired)
