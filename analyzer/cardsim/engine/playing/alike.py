"""For fast paths that can tell which trials go alike: play one of each kind, and count the others."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cardsim.compiler.kernel import Kernel, kernel
from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.driver import Seating, Workspace, forget_trial, start_trial
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.program import program
from cardsim.model.measure import RESULT, first_cells
from cardsim.model.table import SQUARES
from cardsim.model.tally import SUMS, VALUE, WEIGHT, Tally

MOST_CODES = 1 << 24  # kinds of trial
USUAL_ROWS = 10_000
Codes = NDArray[np.uint32]
Coder = Callable[[int, int, int], Codes]  # (seed, start, stop): a code for each trial


@kernel
def _list_unknown(codes: Codes, row_of: Codes, unknown: Ints) -> int:
    listed = 0
    for index in range(len(codes)):
        if not row_of[codes[index]]:
            unknown[listed] = index
            listed += 1
    return listed


@kernel
def _count(codes: Codes, row_of: Codes, result_of: Ints, counts: Ints, results: Ints) -> None:
    for index in range(len(codes)):
        row = row_of[codes[index]]
        counts[row] += 1
        results[index] = result_of[row]


@lru_cache(maxsize=8)
def _recorder(play_seating: Seating) -> Kernel[[Any, Workspace, Ints, Ints, Ints], None]:
    def record_each(setup: Any, workspace: Workspace, trials: Ints, cells: Ints, squares: Ints) -> None:
        table = workspace.table
        for index in range(len(trials)):
            for seating in range(len(workspace.heroes)):
                play_seating(setup, start_trial(workspace, trials[index], seating))
            for cell in range(len(table.cells)):
                cells[VALUE, index, cell] = table.cells[cell, VALUE]
                cells[WEIGHT, index, cell] = table.cells[cell, WEIGHT]
            squares[index] = table.state[SQUARES]
            forget_trial(table)

    return Kernel(record_each)


class Alike:
    """Plays a match whose trials, if they have the same code, record the same in every measure."""

    def __init__(self, match: Match, coder: Coder, codes: int) -> None:
        self._match, self._coder, self._lock = match, coder, threading.Lock()
        self._row_of = np.zeros(codes, np.uint32)  # 0 until a code has been met
        # What one trial adds to each sum and then to the squares, with a column for each row.
        self._adds = np.zeros((first_cells(match.measures)[-1] * SUMS + 1, 1), np.int64)
        self._largest = 0
        self.size = self._row_of.nbytes + USUAL_ROWS * self._adds.nbytes  # the bytes that it may come to hold

    def _added_by(self, seed: int, trials: Ints) -> Ints:
        match, workspace = self._match, self._match.workspace(seed, compiled=True)
        cells = np.zeros((2, len(trials), len(workspace.sums)), np.int64)
        squares = np.zeros(len(trials), np.int64)
        _recorder(match.seating)(program(match.scenario, True)[1], workspace, trials, cells, squares)
        value, weight = cells
        sums = np.stack([value, weight, value * value, value * weight, weight * weight], axis=2)
        return np.vstack([sums.reshape(len(trials), -1).T, squares])

    def _learn(self, seed: int, start: int, codes: Codes) -> None:
        """Play the first trial of each code that is new."""
        with self._lock:
            unknown = np.empty(len(codes), np.int64)
            unknown = unknown[: _list_unknown(codes, self._row_of, unknown)]
            new, firsts = np.unique(codes[unknown], return_index=True)
            if len(new):
                known, adds = self._adds.shape[1], self._added_by(seed, start + unknown[firsts])
                self._largest = max(self._largest, int(np.abs(adds).max()))
                self._adds = np.hstack([self._adds, adds])
                self._row_of[new] = range(known, known + len(new))

    def play(self, seed: int, start: int, stop: int, keep: bool) -> list[Tally]:
        """As a `Group` plays."""
        codes, results = self._coder(seed, start, stop), np.empty(stop - start, np.int64)
        self._learn(seed, start, codes)
        adds = self._adds
        counts, result_of = np.zeros(adds.shape[1], np.int64), adds[RESULT * SUMS + VALUE].copy()
        _count(codes, self._row_of, result_of, counts, results)
        fits = self._largest * len(codes) < 2**63
        total = (adds @ counts if fits else adds.astype(object) @ counts.astype(object)).astype(object)
        tally = Tally(total[:-1].reshape(-1, SUMS), len(codes), total[-1], int(counts[result_of != 0].sum()))
        tally.results = results
        return [tally]
