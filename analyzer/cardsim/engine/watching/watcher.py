"""Play trials with a log, in batches that are small enough to hold."""

from collections.abc import Iterator, Mapping
from functools import partial

import numpy as np

from cardsim.compiler.primitives.rng import Ints
from cardsim.engine.playing.driver import Workspace
from cardsim.engine.playing.match import Match
from cardsim.engine.playing.trust import retrying
from cardsim.engine.watching.listeners import ADDRESS, WORDS, Listener, address_of, listening
from cardsim.engine.watching.reading import Reader, Rounds
from cardsim.errors import CardsimError
from cardsim.model import log
from cardsim.model.measure import RESULT
from cardsim.model.tally import VALUE, Tally

LOG_WORDS = 1 << 21
MOST_LOG_WORDS = 1 << 26


class Watcher:
    """Plays a match with listeners, by decision, at the seats of the strategy under study."""

    def __init__(self, match: Match, listeners: Mapping[int, Listener], in_full: bool) -> None:
        self.match, self.reader = match, Reader(match.measures)
        self._listeners, self._in_full = listeners, in_full
        self._words_a_trial = 1e5  # until some have been played

    def _watch(self, entries: Ints, workspace: Workspace, compiled: bool) -> Workspace:
        match, words = self.match, np.zeros(WORDS, np.int64)
        words[ADDRESS:] = entries.ctypes.data, len(entries)
        places = [
            (seating, seat, number)
            for seating, side in enumerate(match.sides)
            for seat in (*side, *range(match.game.seats(match.scenario.rules), workspace.table.seats))
            for number in self._listeners
        ]

        def code(number: int) -> int:
            return address_of(self._listeners[number], match.game.decisions[number], compiled)

        table = workspace.table._replace(is_watched=True, log=entries)
        return workspace._replace(table=table, answers=listening(workspace.answers, places, code, words))

    @retrying
    def _logged(self, seed: int, trials: Ints, entries: Ints) -> Tally:
        entries[: self.reader.start] = self.reader.header(self._in_full)
        return self.match.play_once(seed, trials, watch=partial(self._watch, entries))

    def batches(self, seed: int, start: int, stop: int) -> Iterator[tuple[Tally, Rounds]]:
        """These trials in order. Each batch is good until the next is asked for."""
        entries = np.empty(LOG_WORDS + self.reader.start, np.int64)
        while start < stop:
            size = min(int(0.8 * len(entries) / self._words_a_trial) or 1, stop - start)
            tally = self._logged(seed, np.arange(start, start + size, dtype=np.int64), entries)
            self._words_a_trial = (used := int(entries[log.END])) / size
            if used <= len(entries):
                yield tally, self.reader.read(entries)
                start += size
            elif size == 1:
                if used > MOST_LOG_WORDS:
                    raise CardsimError(f"Trial {start + 1} is too long to keep: it takes over 500 MB.")
                entries = np.empty(used, np.int64)


def results_in_a_row(match: Match, seed: int, first: int, deals: int) -> Ints:
    """Those of so many deals from packs that last, beginning with this one."""
    found = []
    for _, rounds in Watcher(match, {}, in_full=False).batches(seed, first, first + deals):
        found.append(rounds.amounts[:, RESULT, VALUE].copy())
        if sum(map(len, found)) >= deals:
            break
    return np.concatenate(found)[:deals]
